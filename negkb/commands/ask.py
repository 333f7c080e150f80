import argparse

from negkb.commands.lines import add_answer_options, print_answers


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "question", nargs="*", metavar="QUESTION", help="Without it, one a line is read."
    )
    add_answer_options(parser)


def run(arguments: argparse.Namespace) -> int:
    given = " ".join(arguments.question) if arguments.question else None
    return print_answers(
        arguments,
        given,
        lambda knowledge, lines: (knowledge.ask(each, k=arguments.k) for each in lines),
    )
