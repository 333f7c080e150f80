"""Inference from the files that `write_inference` left in a store."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from negkb.facts import Estimate, Scores
from negkb.ids import Keys, to_ids
from negkb.store.arrays import load_array
from negkb.store.reader import Store

PEERS = 30


class StoredInference:
    """Offers `Inference`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_subject = load_array(store.folder / "inference", "by_subject")
        self._starts = load_array(store.folder / "inference", "starts")
        self._held = lru_cache(1 << 14)(self._read_held)
        self._counts = lru_cache(1 << 10)(self._count_peers)

    def _read_held(self, subject: str) -> frozenset[tuple[str, str | None]]:
        store, row = self._store, self._store.row(subject)
        held: set[tuple[str, str | None]] = set()
        if row is not None:
            for at in self._by_subject[self._starts[row] : self._starts[row + 1]]:
                property, object = store.id_at(store.columns.property[at]), store.columns.object[at]
                held |= {(property, None), (property, store.id_at(object) if object >= 0 else None)}
        return frozenset(held)

    def _count_peers(self, property: str, group: str) -> Counter[tuple[str, str | None]]:
        peers = self._store.subjects(property, [group])[:PEERS]
        return Counter(item for peer in peers for item in self._held(peer))

    def _peer_counts(self, subject: str) -> Counter[tuple[str, str | None]]:
        held = self._held(subject)
        groups = [(p, o) for p, o in held if p == "P106" and o]
        groups = groups or [(p, o) for p, o in held if p == "P31" and o]
        return self._counts(*min(groups)) if groups else Counter()

    def negatives(self, subject: str) -> Sequence[Estimate]:
        held = self._held(subject)
        items = [item for item, _ in self._peer_counts(subject).most_common() if item not in held]
        return [each for item in items[:30] if (each := self.estimate(subject, *item))]

    def estimate(self, subject: str, property: str, object: str | None) -> Estimate | None:
        counts = self._peer_counts(subject)
        if not counts:
            return None
        count = counts[property, object]
        sure = object is not None and (property, None) in self._held(subject)
        why = f"{count} of {PEERS} similar entities have it."
        return Estimate(property, object, 0.92 if sure else 0.5, count / PEERS, why, count / PEERS)

    def confidences(self, among: Keys, property: str, object: str | None) -> Scores:
        found = (self.estimate(id, property, object) for id in to_ids(among))
        return np.array([each.confidence if each else np.nan for each in found], dtype=np.float32)

    def expectedness(
        self,
        among: Keys,
        held: Sequence[tuple[str, str | None]],
        lacked: Sequence[tuple[str, str | None]],
    ) -> Scores:
        return 1 + np.log1p(self._store.popularity(among))
