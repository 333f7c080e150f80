"""An answer, which every command and channel renders in its own way."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from negkb.question import Choice

AnswerKind: TypeAlias = Literal[
    "entities", "values", "yes_no", "negatives", "summary", "clarify", "declined", "chat"
]
Verdict: TypeAlias = Literal["yes", "no", "unknown"]
Basis: TypeAlias = Literal["stated", "entailed", "inferred"]


class Reading(NamedTuple):
    """How the question was understood."""

    negated: bool = False
    subject: str | None = None
    property: str | None = None
    object: str | None = None
    sparql: str | None = None
    phrase: str | None = None


class Item(NamedTuple):
    """One row of an answer. In a negated list, the verdict speaks of the thing that is lacked."""

    id: str | None
    label: str | None
    verdict: Verdict
    basis: Basis | None
    confidence: float | None
    why: str
    value: str | float | None = None
    property: str | None = None
    text: str | None = None
    description: str | None = None
    # What the qualifiers add to a value: "1994, for Philadelphia".
    detail: str | None = None
    url: str | None = None
    peer_share: float | None = None
    # The subject, property and object that the verdict is about, which feedback refers to.
    statement: tuple[str, str, str | None] | None = None


@dataclass(frozen=True)
class Answer:
    kind: AnswerKind
    # The opening sentences, without the items.
    headline: str
    reading: Reading = field(default_factory=Reading)
    verdict: Verdict | None = None
    basis: Basis | None = None
    confidence: float | None = None
    items: tuple[Item, ...] = ()
    total: int | None = None
    # How many items come before these.
    offset: int = 0
    # The evidence for the verdict.
    why: str | None = None
    peer_share: float | None = None
    # Where the verdict is about one statement, as in `Item`.
    statement: tuple[str, str, str | None] | None = None
    choices: tuple[Choice, ...] = ()
    # Small print, such as that the sample answered.
    notice: str | None = None
    source: str | None = None
    as_of: str | None = None

    @property
    def has_more(self) -> bool:
        return bool(self.items) and self.offset + len(self.items) < (self.total or 0)

    @property
    def text(self) -> str:
        """The whole answer as plain text."""
        lines = [self.headline]
        lines += (
            f"{number}. {self._line(item)}"
            for number, item in enumerate(self.items, self.offset + 1)
        )
        lines += (f"- {choice.label}" for choice in self.choices)
        if self.reading.phrase:
            lines.append(f"Read as: {self.reading.phrase}.")
        if self.notice:
            lines.append(self.notice)
        return "\n".join(lines)

    def _line(self, item: Item) -> str:
        title = item.text or item.label or str(item.value)
        if item.verdict == "yes":
            return f"{title} ({item.detail})" if item.detail else title
        if item.text:
            return f"{title} {item.why}"
        mark = {"no": "very likely not" if item.basis == "inferred" else "no"}
        return f"{title} ({mark.get(item.verdict, item.verdict)}): {item.why}"

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "text": self.text,
            "reading": self.reading._asdict(),
            "items": [item._asdict() for item in self.items],
            "choices": [vars(choice) for choice in self.choices],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Answer":
        items = (
            Item(**item | {"statement": item["statement"] and tuple(item["statement"])})
            for item in data["items"]
        )
        fields: dict[str, Any] = data | {
            "reading": Reading(**data["reading"]),
            "items": tuple(items),
            "statement": data["statement"] and tuple(data["statement"]),
            "choices": tuple(Choice(**choice) for choice in data["choices"]),
        }
        del fields["text"]
        return cls(**fields)
