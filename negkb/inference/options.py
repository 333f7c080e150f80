"""The choices of a build that bear on inference. Light, so that `--help` can import it."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Options:
    ranking: Literal["default", "paper"] = "default"
    wikipedia2vec: Path | None = None
    weights: Path | None = None
    seed: int = 0

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "Options":
        return cls(arguments.ranking, arguments.wikipedia2vec, arguments.weights, arguments.seed)


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("inference")
    group.add_argument(
        "--ranking",
        choices=("default", "paper"),
        default="default",
        help="How negatives are ranked. `paper` uses the published peers, features and weights.",
    )
    group.add_argument(
        "--wikipedia2vec",
        type=Path,
        metavar="FILE",
        help="Embeddings in text format for the PIVO feature, else they come from the store.",
    )
    group.add_argument(
        "--weights",
        type=Path,
        metavar="FILE",
        help="Rank by the paper's features with these weights, as written by `negkb tune`.",
    )
    group.add_argument("--seed", type=int, default=0, metavar="N", help="Seeds every random draw.")
