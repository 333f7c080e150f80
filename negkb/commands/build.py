import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", type=Path, metavar="SOURCE")
    parser.add_argument("--store", required=True, type=Path, metavar="DIR")
    parser.add_argument("--popularity", type=Path, metavar="FILE")


def run(arguments: argparse.Namespace) -> int:
    from negkb.build import build_store

    build_store(arguments.sources, arguments.store, popularity=arguments.popularity)
    return 0
