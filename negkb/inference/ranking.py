"""Finds, scores and stores each subject's best negatives."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from negkb.inference.candidates import CandidateFinder, Candidates, most_candidates
from negkb.inference.eligibility import Eligibility
from negkb.inference.evidence import examples, gather
from negkb.inference.items import Floats, joined
from negkb.inference.matrix import Matrix
from negkb.inference.pairs import pair_up
from negkb.inference.scoring import Scorer
from negkb.inference.selection import select
from negkb.inference.similarity import Kinds
from negkb.inference.tables import BY_PEERS, BY_SEQUENCE, FEWEST_STATEMENTS, NEGATIVE, Negatives
from negkb.knowledge.properties import traits
from negkb.store.columns import Rows

# In candidates, at most.
_BATCH = 2_000_000
# From this share on, the closest peers are better evidence than a whole group.
_TELLING_SHARE = 0.15

# Gives the interest of pairs of subjects and items.
Rater: TypeAlias = Callable[[Rows, Rows], Floats]
# Entries of the type NEGATIVE with their subjects, in order.
Ranked: TypeAlias = tuple[Rows, NDArray[Any]]


class Ranker:
    def __init__(self, matrix: Matrix, kinds: Kinds, peers: Rows, scorer: Scorer) -> None:
        self._matrix, self._kinds, self._peers, self._scorer = matrix, kinds, peers, scorer
        self._eligibility = Eligibility(matrix)
        is_described = (peers[:, 0] >= 0) & (matrix.degrees >= FEWEST_STATEMENTS)
        self.subjects = np.flatnonzero(is_described)

    def rank(self, modelled: Rows, rate: Rater | None = None) -> Iterator[Ranked]:
        matrix, kinds = self._matrix, self._kinds
        appeals = self._eligibility.appeals(modelled, self._scorer.can_deny_all(), kinds.prominence)
        finder = CandidateFinder(matrix, self._peers, kinds.centrality, appeals)
        room = np.cumsum(most_candidates(matrix.degrees[self.subjects]))
        for batch in np.split(self.subjects, np.flatnonzero(np.diff(room // _BATCH))):
            found = finder.find(batch)
            found = found.take(self._eligibility.suits(found.subjects, found.items))
            entries = self.describe(found)
            if rate:
                entries["interest"] = rate(found.subjects, found.items) * (entries["interest"] > 0)
            else:
                entries["interest"] *= appeals[found.items]
            is_aside = (found.evidence == BY_PEERS) | matrix.is_family[found.items]
            best = select(matrix, found.subjects, entries, is_aside)
            yield found.subjects[best], entries[best]

    def describe(self, found: Candidates) -> NDArray[Any]:
        """Entries whose interest tells only how much one expects the item."""
        size = len(found.items)
        is_universal = self._matrix.by_property(lambda p: traits(p).everyone)
        confidence, expectation = np.zeros((2, size), dtype=np.float32)
        first, second = np.zeros((2, size), dtype=np.int32)
        count, total = np.zeros((2, size), dtype=np.int8)
        for at, pairs in pair_up(self._scorer.targets, found.subjects, found.items):
            evidence, having = gather(pairs)
            score = self._scorer.score(pairs, evidence)
            # Of what everyone has, which value it is is then the very thing that is missing.
            is_foreign = (evidence.values == 0) & (
                (evidence.peers_with_property == 0) | pairs.of_items(is_universal)
            )
            confidence[at] = score.confidence
            expectation[at] = np.where(score.untimely | is_foreign, np.nan, score.expectation)
            count[at], total[at] = evidence.peers_with_item, evidence.peers
            first[at], second[at] = examples(pairs, having)
        confidence[self._eligibility.is_promised(found.subjects, found.items)] = 1
        share = count / total.clip(min=1)
        in_sequence = found.evidence == BY_SEQUENCE
        entries = np.zeros(size, dtype=NEGATIVE)
        entries["item"], entries["via"], entries["confidence"] = found.items, found.via, confidence
        # An odd group of the subject's may make one expect what nobody like it has.
        expected = np.sqrt(found.strengths * (share + expectation + 0.003))
        entries["interest"] = np.nan_to_num(expected.clip(max=1))
        is_telling = (share >= _TELLING_SHARE) & ~in_sequence
        entries["evidence"] = np.where(is_telling, BY_PEERS, found.evidence)
        entries["count"], entries["total"] = np.where(in_sequence, found.counts, count), total
        entries["first"] = np.where(in_sequence, found.latest, first)
        entries["second"] = np.where(in_sequence, -1, second)
        return entries


def collect(parts: Iterable[Ranked], rows: int) -> Negatives:
    subjects, entries = joined(parts)
    return Negatives(subjects.searchsorted(np.arange(rows + 1)).astype(np.int32), entries)
