"""The question nearest to a declined one that can be answered."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from negkb.facts import Facts
from negkb.language.grammar.readings import Reading
from negkb.language.lattice import Lattice, Path
from negkb.language.lookup import standing
from negkb.language.pieces import ENTITIES, Piece, Sense, Tag, UnclearError
from negkb.language.plausibility import Plausibility
from negkb.language.replies import Characters, identified, without
from negkb.language.text import name_key
from negkb.question import Choice, Condition, Pattern, Question

Read = Callable[[Sequence[Path]], Reading | UnclearError]

_MOST_OMISSIONS, _MOST_PATHS, _MOST_NAMESAKES = 2, 6, 3
# How strongly each kind of word points to its properties, and the least that a property needs.
_VOTES = {Tag.NOUN: 3.0, Tag.VERB: 2.0, Tag.ASKER: 1.5}
_LEAST_SUPPORT = 1.0
# What a name gains for each character, and for being a proper name.
_LENGTH, _PROPER = 0.2, 1.5


class Nearest:
    def __init__(
        self, facts: Facts, plausibility: Plausibility, read: Read, *, frugal: bool
    ) -> None:
        self._facts, self._plausibility, self._read = facts, plausibility, read
        self._frugal = frugal

    def offer(
        self,
        declined: Question,
        lattice: Lattice,
        paths: Sequence[Path],
        spans: Sequence[Characters],
    ) -> Question:
        """Add what was understood outside the spans, and a choice that asks for just that."""
        nearest = self._without(lattice, paths, spans)
        if not (declined.negated or self._frugal or (nearest and self._is_answered(nearest))):
            nearest = self._fact(lattice.pieces()) or nearest
        if nearest is None or self._is_part_of_unknown(nearest, declined):
            return declined
        is_near = nearest.negated == declined.negated and not declined.unknown_names
        return replace(
            declined,
            subject=nearest.subject,
            conditions=nearest.conditions,
            mentions=nearest.mentions or declined.mentions,
            choices=nearest.choices if is_near else (),
        )

    def _without(
        self, lattice: Lattice, paths: Sequence[Path], spans: Sequence[Characters]
    ) -> Question | None:
        """What the sentence asks without the spans, and without a little more if need be."""
        for _ in range(_MOST_OMISSIONS):
            rest = [
                (cost, kept)
                for cost, path in paths[:_MOST_PATHS]
                if (kept := tuple(p for p in path if not any(s <= p.start < e for s, e in spans)))
            ]
            if not rest:
                return None
            outcome = self._read(rest)
            if isinstance(outcome, Reading):
                question, message = outcome.question, without(lattice.text, spans)
                is_whole = question.mentions and question.kind not in ("summary", "fragment")
                return replace(question, choices=(Choice(message, message),)) if is_whole else None
            spans = [*spans, (outcome.start, outcome.end)]
        return None

    def _is_answered(self, question: Question) -> bool:
        if question.kind == "list":
            return len(question.conditions) > 1
        if question.kind != "values":
            return True
        subject, first = question.subject, question.conditions[0].any_of[0]
        return first.inverse or bool(subject and self._plausibility.has(subject, first.property))

    def _is_part_of_unknown(self, nearest: Question, declined: Question) -> bool:
        """Thomas Jane is no part of "Jane Roe"."""
        label = name_key(self._facts.label(nearest.subject) or "") if nearest.subject else ""
        unknown = [name_key(name) for name in declined.unknown_names if name[0].isupper()]
        return any(set(label.split()) & set(name.split()) and label not in name for name in unknown)

    def _fact(self, pieces: Sequence[Piece]) -> Question | None:
        """The recorded fact that the words point to most, whatever their grammar."""
        facts = self._facts
        _, id, (property, inverse) = max(self._candidates(pieces), default=(0, "", Sense("")))
        if not id or not facts.label(property):
            return None
        form = "Whose {} is {}?" if inverse else "What is the {} of {}?"
        choice = Choice(
            form.format(facts.label(property), facts.label(id)),
            form.format(identified(facts, property), identified(facts, id)),
        )
        conditions = (Condition((Pattern(property, inverse=inverse),)),)
        return Question("values", id, conditions, choices=(choice,))

    def _candidates(self, pieces: Sequence[Piece]) -> Iterator[tuple[float, str, Sense]]:
        words = [each for each in pieces if each.tag in _VOTES]
        for name in (each for each in pieces if each.tag in ENTITIES):
            support = _support([w for w in words if w.end <= name.start or w.start >= name.end])
            weight = _LENGTH * (name.end - name.start) + _PROPER * (name.tag is Tag.NAME)
            for candidate in name.candidates[:_MOST_NAMESAKES]:
                id, score = candidate.id, weight + standing(candidate) / 2
                roles = self._plausibility.roles(id)
                for property, supported in support.items():
                    if name.tag is not Tag.CLASS and self._plausibility.has(id, property):
                        yield score + supported, id, Sense(property)
                    elif property in roles and name.tag is not Tag.ADJECTIVE:
                        yield score + supported - 1, id, Sense(property, True)
                # A genre needs no word to say so.
                if name.tag is Tag.CLASS and roles.get("P136") == max(roles.values(), default=0):
                    yield score + _LEAST_SUPPORT, id, Sense("P136", True)


def _support(words: Sequence[Piece]) -> dict[str, float]:
    """For each property, how strongly the words point to it. Each word counts once."""
    votes: dict[str, dict[int, float]] = defaultdict(dict)
    for word in words:
        for sense, weight in {**word.meaning.accepted, **word.meaning.named}.items():
            vote = _VOTES[word.tag] * weight * (0.5 if word.meaning.light else 1)
            votes[sense.property][word.end] = max(votes[sense.property].get(word.end, 0), vote)
    totals = {property: sum(each.values()) for property, each in votes.items()}
    return {property: total for property, total in totals.items() if total >= _LEAST_SUPPORT}
