"""Inference from the files that `write_inference` left in a store."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from negkb.errors import LookupFailedError
from negkb.facts import Estimate, Scores
from negkb.ids import Keys
from negkb.inference.evidence import Target
from negkb.inference.families import AWARDS
from negkb.inference.interest import appeal
from negkb.inference.items import ANY, Lists, encode, find_one, reduce_runs
from negkb.inference.reasons import Reasons
from negkb.inference.scoring import Scorer
from negkb.inference.tables import (
    BY_GROUP,
    BY_PEERS,
    FOLDER,
    PREDECESSORS,
    Tables,
    load_tables,
)
from negkb.knowledge.hierarchy import Hierarchy
from negkb.knowledge.links import Strength
from negkb.knowledge.properties import traits
from negkb.store.columns import Rows
from negkb.store.reader import Store

# Exponents and floors of the parts of `expectedness`.
_CENTRALITY, _PROMINENCE, _SURPRISE = 2, 3, 0.6
_LEAST_SURPRISE, _UNTIMELY = 0.002, 0.001
# Who may still win an award wasn't passed over, and may have won it since the data was made.
_STILL_ACTIVE = 0.62


class StoredInference:
    """Offers `Inference`."""

    def __init__(self, store: Store, hierarchy: Hierarchy | None = None) -> None:
        self._store = store
        self._hierarchy = hierarchy or Hierarchy(store)
        self._tables = tables = load_tables(store.folder / FOLDER, Tables)
        self._scorer = Scorer(*tables[:4], is_asked=True)
        self._listed = Lists(tables.negatives.starts, tables.negatives.entries["item"])
        self._listed_confidences = tables.negatives.entries["confidence"]
        self._reasons = Reasons(store, tables)
        self._items = lru_cache(1 << 13)(self._find_items)
        self._target = lru_cache(1 << 13)(self._find_target)

    def negatives(self, subject: str) -> Sequence[Estimate]:
        row = self._store.row(subject)
        if row is None:
            return ()
        starts, entries = self._tables.negatives
        reasons, found = self._reasons, []
        kind = reasons.kind(row)
        for entry in entries[starts[row] : starts[row + 1]].tolist():
            item, via, first, second, confidence, interest, evidence, count, total = entry
            property, object = reasons.ids(item)
            if evidence == BY_PEERS:
                why = reasons.by_peers(item, object is None, kind, count, total, (first, second))
                share = count / total
            elif evidence == BY_GROUP:
                why, share = reasons.by_group(item, via)
            else:
                why, share = reasons.by_sequence(item, via, count, first), count / PREDECESSORS
            found.append(Estimate(property, object, confidence, interest, why, share))
        return found

    def estimate(self, subject: str, property: str, object: str | None) -> Estimate | None:
        row = self._store.row(subject)
        if row is None or self._tables.holdings.peers.item(row, 0) < 0:
            return None
        if (target := self._target(property, object)) is None:
            return None
        score, peers = self._scorer.one(row, target)
        count, total = len(peers), score.evidence.peers
        if score.impossible:
            why = self._reasons.by_death(row, *self._scorer.years(target)[:2])
        else:
            kind = self._reasons.kind(row)
            why = self._reasons.by_peers(target.item, target.is_any, kind, count, total, peers)
        interest = 0 if score.untimely else appeal(property) * float(score.expectation) ** 0.5
        confidence = float(score.confidence)
        # What `negatives` says must still hold when it is asked.
        if target.is_whole and target.item in (listed := self._listed.at(row).tolist()):
            at = self._listed.starts[row] + listed.index(target.item)
            confidence = self._listed_confidences.item(at)
        return Estimate(property, object, confidence, interest, why, count / total)

    def confidences(self, among: Keys, property: str, object: str | None) -> Scores:
        found = np.full(len(among), np.nan, dtype=np.float32)
        if target := self._target(property, object):
            at, rows = self._with_peers(self._store.rows(among))
            found[at] = self._scorer.many(rows, target)[0].confidence
            if target.is_whole:
                positions, firsts = self._listed.positions(rows)
                listed = np.flatnonzero(self._listed.values[positions] == target.item)
                owners = firsts.searchsorted(listed, side="right") - 1
                found[at[owners]] = self._listed_confidences[positions[listed]]
        return found

    def expectedness(
        self,
        among: Keys,
        held: Sequence[tuple[str, str | None]],
        lacked: Sequence[tuple[str, str | None]],
    ) -> Scores:
        rows = self._store.rows(among)
        prominence = np.append(self._tables.standing.prominence[rows[rows >= 0]], 0)
        found = np.zeros(len(rows), dtype=np.float32)
        found[rows >= 0] = prominence[:-1]
        found = (found + 0.05) ** _PROMINENCE
        for property, object in held:
            found *= self._centrality(rows, self._items(property, object)) ** _CENTRALITY
        at, known = self._with_peers(rows)
        for target in filter(None, (self._target(*each) for each in lacked)):
            score, _ = self._scorer.many(known, target)
            surprise = np.full(len(rows), _LEAST_SURPRISE, dtype=np.float32)
            surprise[at] += score.expectation
            found *= surprise ** (_SURPRISE / len(lacked))
            found[at[score.untimely]] *= _UNTIMELY
            if self._reasons.ids(target.item)[0] in AWARDS:
                found *= np.where(self._tables.eras.is_past[rows], 1, _STILL_ACTIVE)
        return found.clip(min=np.finfo(np.float32).tiny)

    def _with_peers(self, rows: Rows) -> tuple[NDArray[np.intp], Rows]:
        at = np.flatnonzero(rows >= 0)
        at = at[self._tables.holdings.peers[rows[at], 0] >= 0]
        return at, rows[at]

    def _centrality(self, rows: Rows, items: Sequence[int]) -> Scores:
        """The same for all, unless the items are occupations or classes."""
        _, kinds, centrality = self._tables.standing
        positions, firsts = kinds.positions(rows.clip(min=0))
        is_asked = np.zeros(len(self._tables.holdings.codes), dtype=bool)
        is_asked[list(items)] = True
        found = centrality[positions] * is_asked[kinds.values[positions]]
        return (
            reduce_runs(np.maximum, found, firsts).clip(min=0.05)
            if found.any()
            else np.ones(1, np.float32)
        )

    def _find_items(self, property: str, object: str | None) -> list[int]:
        """The items that stand for the object."""
        store, codes = self._store, self._tables.holdings.codes
        if (property_row := store.row(property)) is None:
            return []
        objects = [ANY] if object is None else map(store.row, self._narrower(property, object))
        found = (find_one(codes, encode(property_row, row)) for row in objects if row is not None)
        return [item for item in found if item is not None]

    def _narrower(self, property: str, object: str) -> list[str]:
        links = self._hierarchy.narrower(property, object)
        return [id for id, link in links.items() if link.strength == Strength.SURE]

    def _find_target(self, property: str, object: str | None) -> Target | None:
        any_item = self._items(property, None)
        if not any_item or (object is None and traits(property).everyone):
            return None
        try:
            return self._scorer.gatherer.target(any_item[0], self._items(property, object))
        except LookupFailedError:
            return None
