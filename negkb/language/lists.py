"""Questions with a gap to fill: lists, counts and the values of a property."""

from collections.abc import Sequence
from dataclasses import replace

from negkb.knowledge.properties import HUMAN, traits
from negkb.language.clauses import Clause, Word, split_clauses
from negkb.language.conditions import Describer, Description, Part
from negkb.language.pieces import PRONOUNS, Piece, Sense, Tag, UnclearError
from negkb.language.plausibility import Plausibility, Target
from negkb.language.readings import Reading, sex_of
from negkb.language.wording import KINDS, NOUNS
from negkb.question import Condition, Pattern, Question

_AWARDS = ("P166", "P1411")
_KIND_PROPERTIES = ("P31", "P106")
_SEX = "P21"
_AWARD = Word(Piece(Tag.NOUN, "award", meaning=NOUNS["award"]), turned=False, doubt=0)


class Lists:
    def __init__(self, plausibility: Plausibility, describer: Describer) -> None:
        self._plausibility, self._describer = plausibility, describer

    def read(self, pieces: Sequence[Piece], *, counting: bool) -> Reading:
        clauses = split_clauses(pieces, has_subject=False)
        if not clauses:
            raise UnclearError(pieces[0], pieces[-1]) if pieces else UnclearError(Piece(Tag.WH, ""))
        of_people = pieces[0].key in ("who", "whom") or any(
            p.tag is Tag.SOMEONE for p in pieces[:4]
        )
        family = self._award_family(clauses)
        target = Target((HUMAN,), is_guess=True) if of_people else Target()
        description = self._describer.describe(clauses[bool(family) :], target)
        anchor = self._anchor(description.parts)
        if anchor:
            reading = self._values(description, anchor, family, counting=counting)
        elif family or any(piece.tag is Tag.ASKER for piece in pieces):
            raise UnclearError(pieces[0], pieces[-1])
        else:
            reading = self._list(description, of_people=of_people, counting=counting)
        excluded = tuple(each.id for each in description.excluded)
        mentions = tuple(description.mentions())
        return reading._replace(
            question=replace(reading.question, excluded=excluded, mentions=mentions)
        )

    def _award_family(self, clauses: Sequence[Clause]) -> str | None:
        """The award in "how many Oscars has X won?"."""
        head = clauses[0]
        if len(clauses) != 2 or not head.in_head or head.words or not clauses[1].fronted:
            return None
        if not head.object or head.object.tag is not Tag.NAME:
            return None
        roles = self._plausibility.roles
        found = (e.id for e in head.object.candidates if any(p in roles(e.id) for p in _AWARDS))
        id = next(found, None)
        if id and not clauses[1].has(Tag.VERB):
            clauses[1].words.append(_AWARD)
        return id

    def _anchor(self, parts: Sequence[Part]) -> Part | None:
        """The part that names the subject whose values are asked for."""
        is_plain = not any(part.negated for part in parts)
        for part in parts:
            object, pattern = part.clauses[0].object, part.pattern
            if object and object.tag in PRONOUNS and pattern.object is None:
                return part
        specific = [part for part in parts if not _is_kind(part)]
        for part in specific:
            pattern = part.pattern
            if pattern.object is None or len(part.clauses) > 1 and not _same_subject(part):
                continue
            if part.negated and len(specific) == 1 and pattern.inverse and part.clauses[0].fronted:
                return part
            if part.negated:
                continue
            symmetric = pattern.property in traits(pattern.property).inverses
            named = part.clauses[0].has(Tag.NOUN)
            if (pattern.inverse and (is_plain or named)) or (symmetric and len(specific) == 1):
                return part if is_plain or pattern.inverse else None
        return None

    def _values(
        self, description: Description, anchor: Part, family: str | None, *, counting: bool
    ) -> Reading:
        clause, pattern, score = anchor.clauses[0], anchor.pattern, description.score
        if family and pattern.property not in _AWARDS:
            raise clause.unclear()
        asked = [
            Pattern(each.property, family, not _is_value(each), tense=each.tense)
            for each in anchor.condition().any_of
        ]
        if pattern.object is None:
            # Which of the senses is meant shows once the conversation supplies the subject.
            senses = (option.pattern for option in anchor.options[0][1:])
            asked += [Pattern(each.property, family) for each in senses if each.inverse]
        narrowing = [
            part.condition()
            for part in description.parts
            if part is not anchor and not self._is_redundant(part, pattern)
        ]
        if (sex := sex_of(clause)) and clause.has(Tag.NOUN):
            narrowing.append(Condition((Pattern(_SEX, sex),)))
        is_literal = self._plausibility.datatype(pattern.property) in ("time", "quantity")
        if narrowing and (is_literal or anchor.negated):
            raise (
                next(p for p in description.parts + [anchor] if p is not anchor or sex)
                .clauses[0]
                .unclear()
            )
        if is_literal and not clause.has(Tag.NOUN, Tag.ASKER):
            score -= 2
        question = Question(
            "negatives" if anchor.negated else "count" if counting and not is_literal else "values",
            pattern.object,
            (Condition(tuple(asked)), *narrowing),
        )
        if anchor.negated and (counting or family):
            raise clause.unclear("I can't count or list all that someone doesn't have.")
        return Reading(score, question, clause.object, _rivals(anchor))

    def _is_redundant(self, part: Part, anchor: Pattern) -> bool:
        """Whether it only says what kind of answer to expect: "which city was X born in?"."""
        noun = part.clauses[0].object
        if not _is_kind(part) or not noun or len(part.clauses) > 1 or not part.pattern.object:
            return False
        if not _is_value(anchor):
            return False
        if noun.key in KINDS and (not noun.plural or part.pattern.property == "P31"):
            if Sense(anchor.property) in KINDS[noun.key].accepted:
                return True
        return self._plausibility.is_typical(part.pattern.object, anchor.property)

    def _list(self, description: Description, *, of_people: bool, counting: bool) -> Reading:
        parts = description.parts
        conditions = [part.condition() for part in parts]
        for part in parts:
            clause = part.clauses[0]
            if sex := sex_of(clause):
                if clause.object is None:
                    raise clause.unclear()
                if clause.in_head and len(part.clauses) == 1 and not part.negated:
                    conditions.append(Condition((Pattern(_SEX, sex),)))
        if not any(each.object or each.is_bounded() for c in conditions for each in c.any_of):
            if not of_people and not any(part.clauses[0].has(Tag.NOUN) for part in parts):
                raise parts[0].clauses[0].unclear()
        if of_people and all(each.negated for each in conditions):
            conditions.insert(0, Condition((Pattern("P31", HUMAN),)))
        # The kind comes first, as it does in what is said back.
        conditions.sort(
            key=lambda each: each.negated or each.any_of[0].property not in _KIND_PROPERTIES
        )
        question = Question("count" if counting else "list", None, tuple(conditions))
        named = [part for part in parts if (o := part.clauses[0].object) and o.tag is Tag.NAME]
        if not named:
            return Reading(description.score, question)
        closest = min(named, key=lambda part: _lead(_rivals(part)))
        return Reading(description.score, question, closest.clauses[0].object, _rivals(closest))


def _is_kind(part: Part) -> bool:
    pattern = part.pattern
    return (
        part.clauses[0].in_head
        and not part.negated
        and (pattern.property in _KIND_PROPERTIES and not pattern.inverse)
    )


def _is_value(pattern: Pattern) -> bool:
    """Whether what is asked for is a value of the pattern's object."""
    return pattern.inverse or pattern.property in traits(pattern.property).inverses


def _same_subject(part: Part) -> bool:
    return len({options[0].pattern.object for options in part.options}) == 1


def _rivals(part: Part) -> tuple[tuple[str, float], ...]:
    best: dict[str, float] = {}
    for score, pattern in part.options[0]:
        if pattern.object:
            best.setdefault(pattern.object, score)
    return tuple(best.items())


def _lead(rivals: Sequence[tuple[str, float]]) -> float:
    return rivals[0][1] - rivals[1][1] if len(rivals) > 1 else float("inf")
