"""Subjects with what is asked of them: many as arrays, or one as plain numbers.

The formulas of confidence are written once, against what both offer.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from negkb.inference.items import Floats, any_code
from negkb.inference.subjects import Subjects
from negkb.inference.targets import Property, Target, Targets
from negkb.store.columns import Rows

# So many pairs' arrays fit in the processor's cache.
_BATCH = 4_000


class Pairs:
    """Subjects in runs, one run for each target. Its arrays have an entry for each pair."""

    calc: Any = np

    def __init__(
        self, subjects: Subjects, targets: Sequence[Target], lengths: Sequence[int]
    ) -> None:
        self.subjects, self.targets, self._lengths = subjects, targets, np.array(lengths)
        self.runs = [slice(*ends) for ends in pairwise(accumulate(lengths, initial=0))]
        self._items = np.array([each.item for each in targets])
        flags = np.array([(t.is_whole, t.is_any, t.weights is not None) for t in targets])
        self.is_whole, self.is_any, self.is_modelled = map(self.spread, flags.T)
        sizes = np.array([(len(t.holders), t.property.mean_values) for t in targets], np.float32)
        self.holders, self.mean_values = map(self.spread, sizes.T)

    def spread(self, by_target: NDArray[Any]) -> NDArray[Any]:
        """With one target, a single entry broadcasts to all pairs."""
        return by_target if len(by_target) == 1 else by_target.repeat(self._lengths, axis=0)

    def of_items(self, by_item: NDArray[Any]) -> Any:
        return self.spread(by_item[self._items])

    def of_subjects(self, by_subject: NDArray[Any]) -> Any:
        return by_subject[self.subjects.rows]

    def features(self) -> Floats:
        """By target."""
        return np.array([each.features() for each in self.targets], np.float32)

    def property_runs(self) -> Iterator[tuple[Property, slice]]:
        """Neighbouring runs of one property, joined."""
        runs = zip(self.targets, self.runs, strict=True)
        for _, same in groupby(runs, lambda each: each[0].property.item):
            (target, first), *others = same
            yield target.property, slice(first.start, others[-1][1].stop) if others else first


class Pair:
    """On a single subject, NumPy's overhead would be nearly all of the time."""

    calc: Any = SimpleNamespace(
        **{name: getattr(math, name) for name in ("log", "exp", "sqrt")},
        minimum=min,
        maximum=max,
        any=bool,
        where=lambda condition, one, other: one if condition else other,
    )

    def __init__(self, subject: int, target: Target) -> None:
        self.subject, self.target = subject, target
        self.is_whole, self.is_any = target.is_whole, target.is_any
        self.is_modelled = target.weights is not None
        self.holders, self.mean_values = len(target.holders), target.property.mean_values

    def spread(self, of_target: Floats) -> Floats:
        return of_target

    def of_items(self, by_item: NDArray[Any]) -> Any:
        return by_item.item(self.target.item)

    def of_subjects(self, by_subject: NDArray[Any]) -> Any:
        return by_subject.item(self.subject)

    def features(self) -> Floats:
        return np.array(self.target.features(), np.float32)


def pair_up(targets: Targets, subjects: Rows, items: Rows) -> Iterator[tuple[NDArray[Any], Pairs]]:
    """Subjects with single items, in batches, each with its places in the two arrays."""
    holdings, order = targets.holdings, np.argsort(items, kind="stable")
    for first in range(0, len(order), _BATCH):
        at = order[first : first + _BATCH]
        distinct, lengths = np.unique(items[at], return_counts=True)
        any_items = holdings.codes.searchsorted(any_code(holdings.codes[distinct])).tolist()
        asked = [*map(targets.of, any_items, distinct[:, None].tolist())]
        yield at, Pairs(targets.subjects(subjects[at]), asked, lengths.tolist())
