"""The arrays that a build writes and an answer reads."""

from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_type_hints

import numpy as np
from numpy.typing import NDArray

from negkb.inference.items import Codes, Floats, Lists
from negkb.store.arrays import load_array, save_arrays
from negkb.store.columns import Rows

FOLDER = "inference"
PEERS, FEWEST_PEERS, PREDECESSORS = 30, 5, 6
MOST_NEGATIVES = 30
# A subject with fewer is a mere name.
FEWEST_STATEMENTS = 2
# In place of a group's item: for a row without statements, and for a subject of no known kind.
NO_GROUP, UNCLASSED = -1, -2
# Weights and logarithms of lifts are stored as small integers.
WEIGHT_SCALE, LIFT_SCALE = 1 << 14, 12


class Holdings(NamedTuple):
    """Who has what, and who is like whom. Subjects are rows of the store."""

    codes: Codes
    holders: Lists
    # For each "any" item, how many values each of its holders has, in step with `holders`.
    values: NDArray[np.uint8]
    degrees: Rows
    full_degrees: Floats
    # Per subject, its group's place in `group_items`.
    groups: Rows
    group_items: Rows
    peers: Rows


class Network(NamedTuple):
    """One hidden layer over what is known of the pair, and what is known of the item."""

    pair_weights: Floats
    item_weights: Floats
    output_weights: Floats


class Predictor(NamedTuple):
    """What tells how likely a subject like this one is to have an item on record."""

    targets: Rows
    # The "any" items of the properties that the network tells apart.
    properties: Rows
    clues: Lists
    weights: NDArray[np.int16]
    lifts: NDArray[np.int8]
    network: Network


class Completeness(NamedTuple):
    """Per item, the log-odds that a true statement is recorded, and the checks behind them."""

    log_odds: Floats
    # For an "any" item: that a subject with values has at least one of them recorded.
    any_log_odds: Floats
    # Whether `log_odds` comes from the item or its family, rather than from its property.
    is_measured: NDArray[np.bool_]
    # Whether everyone has a value of its property, and no value is common, as with birthplaces.
    is_open: NDArray[np.bool_]
    # Whether its property is often missing even where it is the best-known fact of a subject.
    is_patchy: NDArray[np.bool_]
    checked: Rows
    confirmed: Rows


class Eras(NamedTuple):
    """Years, NaN where unknown."""

    # Per subject: of its birth, of its death, and by when it had most likely died.
    born: Floats
    died: Floats
    gone: Floats
    # Per item: when it was founded, when it was first recorded, and when it ended.
    founded: Floats
    first_recorded: Floats
    ended: Floats
    # Per subject: whether its career is over, as far as the data shows.
    is_past: NDArray[np.bool_]


class Standing(NamedTuple):
    prominence: Floats
    # Per subject: its occupations and classes, and how central each is.
    kinds: Lists
    centrality: Floats


# The evidence is that of the peers, of a group that shares the item `via`, or of those who held
# the item `via` before the subject.
BY_PEERS, BY_GROUP, BY_SEQUENCE = range(3)
NEGATIVE = np.dtype(
    [
        *((name, np.int32) for name in ("item", "via", "first", "second")),
        *((name, np.float32) for name in ("confidence", "interest")),
        *((name, np.int8) for name in ("evidence", "count", "total")),
    ]
)


class Negatives(NamedTuple):
    """Each subject's best negatives, in order. `first` and `second` are peers who have the item."""

    starts: Rows
    entries: NDArray[Any]


class Tables(NamedTuple):
    holdings: Holdings
    predictor: Predictor
    completeness: Completeness
    eras: Eras
    standing: Standing
    negatives: Negatives


T = TypeVar("T")


def save_tables(folder: Path, tables: Any, prefix: str = "") -> None:
    for name, part in tables._asdict().items():
        if isinstance(part, tuple):
            save_tables(folder, part, f"{prefix}{name}.")
        else:
            save_arrays(folder, **{prefix + name: part})


def load_tables(folder: Path, kind: type[T], prefix: str = "") -> T:
    return kind(
        *(
            load_tables(folder, part, f"{prefix}{name}.")
            if hasattr(part, "_fields")
            else load_array(folder, prefix + name)
            for name, part in get_type_hints(kind).items()
        )
    )
