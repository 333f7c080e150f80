"""Gathers what the data says of absent statements, for one subject or for many."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import log1p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from negkb.facts import Mask
from negkb.inference.items import Floats, any_code, find_one, reduce_runs
from negkb.inference.tables import LIFT_SCALE, PEERS, WEIGHT_SCALE, Holdings, Predictor
from negkb.store.columns import Rows

# The least share of a broad object's holders that its modelled kinds must account for.
_MODELLED_SHARE = 0.5


OWN_BIASES = 24
_AMOUNTS = 5
TARGET_FEATURES = _AMOUNTS + OWN_BIASES
_NOBODY = np.zeros(0, dtype=np.int32)


class Property(NamedTuple):
    # Its "any" item.
    item: int
    holders: int
    mean_values: float
    # By group, the share of its members that are holders.
    shares: Floats
    # Its place among those that the network tells apart.
    bias: int | None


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
        self._values = lru_cache(1 << 7)(self._count_values)

    @cached_property
    def _group_sizes(self) -> NDArray[np.intp]:
        return np.bincount(self._holdings.groups)

    def _describe_property(self, item: int) -> Property:
        holders, values = self._holders_and_values(item)
        sizes = self._group_sizes
        shares = np.bincount(self._holdings.groups[holders], minlength=len(sizes)) / (sizes + 1)
        mean_values = max(float(values.sum() / max(len(values), 1)), 1)
        bias = find_one(self._predictor.properties, item)
        return Property(item, len(holders), mean_values, shares.astype(np.float32), bias)

    def _count_values(self, item: int) -> NDArray[np.uint8]:
        """By subject. The extra place is for the -1 that pads short lists of peers."""
        holders, values = self._holders_and_values(item)
        counts = np.zeros(len(self._holdings.peers) + 1, dtype=np.uint8)
        counts[holders] = values
        return counts

    def _holders_and_values(self, item: int) -> tuple[Rows, NDArray[np.uint8]]:
        starts, holders = self._holdings.holders
        span = slice(starts[item], starts[item + 1])
        return holders[span], self._holdings.values[span]

    def target(self, any_item: int, items: Sequence[int]) -> Target:
        """The items are those that stand for the object. There may be none."""
        property = self._property(any_item)
        lists = [self._holdings.holders.at(item) for item in items]
        sizes = [len(each) for each in lists]
        holders = lists[0] if len(lists) == 1 else np.unique(np.concatenate([_NOBODY, *lists]))
        share = len(holders) / (property.holders + 1)
        features = np.zeros(TARGET_FEATURES, dtype=np.float32)
        amounts = len(holders), property.holders, property.mean_values, 1000 * share
        features[:_AMOUNTS] = 1, *map(log1p, amounts)
        if property.bias is not None:
            features[_AMOUNTS + property.bias] = 1
        return Target(
            property,
            items[sizes.index(max(sizes))] if items else any_item,
            len(holders) in sizes,
            any_item in items,
            holders,
            *self._associations(items, sizes, len(holders)),
            features,
        )

    def item_target(self, item: int) -> Target:
        codes = self._holdings.codes
        return self.target(int(codes.searchsorted(any_code(codes.item(item)))), [item])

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
        holdings, holders = self._holdings, target.holders
        peers, values = holdings.peers[subject], self._values(target.property.item)
        with_item = []
        if len(holders):
            nearest = holders.take(holders.searchsorted(peers), mode="clip")
            with_item = peers[nearest == peers].tolist()
        score = lift = top_lift = 0
        clues = self._predictor.clues.at(subject)
        if target.weights is not None and target.lifts is not None:
            score = sum(target.weights.take(clues).tolist())
            lifts = target.lifts.take(clues).tolist()
            lift, top_lift = sum(lifts), max(lifts, default=0)
        evidence = _evidence(
            (
                PEERS - peers.tolist().count(-1),
                len(with_item),
                PEERS - values.take(peers).tolist().count(0),
                target.property.shares.item(holdings.groups.item(subject)),
            ),
            (
                values.item(subject),
                holdings.degrees.item(subject),
                holdings.full_degrees.item(subject),
            ),
            (score, lift / (len(clues) + 1), top_lift),
        )
        return evidence, with_item

    def many(self, subjects: NDArray[Any], target: Target) -> tuple[Evidence, Mask]:
        """The evidence, and which of each subject's peers have the item."""
        holdings, clues = self._holdings, self._predictor.clues
        peers = holdings.peers.take(subjects, axis=0).astype(np.intp)
        values = self._values(target.property.item)
        is_holder = np.zeros(len(values), dtype=bool)
        is_holder[target.holders] = True
        with_item = is_holder.take(peers)
        score = lift = top_lift = np.zeros(len(subjects), dtype=np.float32)
        if target.weights is not None and target.lifts is not None:
            held, firsts = clues.gather(subjects)
            score = reduce_runs(np.add, target.weights.take(held), firsts)
            lifts = target.lifts.take(held)
            lift, top_lift = (reduce_runs(each, lifts, firsts) for each in (np.add, np.maximum))
        # On short rows `einsum` is several times faster than `sum`.
        marks = peers >= 0, with_item, values.take(peers) > 0
        counts = (np.einsum("ij->i", each.view(np.uint8)).astype(np.float32) for each in marks)
        evidence = _evidence(
            (*counts, target.property.shares[holdings.groups[subjects]]),
            (values[subjects], holdings.degrees[subjects], holdings.full_degrees[subjects]),
            (score, lift / (clues.lengths(subjects) + 1), top_lift),
        )
        return evidence, with_item


def _evidence(peers: tuple[Any, ...], sizes: tuple[Any, ...], scores: tuple[Any, ...]) -> Evidence:
    values, degree, full_degree = sizes
    score, mean_lift, top_lift = scores
    # The network takes log(1 + x), so scores are scaled for that to spread them well.
    score = score * (200 / WEIGHT_SCALE)
    count, with_item, with_property, group_share = peers
    return Evidence(
        count,
        with_item,
        with_property,
        group_share,
        values,
        degree - values,
        full_degree,
        (abs(score) + score) / 2,
        (abs(score) - score) / 2,
        2.0 ** (mean_lift / LIFT_SCALE),
        2.0 ** (top_lift / LIFT_SCALE),
    )
