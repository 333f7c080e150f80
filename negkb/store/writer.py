"""Writes the entities and statements of a store."""

from dataclasses import asdict
from math import nan
from pathlib import Path

import numpy as np
import orjson

from negkb.entities import Date, Quantity, Rank, Statement, Unspecified
from negkb.ids import to_id, to_key
from negkb.sources.source import Source
from negkb.store import records
from negkb.store.arrays import save_arrays, save_blobs
from negkb.store.columns import LITERAL, NO_VALUE, SOME_VALUE
from negkb.store.reader import FORMAT_VERSION, MANIFEST

_MARKS = {Unspecified.NO_VALUE: NO_VALUE, Unspecified.SOME_VALUE: SOME_VALUE}


def write_facts(source: Source, folder: Path) -> None:
    entities = {entity.id: entity for entity in source.entities}
    links, numbers = [], []
    for entity in entities.values():
        for property, statements in entity.claims.items():
            for each in statements:
                if each.rank == Rank.DEPRECATED:
                    continue
                value = each.value
                object = to_key(value) if isinstance(value, str) else _MARKS.get(value, LITERAL)
                links.append((to_key(entity.id), to_key(property), object))
                number = value[0] if isinstance(value, Date | Quantity) else nan
                numbers.append((number, _year(each, "P580", "P585"), _year(each, "P582")))
    linked = np.array(links, dtype=np.int64).reshape(-1, 3)
    keys = np.union1d(linked[linked > 0], [to_key(id) for id in entities])
    rows = np.where(linked > 0, keys.searchsorted(linked), linked).astype(np.int32)
    order = np.lexsort((rows[:, 0], rows[:, 2], rows[:, 1]))
    subject, property_rows, object_rows = rows[order].T
    number, start, end = np.array(numbers, dtype=np.float32).reshape(-1, 3)[order].T
    ids = [to_id(key) for key in keys.tolist()]
    views = np.array([(source.popularity or {}).get(id, 0) for id in ids], dtype=np.float32)
    mentions = np.bincount(object_rows[object_rows >= 0], minlength=len(keys))
    facts = folder / "facts"
    save_arrays(facts, keys=keys, subject=subject, property=property_rows, object=object_rows)
    save_arrays(facts, number=number, start=start, end=end, views=views)
    save_arrays(facts, popularity=np.where(views > 0, views, mentions).astype(np.float32))
    found = [entities.get(id) for id in ids]
    save_blobs(facts, "labels", ((each and each.label or "").encode() for each in found))
    save_blobs(facts, "records", (records.encode(each) if each else b"" for each in found))
    manifest = {"format": FORMAT_VERSION, "about": asdict(source.about)}
    (folder / MANIFEST).write_bytes(orjson.dumps(manifest))


def _year(statement: Statement, *qualifiers: str) -> float:
    for qualifier in qualifiers:
        for date in statement.qualifiers.get(qualifier, ()):
            if isinstance(date, Date):
                return date.year + max(date.month - 1, 0) / 12 + date.day / 384
    return nan
