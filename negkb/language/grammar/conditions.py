"""Turns clauses into conditions, filling in what each leaves unsaid."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise

from negkb.language.grammar.clauses import Clause
from negkb.language.grammar.options import Option, Options
from negkb.language.grammar.scope import AWARDS, Part, add_clause, qualifies
from negkb.language.pieces import Piece, Sense, Tag
from negkb.language.plausibility import Plausibility, Target
from negkb.language.wording import IMPLIED, REFERENTS, TERMS
from negkb.question import Mention, Pattern

_COORDINATED = (Tag.AND, Tag.BUT, Tag.OR, Tag.NOR, Tag.EXCEPT)
_EXCLUSION_COST = 1.0
# How far behind a sense may be, and still win by being true.
_STATED_LEAD = 3.0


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
                is_shared = is_stranded or _are_won_or_nominated(clause, following)
                clause.object = following.object if is_shared else None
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
            options = self._stated_first(clause, options, target.id)
            if options:
                description.score += options[0].score
                add_clause(description.parts, clause, options)
            else:
                self._exclude(description, clause, target)
        if not description.parts and not continues:
            raise clauses[0].unclear()
        for first, second in combinations(description.parts, 2):
            if (
                first.negated != second.negated
                and first.condition().any_of == second.condition().any_of
            ):
                raise second.clause.unclear()
        return description

    def _stated_first(
        self, clause: Clause, options: Sequence[Option], id: str | None
    ) -> Sequence[Option]:
        """Of the senses that the words allow, the one that is true of the subject wins."""
        name, plausibility = clause.object, self._plausibility
        if not id or not name or not name.candidates:
            return options
        for option in options:
            property, object = option.pattern.property, option.pattern.object
            subject, value = (object, id) if option.pattern.inverse else (id, object)
            is_near = option.score > options[0].score - _STATED_LEAD
            if subject and is_near and value in plausibility.values(subject, property):
                return [option._replace(score=options[0].score), *options]
        if options or clause.words or clause.owning or name.tag is Tag.NAME:
            return options
        # "Is she a vegan?", "is it red?"
        return [
            Option(0, Pattern(property, each.id))
            for each in name.candidates
            for property in sorted(plausibility.roles(each.id))
            if Sense(property) in IMPLIED["quality"].named
            if each.id in plausibility.values(id, property)
        ]

    def _is_coordinated(self, clause: Clause, later: Sequence[Clause]) -> bool:
        """Whether it is a noun beside the head, as in "an artist and author"."""
        noun = clause.object
        if not (clause.in_head and noun and noun.candidates and later):
            return False
        # "Actor-singers" are both.
        is_hyphenated = noun.tag is Tag.CLASS and later[0].pieces[0].before == "-"
        if not (later[0].joined_by or is_hyphenated):
            return False
        return noun.plural or "P106" in self._plausibility.roles(noun.candidates[0].id)

    def _options(
        self, clause: Clause, earlier: Sequence[Part], target: Target, *, is_head: bool
    ) -> Sequence[Option]:
        link = "modifier" if clause.modifies or (clause.in_head and not is_head) else "be"
        if _lacks_noun(clause):
            link = "modifier"
        if clause.fronted and not clause.words:
            return []
        if clause.owning:
            link = "with"
        elif clause.has(Tag.NON) and clause.object and clause.object.tag is Tag.CLASS:
            link = "be"
        if earlier and (found := self._elliptical(clause, earlier, target)):
            return found
        previous = earlier[-1] if earlier else None
        if previous and qualifies(clause, previous):
            return []
        return self._meant.of(clause, clause.words, clause.object, target, link)

    def _with_earlier_object(
        self, clause: Clause, earlier: Sequence[Part], target: Target
    ) -> Sequence[Option]:
        """ "Nominated for an Oscar but never won", "born in Paris but didn't die there"."""
        before = earlier[-1].clauses[-1]
        if before.fronted and clause.joined_by and clause.has(Tag.VERB) and not clause.object:
            # "Films that Allen directed but didn't star in" keeps its subject.
            words = [word._replace(turned=not word.turned) for word in clause.words]
            if before.object and (
                found := self._meant.of(clause, words, before.object, target, "be")
            ):
                return found
        is_explicit = clause.object is not None or clause.has(Tag.ONES)
        nouns = {word.piece.key for word in clause.words if word.piece.tag is Tag.NOUN}
        is_explicit = is_explicit or (clause.has(Tag.THE) and nouns <= TERMS["prizes"])
        if not is_explicit and nouns - {"win", "nomination"}:
            return []
        for part in reversed(earlier):
            named, pattern = part.clause.object, part.pattern
            if named and named.tag is Tag.NAME and (is_explicit or pattern.property in AWARDS):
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
            names = (part.clause.object for part in earlier if part.pattern.object)
            people = [
                e
                for e in names
                if e and e.candidates and self._plausibility.is_person(e.candidates[0].id)
            ]
            return self._meant.of(clause, clause.words, people[0], target, "be") if people else ()
        if before.object and before.pieces[-1].tag is Tag.NOUN:
            # The noun of "an Oscar nomination" doesn't carry over, as a verb would.
            return []
        if clause.has(Tag.NOUN, Tag.VERB) or (before.in_head and not before.words):
            return []
        if object.tag is Tag.BOUND:
            verbs = [word for word in before.words if word.piece.tag is not Tag.PREPOSITION]
            return self._meant.of(clause, verbs, object, target, "be") if verbs else []
        if clause.joined_by not in _COORDINATED or (clause.auxiliary and not clause.words):
            return []
        return self._with_earlier_words(clause, object, before, target)

    def _with_earlier_words(
        self, clause: Clause, object: Piece, before: Clause, target: Target
    ) -> Sequence[Option]:
        words = before.words
        if clause.words and _stands_alone(clause, before):
            alone = self._meant.of(clause, clause.words, object, target, "be")
            if alone and self._plausibility.is_held(alone[0].pattern):
                return alone
        if clause.words:
            words = [word for word in words if word.piece.tag is not Tag.PREPOSITION] + clause.words
        owned = replace(clause, owning=clause.owning or before.owning)
        found = self._meant.of(owned, words, object, target, "with" if before.owning else "be")
        if not (found and self._plausibility.is_held(found[0].pattern)):
            # In "won a Nobel and are from Peru", nothing was won from Peru.
            alone = self._meant.of(clause, clause.words, object, target, "be")
            is_whole = clause.auxiliary or clause.owning or object.tag is Tag.ADJECTIVE
            if alone and self._plausibility.is_held(alone[0].pattern) and is_whole:
                return alone
        clause.owning = owned.owning
        if found:
            clause.words, clause.continues = clause.words or words, before.continues or before
        return found

    def _exclude(self, description: Description, clause: Clause, target: Target) -> None:
        """A name that describes nothing may be left out of a list: "Beatles other than Lennon"."""
        name = clause.object
        continued = description.excluded and clause.joined_by in (Tag.AND, Tag.OR, Tag.NOR)
        if (
            not name
            or name.tag is not Tag.NAME
            or name.plural
            or target.id
            or name.key in REFERENTS
        ):
            raise clause.unclear()
        if clause.has(Tag.A, Tag.EVER) or any(each.key == "been" for each in clause.pieces):
            raise clause.unclear()
        if clause.words or clause.owning or not (clause.negations == 1 or continued):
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


def _stands_alone(clause: Clause, before: Clause) -> bool:
    """ "Won a Nobel and is not from France" has a verb of its own, or another preposition."""
    if not before.has(Tag.VERB):
        return False
    own, earlier = (
        {word.piece.key for word in each.words if word.piece.tag is Tag.PREPOSITION}
        for each in (clause, before)
    )
    return clause.auxiliary is not None or not earlier or ("from" in own and own != earlier)


def _lacks_noun(clause: Clause) -> bool:
    """ "The Kurosawa ones" and "Kurosawa's" are films, or whatever the list is of."""
    name, last = clause.object, clause.pieces[-1]
    if not name or name.tag is not Tag.NAME or clause.words:
        return False
    return last.tag is Tag.ONES or (last is name and name.possessive and not name.plural)


def _are_won_or_nominated(*clauses: Clause) -> bool:
    """ "Neither won nor been nominated for an Oscar"."""
    verbs = [word.piece for each in clauses for word in each.words if word.piece.tag is Tag.VERB]
    return [next(iter(verb.meaning.named), None) for verb in verbs] == [
        Sense("P166"),
        Sense("P1411"),
    ]
