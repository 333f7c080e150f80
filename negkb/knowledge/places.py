"""Proof that two places don't overlap."""

from collections.abc import Mapping

from negkb.facts import Facts
from negkb.knowledge.hierarchy import Hierarchy
from negkb.knowledge.kinship import head
from negkb.knowledge.links import Link, Strength, items
from negkb.knowledge.states import is_country, is_former_state

# Two of these may lie one inside the other, as Westminster does in London.
_SETTLEMENTS = frozenset(
    "area borough capital city destination district metropolis megacity municipality region"
    " settlement town".split()
)


def disjoint_regions(
    facts: Facts, hierarchy: Hierarchy, first: str, second: str
) -> tuple[str, str] | None:
    """Two regions that share no ground, one around each place: countries, or states of one."""
    around_first, around_second = (hierarchy.broader("P131", place) for place in (first, second))
    if first in around_second or second in around_first or is_former_state(facts, second):
        return None
    for one in _only_around(around_first, around_second):
        for other in _only_around(around_second, around_first):
            if _are_apart(facts, one, other):
                return one, other
    return None


def _only_around(own: Mapping[str, Link], other: Mapping[str, Link]) -> list[str]:
    """The widest first."""
    sure = [id for id, link in own.items() if link.strength == Strength.SURE and id not in other]
    return sorted(sure, key=lambda id: -len(own[id].path))


def _are_apart(facts: Facts, one: str, other: str) -> bool:
    if is_country(facts, one) and is_country(facts, other):
        return True
    parents = set(items(facts, one, "P131")) & set(items(facts, other, "P131"))
    classes = set(items(facts, one, "P31")) & set(items(facts, other, "P31"))
    names = [name for id in classes if (name := facts.label(id))]
    return (
        any(is_country(facts, parent) for parent in parents)
        and any(head(name) not in _SETTLEMENTS for name in names)
        and not is_former_state(facts, one)
        and not is_former_state(facts, other)
    )
