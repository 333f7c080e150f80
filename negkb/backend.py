"""Everything that answering reads, from a store or from live Wikidata."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, NamedTuple

from negkb.facts import Facts, Graph, Inference

if TYPE_CHECKING:
    from negkb.language.reader import Names


class Backend(NamedTuple):
    facts: Facts
    graph: Graph
    inference: Inference
    names: "Names"
    # Entered around the work on each message, to keep its deadline.
    begin: Callable[[], AbstractContextManager[object]] = nullcontext
