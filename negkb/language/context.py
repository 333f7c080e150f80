"""Completes a question from the one before: pronouns, "and Einstein?", "only the German ones"."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from negkb.language.pieces import Sense
from negkb.language.plausibility import LEAST, UNTOLD, USUAL, Plausibility, Target
from negkb.language.reader import Reader
from negkb.language.wording import IMPLIED, KINDS
from negkb.question import Condition, Pattern, Question

_NOTHING_BEFORE = "Who or what do you mean? Please ask the whole question."
_NO_PLACE = "I can't tell how that goes with the last question. Please ask the whole question."
_WHICH_OF_THEM = 'Which of them? Pick one, as in "the second one", or ask the whole question.'
_ORIGINS = tuple(IMPLIED["demonym"].named)
# The first properties that the table lists for a kind are the ones that tell it from others.
_TELLING = 3
_LATER_SENSE = 0.8


class Topics(NamedTuple):
    """What a pronoun may stand for, besides the names of the last question."""

    # The entities of the last answer.
    shown: Sequence[str] = ()
    # The subjects of the questions that led up to it, the latest first.
    earlier: Sequence[str] = ()


def complete(
    question: Question, previous: Question | None, reader: Reader, topics: Topics
) -> Question:
    """`previous` is the last completed question."""
    if question.kind == "fragment":
        if previous is None or previous.kind in ("declined", "fragment", "failed"):
            return _declined(question, _NOTHING_BEFORE)
        return _merged(question, previous, reader) or _declined(question, _NO_PLACE)
    if question.kind == "difference" and question.subject and question.other is None:
        other = previous and previous.subject
        return replace(question, other=other) if other else _declined(question, _NOTHING_BEFORE)
    if question.subject is None and question.pronoun:
        return _with_subject(question, previous, reader, topics)
    return question


def _declined(question: Question, problem: str) -> Question:
    return Question("declined", negated=question.negated, problem=problem)


def _with_subject(
    question: Question, previous: Question | None, reader: Reader, topics: Topics
) -> Question:
    """The topic stays, unless only the answer, or something that was spoken of before, fits."""
    plausibility = reader.plausibility
    named = [previous.subject, *(each.id for each in previous.mentions)] if previous else []
    patterns = question.conditions[0].any_of if question.conditions else ()

    def fits(id: str) -> list[float]:
        target = plausibility.target(id)
        return [plausibility.fit(target, Sense(each.property, each.inverse)) for each in patterns]

    def suits(id: str | None) -> bool:
        if id is None or not _may_stand_for(question.pronoun or "", id, plausibility):
            return False
        return max(fits(id), default=1) >= LEAST

    for ids in (named[:1], topics.shown, *([id] for id in (*named[1:], *topics.earlier))):
        found = [id for id in ids if id and suits(id)]
        if found[1:]:
            return _declined(question, _WHICH_OF_THEM)
        if found:
            break
    else:
        return _declined(question, _NOTHING_BEFORE)
    id = found[0]
    if patterns and question.kind in ("values", "count", "negatives"):
        weights = [fit * _LATER_SENSE**rank for rank, fit in enumerate(fits(id))]
        best = Condition((patterns[weights.index(max(weights))],))
        question = replace(question, conditions=(best, *question.conditions[1:]))
    conditions = (_suited(each, plausibility.target(id), reader) for each in question.conditions)
    return replace(question, subject=id, conditions=tuple(conditions))


def _may_stand_for(pronoun: str, id: str, plausibility: Plausibility) -> bool:
    if pronoun in ("he", "she", "him", "her", "his"):
        return plausibility.may_be(id, female=pronoun in ("she", "her"))
    if kind := KINDS.get(pronoun.removeprefix("the ")):
        if kind is KINDS["human"] or plausibility.is_person(id):
            return kind is KINDS["human"] and plausibility.may_be_person(id)
        telling = list(kind.named)[:_TELLING] or [each.turned() for each in kind.accepted]
        return any(plausibility.fit(plausibility.target(id), each) >= UNTOLD for each in telling)
    return not (pronoun in ("it", "its") and plausibility.is_person(id))


def _merged(fragment: Question, previous: Question, reader: Reader) -> Question | None:
    if previous.kind == "clarify" or (fragment.follow_up == "correct" and not fragment.subject):
        corrected = _with_namesake(fragment, previous, reader)
        if corrected or previous.kind not in ("list", "count"):
            return corrected
    if fragment.follow_up == "count":
        return replace(previous, kind="count") if previous.kind in ("list", "values") else None
    if fragment.subject:
        return _with_name((fragment.subject, *fragment.namesakes), previous, reader)
    target = _target_of(previous, reader)
    added = tuple(_suited(each, target, reader) for each in fragment.conditions)
    senses = [Sense(p.property, p.inverse) for each in added for p in each.any_of]
    if target.classes and any(reader.plausibility.fit(target, sense) < LEAST for sense in senses):
        return None
    negated = previous.negated or fragment.negated
    if previous.kind in ("yes_no", "why_not") and added:
        return replace(previous, kind="yes_no", conditions=added, negated=fragment.negated)
    if previous.kind not in ("list", "count", "values"):
        return None
    # "Only the French ones" after "only the German ones" asks for the French instead.
    again = {(each.any_of[0].property, each.negated) for each in added}
    replaces = fragment.follow_up != "narrow"
    kept = [
        each
        for index, each in enumerate(previous.conditions)
        if (index == 0 and not (replaces and previous.subject is None))
        or (each.any_of[0].property, each.negated) not in again
        or not (replaces or (Sense(each.any_of[0].property) in _ORIGINS and not each.negated))
    ]
    excluded = previous.excluded + fragment.excluded
    return replace(previous, conditions=(*kept, *added), excluded=excluded, negated=negated)


def _target_of(question: Question, reader: Reader) -> Target:
    """What further conditions would speak of."""
    plausibility = reader.plausibility
    if question.subject and question.kind not in ("values", "count"):
        return plausibility.target(question.subject)
    if not question.conditions:
        return Target()
    first = question.conditions[0].any_of[0]
    if question.subject:
        first = Pattern(first.property, question.subject, not first.inverse)
    return plausibility.holders(first)


def _suited(condition: Condition, target: Target, reader: Reader) -> Condition:
    """ "German" is a person's citizenship, but a film's country of origin."""

    def suited(pattern: Pattern) -> Pattern:
        if Sense(pattern.property) not in _ORIGINS[:3] or not pattern.object or not target.classes:
            return pattern
        best = max(_ORIGINS[:3], key=lambda sense: reader.plausibility.fit(target, sense))
        return replace(pattern, property=best.property)

    return replace(condition, any_of=tuple(map(suited, condition.any_of)))


def _with_name(ids: Sequence[str], previous: Question, reader: Reader) -> Question | None:
    """Put the name where the last question has something of its kind."""
    plausibility = reader.plausibility
    options: list[tuple[float, Question]] = []
    for rank, id in enumerate(ids):
        target, weight = plausibility.target(id), 0.7**rank
        if previous.subject:
            alike = set(target.classes) & set(plausibility.target(previous.subject).classes)
            fit = 1.0 if alike else UNTOLD
            if previous.conditions and not alike:
                first = previous.conditions[0].any_of[0]
                fit = plausibility.fit(target, Sense(first.property, first.inverse))
            namesakes = tuple(each for each in ids if each != id)
            swapped = replace(previous, subject=id, mentions=(), namesakes=namesakes)
            options.append((weight * fit * 1.01, swapped))
        for index, condition in reversed(list(enumerate(previous.conditions))):
            old = condition.any_of[0]
            fit = plausibility.fit(target, Sense(old.property, not old.inverse))
            if old.object and fit >= USUAL:
                conditions = list(previous.conditions)
                conditions[index] = replace(condition, any_of=(replace(old, object=id),))
                # What is named with an article or in the plural is seldom a new subject.
                fit = 1.1 if plausibility.is_kind_of_thing(id) else fit
                options.append((weight * fit, replace(previous, conditions=tuple(conditions))))
    score, best = max(options, key=lambda option: option[0], default=(0, None))
    return best if score >= LEAST else None


def _with_namesake(fragment: Question, previous: Question, reader: Reader) -> Question | None:
    """ "No, I meant the physicist"."""
    meant = {fragment.subject, *fragment.namesakes}
    patterns = [each for condition in fragment.conditions for each in condition.any_of]
    for index, id in enumerate(previous.namesakes):
        if id in meant or (patterns and all(_holds(id, each, reader) for each in patterns)):
            if previous.kind == "clarify":
                return reader.read(previous.choices[index].message)
            return _with_name((id,), previous, reader)
    kinds = [each.object for each in patterns if each.object and each.property in ("P31", "P106")]
    return _with_name(kinds, previous, reader) if previous.kind == "list" else None


def _holds(id: str, pattern: Pattern, reader: Reader) -> bool:
    if pattern.object is None:
        return False
    values = reader.plausibility.values(id, pattern.property)
    words = " ".join(filter(None, (reader.facts.description(id), *map(reader.facts.label, values))))
    return pattern.object in values or (reader.facts.label(pattern.object) or id) in words
