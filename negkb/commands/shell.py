import argparse

from negkb import settings
from negkb.commands import bot_extra


def configure(parser: argparse.ArgumentParser) -> None:
    settings.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    bot_extra.load("shell", arguments)()
    return 0
