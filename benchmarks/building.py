"""Building the slice and listing 20 negatives of each person, against the paper's plain method.

Ours is the `build` and `negatives` commands as whole processes, with everything on.
"""

import subprocess
import sys
from time import perf_counter

from benchmarks import plain
from benchmarks.harness import report, scratch, seconds, shared_folder

_K = 20


def negkb(*arguments: object, lines: str = "") -> float:
    command = [sys.executable, "-m", "negkb", *map(str, arguments)]
    return seconds(
        lambda: subprocess.run(command, input=lines.encode(), stdout=subprocess.DEVNULL, check=True)
    )


def main() -> None:
    dump, views = (shared_folder() / "wikidata" / n for n in ("slice.json.gz", "views.csv.gz"))
    start = perf_counter()
    people = plain.read_people(dump)
    plain.mine(people, plain.read_views(views), people, _K)
    peer = perf_counter() - start
    with scratch() as store:
        built = negkb("build", dump, "--popularity", views, "--store", store)
        listed = negkb("negatives", "--store", store, "--json", "-k", _K, lines="\n".join(people))
    print(f"build {built:.1f} s, negatives {listed:.1f} s")
    report(f"Build, then {_K} negatives of {len(people):,} people", built + listed, peer, target=2)


if __name__ == "__main__":
    main()
