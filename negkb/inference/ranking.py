"""Chooses each subject's best negatives: expected, likely to be true, and unlike each other."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from negkb.entities import COMPLETE_FOR
from negkb.facts import Mask
from negkb.ids import is_wikidata
from negkb.inference.candidates import CandidateFinder, Candidates, order_within
from negkb.inference.families import AWARDS
from negkb.inference.interest import appeal
from negkb.inference.items import ANY, Floats, encode, ranks_within, split_by
from negkb.inference.matrix import Matrix, Sparse, entries_at, ones_at, rows_of
from negkb.inference.scoring import Scorer
from negkb.inference.similarity import Kinds
from negkb.inference.tables import BY_PEERS, BY_SEQUENCE, FEWEST_STATEMENTS, NEGATIVE, Negatives
from negkb.knowledge.properties import traits
from negkb.store.columns import Rows

MOST_NEGATIVES = 30

_BATCH = 150_000
_FEWEST_HOLDERS = 3
_SURE = 0.9
_TELLING_SHARE = 0.15
# Each further negative of the same property counts for this much less.
_REPETITION = 0.6

# Replaces the interest of pairs of subjects and items.
Rater = Callable[[Rows, Rows], Floats]


class Ranker:
    def __init__(self, matrix: Matrix, kinds: Kinds, peers: Rows, scorer: Scorer) -> None:
        self._matrix, self._kinds, self._peers, self._scorer = matrix, kinds, peers, scorer
        self._promised = _promises(matrix)
        self._is_own = matrix.by_property(lambda p: not is_wikidata(p))

    def rank(self, modelled: Rows, rate: Rater | None = None) -> Negatives:
        appeals = self._appeals(modelled)
        finder = CandidateFinder(self._matrix, self._peers, self._kinds.centrality, appeals)
        subjects = self.subjects()
        parts = []
        for batch in np.array_split(subjects, len(subjects) // _BATCH + 1):
            found = finder.find(batch)
            entries = self.describe(found)
            interest = rate(found.subjects, found.items) if rate else appeals[found.items]
            entries["interest"] = interest * (
                entries["interest"] > 0 if rate else entries["interest"]
            )
            best = self._choose(found.subjects, entries)
            parts.append((found.subjects[best], entries[best]))
        return self.collect(parts)

    def subjects(self) -> NDArray[np.intp]:
        return np.flatnonzero(
            (self._peers[:, 0] >= 0) & (self._matrix.degrees >= FEWEST_STATEMENTS)
        )

    def collect(self, parts: list[tuple[Rows, NDArray[Any]]]) -> Negatives:
        subjects, entries = map(np.concatenate, zip(*parts, strict=True))
        starts = subjects.searchsorted(np.arange(len(self._peers) + 1))
        return Negatives(starts.astype(np.int32), entries)

    def _appeals(self, modelled: Rows) -> Floats:
        matrix, store = self._matrix, self._matrix.store
        unlisted = {*store.about.single_valued, *store.about.peer_properties}
        appeals = matrix.by_property(lambda p: 0 if p in unlisted else appeal(p), np.float32)
        is_any = matrix.objects == ANY
        # "None at all" is listed only where it could be told from a gap.
        is_telling = (
            self._scorer.can_deny_all() | self._is_own | (self._promised.getnnz(axis=0) > 0)
        )
        is_telling &= ~matrix.by_property(lambda p: traits(p).everyone)
        is_modelled = np.isin(np.arange(len(appeals)), modelled)
        appeals *= np.where(is_any, is_telling & (matrix.counts >= _FEWEST_HOLDERS), is_modelled)
        for item in np.flatnonzero(appeals * ~is_any).tolist():
            appeals[item] *= store.label_at(matrix.objects[item]) is not None
        # An object is as well known as it is itself, or as those who have it.
        prominence = self._kinds.prominence
        of_holders = matrix.holders @ prominence / matrix.counts.clip(min=1)
        fame = np.where(is_any | self._is_own, 1, (prominence[matrix.objects] + of_holders) / 1.5)
        result: Floats = (appeals * fame.clip(max=1)).astype(np.float32)
        return result

    def describe(self, found: Candidates) -> NDArray[Any]:
        """Entries whose interest tells only how much one expects the item."""
        size = len(found.items)
        confidence, expectation = np.zeros((2, size), dtype=np.float32)
        examples = np.zeros((size, 2), dtype=np.int32)
        count, total = np.zeros((2, size), dtype=np.int8)
        for item, at in split_by(found.items):
            subjects = found.subjects[at]
            score, having = self._scorer.many(subjects, self._scorer.gatherer.item_target(item))
            confidence[at] = score.confidence
            # A film shares its awards with actors, and still can't be one.
            is_foreign = score.evidence.peers_with_property + score.evidence.values == 0
            expectation[at] = np.where(score.untimely | is_foreign, np.nan, score.expectation)
            count[at], total[at] = score.evidence.peers_with_item, score.evidence.peers
            examples[at] = self._first_two(subjects, having)
        implied = self._matrix.implies[found.items]
        at = rows_of(implied)
        confidence[at[entries_at(self._promised, found.subjects[at], implied.indices) > 0]] = 1
        share = count / total.clip(min=1)
        in_sequence = found.evidence == BY_SEQUENCE
        entries = np.zeros(size, dtype=NEGATIVE)
        entries["item"], entries["via"] = found.items, found.via
        entries["confidence"] = confidence
        # An odd group of the subject's may make one expect what nobody like it has.
        expected = found.strengths**0.5 * (share + expectation + 0.005) ** 0.5
        entries["interest"] = np.nan_to_num(expected.clip(max=1))
        is_telling = (share >= _TELLING_SHARE) & ~in_sequence
        entries["evidence"] = np.where(is_telling, BY_PEERS, found.evidence)
        entries["count"], entries["total"] = np.where(in_sequence, found.counts, count), total
        entries["first"] = np.where(in_sequence, found.latest, examples[:, 0])
        entries["second"] = np.where(in_sequence, -1, examples[:, 1])
        return entries

    def _first_two(self, subjects: Rows, having: Mask) -> Rows:
        rows, found = np.arange(len(subjects)), np.empty((len(subjects), 2), dtype=np.int32)
        for place in range(2):
            first = having.argmax(axis=1)
            found[:, place] = np.where(having[rows, first], self._peers[subjects, first], -1)
            having[rows, first] = False
        return found

    def _choose(self, subjects: Rows, entries: NDArray[Any]) -> NDArray[np.intp]:
        matrix, items, confidence = self._matrix, entries["item"], entries["confidence"]
        # In a user's own data, what isn't listed is worth telling even where it may exist.
        trust = np.where(
            self._is_own[items], 1, confidence**_POWER * np.where(confidence < _SURE, _UNSURE, 1)
        )
        scores = entries["interest"] * trust
        kept = np.flatnonzero(scores > 0)
        kept = kept[self._unfolded(subjects[kept], items[kept], confidence[kept], scores[kept])]
        topics = encode(subjects[kept], matrix.properties[items[kept]])
        _, topics = np.unique(topics, return_inverse=True)
        order = order_within(topics, scores[kept])
        kept = kept[order]
        decay = np.where(self._is_own[items[kept]], 1, _REPETITION) ** ranks_within(topics[order])
        kept = kept[order_within(subjects[kept], scores[kept] * decay)]
        return kept[ranks_within(subjects[kept]) < MOST_NEGATIVES]

    def _unfolded(
        self, subjects: Rows, items: Rows, confidence: Floats, scores: Floats
    ) -> NDArray[np.intp]:
        """What is left once each negative is folded into a broader one that is as good."""
        matrix = self._matrix
        implied = matrix.implies[items]
        at, broader = rows_of(implied), implied.indices
        is_broader = broader != items[at]
        at, broader = at[is_broader], broader[is_broader]
        listed = ones_at(subjects, items, matrix.held.shape)
        listed.data = confidence[np.argsort(encode(subjects, items), kind="stable")]
        is_folded = entries_at(listed, subjects[at], broader) >= np.minimum(confidence[at], _SURE)
        # An award's categories and nominations are one topic, also for one who won another.
        topics = matrix.objects[items].astype(np.int64)
        is_family = matrix.by_property(lambda p: p in AWARDS)[broader] & (
            matrix.objects[broader] >= 0
        )
        topics[at[is_family]] = matrix.objects[broader[is_family]]
        topics = np.where(topics == ANY, matrix.properties[items], topics)
        kept = np.setdiff1d(np.arange(len(items)), at[is_folded])
        _, topics = np.unique(encode(subjects[kept], topics[kept]), return_inverse=True)
        order = order_within(topics, scores[kept])
        return kept[order[ranks_within(topics[order]) == 0]]


_POWER, _UNSURE = 4, 0.1


def _promises(matrix: Matrix) -> Sparse:
    """Subjects by the properties and families that the source lists completely for them."""
    store = matrix.store
    subjects, items = [], []
    for row in np.unique(store.columns.subject[store.span(COMPLETE_FOR)]).tolist():
        for statement in store.statements(store.id_at(row), COMPLETE_FOR):
            for object in statement.qualifiers.get(COMPLETE_FOR, (None,)):
                if isinstance(statement.value, str) and isinstance(object, str | None):
                    item = matrix.item(statement.value, object)
                    if item is not None:
                        subjects.append(row)
                        items.append(item)
    return ones_at(np.array(subjects, dtype=int), np.array(items, dtype=int), matrix.held.shape)
