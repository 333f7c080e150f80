"""What a conversation remembers between turns, small enough for a slot."""

import logging
from dataclasses import asdict, dataclass
from typing import Any, get_args

from negkb.ids import is_id
from negkb.question import Choice, Question, QuestionKind, Tense

logger = logging.getLogger(__name__)

FORMAT = 1
_MALFORMED = (AttributeError, LookupError, OverflowError, TypeError, ValueError)


@dataclass(frozen=True)
class Context:
    # The last question that was answered. Its answer is worked out again when it is needed.
    question: Question | None = None
    offset: int = 0
    # The number of the item that was picked from that answer.
    position: int | None = None
    # The entities that were listed, or the one that was picked. A pronoun may mean them.
    shown: tuple[str, ...] = ()
    # Why the latest message got no answer, if it didn't.
    problem: str | None = None
    # A later question that got no answer. Pronouns and fragments refer to it.
    unsettled: Question | None = None
    choices: tuple[Choice, ...] = ()
    # The subjects that pronouns led away from, the latest first.
    earlier: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"format": FORMAT}

    @classmethod
    def from_json(cls, data: Any) -> "Context":
        """A context that another version wrote, or that is malformed, is forgotten."""
        if data is None:
            return cls()
        try:
            if data["format"] != FORMAT:
                raise ValueError(f"its format is {data['format']}")
            earlier = tuple(data.get("earlier", ()))
            _check_ids(*data["shown"], *earlier)
            return cls(
                data["question"] and _question(data["question"]),
                max(int(data["offset"]), 0),
                data["position"] and int(data["position"]),
                tuple(data["shown"]),
                data["problem"] and str(data["problem"]),
                data["unsettled"] and _question(data["unsettled"]),
                tuple(Choice(str(each["label"]), str(each["message"])) for each in data["choices"]),
                earlier,
            )
        except _MALFORMED as error:
            logger.warning("Forgot a conversation's context that can't be read: %r", error)
            return cls()


def checked_question(data: Any) -> Question:
    """A question from JSON that came over the wire. Anything malformed is declined."""
    try:
        return _question(data)
    except _MALFORMED:
        return Question("declined", problem="Please ask your question in words.")


def _question(data: Any) -> Question:
    question = Question.from_json(data)
    if question.kind not in get_args(QuestionKind):
        raise ValueError("unknown kind of question")
    _check_ids(question.subject, question.other, *question.excluded, *question.namesakes)
    _check_ids(*(mention.id for mention in question.mentions))
    for condition in question.conditions:
        for pattern in condition.any_of:
            _check_ids(str(pattern.property), pattern.object)
            bounds = (pattern.low, pattern.high)
            if not all(isinstance(bound, int | float | None) for bound in bounds):
                raise ValueError("a bound is not a number")
            if pattern.tense not in get_args(Tense):
                raise ValueError("unknown tense")
    return question


def _check_ids(*ids: str | None) -> None:
    if not all(id is None or is_id(id) for id in ids):
        raise ValueError("not an id")
