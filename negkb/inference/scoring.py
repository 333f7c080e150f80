"""Scores absent statements from the tables. Builds and answers share it."""

from typing import NamedTuple

import numpy as np

from negkb.facts import Mask
from negkb.inference.confidence import confidence, recorded_odds
from negkb.inference.evidence import Evidence, gather
from negkb.inference.items import Floats
from negkb.inference.tables import Completeness, Eras, Holdings, Predictor
from negkb.inference.targets import Pairs, Targets
from negkb.store.columns import Rows

# Honours are sometimes given after death, and the first may not be on record.
_POSTHUMOUS_YEARS, _UNRECORDED_YEARS = 5, 25
_CHILDHOOD = 16
IMPOSSIBLE = 0.995
_TELLING_LOG_ODDS = 2


class Score(NamedTuple):
    """An entry for each pair."""

    evidence: Evidence
    # Which of the subject's peers have the item.
    having: Mask
    confidence: Floats
    # The chance that a subject like this one has it on record.
    expectation: Floats
    # Whether the subject's era makes it pointless.
    untimely: Mask

    def examples(self, pairs: Pairs) -> tuple[Rows, Rows]:
        """The closest peer who has the item, and the next, or -1."""
        having, each = self.having.copy(), np.arange(len(self.having))
        first = having.argmax(axis=1)
        having[each, first] = False
        peers, count = pairs.subjects.with_peers, self.evidence.peers_with_item
        return (
            np.where(count > 0, peers[each, first], -1),
            np.where(count > 1, peers[each, having.argmax(axis=1)], -1),
        )


class Scorer:
    def __init__(
        self,
        holdings: Holdings,
        predictor: Predictor,
        completeness: Completeness,
        eras: Eras,
        *,
        is_asked: bool,
    ) -> None:
        self.targets = Targets(holdings, predictor)
        self._network = predictor.network
        self._completeness, self._eras = completeness, eras
        self._is_asked = is_asked

    def score(self, pairs: Pairs) -> Score:
        evidence, having = gather(pairs)
        odds = recorded_odds(self._network, pairs, evidence)
        found = confidence(self._completeness, pairs, evidence, odds, is_asked=self._is_asked)
        born, died, gone = (years[pairs.subjects.rows] for years in self._eras[:3])
        founded, first, ended = map(pairs.of_items, self._eras[3:6])
        # An item's years don't speak for the other items of its target.
        is_dated = pairs.spread(pairs.is_whole)
        impossible = (died + _POSTHUMOUS_YEARS < founded) | (died + _UNRECORDED_YEARS < first)
        np.maximum(found, IMPOSSIBLE, out=found, where=impossible & is_dated)
        untimely = (gone < founded) | (gone < first) | (ended < born + _CHILDHOOD)
        return Score(evidence, having, found, odds / (1 + odds), untimely & is_dated)

    def can_deny_all(self) -> Mask:
        """For each "any" item, whether it is recorded well enough for its absence to tell."""
        return self._completeness.any_log_odds > _TELLING_LOG_ODDS
