"""Gathers what the data says of absent statements, for one subject or for many."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import log1p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from negkb.facts import Mask
from negkb.inference.items import ANY, Floats, encode, find, find_one, properties_of, reduce_runs
from negkb.inference.tables import LIFT_SCALE, WEIGHT_SCALE, Holdings, Predictor
from negkb.store.columns import Rows

# The least share of a broad object's holders that its modelled kinds must account for.
_MODELLED_SHARE = 0.5


TARGET_FEATURES = 5


class Property(NamedTuple):
    # Its "any" item.
    item: int
    holders: Rows
    # How many values each of them has.
    values: Rows
    mean_values: float
    # By group, the share of its members that are holders.
    shares: Floats


class Target(NamedTuple):
    """What is asked about: an item, or a broad object that several items stand for."""

    property: Property
    # The item that stands for it best, else the property's.
    item: int
    # Whether that item has all of the holders.
    is_whole: bool
    is_any: bool
    holders: Rows
    # By clue. None where the item is too rare to be modelled.
    weights: NDArray[Any] | None
    lifts: NDArray[Any] | None
    features: Floats


class Evidence(NamedTuple):
    """Each is a number for one subject, or an array for many. None is ever negative."""

    peers: Any
    peers_with_item: Any
    peers_with_property: Any
    # The share of the subject's whole group that has the property.
    group_share: Any
    # The subject's statements: of this property, of the others, and of a well-described peer.
    values: Any
    degree: Any
    full_degree: Any
    # The regression's score, split by its sign, and how much likelier its clues make the item.
    support: Any
    opposition: Any
    mean_lift: Any
    top_lift: Any


class Gatherer:
    def __init__(self, holdings: Holdings, predictor: Predictor) -> None:
        self._holdings = holdings
        self._predictor = predictor
        self._property = lru_cache(1 << 11)(self._describe_property)

    @cached_property
    def _group_sizes(self) -> NDArray[np.intp]:
        return np.bincount(self._holdings.groups)

    def _describe_property(self, item: int) -> Property:
        holdings, sizes = self._holdings, self._group_sizes
        holders = holdings.holders.at(item)
        values = holdings.values[holdings.holders.starts[item] :][: len(holders)]
        shares = np.bincount(holdings.groups[holders], minlength=len(sizes)) / (sizes + 1)
        mean_values = float(values.sum() / max(len(values), 1))
        return Property(item, holders, values, mean_values, shares.astype(np.float32))

    def target(self, any_item: int, items: Sequence[int]) -> Target:
        """The items are those that stand for the object. There may be none."""
        property = self._property(any_item)
        lists = [self._holdings.holders.at(item) for item in items]
        sizes = [len(each) for each in lists]
        none = property.holders[:0]
        holders = lists[0] if len(lists) == 1 else np.unique(np.concatenate([none, *lists]))
        users = len(property.holders)
        amounts = (len(holders), users, property.mean_values, 1000 * len(holders) / (users + 1))
        return Target(
            property,
            items[sizes.index(max(sizes))] if items else any_item,
            len(holders) in sizes,
            any_item in items,
            holders,
            *self._associations(items, sizes, len(holders)),
            features=np.array([1, *map(log1p, amounts)], dtype=np.float32),
        )

    def item_target(self, item: int) -> Target:
        codes = self._holdings.codes
        return self.target(int(find(codes, encode(properties_of(codes[item]), ANY))), [item])

    def _associations(
        self, items: Sequence[int], sizes: Sequence[int], holders: int
    ) -> tuple[NDArray[Any] | None, NDArray[Any] | None]:
        predictor = self._predictor
        slots = (find_one(predictor.targets, item) for item in items)
        found = {at: size for at, size in zip(slots, sizes, strict=True) if at is not None}
        if not found or sum(found.values()) < _MODELLED_SHARE * holders:
            return None, None
        best = max(found, key=found.__getitem__)
        if found[best] >= 0.9 * holders:
            return predictor.weights[best], predictor.lifts[best]
        # The regression is linear, so that of a union is near the sum over its parts.
        shares = np.array(list(found.values()), dtype=np.float32) / sum(found.values())
        weights = predictor.weights[list(found)].sum(axis=0) * (holders / sum(found.values()))
        lifts = np.log(shares @ np.exp(predictor.lifts[list(found)] / LIFT_SCALE)) * LIFT_SCALE
        return weights.astype(np.float32), lifts.astype(np.float32)

    def one(self, subject: int, target: Target) -> tuple[Evidence, list[int]]:
        """The evidence, and the peers who have the item. It is `many` without NumPy's overhead."""
        holdings = self._holdings
        peers = holdings.peers[subject]
        with_item = _among(peers, target.holders)
        holders = target.property.holders.data
        at = bisect_left(holders, subject)
        values = (
            target.property.values.item(at) if at < len(holders) and holders[at] == subject else 0
        )
        score = lift = top_lift = 0
        clues = self._predictor.clues.at(subject)
        if target.weights is not None and target.lifts is not None:
            score = sum(target.weights.take(clues).tolist())
            lifts = target.lifts.take(clues).tolist()
            lift, top_lift = sum(lifts), max(lifts, default=0)
        evidence = _evidence(
            (
                len(peers) - peers.tolist().count(-1),
                len(with_item),
                len(_among(peers, target.property.holders)),
                target.property.shares.item(holdings.groups.item(subject)),
            ),
            (values, holdings.degrees.item(subject), holdings.full_degrees.item(subject)),
            (score, lift / (len(clues) + 1), top_lift),
        )
        return evidence, with_item

    def many(self, subjects: NDArray[Any], target: Target) -> tuple[Evidence, Mask]:
        """The evidence, and which of each subject's peers have the item."""
        holdings, clues = self._holdings, self._predictor.clues
        peers = holdings.peers[subjects]
        # The extra place is for the -1 that pads short lists of peers.
        marks = np.zeros(len(holdings.peers) + 1, dtype=np.int8)
        marks[target.property.holders] = 1
        marks[target.holders] = 2
        marks[-1] = -1
        found = marks.take(peers)
        with_item = found == 2
        at = find(target.property.holders, subjects.astype(np.int32))
        values = np.append(target.property.values, 0)[at]
        score = lift = top_lift = np.zeros(len(subjects), dtype=np.float32)
        if target.weights is not None and target.lifts is not None:
            positions, firsts = clues.positions(subjects)
            held = clues.values.take(positions)
            score = reduce_runs(np.add, target.weights.take(held), firsts)
            lifts = target.lifts.take(held)
            lift, top_lift = (reduce_runs(each, lifts, firsts) for each in (np.add, np.maximum))
        ones = np.ones(peers.shape[1], dtype=np.float32)
        counts = (each.astype(np.float32) @ ones for each in (found >= 0, with_item, found > 0))
        evidence = _evidence(
            (*counts, target.property.shares[holdings.groups[subjects]]),
            (values, holdings.degrees[subjects], holdings.full_degrees[subjects]),
            (score, lift / (clues.lengths(subjects) + 1), top_lift),
        )
        return evidence, with_item


def _among(peers: Rows, holders: Rows) -> list[int]:
    if not len(holders):
        return []
    found: list[int] = peers[
        holders.take(holders.searchsorted(peers), mode="clip") == peers
    ].tolist()
    return found


def _evidence(peers: tuple[Any, ...], sizes: tuple[Any, ...], scores: tuple[Any, ...]) -> Evidence:
    values, degree, full_degree = sizes
    score, mean_lift, top_lift = scores
    # The network takes log(1 + x), so scores are scaled for that to spread them well.
    score = score * (200 / WEIGHT_SCALE)
    return Evidence(
        *peers,
        values,
        degree - values,
        full_degree,
        (abs(score) + score) / 2,
        (abs(score) - score) / 2,
        2.0 ** (mean_lift / LIFT_SCALE),
        2.0 ** (top_lift / LIFT_SCALE),
    )
