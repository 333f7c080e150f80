"""Scores absent statements from the tables. Builds and answers share it."""

from math import nan
from typing import Any, NamedTuple

from numpy.typing import NDArray

from negkb.facts import Mask
from negkb.inference.confidence import confidence, recorded_odds
from negkb.inference.evidence import Evidence, Gatherer, Target
from negkb.inference.tables import Completeness, Eras, Holdings, Predictor

# Honours are sometimes given after death, and the first may not be on record.
_POSTHUMOUS_YEARS, _UNRECORDED_YEARS = 5, 25
_CHILDHOOD = 16
IMPOSSIBLE = 0.995
_TELLING_LOG_ODDS = 2


class Score(NamedTuple):
    """Numbers for one subject, or arrays for many."""

    evidence: Evidence
    confidence: Any
    # The chance that a subject like this one has it on record.
    expectation: Any
    # Whether the subject's era makes it pointless.
    untimely: Any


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
        self.gatherer = Gatherer(holdings, predictor)
        self._network = predictor.network
        self._completeness = completeness
        self._eras = eras
        self._is_asked = is_asked

    def one(self, subject: int, target: Target) -> tuple[Score, list[int]]:
        evidence, peers = self.gatherer.one(subject, target)
        born, died, gone = self._eras[:3]
        years = born.item(subject), died.item(subject), gone.item(subject)
        return self._score(target, evidence, *years), peers

    def many(self, subjects: NDArray[Any], target: Target) -> tuple[Score, Mask]:
        evidence, peers = self.gatherer.many(subjects, target)
        return self._score(target, evidence, *(each[subjects] for each in self._eras[:3])), peers

    def can_deny_all(self) -> Mask:
        """For each "any" item, whether it is recorded well enough for its absence to tell."""
        return self._completeness.any_log_odds > _TELLING_LOG_ODDS

    def years(self, target: Target) -> tuple[float, float, float]:
        """When it was founded, was first recorded, and ended. NaN where unknown."""
        if not target.is_whole:
            return nan, nan, nan
        founded, first_recorded, ended = self._eras[3:6]
        item = target.item
        return founded.item(item), first_recorded.item(item), ended.item(item)

    def _score(self, target: Target, evidence: Evidence, born: Any, died: Any, gone: Any) -> Score:
        odds = recorded_odds(self._network, target, evidence)
        found = confidence(self._completeness, target, evidence, odds, is_asked=self._is_asked)
        founded, first, ended = self.years(target)
        impossible = (died + _POSTHUMOUS_YEARS < founded) | (died + _UNRECORDED_YEARS < first)
        found = found + impossible * (found < IMPOSSIBLE) * (IMPOSSIBLE - found)
        untimely = (gone < founded) | (gone < first) | (ended < born + _CHILDHOOD)
        return Score(evidence, found, odds / (1 + odds), untimely)
