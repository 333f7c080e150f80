"""One way to understand a sentence, and how well it fits."""

from dataclasses import replace
from typing import Any, NamedTuple

from negkb.language.grammar.clauses import Clause
from negkb.language.pieces import Piece
from negkb.language.wording import SEXES
from negkb.question import Condition, Mention, Pattern, Question


class Reading(NamedTuple):
    # A natural logarithm, higher for the likelier.
    score: float
    question: Question
    # The name that the question turns on, and each of its bearers with a score, the best first.
    name: Piece | None = None
    rivals: tuple[tuple[str, float], ...] = ()

    def with_changes(self, **changes: Any) -> "Reading":
        return self._replace(question=replace(self.question, **changes))


def mention(name: Piece, id: str | None) -> tuple[Mention, ...]:
    return (Mention(id, name.start, name.end),) if id else ()


def sex_of(clause: Clause) -> Condition | None:
    """The sex that a noun such as "daughter" or "actresses" asks for."""
    keys = (piece.key.removesuffix("es") for piece in clause.pieces)
    return next((Condition((Pattern("P21", SEXES[key]),)) for key in keys if key in SEXES), None)
