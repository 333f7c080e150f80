"""Gathers what the data says of absent statements."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from negkb.facts import Mask
from negkb.inference.items import Floats, are_among, reduce_runs
from negkb.inference.tables import LIFT_SCALE, PEERS, WEIGHT_SCALE
from negkb.inference.targets import Pairs
from negkb.store.columns import Rows

# Bisecting for one row takes as long as marking this many holders, or clearing this many rows.
_MARKS, _CLEARINGS = 15, 1_000
_HELD = np.ones(1, dtype=np.uint8)


class Evidence(NamedTuple):
    """An entry for each pair. None is ever negative."""

    peers: Floats
    peers_with_item: Floats
    peers_with_property: Floats
    # The share of the subject's whole group that has the property.
    group_share: Floats
    # The subject's statements: of this property, of the others, and of a well-described peer.
    values: Floats
    degree: Floats
    full_degree: Floats
    # The regression's score, split by its sign, and how much likelier its clues make the item.
    support: Floats
    opposition: Floats
    mean_lift: Floats
    top_lift: Floats


def gather(pairs: Pairs) -> tuple[Evidence, Mask]:
    """The evidence, and which of each subject's peers have the item."""
    holdings, subjects, rows = (
        pairs.subjects.holdings,
        pairs.subjects.rows,
        pairs.subjects.with_peers,
    )
    size = len(holdings.peers)
    with_item, values = np.zeros((2, *rows.shape), dtype=np.uint8)
    for target, run in zip(pairs.targets, pairs.runs, strict=True):
        with_item[run] = _look_up(rows[run], target.holders, _HELD, size)
    groups, shares = holdings.groups[subjects], np.empty(len(subjects), dtype=np.float32)
    for property, run in pairs.property_runs():
        values[run] = _look_up(rows[run], property.holders, property.values, size)
        shares[run] = property.shares[groups[run]]
    own = values[:, PEERS].astype(np.float32)
    evidence = Evidence(
        _count_peers(rows >= 0),
        _count_peers(with_item),
        _count_peers(values > 0),
        shares,
        own,
        holdings.degrees[subjects].astype(np.float32) - own,
        holdings.full_degrees[subjects],
        *_weigh_clues(pairs),
    )
    return evidence, with_item[:, :PEERS].view(bool)


def _count_peers(marks: NDArray[Any]) -> Floats:
    # On short rows `einsum` is several times faster than `sum`.
    counts: Floats = np.einsum("ij->i", marks.view(np.uint8)[:, :PEERS]).astype(np.float32)
    return counts


def _look_up(rows: NDArray[Any], holders: Rows, values: NDArray[np.uint8], size: int) -> Any:
    """The value of each row that is among the holders, else 0. One value may stand for all."""
    if not len(holders):
        return 0
    if rows.size < len(holders) / _MARKS + size / _CLEARINGS:
        rows = rows.astype(holders.dtype)
        if values is _HELD:
            return are_among(rows, holders)
        at = holders.searchsorted(rows)
        return values.take(at, mode="clip") * (holders.take(at, mode="clip") == rows)
    # The extra place is for the -1 that pads short lists of peers.
    by_row = np.zeros(size + 1, dtype=np.uint8)
    by_row[holders] = values
    return by_row[rows]


def _weigh_clues(pairs: Pairs) -> tuple[Floats, Floats, Floats, Floats]:
    score = mean_lift = top_lift = np.zeros(len(pairs.subjects.rows), dtype=np.float32)
    if pairs.is_modelled.any():
        held, firsts = pairs.subjects.clues
        weights, lifts = np.zeros((2, len(held)), dtype=np.float32)
        ends = np.append(firsts, len(held))
        for target, run in zip(pairs.targets, pairs.runs, strict=True):
            if target.weights is not None and target.lifts is not None:
                at = slice(ends[run.start], ends[run.stop])
                weights[at], lifts[at] = target.weights[held[at]], target.lifts[held[at]]
        # The network takes log(1 + x), so scores are scaled for that to spread them well.
        score = reduce_runs(np.add, weights, firsts) * (200 / WEIGHT_SCALE)
        mean_lift = reduce_runs(np.add, lifts, firsts) / (np.diff(ends) + 1).astype(np.float32)
        top_lift = reduce_runs(np.maximum, lifts, firsts)
    support = np.maximum(score, 0)
    return support, support - score, np.exp2(mean_lift / LIFT_SCALE), np.exp2(top_lift / LIFT_SCALE)
