"""Generates a dump and its page views that are several times the slice, with the same skew.

Each item is copied under a new id and name. A copy's values lead to other copies, but for classes
and much-used values, which stay the originals and so keep their share of all statements.
"""

import gzip
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
from isal import igzip

_COMMON = 10
# Stand-ins for the copy's number in an id, and for the letters that its names end in.
_NUMBER, _ENDING = "\ue000", "\ue001"


def write_larger(wikidata: Path, folder: Path, times: int = 10) -> tuple[Path, Path]:
    """Return the dump and the file of views. The slice's own entities keep their ids and names."""
    dump, views = folder / "larger.json.gz", folder / "larger-views.csv.gz"
    with igzip.open(wikidata / "slice.json.gz") as file:  # type: ignore[no-untyped-call]
        lines = [line.rstrip(b",\n") for line in file if line.startswith(b"{")]
    shared = _shared_values(lines)
    entities = (entity for entity in map(orjson.loads, lines) if entity["type"] == "item")
    template = b"".join(b",\n" + _template(entity, shared) for entity in entities)
    template = re.sub(rb'("numeric-id":)"([^"]*)"', rb"\1\2", template)
    with igzip.open(dump, "wb", compresslevel=1) as file:  # type: ignore[no-untyped-call]
        file.write(b"[\n" + b",\n".join(lines))
        for copy in range(1, times):
            numbered = template.replace(_NUMBER.encode(), b"%d" % copy)
            ending = "".join("z" + "aeioubcdfg"[int(digit)] for digit in str(copy))
            file.write(numbered.replace(_ENDING.encode(), ending.encode()))
        file.write(b"\n]\n")

    header, *rows = gzip.decompress((wikidata / "views.csv.gz").read_bytes()).decode().split()
    counts = [row.split(",") for row in rows]
    rows += [f"Q{copy}{id[1:]:0>9},{n}" for copy in range(1, times) for id, n in counts]
    views.write_bytes(gzip.compress("\n".join([header, *rows]).encode(), 1))
    return dump, views


def _shared_values(lines: list[bytes]) -> set[str]:
    uses: Counter[str] = Counter()
    for entity in map(orjson.loads, lines):
        for property, value in _items_named(entity):
            uses[value["id"]] += _COMMON if property in ("P31", "P279") else 1
    return {id for id, count in uses.items() if count >= _COMMON}


def _items_named(entity: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for property, statements in (entity["claims"] or {}).items():
        for statement in statements:
            value = statement["mainsnak"].get("datavalue", {}).get("value")
            if isinstance(value, dict) and value.get("entity-type") == "item":
                value.setdefault("id", f"Q{value['numeric-id']}")
                yield property, value


def _template(entity: dict[str, Any], shared: set[str]) -> bytes:
    for named in entity, *(value for _, value in _items_named(entity) if value["id"] not in shared):
        named["id"] = f"Q{_NUMBER}{named['id'][1:]:0>9}"
        if "numeric-id" in named:
            named["numeric-id"] = named["id"][1:]
    aliases = [term for terms in (entity["aliases"] or {}).values() for term in terms]
    for term in *(entity["labels"] or {}).values(), *aliases:
        term["value"] += _ENDING
    if "enwiki" in entity["sitelinks"]:
        entity["sitelinks"]["enwiki"]["title"] += _ENDING
    return orjson.dumps(entity)
