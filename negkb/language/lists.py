"""Questions with a gap to fill: lists, counts and the values of a property."""

from collections.abc import Sequence
from dataclasses import replace

from negkb.ids import is_wikidata
from negkb.knowledge.properties import HUMAN, traits
from negkb.language.clauses import Clause, Word, split_clauses
from negkb.language.conditions import Describer, Description, Part
from negkb.language.pieces import PRONOUNS, Piece, Sense, Tag, UnclearError
from negkb.language.plausibility import LEAST, USUAL, Plausibility, Target
from negkb.language.readings import Reading, mention, sex_of
from negkb.language.wording import KINDS, NOUNS
from negkb.question import Condition, Pattern, Question

_KIND_PROPERTIES = ("P31", "P106")
_BY_TYPE = 1.0
_SEX = "P21"
_ORDER = {"P31": 0, "P106": 0, "P27": 2, "P495": 2, "P577": 3, _SEX: 3}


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
        target = Target((HUMAN,), is_guess=True) if of_people else Target()
        if family := self._family(clauses, counting=counting):
            return family
        try:
            description = self._describer.describe(clauses, target)
        except UnclearError:
            if reading := self._by_type(clauses):
                return reading
            raise
        if anchor := self._anchor(description.parts):
            reading = self._values(description, anchor, None, counting=counting)
        else:
            reading = self._list(description, of_people=of_people, counting=counting)
        asking = (each for each in clauses if each.has(Tag.ASKER))
        if stray := next(
            (each for each in asking if not anchor or each is not anchor.clauses[0]), None
        ):
            raise stray.unclear()
        excluded = tuple(each.id for each in description.excluded)
        mentions = tuple(description.mentions())
        return reading._replace(
            question=replace(reading.question, excluded=excluded, mentions=mentions)
        )

    def _family(self, clauses: Sequence[Clause], *, counting: bool) -> Reading | None:
        """Where the values are narrower than the head: "how many Oscars has X won?"."""
        head, name = clauses[0], clauses[0].object
        if len(clauses) != 2 or not head.in_head or head.words or not name or name.key in KINDS:
            return None
        if name.key in NOUNS:
            return None
        clause = clauses[1]
        if not clause.fronted and not (clause.has(Tag.VERB) and clause.object):
            return None
        if not clause.words:
            is_award = any("P166" in self._plausibility.roles(each.id) for each in name.candidates)
            noun = "award" if is_award and name.tag is Tag.NAME else "disease"
            word = Word(Piece(Tag.NOUN, noun, meaning=NOUNS[noun]), turned=False, doubt=0)
            clause = replace(clause, words=[word])
        try:
            description = self._describer.describe([clause], Target())
        except UnclearError:
            return None
        part = description.parts[0]
        property = part.pattern.property
        if not part.pattern.inverse or traits(property).nesting not in ("award", "class"):
            return None
        family = next(
            (e.id for e in name.candidates if property in self._plausibility.roles(e.id)), None
        )
        if not family:
            return None
        reading = self._values(description, part, family, counting=counting)
        mentions = (*mention(name, family), *description.mentions())
        return reading._replace(question=replace(reading.question, mentions=mentions))

    def _by_type(self, clauses: Sequence[Clause]) -> Reading | None:
        """Where only the kind of answer shows the property: "which river is Tver on?"."""
        kind, clause = clauses[0].object, clauses[-1]
        name = clause.object
        if len(clauses) != 2 or clauses[0].words or not clause.fronted or clause.negations:
            return None
        if not (kind and name and kind.tag is Tag.CLASS and name.tag is Tag.NAME):
            return None
        if any(
            w.piece.tag is not Tag.PREPOSITION and not w.piece.meaning.light for w in clause.words
        ):
            return None
        id = name.candidates[0].id
        property = self._plausibility.leading_to(id, kind.candidates[0].id)
        if property is None:
            return None
        conditions = (Condition((Pattern(property),)),)
        return Reading(-_BY_TYPE, Question("values", id, conditions, mentions=mention(name, id)))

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
        asked = [
            Pattern(each.property, family, not _is_value(each), tense=each.tense)
            for each in anchor.condition().any_of
        ]
        if pattern.object is None:
            # Which of the senses is meant shows once the conversation supplies the subject.
            senses = (option.pattern for option in anchor.options[0][1:])
            asked += [Pattern(each.property, family) for each in senses if each.inverse]
        last = clause.pieces[-1]
        if last.plural and last.key in KINDS and pattern.object and not self._is_held(pattern):
            # "Broadway actors" are no cast.
            raise clause.unclear()
        others = [part for part in description.parts if part is not anchor]
        if any(self._is_redundant(part, pattern) for part in others):
            # In "which French city was X born in?", nobody doubts that it is French.
            heads = [part for part in others if part.clauses[0].in_head and not part.negated]
            is_one = not any(each.object and each.object.plural for each in map(_first, heads))
            others = [
                part
                for part in others
                if not (self._is_redundant(part, pattern) or (is_one and part in heads))
            ]
        self._check_narrowing(others, pattern)
        narrowing = [part.condition() for part in others]
        if (sex := sex_of(clause)) and clause.has(Tag.NOUN):
            narrowing.append(Condition((Pattern(_SEX, sex),)))
        is_literal = self._plausibility.is_literal(pattern.property)
        if narrowing and (is_literal or anchor.negated):
            raise _first((others or [anchor])[0]).unclear()
        if is_literal and not clause.has(Tag.NOUN, Tag.ASKER):
            raise clause.unclear()
        question = Question(
            "negatives" if anchor.negated else "count" if counting and not is_literal else "values",
            pattern.object,
            (Condition(tuple(asked)), *narrowing),
        )
        if anchor.negated and (counting or family):
            raise clause.unclear("I can't count or list all that someone doesn't have.")
        return Reading(score, question, clause.object, _rivals(anchor))

    def _check_narrowing(self, parts: Sequence[Part], anchor: Pattern) -> None:
        """The further conditions have to make sense for the values."""
        values = self._plausibility.holders(anchor) if parts else Target()
        for part in parts:
            pattern = part.pattern
            if (
                values.classes
                and self._plausibility.fit(values, Sense(pattern.property, pattern.inverse)) < LEAST
            ):
                raise _first(part).unclear()
            is_about_other = pattern.inverse or _first(part).fronted
            if is_about_other and not part.negated and not _first(part).joined_by:
                raise _first(part).unclear()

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

    def _everyone(self, part: Part, *, of_people: bool) -> Pattern:
        """Among whom to look, where the question only says what is lacked."""
        if not is_wikidata(part.pattern.property):
            return Pattern("P31" if self._plausibility.is_used("P31") else part.pattern.property)
        if not of_people:
            raise _first(part).unclear('Among whom? Name a kind, as in "actors without ...".')
        return Pattern("P31", HUMAN)

    def _is_held(self, pattern: Pattern) -> bool:
        """What nobody is known to have can't narrow a list, and is most likely misunderstood."""
        if pattern.object is None or traits(pattern.property).nesting in ("place", "state"):
            return True
        object = self._plausibility.target(pattern.object)
        if pattern.property in self._plausibility.roles(pattern.object) and not pattern.inverse:
            return True
        return self._plausibility.fit(object, Sense(pattern.property, not pattern.inverse)) > USUAL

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
        for part in parts:
            if part.negated and not all(map(self._is_held, part.condition().any_of)):
                raise _first(part).unclear("The data doesn't record that of anyone.")
        first = _first(parts[0])
        if len(parts) == 1 and first.object is None and not (first.negations or first.owning):
            raise first.unclear()
        if not (of_people or counting or _asks_for_several(parts)):
            raise _first(parts[0]).unclear()
        if all(each.negated for each in conditions):
            conditions.insert(0, Condition((self._everyone(parts[0], of_people=of_people),)))
        # The kind comes first and the incidentals last, as they do in what is said back.
        conditions.sort(key=lambda each: (each.negated, _ORDER.get(each.any_of[0].property, 1)))
        question = Question("count" if counting else "list", None, tuple(conditions))
        named = [part for part in parts if (o := part.clauses[0].object) and o.tag is Tag.NAME]
        if not named:
            return Reading(description.score, question)
        closest = min(named, key=lambda part: _lead(_rivals(part)))
        return Reading(description.score, question, closest.clauses[0].object, _rivals(closest))


def _first(part: Part) -> Clause:
    return part.clauses[0]


def _asks_for_several(parts: Sequence[Part]) -> bool:
    """ "The channel guide" is one thing, unlike "guides", "a guide" and "which guide"."""
    clauses = [_first(part) for part in parts]
    nouns = [each.object for each in clauses if each.object]
    if len(parts) > 1 and not all(each.in_head for each in clauses):
        return True
    return any(each.plural for each in nouns) or any(
        each.words or each.has(Tag.A, Tag.WH) for each in clauses
    )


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
