"""What the commands that print answers share: their options, and one answer for each line."""

import argparse
import gc
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from io import BufferedReader
from typing import TYPE_CHECKING, cast

import orjson

from negkb.answer import Answer
from negkb.settings import Settings, add_options

if TYPE_CHECKING:
    from negkb.api import KnowledgeBase

Ask = Callable[["KnowledgeBase", str], Answer]

# From this many waiting lines on, processes share them, so many at a time.
_LEAST_SHARED, _SHARE, _MOST_PROCESSES = 1000, 100, 8


def add_answer_options(parser: argparse.ArgumentParser, *, ranked: bool = True) -> None:
    parser.add_argument("--json", action="store_true", help="Print one JSON object a line.")
    if ranked:
        parser.add_argument(
            "-k", type=positive, default=10, metavar="N", help="The most items to show (10)."
        )
    add_options(parser)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def print_answers(
    arguments: argparse.Namespace, given: str | None, ask: Ask, *, side_by_side: bool = False
) -> int:
    """Answer what was given or, without that, each line of standard input."""
    settings = Settings.from_environment(arguments)
    _open(settings)
    # The caches hold many small objects and no cycles, which the collector would keep walking.
    gc.set_threshold(100_000)
    render = partial(_render, settings, ask, arguments.json, b"\n\n" if given is None else b"\n")
    batches = _arrivals() if given is None else [[os.fsencode(given)]]
    # A remote service's limits are kept by one process.
    may_share = side_by_side and not settings.wikidata and (os.cpu_count() or 1) > 1
    with ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST_PROCESSES)) as pool:
        for lines in batches:
            is_large = may_share and len(lines) >= _LEAST_SHARED
            size = _SHARE if is_large else 1
            shares = (lines[start : start + size] for start in range(0, len(lines), size))
            for output in pool.map(render, shares) if is_large else map(render, shares):
                sys.stdout.buffer.write(output)
                # A script may wait for this answer before it writes the next line.
                sys.stdout.buffer.flush()
    return 0


def _arrivals() -> Iterator[list[bytes]]:
    """The lines that have arrived, without waiting for more."""
    stream = cast(BufferedReader, sys.stdin.buffer)
    while chunk := stream.read1(1 << 16):
        rest = b"" if chunk.endswith(b"\n") else stream.readline()
        yield (chunk + rest).splitlines()


@cache
def _open(settings: Settings) -> "KnowledgeBase":
    from negkb.api import KnowledgeBase

    return KnowledgeBase(settings)


def _render(settings: Settings, ask: Ask, as_json: bool, end: bytes, lines: list[bytes]) -> bytes:
    knowledge = _open(settings)
    answers = (ask(knowledge, line.decode("utf-8-sig", errors="replace")) for line in lines)
    if as_json:
        return b"".join(orjson.dumps(answer.to_json()) + b"\n" for answer in answers)
    return b"".join(answer.text.encode() + end for answer in answers)
