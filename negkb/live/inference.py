"""Inference for live Wikidata. Peers go into a small store, and through the same code as any."""

import tempfile
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from negkb.building.facts import write_facts
from negkb.facts import Estimate, Inference, Scores
from negkb.ids import Keys, to_ids
from negkb.inference.fit import write_inference
from negkb.inference.stored import StoredInference
from negkb.live.cohort import Cohorts
from negkb.store.reader import Store


class _List(threading.local):
    """The members of the list that this thread is answering, who are each other's peers."""

    members: tuple[str, ...] = ()


class LiveInference:
    """Offers `Inference`. A built store has more peers, so it speaks for the subjects it knows."""

    def __init__(self, cohorts: Cohorts, scratch: Path, store: Store | None = None) -> None:
        self._cohorts, self._scratch, self._store = cohorts, scratch, store
        self._stored = StoredInference(store) if store else None
        self._list = _List()
        self._fitted = lru_cache(16)(self._fit)
        self._with_peers = lru_cache(1 << 8)(lambda id: tuple(cohorts.with_peers(id)))

    def begin(self) -> None:
        """Start on a new message."""
        self._list.members = ()

    def negatives(self, subject: str) -> Sequence[Estimate]:
        inference = self._of_subject(subject)
        return inference.negatives(subject) if inference else ()

    def estimate(self, subject: str, property: str, object: str | None) -> Estimate | None:
        inference = self._of_subject(subject)
        return inference.estimate(subject, property, object) if inference else None

    def confidences(self, among: Keys, property: str, object: str | None) -> Scores:
        inference = self._of_list(among)
        return inference.confidences(among, property, object) if inference else _nothing(among)

    def expectedness(
        self,
        among: Keys,
        held: Sequence[tuple[str, str | None]],
        lacked: Sequence[tuple[str, str | None]],
    ) -> Scores:
        inference = self._of_list(among)
        return inference.expectedness(among, held, lacked) if inference else _nothing(among)

    def _of_subject(self, subject: str) -> Inference | None:
        if self._store and self._store.statements(subject, "P31"):
            return self._stored
        ids = self._list.members if subject in self._list.members else self._with_peers(subject)
        return self._fitted(ids) if len(ids) > 1 else None

    def _of_list(self, among: Keys) -> Inference | None:
        self._list.members = tuple(to_ids(among))
        return self._fitted(self._list.members) if len(among) else None

    def _fit(self, ids: tuple[str, ...]) -> Inference:
        source = self._cohorts.source(ids)
        # An open store outlives its files.
        with tempfile.TemporaryDirectory(dir=self._scratch, prefix="peers-") as folder:
            write_facts(source, Path(folder))
            write_inference(Store(Path(folder)))
            return StoredInference(Store(Path(folder)))


def _nothing(among: Keys) -> Scores:
    return np.full(len(among), np.nan, dtype=np.float32)
