"""Which values stand for which: a film actor is an actor, and Best Actor is an Oscar."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from negkb.errors import LookupFailedError
from negkb.facts import Facts
from negkb.knowledge import kinship
from negkb.knowledge.links import Link, Strength, items
from negkb.knowledge.properties import Nesting, traits
from negkb.knowledge.states import MODERN_STATE
from negkb.knowledge.steps import LADDERS, Step

MOST_NARROWER = 50_000
_NAMES_TELL: frozenset[Nesting] = frozenset(("occupation", "class", "award", "part", "name"))
_HONORARY_CLASS = "Q96474707"
# Their names don't show it: the Thalberg, Hersholt and DeMille awards.
_HONORARY_AWARDS = frozenset(("Q844273", "Q202051", "Q640353"))


class Hierarchy:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._steps = lru_cache(1 << 16)(self._find_steps)
        self._ancestors = lru_cache(1 << 16)(self._climb)
        self._names = lru_cache(1 << 12)(self._find_names)
        self._index = lru_cache(64)(self._index_names)
        self.link = lru_cache(1 << 17)(self._find_link)
        self.narrower = lru_cache(1 << 10)(self._find_narrower)

    def broader(self, property: str, value: str) -> Mapping[str, Link]:
        """What the value stands for, itself included."""
        nesting = traits(property).nesting
        if nesting is None:
            return {value: Link(Strength.SURE, (value,))}
        candidates = set(self._ancestors(nesting, value))
        candidates |= self._namesakes(property, nesting, value, as_broader=False)
        links = {each: self.link(property, value, each) for each in sorted(candidates)}
        return {each: link for each, link in links.items() if link}

    def _find_narrower(self, property: str, object: str) -> Mapping[str, Link]:
        """What stands for the object, itself included."""
        nesting = traits(property).nesting
        if nesting is None:
            return {object: Link(Strength.SURE, (object,))}
        found = {object} | self._namesakes(property, nesting, object, as_broader=True)
        found.update(state for state, modern in MODERN_STATE.items() if modern == object)
        ladder, level = LADDERS[nesting], set(found)
        for _ in range(ladder.most_steps):
            level = {id for p in ladder.properties for id in self._facts.subjects(p, level)} - found
            found |= level
            if len(found) > MOST_NARROWER:
                raise LookupFailedError(f"{self._facts.label(object)} has too many kinds to search")
            if not level:
                break
        self._facts.prefetch(found)
        links = {each: self.link(property, each, object) for each in sorted(found)}
        return {each: link for each, link in links.items() if link}

    def _find_link(self, property: str, value: str, object: str) -> Link | None:
        """How firmly having the value is having the object."""
        if value == object:
            return Link(Strength.SURE, (value,))
        nesting = traits(property).nesting
        if nesting is None:
            return None
        ancestors = self._ancestors(nesting, value)
        best = ancestors.get(object)
        if nesting in _NAMES_TELL and (best is None or best.strength < Strength.SURE):
            best = self._link_by_name(nesting, ancestors, object) or best
        if best and nesting == "award" and self._is_honorary(value, object):
            return best._replace(strength=Strength.HONORARY)
        return best

    def _link_by_name(
        self, nesting: Nesting, ancestors: Mapping[str, Link], object: str
    ) -> Link | None:
        """The best link through the name of the value, or of something that it surely is."""
        names = self._names(object) if nesting == "award" else self._names(object)[:1]
        best = None
        for ancestor, link in ancestors.items():
            if link.strength < Strength.SURE or not (label := self._facts.label(ancestor)):
                continue
            is_value = len(link.path) == 1
            for name in names:
                strength = kinship.kinship(nesting, label, name)
                if strength == Strength.SURE and (is_value or nesting == "occupation"):
                    return Link(strength, (*link.path, object))
                if strength is not None and is_value:
                    best = Link(strength, (ancestor, object))
        return best

    def _is_honorary(self, award: str, family: str) -> bool:
        return kinship.is_competition(self._facts.label(family) or "") and (
            award in _HONORARY_AWARDS
            or kinship.is_honorary(self._facts.label(award) or "")
            or _HONORARY_CLASS in items(self._facts, award, "P31", "P279")
        )

    def _climb(self, nesting: Nesting, value: str) -> Mapping[str, Link]:
        ladder = LADDERS[nesting]
        found = {value: Link(Strength.SURE, (value,))}
        bare_steps = {value: 0}
        level = [value]
        for _ in range(ladder.most_steps):
            self._facts.prefetch(level)
            following = []
            for id in level:
                for target, strength, bare in self._steps(nesting, id):
                    bare_count = bare_steps[id] + bare
                    if bare_count > ladder.most_bare_steps:
                        strength = Strength.DOUBTFUL
                    strength = min(strength, found[id].strength)
                    if target not in found or strength > found[target].strength:
                        found[target] = Link(strength, (*found[id].path, target))
                        bare_steps[target] = bare_count
                        following.append(target)
            if not (level := following):
                break
        return found

    def _find_steps(self, nesting: Nesting, id: str) -> list[Step]:
        return sorted(LADDERS[nesting].steps(self._facts, id))

    def _find_names(self, id: str) -> tuple[str, ...]:
        """The label, then the aliases that are long enough to mean only this."""
        entity = self._facts.entity(id)
        if not entity or not entity.label:
            return ()
        return entity.label, *(alias for alias in entity.aliases if " " in alias)

    def _namesakes(self, property: str, nesting: Nesting, id: str, *, as_broader: bool) -> set[str]:
        """The property's values whose names may be akin to this one's."""
        if nesting not in _NAMES_TELL:
            return set()
        index = self._index(property, nesting, not as_broader)
        names = self._names(id) if as_broader and nesting == "award" else self._names(id)[:1]
        keys = {
            k for name in names for k in kinship.search_keys(nesting, name, as_broader=as_broader)
        }
        return {each for key in keys for each in index.get(key, ())}

    def _index_names(
        self, property: str, nesting: Nesting, as_broader: bool
    ) -> Mapping[str, list[str]]:
        index = defaultdict(list)
        for id in self._facts.objects(property):
            for key in kinship.search_keys(
                nesting, self._facts.label(id) or "", as_broader=as_broader
            ):
                index[key].append(id)
        return index
