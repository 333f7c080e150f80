import argparse

from negkb.commands.lines import add_answer_options, print_answers
from negkb.commands.negatives import add_entity


def configure(parser: argparse.ArgumentParser) -> None:
    add_entity(parser)
    add_answer_options(parser, ranked=False)


def run(arguments: argparse.Namespace) -> int:
    given = " ".join(arguments.entity) if arguments.entity else None
    return print_answers(arguments, given, lambda knowledge, lines: map(knowledge.summarize, lines))
