import argparse
from functools import partial

from negkb.commands.lines import add_answer_options, print_answers


def configure(parser: argparse.ArgumentParser) -> None:
    add_entity(parser)
    add_answer_options(parser)


def add_entity(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "entity",
        nargs="*",
        metavar="ENTITY",
        help="An id or a name. Without it, one a line is read.",
    )


def run(arguments: argparse.Namespace) -> int:
    from negkb.api import KnowledgeBase

    given = " ".join(arguments.entity) if arguments.entity else None
    return print_answers(
        arguments, given, partial(KnowledgeBase.negatives, k=arguments.k), side_by_side=True
    )
