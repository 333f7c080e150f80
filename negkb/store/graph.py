"""The embedded SPARQL database: one triple a statement, in Wikidata's own vocabulary."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import pyoxigraph

from negkb.entities import Date, Entity, Quantity, Rank, Unspecified
from negkb.errors import StoreError
from negkb.ids import Keys, to_keys

_PREFIXES = b"""@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix wdno: <http://www.wikidata.org/prop/novalue/> .
@prefix genid: <http://www.wikidata.org/.well-known/genid/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
_ENTITY = re.compile(r"^<http://www.wikidata.org/entity/([QPXY][0-9]+)>$", re.MULTILINE)


class EmbeddedGraph:
    """Offers `Graph` over the store in a folder."""

    limit: int | None = None

    def __init__(self, folder: Path) -> None:
        self._path = folder / "graph"

    @cached_property
    def database(self) -> pyoxigraph.Store:
        try:
            return pyoxigraph.Store.read_only(str(self._path))
        except (OSError, RuntimeError) as error:
            raise StoreError(f"The store is damaged ({error}). Build it again.") from error

    def select(self, query: str) -> Keys:
        table = self.database.query(query).serialize(format=pyoxigraph.QueryResultsFormat.TSV)
        return to_keys(_ENTITY.findall(table.decode()))


def write_graph(entities: Iterable[Entity], folder: Path) -> None:
    text = "".join(line for entity in entities for line in _triples(entity))
    database = pyoxigraph.Store(folder / "graph")
    database.bulk_load(_PREFIXES + text.encode(), pyoxigraph.RdfFormat.TURTLE, lenient=True)
    database.flush()


def _triples(entity: Entity) -> Iterator[str]:
    for property, statements in entity.claims.items():
        start = f"wd:{entity.id} wdt:{property}"
        for value, rank, _ in statements:
            if rank == Rank.DEPRECATED:
                continue
            if isinstance(value, str):
                yield f"{start} wd:{value} .\n"
            elif isinstance(value, Date):
                day = f"{value.year:0{4 + (value.year < 0)}}-{value.month or 1:02}-{value.day or 1:02}"
                yield f'{start} "{day}T00:00:00Z"^^xsd:dateTime .\n'
            elif isinstance(value, Quantity):
                amount = np.format_float_positional(float(value.amount), trim="-")
                yield f'{start} "{amount}"^^xsd:decimal .\n'
            elif value is Unspecified.SOME_VALUE:
                yield f"{start} genid:{entity.id}{property} .\n"
            elif value is Unspecified.NO_VALUE:
                yield f"wd:{entity.id} a wdno:{property} .\n"
