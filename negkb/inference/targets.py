"""What is asked about, and of whom: the shape in which absent statements are scored."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from negkb.inference.items import Floats, any_code, find_one
from negkb.inference.subjects import Subjects
from negkb.inference.tables import LIFT_SCALE, Holdings, Predictor
from negkb.store.columns import Rows

# The least share of a broad object's holders that its modelled kinds must account for.
_MODELLED_SHARE = 0.5
OWN_BIASES = 24
_AMOUNTS = 5
TARGET_FEATURES = _AMOUNTS + OWN_BIASES
# So many pairs' arrays fit in the processor's cache.
_BATCH = 4_000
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
    # Its place among those that the network tells apart, or -1.
    bias: int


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


class Pairs:
    """Subjects in runs, one run for each target. The arrays have an entry for each target."""

    def __init__(
        self, subjects: Subjects, targets: Sequence[Target], lengths: Sequence[int]
    ) -> None:
        self.subjects, self.targets, self._lengths = subjects, targets, np.array(lengths)
        self.runs = [slice(*ends) for ends in pairwise(accumulate(lengths, initial=0))]
        whole_numbers = [
            (t.item, t.property.bias, t.is_whole, t.is_any, t.weights is not None) for t in targets
        ]
        self.items, self._biases, *flags = np.array(whole_numbers).T
        self.is_whole, self.is_any, self.is_modelled = (each > 0 for each in flags)
        sizes = [(len(t.holders), len(t.property.holders), t.property.mean_values) for t in targets]
        self._sizes = np.array(sizes, dtype=np.float32)
        self.holders, self._property_holders, self.mean_values = self._sizes.T

    def spread(self, by_target: NDArray[Any]) -> NDArray[Any]:
        """An entry for each pair, or else a single one that broadcasts to them."""
        return by_target if len(by_target) == 1 else by_target.repeat(self._lengths, axis=0)

    def of_items(self, by_item: NDArray[Any]) -> NDArray[Any]:
        return self.spread(by_item[self.items])

    def property_runs(self) -> Iterator[tuple[Property, slice]]:
        """Neighbouring runs of one property, joined."""
        runs = zip(self.targets, self.runs, strict=True)
        for _, same in groupby(runs, lambda each: each[0].property.item):
            (target, first), *others = same
            yield target.property, slice(first.start, others[-1][1].stop) if others else first

    def features(self) -> Floats:
        """What the network is told of each target."""
        found = np.zeros((len(self.targets), TARGET_FEATURES), dtype=np.float32)
        found[:, 0] = 1
        found[:, 1 : _AMOUNTS - 1] = np.log1p(self._sizes)
        found[:, _AMOUNTS - 1] = np.log1p(1000 * self.holders / (self._property_holders + 1))
        found[:, _AMOUNTS:] = self._biases[:, None] == np.arange(OWN_BIASES)
        return found


class Targets:
    def __init__(self, holdings: Holdings, predictor: Predictor) -> None:
        self._holdings = holdings
        self._predictor = predictor
        self._property = lru_cache(1 << 11)(self._describe_property)

    def of(self, any_item: int, items: Sequence[int]) -> Target:
        """The items are those that stand for the object. There may be none."""
        property = self._property(any_item)
        if not items:
            return Target(property, any_item, False, False, _NOBODY)
        lists = [*map(self._holdings.holders.at, items)]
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
        return Subjects(rows, self._holdings, self._predictor.clues)

    def pair(self, subjects: Rows, items: Rows) -> Iterator[tuple[NDArray[np.intp], Pairs]]:
        """Subjects with single items, in batches, each with its places in the two arrays."""
        codes, order = self._holdings.codes, np.argsort(items, kind="stable")
        for first in range(0, len(order), _BATCH):
            at = order[first : first + _BATCH]
            distinct, lengths = np.unique(items[at], return_counts=True)
            any_items = codes.searchsorted(any_code(codes[distinct])).tolist()
            targets = [*map(self.of, any_items, distinct[:, None].tolist())]
            yield at, Pairs(self.subjects(subjects[at]), targets, lengths.tolist())

    @cached_property
    def _slots(self) -> dict[int, int]:
        """For each modelled item, its place in the predictor's arrays."""
        return {item: slot for slot, item in enumerate(self._predictor.targets.tolist())}

    @cached_property
    def _group_sizes(self) -> NDArray[np.intp]:
        return np.bincount(self._holdings.groups)

    def _describe_property(self, item: int) -> Property:
        starts, holders = self._holdings.holders
        span, sizes = slice(starts[item], starts[item + 1]), self._group_sizes
        holders, values = holders[span], self._holdings.values[span]
        shares = np.bincount(self._holdings.groups[holders], minlength=len(sizes)) / (sizes + 1)
        mean_values = max(float(values.sum() / max(len(values), 1)), 1)
        bias = find_one(self._predictor.properties, item)
        return Property(
            item,
            holders,
            values,
            mean_values,
            shares.astype(np.float32),
            -1 if bias is None else bias,
        )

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
