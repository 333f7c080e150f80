"""What the commands that print answers share: their options, and one answer for each line."""

import argparse
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import orjson

from negkb.answer import Answer
from negkb.settings import Settings, add_options

if TYPE_CHECKING:
    from negkb.api import KnowledgeBase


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
    arguments: argparse.Namespace,
    given: str | None,
    answer: "Callable[[KnowledgeBase, str], Answer]",
) -> int:
    """Answer what was given or, without that, each line of standard input."""
    from negkb.api import KnowledgeBase

    knowledge = KnowledgeBase(Settings.from_environment(arguments))
    if given is None:
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")  # type: ignore[union-attr]
    output = sys.stdout.buffer
    for line in sys.stdin if given is None else (given,):
        result = answer(knowledge, line.rstrip("\r\n").encode(errors="replace").decode())
        if arguments.json:
            output.write(orjson.dumps(result.to_json(), option=orjson.OPT_APPEND_NEWLINE))
        else:
            output.write(f"{result.text}\n".encode() + b"\n" * (given is None))
        # A script may wait for this answer before it writes the next line.
        output.flush()
    return 0
