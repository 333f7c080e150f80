"""Shares many waiting lines among processes, and puts the results back in order."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Render = Callable[[Sequence[bytes]], Iterator[bytes]]
# The places of some lines, and their outputs.
_Share = tuple[list[int], "Future[list[bytes]]"]

_FEWEST_LINES, _ROUND, _MOST_PROCESSES = 1_000, 2_000, 8


class Workers(ExitStack):
    def __init__(self, render: Render, *, wanted: bool) -> None:
        """Where they are wanted, `render` must survive pickling."""
        super().__init__()
        self._render = render
        self._count = min(os.cpu_count() or 1, _MOST_PROCESSES) if wanted else 1

    def render(self, lines: Sequence[bytes]) -> Iterator[bytes]:
        if self._count == 1 or len(lines) < _FEWEST_LINES:
            yield from self._render(lines)
            return
        rounds: deque[list[_Share]] = deque()
        for first in range(0, len(lines), _ROUND):
            rounds.append(self._deal(lines[first : first + _ROUND]))
            if len(rounds) > 2:
                yield _collect(rounds.popleft())
        yield from map(_collect, rounds)

    @cached_property
    def _processes(self) -> list["Executor"]:
        from concurrent.futures import ProcessPoolExecutor

        return [self.enter_context(ProcessPoolExecutor(1)) for _ in range(self._count)]

    def _deal(self, lines: Sequence[bytes]) -> list[_Share]:
        """Lines that end alike go to the same process, which has worked that object out before."""
        order = sorted(range(len(lines)), key=lambda at: hash(lines[at].rpartition(b"\t")[2]))
        size = -(-len(lines) // self._count)
        places = [order[first : first + size] for first in range(0, len(lines), size)]
        return [
            (share, process.submit(_render_all, self._render, [lines[at] for at in share]))
            for share, process in zip(places, self._processes, strict=False)
        ]


def _render_all(render: Render, lines: Sequence[bytes]) -> list[bytes]:
    return [*render(lines)]


def _collect(shares: list[_Share]) -> bytes:
    outputs = {
        at: each for places, done in shares for at, each in zip(places, done.result(), strict=True)
    }
    return b"".join(map(outputs.__getitem__, range(len(outputs))))
