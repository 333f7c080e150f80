"""Ten times the slice, against the slice: a build's time, memory and disk, and then answers."""

import statistics
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import perf_counter, sleep
from typing import NamedTuple

import psutil

import negkb
from benchmarks.harness import report, scratch, seconds, shared_folder
from benchmarks.larger import write_larger

_GB = 1e9


class Cost(NamedTuple):
    seconds: float
    memory: float
    disk: float


def build(dump: Path, views: Path, store: Path) -> Cost:
    """Memory is the peak of all the build's processes together, with shared pages counted once."""
    command = [
        sys.executable,
        "-m",
        "negkb",
        "build",
        dump,
        "--popularity",
        views,
        "--store",
        store,
    ]
    start, peak = perf_counter(), 0
    with subprocess.Popen(map(str, command)) as process:  # type: ignore[call-overload]
        parent = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                usages = (each.memory_full_info() for each in (parent, *parent.children(True)))
                peak = max(peak, sum(getattr(usage, "pss", usage.rss) for usage in usages))
            sleep(0.25)
    if process.returncode:
        sys.exit("The build failed.")
    return Cost(perf_counter() - start, peak, sum(path.stat().st_size for path in store.rglob("*")))


def answer(store: Path, people: list[str]) -> float:
    """The median milliseconds for an unseen subject's children, a check and its negatives."""
    knowledge = negkb.open_store(store)

    def ask(person: str) -> None:
        knowledge.ask(f"Children of {knowledge.facts.label(person)}")
        knowledge.check(person, "P106", "Q40348")
        knowledge.negatives(person)

    return 1000 * statistics.median(seconds(partial(ask, person)) for person in people)


def main() -> None:
    wikidata = shared_folder() / "wikidata"
    with scratch() as folder:
        small = build(wikidata / "slice.json.gz", wikidata / "views.csv.gz", folder / "small")
        large = build(*write_larger(wikidata, folder), folder / "large")
        for name, cost in ("The slice", small), ("Ten times", large):
            memory, disk = cost.memory / _GB, cost.disk / _GB
            print(f"{name}: {cost.seconds:.1f} s, {memory:.2f} GB of memory, {disk:.2f} GB on disk")
        report(
            "Ten times, against 12 builds of the slice", large.seconds, 12 * small.seconds, target=1
        )
        report("Its memory, against the limit", large.memory / _GB, 4, unit="GB", target=1)
        facts = negkb.open_store(folder / "small").facts
        people = [id for id in facts.subjects("P31", ["Q5"])[:3000:10] if facts.label(id)]
        slow, fast = answer(folder / "large", people), answer(folder / "small", people)
        report("One subject, against twice the slice's time", slow, 2 * fast, unit="ms", target=1)


if __name__ == "__main__":
    main()
