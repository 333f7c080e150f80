"""The families that people think in: an Oscar rather than its categories, and actors of any sort."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from negkb.inference.items import ANY, Codes, encode, objects_of, properties_of
from negkb.knowledge.hierarchy import Hierarchy
from negkb.knowledge.kinship import words
from negkb.knowledge.links import Strength, items
from negkb.knowledge.steps import LADDERS
from negkb.store.reader import Store

AWARDS = ("P166", "P1411")
OCCUPATION = "P106"
# Below this share of statements that name it directly, a class is jargon, such as "creator".
_EVERYDAY_SHARE = 0.15
_CATEGORY = re.compile(r" (for|in) .*")


def family_links(store: Store, codes: Codes, uses: NDArray[np.intp]) -> tuple[Codes, Codes]:
    """Pairs of a stated item's code and the code of a family that it surely belongs to."""
    hierarchy, pairs = Hierarchy(store), []
    for property in (OCCUPATION, *AWARDS):
        row = store.row(property)
        at = (properties_of(codes) == row) & (objects_of(codes) != ANY)
        values = dict(zip(map(store.id_at, objects_of(codes[at]).tolist()), uses[at], strict=True))
        if property == OCCUPATION:
            links = _broader_occupations(hierarchy, values)
        else:
            links = _award_families(store, hierarchy, property, values)
        pairs += [[encode(row, store.row(id)) for id in link] for link in links]
    narrow, broad = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return narrow, broad


def _broader_occupations(
    hierarchy: Hierarchy, uses: Mapping[str, int]
) -> Iterator[tuple[str, str]]:
    links = [
        (value, broader)
        for value in uses
        for broader, link in hierarchy.broader(OCCUPATION, value).items()
        if link.strength == Strength.SURE and broader in uses
    ]
    totals = Counter[str]()
    for value, broader in links:
        totals[broader] += uses[value]
    return (link for link in links if uses[link[1]] >= _EVERYDAY_SHARE * totals[link[1]])


def _award_families(
    store: Store, hierarchy: Hierarchy, property: str, uses: Mapping[str, int]
) -> Iterator[tuple[str, str]]:
    """Only parents and namesakes are tried, since `broader` is slow on thousands of awards."""
    parents = {value: items(store, value, *LADDERS["award"].properties) for value in uses}
    named = defaultdict(list)
    for id in {*uses, *(parent for each in parents.values() for parent in each)}:
        named[words(store.label(id) or id)].append(id)
    for value in uses:
        stem = words(_CATEGORY.sub("", store.label(value) or value))
        for family in {*parents[value], *named[stem]} - {value}:
            if (store.label(family) or "")[:1].isupper():
                link = hierarchy.link(property, value, family)
                if link and link.strength == Strength.SURE:
                    yield value, family
