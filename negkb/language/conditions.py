"""Turns clauses into conditions: what each leaves unsaid, and how far each negation reaches."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise

from negkb.knowledge.properties import traits
from negkb.language.clauses import Clause, Word
from negkb.language.options import Option, Options
from negkb.language.pieces import Piece, Tag
from negkb.language.plausibility import Plausibility, Target
from negkb.question import Condition, Mention, Pattern, Tense

_AWARDS = ("P166", "P1411")
_PAST = frozenset(("was", "were", "did", "had", "been", "became", "won", "held", "got", "led"))
_COORDINATED = (Tag.AND, Tag.BUT, Tag.OR, Tag.NOR, Tag.EXCEPT)
_EXCLUSION_COST = 1.0


@dataclass
class Part:
    """One condition, with the clauses that it comes from and what else each may mean."""

    clauses: list[Clause]
    options: list[Sequence[Option]]
    negated: bool

    @property
    def pattern(self) -> Pattern:
        return self.options[0][0].pattern

    def condition(self) -> Condition:
        patterns = (
            _finished(options[0].pattern, _tense(clause, options[0].pattern, self.negated))
            for clause, options in zip(self.clauses, self.options, strict=True)
        )
        return Condition(tuple(dict.fromkeys(patterns)), self.negated)


@dataclass
class Description:
    """All that the clauses say of the target."""

    parts: list[Part] = field(default_factory=list)
    excluded: list[Mention] = field(default_factory=list)
    score: float = 0.0

    def mentions(self) -> list[Mention]:
        return self.excluded + [
            Mention(id, clause.object.start, clause.object.end, part.negated)
            for part in self.parts
            for clause, options in zip(part.clauses, part.options, strict=True)
            if clause.object and (id := options[0].pattern.object)
        ]


class Describer:
    def __init__(self, plausibility: Plausibility) -> None:
        self._plausibility = plausibility
        self._meant = Options(plausibility)

    def describe(
        self, clauses: Sequence[Clause], target: Target, *, continues: bool = False
    ) -> Description:
        """The target is what is known beforehand. The head of the phrase may tell more."""
        for clause, following in pairwise(clauses):
            # "Nominated for but never won an Oscar".
            if clause.object is None and clause.words and following.joined_by in _COORDINATED:
                is_stranded = clause.words[-1].piece.tag is Tag.PREPOSITION
                clause.object = following.object if is_stranded else None
        head = max((index for index, each in enumerate(clauses) if each.in_head), default=None)
        if head is not None and target.id is None:
            options = self._options(clauses[head], (), Target(), is_head=True)
            if options and (kind := self._plausibility.holders(options[0].pattern)).classes:
                target = kind
        description = Description()
        for index, clause in enumerate(clauses):
            is_head = index == head or self._is_coordinated(clause, clauses[index + 1 :])
            known = Target() if index == head else target
            options = self._options(clause, description.parts, known, is_head=is_head)
            if options:
                description.score += options[0].score
                _add(description.parts, clause, options)
            else:
                self._exclude(description, clause, target)
        if not description.parts and not continues:
            raise clauses[0].unclear()
        for first, second in combinations(description.parts, 2):
            if (
                first.negated != second.negated
                and first.condition().any_of == second.condition().any_of
            ):
                raise second.clauses[0].unclear()
        return description

    def _is_coordinated(self, clause: Clause, later: Sequence[Clause]) -> bool:
        """Whether it is a noun beside the head, as in "an artist and author"."""
        noun = clause.object
        if not (clause.in_head and noun and noun.candidates and later and later[0].joined_by):
            return False
        return noun.plural or "P106" in self._plausibility.roles(noun.candidates[0].id)

    def _options(
        self, clause: Clause, earlier: Sequence[Part], target: Target, *, is_head: bool
    ) -> Sequence[Option]:
        link = "modifier" if clause.modifies or (clause.in_head and not is_head) else "be"
        if clause.fronted and not clause.words:
            return []
        if clause.owning:
            link = "with"
        elif clause.has(Tag.NON) and clause.object and clause.object.tag is Tag.CLASS:
            link = "be"
        if earlier and (found := self._elliptical(clause, earlier, target)):
            return found
        previous = earlier[-1] if earlier else None
        if previous and _qualifies(clause, previous):
            return []
        return self._meant.of(clause, clause.words, clause.object, target, link)

    def _with_earlier_object(
        self, clause: Clause, earlier: Sequence[Part], target: Target
    ) -> Sequence[Option]:
        """ "Nominated for an Oscar but never won", "born in Paris but didn't die there"."""
        is_explicit = clause.object is not None or clause.has(Tag.ONES)
        if not is_explicit and any(
            w.piece.tag is Tag.NOUN and w.piece.key != "win" for w in clause.words
        ):
            return []
        for part in reversed(earlier):
            named, pattern = part.clauses[0].object, part.pattern
            if named and named.tag is Tag.NAME and (is_explicit or pattern.property == "P1411"):
                options = self._meant.of(clause, clause.words, named, target, "be")
                return [each for each in options if each.pattern.object == pattern.object]
        return []

    def _elliptical(
        self, clause: Clause, earlier: Sequence[Part], target: Target
    ) -> Sequence[Option]:
        """What the clause means with the words or the object of one before."""
        before, object = earlier[-1].clauses[-1], clause.object
        if object is None or object.key == "it":
            return self._with_earlier_object(clause, earlier, target)
        if object.key in ("he", "she", "him", "her"):
            # "Films by Woody Allen that he didn't star in".
            names = (part.clauses[0].object for part in earlier if part.pattern.object)
            people = [
                e
                for e in names
                if e and e.candidates and self._plausibility.is_person(e.candidates[0].id)
            ]
            return self._meant.of(clause, clause.words, people[0], target, "be") if people else ()
        if before.object and before.words and before.words[-1].piece.start > before.object.start:
            # The noun of "an Oscar nomination" doesn't carry over, as a verb would.
            if before.words[-1].piece.tag is Tag.NOUN:
                return []
        if clause.has(Tag.NOUN, Tag.VERB) or (before.in_head and not before.words):
            return []
        if object.tag is Tag.BOUND:
            verbs = [word for word in before.words if word.piece.tag is not Tag.PREPOSITION]
            return self._meant.of(clause, verbs, object, target, "be") if verbs else []
        if clause.joined_by not in _COORDINATED or (clause.auxiliary and not clause.words):
            return []
        words: list[Word] = before.words
        if clause.words:
            words = [word for word in words if word.piece.tag is not Tag.PREPOSITION] + clause.words
        clause.words = words if words and not clause.words else clause.words
        clause.owning = clause.owning or before.owning
        found = self._meant.of(clause, words, object, target, "with" if before.owning else "be")
        if not found:
            clause.words = [word for word in clause.words if word.piece in clause.pieces]
        return found

    def _exclude(self, description: Description, clause: Clause, target: Target) -> None:
        """A name that describes nothing may be left out of a list: "Beatles other than Lennon"."""
        name = clause.object
        continued = description.excluded and clause.joined_by in (Tag.AND, Tag.OR, Tag.NOR)
        if (
            not name
            or name.tag is not Tag.NAME
            or name.plural
            or clause.words
            or clause.owning
            or target.id
        ):
            raise clause.unclear()
        if not (clause.negations == 1 or continued):
            raise clause.unclear()
        id = self._member(name, description.parts[0].pattern if description.parts else None, target)
        if id is None:
            raise clause.unclear()
        description.excluded.append(Mention(id, name.start, name.end, negated=True))
        description.score -= _EXCLUSION_COST

    def _member(self, name: Piece, pattern: Pattern | None, target: Target) -> str | None:
        """The bearer of the name that could be on the list."""
        values, ids = self._plausibility.values, [each.id for each in name.candidates]
        if pattern and pattern.object:
            for id in ids:
                subject, value = (pattern.object, id) if pattern.inverse else (id, pattern.object)
                if value in values(subject, pattern.property):
                    return id
        alike = (id for id in ids if set(values(id, "P31")) & set(target.classes))
        return next(alike, None if target.classes else ids[0])


def _qualifies(clause: Clause, previous: Part) -> bool:
    """Whether it says more about the previous statement: "won an Oscar in 1994"."""
    before = previous.clauses[-1]
    is_bare = not (clause.joined_by or clause.auxiliary or clause.negations or clause.owning)
    if is_bare and clause.object is None and not before.in_head:
        return True
    if before.fronted and not clause.joined_by and not clause.owning:
        return clause.object is None or clause.object.tag is not Tag.BOUND or previous.negated
    if is_bare and before.object and before.object.tag is Tag.ADJECTIVE and before.words:
        return True
    if clause.joined_by or clause.auxiliary or clause.negations or clause.has(Tag.VERB):
        return False
    if clause.object is None or clause.in_head or clause.owning or before.modifies:
        return False
    if not clause.words and clause.object.tag is not Tag.BOUND:
        # Two nouns in a row are one thing, and denying it denies neither.
        return True
    if before.in_head:
        return False
    is_origin = bool(clause.words) and clause.words[0].piece.key in ("from", "by")
    if previous.pattern.property in _AWARDS or previous.pattern.object is None:
        return not (before.owning and is_origin)
    if before.has(Tag.VERB, Tag.NOUN):
        return previous.negated or not (is_origin or clause.object.tag is Tag.BOUND)
    return previous.negated and not before.owning


def _add(parts: list[Part], clause: Clause, options: Sequence[Option]) -> None:
    negated = clause.negations % 2 == 1 and not clause.has(Tag.ANYMORE)
    previous = parts[-1] if parts else None
    if previous is None or clause.joined_by not in (Tag.AND, Tag.OR, Tag.NOR):
        parts.append(Part([clause], [options], negated))
        return
    bare = not clause.negations and not clause.auxiliary and not clause.has(Tag.VERB, Tag.WH)
    bare = bare and not clause.has(Tag.PREPOSITION)
    alike = options[0].pattern.property == previous.pattern.property
    if clause.joined_by is Tag.AND:
        # "Actors and singers" are either, and "without a wife and children" has neither.
        if not (bare and (previous.negated or (clause.in_head and alike))):
            parts.append(Part([clause], [options], negated))
            return
    elif clause.joined_by is Tag.NOR and not previous.negated:
        parts.append(Part([clause], [options], True))
        return
    elif negated and clause.joined_by is Tag.OR:
        raise clause.unclear("I can't answer for one negation or another. Ask for each in turn.")
    previous.clauses.append(clause)
    previous.options.append(options)
    if not clause.auxiliary:
        clause.pieces += [each for each in previous.clauses[0].pieces if each.tag is Tag.EVER]
        clause.auxiliary = previous.clauses[0].auxiliary


def _finished(pattern: Pattern, tense: Tense) -> Pattern:
    symmetric = pattern.property in traits(pattern.property).inverses
    return replace(pattern, tense=tense, inverse=pattern.inverse and not symmetric)


def _tense(clause: Clause, pattern: Pattern, negated: bool) -> Tense:
    if not traits(pattern.property).present:
        return "usual"
    if clause.has(Tag.ANYMORE, Tag.FORMER):
        return "no_longer"
    if clause.has(Tag.NOW) and not clause.has(Tag.EVER):
        return "now"
    verbs = [word.piece.key for word in clause.words if word.piece.tag is Tag.VERB]
    auxiliary = clause.auxiliary.key if clause.auxiliary else None
    if clause.has(Tag.EVER) or auxiliary in _PAST:
        return "ever"
    if auxiliary in ("is", "are") and pattern.property == "P26" and not clause.has(Tag.NOUN):
        return "now"
    past = auxiliary not in ("is", "are") and any(v in _PAST or v.endswith("ed") for v in verbs)
    # Who is said to have no spouse isn't expected to be a widow or divorced either.
    return "ever" if past or (negated and pattern.property == "P26") else "usual"
