"""What the benchmarks share: the data, a stopwatch and the line that reports a ratio."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter


def shared_folder() -> Path:
    folder = os.environ.get("NEGKB_TEST_DATA")
    if not folder:
        sys.exit("Set NEGKB_TEST_DATA to the folder of test data.")
    return Path(folder).resolve()


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="negkb-bench-") as folder:
        yield Path(folder)


@contextmanager
def slice_store() -> Iterator[Path]:
    """The store in NEGKB_TEST_SLICE_STORE, or one that is built for the occasion."""
    if prebuilt := os.environ.get("NEGKB_TEST_SLICE_STORE"):
        yield Path(prebuilt)
        return
    from negkb.build import build_store

    wikidata = shared_folder() / "wikidata"
    with scratch() as folder:
        store = folder / "slice"
        build_store([wikidata / "slice.json.gz"], store, popularity=wikidata / "views.csv.gz")
        yield store


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def report(
    name: str, ours: float, peer: float, *, unit: str = "s", target: float | None = None
) -> None:
    """Print two costs, and how many times cheaper ours is."""
    ratio = peer / ours
    outcome = (
        "" if target is None else f"  target {target:.3g}: {'met' if ratio >= target else 'MISSED'}"
    )
    print(
        f"{name:<58} ours {ours:9.4g} {unit:<3} peer {peer:9.4g} {unit:<3} {ratio:6.2f}x{outcome}",
        flush=True,
    )
