"""The fact that a sentence comes nearest to asking for, when its grammar can't be followed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from negkb.facts import Facts
from negkb.language.lookup import standing
from negkb.language.pieces import ENTITIES, Piece, Sense, Tag
from negkb.language.plausibility import Plausibility
from negkb.language.replies import identified
from negkb.question import Choice, Condition, Pattern, Question

_WORDS = {Tag.NOUN: 3.0, Tag.VERB: 2.0, Tag.ASKER: 1.5}
# What a name gains for each character, and for being a proper name.
_LENGTH, _PROPER = 0.2, 1.5
_MOST_NAMESAKES = 3
# What words of its own say about a property: the least that a property needs.
_LEAST_SUPPORT = 1.0


def nearest_fact(
    pieces: Sequence[Piece], facts: Facts, plausibility: Plausibility
) -> Question | None:
    """A "values" question that the data answers, with the choice that asks it."""
    best = max(_facts(pieces, plausibility), default=None)
    if best is None:
        return None
    _, id, (property, inverse) = best
    if not facts.label(property):
        return None
    form = "Whose {} is {}?" if inverse else "What is the {} of {}?"
    choice = Choice(
        form.format(facts.label(property), facts.label(id)),
        form.format(identified(facts, property), identified(facts, id)),
    )
    conditions = (Condition((Pattern(property, inverse=inverse),)),)
    return Question("values", id, conditions, choices=(choice,))


def _facts(
    pieces: Sequence[Piece], plausibility: Plausibility
) -> Iterator[tuple[float, str, Sense]]:
    for name in pieces:
        if name.tag not in ENTITIES:
            continue
        support = _support([p for p in pieces if p.end <= name.start or p.start >= name.end])
        weight = _LENGTH * (name.end - name.start) + _PROPER * (name.tag is Tag.NAME)
        for candidate in name.candidates[:_MOST_NAMESAKES]:
            id, score = candidate.id, weight + standing(candidate) / 2
            roles = plausibility.roles(id)
            for property, supported in support.items():
                if supported < _LEAST_SUPPORT:
                    continue
                if name.tag is not Tag.CLASS and plausibility.has(id, property):
                    yield score + supported, id, Sense(property)
                elif property in roles and name.tag is not Tag.ADJECTIVE:
                    yield score + supported - 1, id, Sense(property, True)
            if name.tag is Tag.CLASS and "P136" in roles and roles["P136"] == max(roles.values()):
                yield score + _LEAST_SUPPORT, id, Sense("P136", True)


def _support(pieces: Sequence[Piece]) -> dict[str, float]:
    """For each property, how strongly the words point to it. Each word counts once."""
    votes: dict[str, dict[int, float]] = defaultdict(dict)
    for piece in pieces:
        for sense, weight in {**piece.meaning.accepted, **piece.meaning.named}.items():
            vote = _WORDS.get(piece.tag, 0) * weight * (0.5 if piece.meaning.light else 1)
            votes[sense.property][piece.end] = max(votes[sense.property].get(piece.end, 0), vote)
    return {property: sum(each.values()) for property, each in votes.items()}
