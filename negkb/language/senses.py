"""Chooses what one clause says: which property, in which direction, and of which object."""

from collections.abc import Iterator, Mapping, Sequence
from math import log
from typing import NamedTuple

from negkb.ids import is_wikidata
from negkb.language.clauses import Clause, Word
from negkb.language.linking import standing
from negkb.language.lookup import Candidate, Match
from negkb.language.pieces import PRONOUNS, Piece, Sense, Tag
from negkb.language.plausibility import LEAST, UNTOLD, USUAL, Plausibility, Target
from negkb.language.wording import IMPLIED, KINDS, NOUNS, PREPOSITIONS, TERMS
from negkb.question import Pattern

Weights = Mapping[Sense, float]

# The weight of a sense that a light word such as "use" only puts up with.
_TOLERATED, _TOLERATED_PREPOSITION = 0.3, 0.7
_AWARDS = ("P166", "P1411")
_INTRANSITIVE = IMPLIED["intransitive"].named
_LEAST_SHARE, _FEW, _KNOWN_BY_SURNAME = 0.05, 5, 3.0
_BY_USE, _SHOWN = 0.4, 0.8
_YEARS = range(100, 2200)


class Option(NamedTuple):
    score: float
    pattern: Pattern


def senses_of(words: Sequence[Word]) -> Weights:
    """The senses that one of the strongest words names and the others agree with."""
    content = [word for word in words if word.piece.tag in (Tag.NOUN, Tag.VERB)]
    strong = [word for word in content if not word.piece.meaning.light]
    askers = [word for word in words if word.piece.tag is Tag.ASKER]
    naming = (strong or content) + askers if content else words
    offered = {sense for word in naming for sense in word.piece.meaning.named}
    if len(strong) + len(askers) > 1:
        # Two words may only meet in what both accept: "where ... grow up", "who wrote the score".
        offered.update(sense for word in strong for sense in word.piece.meaning.accepted)
    weights = {}
    for sense in sorted({each for one in offered for each in (one, one.turned())}):
        agreements = [_agreement(word, sense) for word in words]
        backing = (a for word, a in zip(words, agreements, strict=True) if word in naming)
        if not any(backing) or (askers and content and not _is_backed(content, sense)):
            continue
        weight = 1.0
        for word, agreement in zip(words, agreements, strict=True):
            if word.piece.tag is Tag.PREPOSITION and len(words) > 1:
                agreement = max(agreement, _TOLERATED_PREPOSITION if content else _TOLERATED)
            elif word.piece.meaning.light and len(content) > 1:
                agreement = max(agreement, _TOLERATED)
            weight *= agreement
        if weight:
            weights[sense] = weight
    return weights


def _is_backed(words: Sequence[Word], sense: Sense) -> bool:
    return any(_agreement(word, sense) for word in words)


def _agreement(word: Word, sense: Sense) -> float:
    named, accepted, _ = word.piece.meaning
    meant = sense.turned() if word.turned else sense
    if weight := named.get(meant) or accepted.get(meant):
        return weight
    return word.doubt * (named.get(meant.turned()) or accepted.get(meant.turned(), 0))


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
            if words and not object.plural:
                return []
            found = self._described(object, target)
        elif object is None:
            found = self._open(_without_object(clause, words), target)
        elif object.tag in PRONOUNS:
            found = self._open(senses_of(words), target)
        elif not object.candidates:
            return []
        elif not worded and not clause.owning and _lacks_verb(clause):
            return []
        elif not words and link == "be" and not self._is_predicate(clause, object):
            return []
        else:
            weights = senses_of(words) if words else _implied(link)
            vague = object.tag is Tag.CLASS and all(word.piece.meaning.light for word in words)
            found = self._named(weights, object, target, implied=not worded or vague)
        return sorted(found, key=lambda option: -option.score)

    def _is_predicate(self, clause: Clause, noun: Piece) -> bool:
        """Whether something can be it, as with "a Beatle" or "Democrats", and unlike "Einstein"."""
        if noun.tag is not Tag.NAME or noun.plural or clause.has(Tag.A):
            return True
        id = noun.candidates[0].id
        return not is_wikidata(id) or self._plausibility.is_kind_of_thing(id)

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
            return self._open(adjective.meaning.named, target)
        return self._named(adjective.meaning.named, adjective, target, implied=False)

    def _open(self, weights: Weights, target: Target) -> Iterator[Option]:
        for sense, weight in weights.items():
            if fit := self._target_fit(target, sense):
                yield Option(log(weight * fit), Pattern(sense.property, inverse=sense.inverse))

    def _named(
        self, weights: Weights, name: Piece, target: Target, *, implied: bool
    ) -> Iterator[Option]:
        plausibility = self._plausibility
        suited = {
            sense: weight * fit
            for sense, weight in weights.items()
            if (fit := self._target_fit(target, sense))
            and (sense.inverse or not plausibility.is_literal(sense.property))
        }
        roles = [plausibility.roles(each.id) for each in name.candidates]
        if implied:
            # In a user's own data, a value shows by itself which column it is from.
            suited |= {Sense(p): 1.0 for each in roles for p in each if not is_wikidata(p)}
        rivals = [sense.property for sense in suited if not sense.inverse]
        most = max((each.get(property, 0) for each in roles for property in rivals), default=0)
        for candidate, counts in zip(name.candidates, roles, strict=True):
            behind = standing(candidate) - standing(name.candidates[0])
            for sense, weight in suited.items():
                if name.tag is Tag.CLASS and self._is_any(name, candidate.id, sense):
                    pattern = Pattern(sense.property, inverse=sense.inverse)
                    yield Option(behind + log(weight), pattern)
                elif fit := self._object_fit(name, candidate, sense, implied=implied):
                    if not sense.inverse and name.tag is not Tag.ADJECTIVE:
                        # Of the namesakes and the properties, the usual pair is the likeliest.
                        fit *= ((1 + counts.get(sense.property, 0)) / (1 + most)) ** _BY_USE
                    pattern = Pattern(sense.property, candidate.id, sense.inverse)
                    yield Option(behind + log(weight * fit), pattern)

    def _object_fit(
        self, name: Piece, candidate: Candidate, sense: Sense, *, implied: bool
    ) -> float:
        """A property that no word names needs the entity's own statements to show it."""
        plausibility = self._plausibility
        entity = plausibility.target(candidate.id)
        if implied:
            shown = plausibility.direct_fit(entity, sense.turned()) > USUAL
            return float(shown and not self._is_rare(name, candidate, sense))
        fit = plausibility.fit(entity, sense.turned())
        if fit > USUAL:
            return max(fit, _SHOWN)
        if fit == UNTOLD:
            return fit if name.tag is Tag.NAME else 0.0
        return (
            fit if fit > (LEAST if sense.inverse and name.tag is Tag.NAME else USUAL / 2) else 0.0
        )

    def _is_rare(self, name: Piece, candidate: Candidate, sense: Sense) -> bool:
        """Whether the data gives too little ground to read a property into the bare name."""
        roles = self._plausibility.roles(candidate.id)
        if name.tag is not Tag.CLASS or not roles:
            return (
                candidate.match is Match.SHORT
                and candidate.prominence < _KNOWN_BY_SURNAME
                and self._plausibility.is_person(candidate.id)
            )
        count = roles.get(sense.property, 0)
        return count < _LEAST_SHARE * max(roles.values()) or (name.key in NOUNS and count < _FEW)

    def _is_any(self, name: Piece, id: str, sense: Sense) -> bool:
        """Whether the noun stands for any value: "never directed a film", "joined no party"."""
        if name.key in NOUNS and sense.turned() in NOUNS[name.key].named:
            return sense.property not in ("P106", "P31", "P136")
        if sense.inverse:
            return name.key in KINDS and sense.turned() in KINDS[name.key].named
        return (
            sense.property not in _AWARDS
            and name.key in KINDS
            and (self._plausibility.is_typical(id, sense.property) and id == name.candidates[0].id)
            and "P106" not in self._plausibility.roles(id)
        )


def _lacks_verb(clause: Clause) -> bool:
    return clause.auxiliary is not None and clause.auxiliary.tag is Tag.DO and not clause.fronted


def _implied(link: str) -> Weights:
    return PREPOSITIONS[link].named if link in PREPOSITIONS else IMPLIED[link].named


def _without_object(clause: Clause, words: Sequence[Word]) -> Weights:
    """ "Without children" and "never married" need no object, but "born in" and "use" do."""
    content = [word.piece for word in words if word.piece.tag in (Tag.NOUN, Tag.VERB)]
    if clause.in_head and not clause.owning and not clause.has(Tag.VERB):
        return {}
    if clause.has(Tag.ASKER) or not (clause.owning or clause.has(Tag.VERB, Tag.BE)):
        return {}
    if words and words[-1].piece.tag is Tag.PREPOSITION and not clause.has(Tag.ONES):
        return {}
    weights = senses_of(words)
    if any(each.key in TERMS["offices"] for each in content):
        # A head of government isn't always a prime minister.
        return {}
    if clause.has(Tag.NOUN):
        if clause.in_head:
            return weights if clause.has(Tag.LESS) else {}
        # "Aren't directors" speaks of an occupation, and "is a member" of nothing in particular.
        return (
            weights
            if clause.owning or clause.has(Tag.VERB) or content[0].key in TERMS["relatives"]
            else {}
        )
    return {sense: weight for sense, weight in weights.items() if sense in _INTRANSITIVE}
