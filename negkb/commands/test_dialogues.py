import argparse
from pathlib import Path

from negkb import settings
from negkb.commands import bot_extra


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="The dialogues, in YAML.")
    settings.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    all_passed = bot_extra.load("dialogues", arguments)(arguments.file)
    return 0 if all_passed else 1
