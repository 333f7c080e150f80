"""Which values stand for which: a film actor is an actor, and Best Actor is an Oscar."""

from collections import defaultdict
from collections.abc import Mapping, Set
from functools import lru_cache
from typing import NamedTuple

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


class _Node(NamedTuple):
    ancestors: Mapping[str, Link]
    # By its name, one value can only stand for another whose needs meet its offers.
    offers: frozenset[str]
    needs: frozenset[str]


class Hierarchy:
    def __init__(self, facts: Facts, *, is_whole: bool = False) -> None:
        """Where the facts are the whole of the data, `narrower` can skip what nobody has."""
        self._facts = facts
        self._is_whole = is_whole
        self._used = lru_cache(1 << 8)(lambda property: frozenset(facts.objects(property)))
        self._steps = lru_cache(1 << 16)(self._find_steps)
        self._node = lru_cache(1 << 16)(self._make_node)
        self._together = lru_cache(1 << 6)(self._join_nodes)
        self._names = lru_cache(1 << 14)(self._find_names)
        self._index = lru_cache(1 << 8)(self._index_names)
        self._link = lru_cache(1 << 16)(self._find_link)
        self.narrower = lru_cache(1 << 15)(self._find_narrower)

    def link(self, property: str, value: str, object: str) -> Link | None:
        """How firmly having the value is having the object."""
        if value == object:
            return Link(Strength.SURE, (value,))
        nesting = traits(property).nesting
        if nesting is None or not _may_lead(
            self._node(nesting, value), object, self._node(nesting, object)
        ):
            return None
        return self._link(nesting, value, object)

    def related(self, property: str, values: tuple[str, ...], object: str) -> set[str]:
        """A quick sieve: the values that may have a link to the object, or from it."""
        nesting = traits(property).nesting
        if nesting is None:
            return {value for value in values if value == object}
        node, target = self._node, self._node(nesting, object)
        together = self._together(nesting, values)
        if not _may_lead(together, object, target) and (
            target.offers.isdisjoint(together.needs) and target.ancestors.keys().isdisjoint(values)
        ):
            return set()
        return {
            value
            for value in values
            if _may_lead(source := node(nesting, value), object, target)
            or _may_lead(target, value, source)
        }

    def broader(self, property: str, value: str) -> Mapping[str, Link]:
        """What the value stands for, itself included."""
        nesting = traits(property).nesting
        if nesting is None:
            return {value: Link(Strength.SURE, (value,))}
        node = self._node(nesting, value)
        candidates = {*node.ancestors, *self._namesakes(property, nesting, node.offers, True)}
        links = {each: self.link(property, value, each) for each in sorted(candidates)}
        return {each: link for each, link in links.items() if link}

    def _find_narrower(self, property: str, object: str) -> Mapping[str, Link]:
        """What stands for the object, itself included."""
        nesting = traits(property).nesting
        if nesting is None:
            return {object: Link(Strength.SURE, (object,))}
        namesakes = self._namesakes(property, nesting, self._node(nesting, object).needs, False)
        found = {
            object,
            *(id for id in namesakes if self._by_name(nesting, id, object) is not None),
        }
        found.update(state for state, modern in MODERN_STATE.items() if modern == object)
        ladder, level = LADDERS[nesting], set(found)
        for _ in range(ladder.most_steps):
            level = {id for p in ladder.properties for id in self._facts.subjects(p, level)} - found
            found |= level
            if len(found) > MOST_NARROWER:
                raise LookupFailedError(f"{self._facts.label(object)} has too many kinds to search")
            if not level:
                break
        known = traits(property)
        # Other properties may show this one with other values, but places are climbed one by one.
        if self._is_whole and (nesting == "place" or not (known.narrower or known.inverses)):
            found = {object} | found & self._used(property)
        self._facts.prefetch(found)
        links = {each: self.link(property, each, object) for each in sorted(found)}
        return {each: link for each, link in links.items() if link}

    def _find_link(self, nesting: Nesting, value: str, object: str) -> Link | None:
        ancestors = self._node(nesting, value).ancestors
        best = ancestors.get(object)
        if nesting in _NAMES_TELL and (best is None or best.strength < Strength.SURE):
            for ancestor in _name_bearers(nesting, value, ancestors):
                strength = self._by_name(nesting, ancestor, object)
                if strength == Strength.SURE:
                    best = Link(strength, (*ancestors[ancestor].path, object))
                    break
                if strength is not None and ancestor == value:
                    best = best or Link(strength, (value, object))
        if best and nesting == "award" and self._is_honorary(value, object):
            return best._replace(strength=Strength.HONORARY)
        return best

    def _by_name(self, nesting: Nesting, value: str, object: str) -> Strength | None:
        label = self._facts.label(value) or ""
        strengths = (kinship.kinship(nesting, label, name) for name in self._names(nesting, object))
        return max((each for each in strengths if each is not None), default=None)

    def _join_nodes(self, nesting: Nesting, ids: tuple[str, ...]) -> _Node:
        """One node that leads wherever any of these does, since most objects meet none of them."""
        nodes = [self._node(nesting, id) for id in ids]
        return _Node(
            {id: link for node in nodes for id, link in node.ancestors.items()},
            frozenset().union(*(node.offers for node in nodes)),
            frozenset().union(*(node.needs for node in nodes)),
        )

    def _make_node(self, nesting: Nesting, id: str) -> _Node:
        ancestors = self._climb(nesting, id)
        if nesting not in _NAMES_TELL:
            return _Node(ancestors, frozenset(), frozenset())
        labels = [self._facts.label(each) or "" for each in _name_bearers(nesting, id, ancestors)]
        return _Node(
            ancestors,
            frozenset(key for label in labels for key in kinship.offers(nesting, label)),
            frozenset(kinship.need(nesting, name) for name in self._names(nesting, id)),
        )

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

    def _find_names(self, nesting: Nesting, id: str) -> tuple[str, ...]:
        """The label and, for an award, the aliases that are long enough to mean only it."""
        label = self._facts.label(id)
        entity = self._facts.entity(id) if label and nesting == "award" else None
        aliases = [alias for alias in entity.aliases if " " in alias] if entity else []
        return (label, *aliases) if label else ()

    def _namesakes(
        self, property: str, nesting: Nesting, keys: Set[str], broader: bool
    ) -> set[str]:
        """The property's values whose names have any of the keys."""
        index = self._index(property, nesting, broader) if keys else {}
        return {each for key in keys for each in index.get(key, ())}

    def _index_names(self, property: str, nesting: Nesting, broader: bool) -> dict[str, list[str]]:
        index = defaultdict(list)
        for id in self._facts.objects(property):
            if label := self._facts.label(id):
                keys = [kinship.need(nesting, label)] if broader else kinship.offers(nesting, label)
                for key in keys:
                    index[key].append(id)
        return index


def _may_lead(source: _Node, target_id: str, target: _Node) -> bool:
    return target_id in source.ancestors or not source.offers.isdisjoint(target.needs)


def _name_bearers(nesting: Nesting, value: str, ancestors: Mapping[str, Link]) -> list[str]:
    """Whose names speak for the value: a tenor is an opera singer, and so a singer."""
    if nesting != "occupation":
        return [value]
    return [id for id, link in ancestors.items() if link.strength == Strength.SURE]
