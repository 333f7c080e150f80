"""Text goes in and a Question comes out."""

from collections.abc import Sequence
from dataclasses import replace

from negkb.facts import Facts
from negkb.language.frames import Frames
from negkb.language.lattice import Lattice, Path, Span
from negkb.language.linking import Linker
from negkb.language.lookup import Names
from negkb.language.nearest import nearest_fact
from negkb.language.pieces import NEGATIONS, PRONOUNS, Piece, Tag, UnclearError
from negkb.language.plausibility import Plausibility
from negkb.language.readings import Reading
from negkb.language.replies import Characters, clarify, decline, is_close_call, without
from negkb.language.statements import Statements
from negkb.language.text import name_key
from negkb.question import Choice, Question

LONGEST_QUESTION = 500
# A reading that is this much less likely than the plainest cut of the sentence is far-fetched.
_FARTHEST = 4.5
# No dearer cut is tried once a reading is this near to the best that it could give.
_NEARLY = 0.15
_MOST_TYPOS, _LONGEST_MISSPELT = 2, 3
_MOST_OMISSIONS, _MOST_RETRIES = 2, 6
_OPAQUE = (Tag.UNKNOWN, Tag.UNSUPPORTED)


class Reader:
    def __init__(self, facts: Facts, names: Names) -> None:
        self.facts = facts
        self.plausibility = Plausibility(facts, names.statistics, frugal=names.frugal)
        self.linker = Linker(facts, names, self.plausibility)
        self._frugal = names.frugal
        self._frames = Frames(facts, self.plausibility)
        self._statements = Statements(facts, self.linker, self.plausibility)

    def read(self, text: str) -> Question:
        """A sentence that isn't wholly understood is declined, and never guessed at."""
        if len(text) > LONGEST_QUESTION:
            problem = f"That is too long. A question may have up to {LONGEST_QUESTION} characters."
            return Question("declined", problem=problem)
        lattice = self.linker.link(text)
        if lattice.is_small_talk():
            return Question("declined", problem="There is no question in that.")
        paths = lattice.paths()
        outcome = self._best(paths)
        if isinstance(outcome, UnclearError) and (spans := _suspects(lattice, paths[0][1])):
            if self._frugal:
                self.linker.add_properties(lattice, spans[:1])
            self.linker.add_corrections(lattice, spans[:1] if self._frugal else spans)
            corrected = self._best(lattice.paths())
            outcome = outcome if isinstance(corrected, UnclearError) else corrected
        if isinstance(outcome, UnclearError) and lattice.has_capital_cue() and not self._frugal:
            # "Actors Without an Oscar" is a heading, and holds no title.
            plain = self._best(self.linker.link(text.lower()).paths())
            outcome = (
                plain if isinstance(plain, Reading) and plain.question.kind == "list" else outcome
            )
        if isinstance(outcome, UnclearError):
            return self._decline(lattice, paths, outcome)
        if outcome.name and is_close_call(outcome.rivals):
            return clarify(self.facts, text, outcome)
        return outcome.question

    def read_entity(self, text: str) -> Question:
        """What is not true of an entity, given by its id or its name."""
        return self._statements.entity(text)

    def read_statement(self, subject: str, property: str, object: str | None = None) -> Question:
        """Whether a statement holds or, without an object, the values. Each is an id or a name."""
        return self._statements.statement(subject, property, object)

    def _best(self, paths: Sequence[Path]) -> Reading | UnclearError:
        best, errors = None, []
        for cost, pieces in paths:
            if cost > paths[0][0] + _FARTHEST or (best and best.score > -cost - _NEARLY):
                break
            try:
                if opaque := [each for each in pieces if each.tag in _OPAQUE]:
                    raise UnclearError(opaque[0])
                reading = self._frames.read(pieces)
            except UnclearError as error:
                errors.append(error)
                continue
            if best is None or reading.score - cost > best.score:
                best = _finished(reading, pieces)._replace(score=reading.score - cost)
        return best or errors[0]

    def _decline(self, lattice: Lattice, paths: Sequence[Path], error: UnclearError) -> Question:
        """Say what wasn't understood, and offer what is left without it."""
        pieces = paths[0][1]
        spans = [(each.start, each.end) for each in pieces if each.tag in _OPAQUE]
        spans = spans or [(error.start, error.end)]
        question = decline(lattice, pieces, spans, error.problem)
        question = replace(question, negated=_is_negated(pieces))
        if error.instead:
            message = lattice.text[: error.start].removesuffix("still ") + error.instead + "?"
            return replace(question, choices=(Choice(message, message),))
        nearest = self._without(lattice, paths, spans)
        is_sure = nearest and (question.negated or self._is_answerable(nearest))
        if not is_sure and not question.negated and not self._frugal:
            nearest = nearest_fact(lattice.pieces(), self.facts, self.plausibility) or nearest
        if nearest is None or _is_part_of_unknown(nearest, question, self.facts):
            return question
        is_near = nearest.negated == question.negated and not question.unknown_names
        return replace(
            question,
            subject=nearest.subject,
            conditions=nearest.conditions,
            mentions=nearest.mentions or question.mentions,
            choices=nearest.choices if is_near else (),
        )

    def _without(
        self, lattice: Lattice, paths: Sequence[Path], spans: Sequence[Characters]
    ) -> Question | None:
        """What the sentence asks without the spans, and without a little more if need be."""
        for _ in range(_MOST_OMISSIONS):
            rest = [
                (cost, kept)
                for cost, path in paths[:_MOST_RETRIES]
                if (kept := tuple(p for p in path if not any(s <= p.start < e for s, e in spans)))
            ]
            if not rest:
                return None
            outcome = self._best(rest)
            if isinstance(outcome, Reading):
                question, message = outcome.question, without(lattice.text, spans)
                is_whole = question.mentions and question.kind not in ("summary", "fragment")
                return replace(question, choices=(Choice(message, message),)) if is_whole else None
            spans = [*spans, (outcome.start, outcome.end)]
        return None

    def _is_answerable(self, question: Question) -> bool:
        first = question.conditions[0].any_of[0] if question.conditions else None
        if question.kind == "list":
            return len(question.conditions) > 1
        if question.kind != "values" or first is None or first.inverse:
            return True
        return question.subject is not None and self.plausibility.has(
            question.subject, first.property
        )


def _finished(reading: Reading, pieces: Sequence[Piece]) -> Reading:
    question = reading.question
    negated = _is_negated(pieces) or question.kind in ("negatives", "difference")
    namesakes = tuple(id for id, _ in reading.rivals[1:]) or question.namesakes
    pronouns = (each.key for each in pieces if each.tag in PRONOUNS and question.subject is None)
    pronoun = question.pronoun or next(pronouns, None) if question.kind != "list" else None
    question = replace(question, negated=negated, namesakes=namesakes, pronoun=pronoun)
    return reading._replace(question=question)


def _is_part_of_unknown(nearest: Question, declined: Question, facts: Facts) -> bool:
    """Thomas Jane is no part of "Jane Roe"."""
    label = name_key(facts.label(nearest.subject) or "") if nearest.subject else ""
    unknown = [name_key(name) for name in declined.unknown_names if name[0].isupper()]
    return any(set(label.split()) & set(name.split()) and label not in name for name in unknown)


def _is_negated(pieces: Sequence[Piece]) -> bool:
    return any(each.tag in NEGATIONS or each.negated for each in pieces)


def _suspects(lattice: Lattice, pieces: Sequence[Piece]) -> list[Span]:
    """The spans that may be misspelt, the longest first."""
    if any(each.tag is Tag.UNSUPPORTED for each in pieces):
        return []
    starts = {token.start: index for index, token in enumerate(lattice.tokens)}
    unknown = {starts[each.start] for each in pieces if each.tag is Tag.UNKNOWN}
    if len(unknown) > _MOST_TYPOS:
        return []
    plain = lattice.known | {index for index, word in enumerate(lattice.words) if word.isdigit()}
    spans = [
        span
        for span in lattice.spans(_LONGEST_MISSPELT)
        if unknown.intersection(range(*span))
        and not lattice.small.intersection((span[0], span[1] - 1))
    ]
    if not unknown:
        # Both halves of "Steven Hawking" are names, but of two people.
        pairs = ((starts[each.start] - 1, starts[each.start] + 1) for each in pieces[1:])
        spans = [pair for pair in pairs if pair[0] >= 0 and not plain.intersection(range(*pair))][
            :2
        ]
    return sorted(spans, key=lambda span: span[0] - span[1])
