import argparse
from dataclasses import replace
from typing import TYPE_CHECKING

from negkb.answer import Answer
from negkb.commands.lines import add_answer_options, print_answers
from negkb.errors import UsageError

if TYPE_CHECKING:
    from negkb.api import KnowledgeBase

_SHAPE = "a subject, a property and perhaps an object"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "statement",
        nargs="*",
        metavar="SUBJECT PROPERTY [OBJECT]",
        help="Ids or names. Without them, one tab-separated statement a line is read.",
    )
    add_answer_options(parser, ranked=False)


def run(arguments: argparse.Namespace) -> int:
    if len(arguments.statement) not in (0, 2, 3):
        raise UsageError(f"check takes {_SHAPE}. Put names of several words in quotes.")
    return print_answers(
        arguments, "\t".join(arguments.statement) or None, _check, side_by_side=True
    )


def _check(knowledge: "KnowledgeBase", line: str) -> Answer:
    parts = [part.strip() for part in line.rstrip().split("\t")]
    if len(parts) not in (2, 3) or not all(parts):
        return replace(knowledge.chat(f"Expected {_SHAPE}, separated by tabs."), kind="declined")
    return knowledge.check(*parts)
