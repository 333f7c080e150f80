"""A question as it was understood: a target, and conditions that may each be negated."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, TypeAlias

QuestionKind: TypeAlias = Literal[
    "list",  # Who meets the conditions?
    "count",  # How many meet the conditions or, with a subject, how many values has it?
    "values",  # The subject's values for the first pattern, narrowed by the further conditions.
    "yes_no",  # Does the subject meet the conditions?
    "why_not",  # Why doesn't the subject meet the conditions?
    "negatives",  # What is notably not true of the subject, on one property if a pattern names it?
    "difference",  # What has the subject that the other lacks?
    "summary",
    "fragment",  # Needs the previous question: "and Einstein?", "only the German ones".
    "clarify",  # One of the choices is meant.
    "declined",  # Not understood.
    "failed",  # A look-up failed while it was being read.
]
FollowUp: TypeAlias = Literal["replace", "narrow", "correct", "count", "list", "reverse", "detail"]
# "usual" leaves it to the property: a membership means now, and an award means ever.
Tense: TypeAlias = Literal["usual", "ever", "now", "no_longer"]


@dataclass(frozen=True)
class Pattern:
    """Something that may be true of an entity. Without an object or a bound, any value will do."""

    property: str
    object: str | None = None
    # The entity is the statement's value, and `object` is its subject: "actors in Titanic".
    inverse: bool = False
    # Inclusive bounds on an amount, or on the year of a date.
    low: float | None = None
    high: float | None = None
    tense: Tense = "usual"

    def ever(self) -> "Pattern":
        return Pattern(self.property, self.object, self.inverse, self.low, self.high, "ever")

    def about(self, object: str | None) -> "Pattern":
        return Pattern(self.property, object, self.inverse, self.low, self.high, self.tense)

    def is_bounded(self) -> bool:
        return self.low is not None or self.high is not None


@dataclass(frozen=True)
class Condition:
    """Holds if any of the patterns does or, when negated, if none does."""

    any_of: tuple[Pattern, ...]
    negated: bool = False


@dataclass(frozen=True)
class Mention:
    """The characters from start to end name an entity."""

    id: str
    start: int
    end: int
    negated: bool = False


@dataclass(frozen=True)
class Choice:
    """A button. Its message is sent as if the person had typed it."""

    label: str
    message: str


@dataclass(frozen=True)
class Question:
    kind: QuestionKind
    # None where a pronoun stands for the subject, which the conversation has to supply.
    subject: str | None = None
    conditions: tuple[Condition, ...] = ()
    other: str | None = None
    # Entities left out by name: "Beatles other than Lennon".
    excluded: tuple[str, ...] = ()
    # Whether the sentence holds a negation, even if it was declined.
    negated: bool = False
    mentions: tuple[Mention, ...] = ()
    # For "declined", "clarify" and "failed": the sentence that tells the person what is wrong.
    problem: str | None = None
    unknown_names: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    # What else the subject's name may mean, the likeliest first.
    namesakes: tuple[str, ...] = ()
    # The word that stands for the subject.
    pronoun: str | None = None
    # How a "fragment" bears on the previous question.
    follow_up: FollowUp | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Question":
        conditions = (
            Condition(tuple(Pattern(**pattern) for pattern in each["any_of"]), each["negated"])
            for each in data["conditions"]
        )
        nested: dict[str, Any] = {
            "conditions": tuple(conditions),
            "excluded": tuple(data["excluded"]),
            "mentions": tuple(Mention(**mention) for mention in data["mentions"]),
            "namesakes": tuple(data["namesakes"]),
            "unknown_names": tuple(data["unknown_names"]),
            "choices": tuple(Choice(**choice) for choice in data["choices"]),
        }
        return cls(**(data | nested))
