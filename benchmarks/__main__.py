"""Runs the named benchmarks, or all of them, each in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import slice_store


def main() -> int:
    runnable = [
        path.stem
        for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
        if 'if __name__ == "__main__":' in path.read_text(encoding="utf-8")
    ]
    failures = 0
    with slice_store() as store:
        environment = os.environ | {"NEGKB_TEST_SLICE_STORE": str(store)}
        for name in sys.argv[1:] or runnable:
            print(f"\n== {name}", flush=True)
            command = [sys.executable, "-m", f"benchmarks.{name}"]
            failures += subprocess.run(command, env=environment, check=False).returncode != 0
    return 1 if failures else 0


sys.exit(main())
