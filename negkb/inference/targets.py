"""What an absent statement asks about, with who holds that and what predicts it."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import log1p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from negkb.inference.items import Floats, find_one
from negkb.inference.subjects import Subjects
from negkb.inference.tables import LIFT_SCALE, Holdings, Predictor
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
    holders: Rows
    # How many values each of them has.
    values: NDArray[np.uint8]
    mean_values: float
    # By group, the share of its members that are holders.
    shares: Floats
    # Its place among those that the network tells apart.
    bias: int | None


class Target(NamedTuple):
    """An item, or a broad object that several items stand for."""

    property: Property
    # The item that stands for it best, else the property's.
    item: int
    # Whether that item has all of the holders.
    is_whole: bool
    is_any: bool
    holders: Rows
    # By clue. None where the item is too rare to be modelled.
    weights: NDArray[Any] | None = None
    lifts: NDArray[Any] | None = None

    def features(self) -> list[float]:
        """What the network is told of it."""
        property, holders = self.property, len(self.holders)
        share = holders / (len(property.holders) + 1)
        amounts = holders, len(property.holders), property.mean_values, 1000 * share
        found = [1, *map(log1p, amounts)] + [0] * OWN_BIASES
        if property.bias is not None:
            found[_AMOUNTS + property.bias] = 1
        return found


class Targets:
    def __init__(self, holdings: Holdings, predictor: Predictor) -> None:
        self.holdings = holdings
        self._predictor = predictor
        self._property = lru_cache(1 << 11)(self._describe_property)

    def of(self, any_item: int, items: Sequence[int]) -> Target:
        """The items are those that stand for the object. There may be none."""
        property = self._property(any_item)
        if not items:
            return Target(property, any_item, False, False, _NOBODY)
        lists = [*map(self.holdings.holders.at, items)]
        sizes = [*map(len, lists)]
        holders = np.unique(np.concatenate(lists)) if lists[1:] else lists[0]
        return Target(
            property,
            items[sizes.index(max(sizes))],
            len(holders) in sizes,
            any_item in items,
            holders,
            *self._associations(items, sizes, len(holders)),
        )

    def subjects(self, rows: Rows) -> Subjects:
        return Subjects(rows, self.holdings, self._predictor.clues)

    @cached_property
    def _slots(self) -> dict[int, int]:
        """For each modelled item, its place in the predictor's arrays."""
        return {item: slot for slot, item in enumerate(self._predictor.targets.tolist())}

    @cached_property
    def _group_sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.holdings.groups)

    def _describe_property(self, item: int) -> Property:
        starts, holders = self.holdings.holders
        span, sizes = slice(starts[item], starts[item + 1]), self._group_sizes
        holders, values = holders[span], self.holdings.values[span]
        shares = np.bincount(self.holdings.groups[holders], minlength=len(sizes)) / (sizes + 1)
        mean_values = max(float(values.sum() / max(len(values), 1)), 1)
        bias = find_one(self._predictor.properties, item)
        return Property(item, holders, values, mean_values, shares.astype(np.float32), bias)

    def _associations(
        self, items: Sequence[int], sizes: Sequence[int], holders: int
    ) -> tuple[NDArray[Any], ...]:
        predictor = self._predictor
        slots = self._slots
        found = {
            slots[item]: size for item, size in zip(items, sizes, strict=True) if item in slots
        }
        if not found or sum(found.values()) < _MODELLED_SHARE * holders:
            return ()
        best = max(found, key=found.__getitem__)
        if found[best] >= 0.9 * holders:
            return predictor.weights[best], predictor.lifts[best]
        # The regression is linear, so that of a union is near the sum over its parts.
        shares = np.array(list(found.values()), dtype=np.float32) / sum(found.values())
        weights = predictor.weights[list(found)].sum(axis=0, dtype=np.float32)
        weights *= holders / sum(found.values())
        lifts = np.exp(predictor.lifts[list(found)].astype(np.float32) / LIFT_SCALE)
        return weights, np.log(shares @ lifts) * LIFT_SCALE
