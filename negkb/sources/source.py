"""What a build reads."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from negkb.entities import Entity
from negkb.facts import About


class Source(NamedTuple):
    about: About
    entities: Iterable[Entity]
    # Page views or their like, where the source brings its own.
    popularity: Mapping[str, float] | None = None
