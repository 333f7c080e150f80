"""Chooses what one clause says: which property, in which direction, and of which object."""

from collections.abc import Iterator, Mapping, Sequence
from math import log
from typing import NamedTuple

from negkb.ids import is_wikidata
from negkb.language.clauses import Clause, Word
from negkb.language.linking import standing
from negkb.language.pieces import PRONOUNS, Piece, Sense, Tag
from negkb.language.plausibility import LEAST, UNTOLD, Plausibility, Target
from negkb.language.wording import IMPLIED, KINDS, PREPOSITIONS
from negkb.question import Pattern

Weights = Mapping[Sense, float]

# The weight of a sense that a light word such as "use" only puts up with.
_TOLERATED = 0.35
# "Actors who aren't directors" speaks of an occupation, and not of having directed anything.
_BARE_NOUN = 0.02
_AWARDS = ("P166", "P1411")
_YEARS = range(100, 2200)


class Option(NamedTuple):
    score: float
    pattern: Pattern


def senses_of(words: Sequence[Word]) -> Weights:
    """The senses that one of the strongest words names and the others agree with."""
    content = [word for word in words if word.piece.tag in (Tag.NOUN, Tag.VERB)]
    naming = [word for word in content if not word.piece.meaning.light] or content
    if not any(word.piece.meaning.named for word in naming):
        naming = [word for word in words if not content or word.piece.tag is Tag.ASKER]
    offered = {sense for word in naming for sense in word.piece.meaning.named}
    if len(naming) > 1:
        offered.update(sense for word in content for sense in word.piece.meaning.accepted)
    elif content and naming[0].piece.tag is Tag.ASKER:
        offered.update(naming[0].piece.meaning.accepted)
    weights = {}
    for sense in sorted({each for one in offered for each in (one, one.turned())}):
        weight = 1.0
        for word in words:
            weight *= _agreement(word, sense, required=word in naming and len(naming) == 1)
        if weight and (content or any(_agreement(word, sense, required=True) for word in naming)):
            weights[sense] = weight
    return weights


def _agreement(word: Word, sense: Sense, *, required: bool) -> float:
    named, accepted, light = word.piece.meaning
    meant = sense.turned() if word.turned else sense
    weight = named.get(meant) or accepted.get(meant)
    if weight is None:
        weight = word.doubt * (named.get(meant.turned()) or accepted.get(meant.turned(), 0))
    if word.piece.tag is Tag.PREPOSITION and not required:
        return max(weight, 0.75)
    return weight if required or not light else max(weight, _TOLERATED)


class Senses:
    def __init__(self, plausibility: Plausibility) -> None:
        self._plausibility = plausibility

    def options(
        self, clause: Clause, words: Sequence[Word], object: Piece | None, target: Target, link: str
    ) -> list[Option]:
        """What the words may say of the object, the best first. The link implies a property."""
        worded = any(word.piece.tag is not Tag.PREPOSITION for word in words)
        if object and object.tag is Tag.BOUND:
            weights = senses_of(words) if worded else IMPLIED["year"].named
            found = self._bounded(weights, object, target)
        elif object and object.tag is Tag.ADJECTIVE and not worded:
            found = self._described(object, target)
        elif object is None or object.tag in PRONOUNS:
            found = self._open(senses_of(words), target, bare=object is None and _is_bare(clause))
        else:
            weights = senses_of(words) if words else _implied(link)
            found = self._named(weights, object, target, implied=not worded)
        return sorted(found, key=lambda option: -option.score)

    def _target_fit(self, target: Target, sense: Sense) -> float:
        if not target.classes and not target.id:
            return 1.0
        fit = self._plausibility.fit(target, sense)
        return fit if fit >= LEAST else 0.0

    def _bounded(self, weights: Weights, bound: Piece, target: Target) -> Iterator[Option]:
        is_year = all(each is None or int(each) in _YEARS for each in (bound.low, bound.high))
        for sense, weight in weights.items():
            datatype = self._plausibility.datatype(sense.property)
            if datatype == "quantity" or (datatype == "time" and is_year):
                if fit := self._target_fit(target, Sense(sense.property)):
                    pattern = Pattern(sense.property, low=bound.low, high=bound.high)
                    yield Option(log(weight * fit), pattern)

    def _described(self, adjective: Piece, target: Target) -> Iterator[Option]:
        if not adjective.candidates:
            return self._open(adjective.meaning.named, target, bare=False)
        return self._named(adjective.meaning.named, adjective, target, implied=False)

    def _open(self, weights: Weights, target: Target, *, bare: bool) -> Iterator[Option]:
        for sense, weight in weights.items():
            if fit := self._target_fit(target, sense):
                score = log(weight * fit * (_BARE_NOUN if bare else 1))
                yield Option(score, Pattern(sense.property, inverse=sense.inverse))

    def _named(
        self, weights: Weights, name: Piece, target: Target, *, implied: bool
    ) -> Iterator[Option]:
        top, plausibility = standing(name.candidates[0]), self._plausibility
        suited = {
            sense: weight * fit
            for sense, weight in weights.items()
            if (fit := self._target_fit(target, sense))
        }
        for candidate in name.candidates:
            id, behind = candidate.id, standing(candidate) - top
            if implied and not is_wikidata(id):
                # In a user's own data, a value shows by itself which column it is from.
                own = {Sense(property): 1.0 for property in plausibility.roles(id)}
                suited = suited | {sense: 1.0 for sense in own if not is_wikidata(sense.property)}
            entity = plausibility.target(id)
            for sense, weight in suited.items():
                fit = plausibility.fit(entity, sense.turned())
                if fit > (UNTOLD if implied or name.tag is Tag.CLASS else LEAST):
                    pattern = Pattern(sense.property, id, sense.inverse)
                    yield Option(behind + log(weight * fit), pattern)
                if name.tag is Tag.CLASS and not implied and self._is_any(name, id, sense):
                    pattern = Pattern(sense.property, inverse=sense.inverse)
                    yield Option(behind + log(weight), pattern)

    def _is_any(self, name: Piece, id: str, sense: Sense) -> bool:
        """Whether the noun stands for any value: "never directed a film", "joined no party"."""
        if sense.inverse:
            return name.key in KINDS and sense.turned() in KINDS[name.key].named
        return (
            sense.property not in _AWARDS
            and name.key in KINDS
            and (self._plausibility.is_typical(id, sense.property) and id == name.candidates[0].id)
            and "P106" not in self._plausibility.roles(id)
        )


def _implied(link: str) -> Weights:
    return PREPOSITIONS[link].named if link in PREPOSITIONS else IMPLIED[link].named


def _is_bare(clause: Clause) -> bool:
    return not clause.owning and not clause.has(Tag.VERB)
