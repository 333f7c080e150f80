"""One way to understand a sentence, and how well it fits."""

from typing import NamedTuple

from negkb.language.clauses import Clause
from negkb.language.pieces import Piece
from negkb.language.wording import SEXES
from negkb.question import Mention, Question


class Reading(NamedTuple):
    # A natural logarithm, higher for the likelier.
    score: float
    question: Question
    # The name that the question turns on, and each of its bearers with a score, the best first.
    name: Piece | None = None
    rivals: tuple[tuple[str, float], ...] = ()


def mention(name: Piece, id: str | None) -> tuple[Mention, ...]:
    return (Mention(id, name.start, name.end),) if id else ()


def sex_of(clause: Clause) -> str | None:
    """The sex that a noun such as "daughter" or "actresses" asks for."""
    keys = (piece.key.removesuffix("es") for piece in clause.pieces)
    return next((SEXES[key] for key in keys if key in SEXES), None)
