"""An open store."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from negkb.entities import Entity, Statement
from negkb.errors import StoreError
from negkb.facts import About, Mask, Scores
from negkb.ids import Keys, to_id, to_ids, to_key, to_keys
from negkb.store import records
from negkb.store.arrays import Blobs, load_array
from negkb.store.columns import NO_VALUE, Columns, Rows

FORMAT_VERSION = 1
MANIFEST = "negkb-store.json"


class Store:
    """Offers `Facts`. Each id that it mentions has a row, which indexes all of its arrays."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            about = orjson.loads((folder / MANIFEST).read_bytes())["about"]
        except OSError as error:
            raise StoreError(f"There is no store at {folder}. Run `negkb build`.") from error
        self.about = About(**{k: tuple(v) if isinstance(v, list) else v for k, v in about.items()})
        facts = folder / "facts"
        self.keys: Keys = load_array(facts, "keys")
        self.columns = Columns(*(load_array(facts, name) for name in Columns._fields))
        # Page views as given, 0 where unknown; `popularities` fills those gaps.
        self.views: Scores = load_array(facts, "views")
        self.popularities: Scores = load_array(facts, "popularity")
        self._labels = Blobs(facts, "labels")
        self._records = Blobs(facts, "records")
        self._key_view = self.keys.data
        self.row = lru_cache(1 << 16)(self._find_row)
        self._record = lru_cache(1 << 13)(self._read_record)

    def _find_row(self, id: str) -> int | None:
        key = to_key(id)
        row = bisect_left(self._key_view, key)
        return row if row < len(self._key_view) and self._key_view[row] == key else None

    def _read_record(self, id: str) -> list[Any] | None:
        row = self.row(id)
        blob = b"" if row is None else self._records[row]
        return orjson.loads(blob) if blob else None

    def rows(self, keys: Keys) -> Rows:
        """-1 for those that the store doesn't mention."""
        rows = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == keys, rows, -1).astype(np.int32)

    def id_at(self, row: int) -> str:
        return to_id(self._key_view[row])

    def label_at(self, row: int) -> str | None:
        return self._labels[row].decode() or None

    def entities(self) -> Iterator[Entity]:
        for row in range(len(self.keys)):
            if blob := self._records[row]:
                yield records.decode_entity(orjson.loads(blob))

    def span(self, property: str) -> slice:
        """Where the property's statements are in the columns."""
        row = self.row(property)
        if row is None:
            return slice(0, 0)
        view = self.columns.property.data
        return slice(bisect_left(view, row), bisect_left(view, row + 1))

    def entity(self, id: str) -> Entity | None:
        record = self._record(id)
        return records.decode_entity(record) if record else None

    def label(self, id: str) -> str | None:
        row = self.row(id)
        return None if row is None else self.label_at(row)

    def description(self, id: str) -> str | None:
        record = self._record(id)
        return record[2] if record else None

    def statements(self, subject: str, property: str) -> Sequence[Statement]:
        record = self._record(subject)
        return records.decode_statements(record, property) if record else ()

    def subjects(self, property: str, objects: Collection[str]) -> Sequence[str]:
        rows = self._subject_rows(property, objects)
        if not len(rows):
            return ()
        rows = np.unique(rows)
        return to_ids(self.keys[rows[np.argsort(-self.popularities[rows], kind="stable")]])

    def objects(self, property: str) -> Sequence[str]:
        rows = np.unique(self.columns.object[self.span(property)])
        return to_ids(self.keys[rows[rows >= 0]])

    def having(self, among: Keys, property: str, objects: Collection[str] | None) -> Mask:
        if objects is not None:
            return self._among(among, self._subject_rows(property, objects))
        span = self.span(property)
        return self._among(among, self.columns.subject[span][self.columns.object[span] != NO_VALUE])

    def named_by(self, among: Keys, property: str, subjects: Collection[str] | None) -> Mask:
        span = self.span(property)
        objects = self.columns.object[span]
        if subjects is not None:
            objects = objects[np.isin(self.columns.subject[span], self.rows(to_keys(subjects)))]
        return self._among(among, objects[objects >= 0])

    def denying(self, among: Keys, property: str) -> Mask:
        span = self.span(property)
        denials = (self.columns.object[span] == NO_VALUE) | (self.columns.number[span] == 0)
        return self._among(among, self.columns.subject[span][denials])

    def popularity(self, among: Keys) -> Scores:
        rows = self.rows(among)
        return np.where(rows >= 0, self.popularities[rows], np.float32(0))

    def prefetch(self, ids: Iterable[str]) -> None:
        """Everything is at hand already."""

    def _subject_rows(self, property: str, objects: Collection[str]) -> Rows:
        span, view = self.span(property), self.columns.object.data
        found = [self.columns.subject[:0]]
        for row in map(self.row, objects):
            if row is not None:
                first = bisect_left(view, row, span.start, span.stop)
                found.append(
                    self.columns.subject[first : bisect_left(view, row + 1, first, span.stop)]
                )
        return found[-1] if len(found) <= 2 else np.concatenate(found)

    def _among(self, among: Keys, rows: Rows) -> Mask:
        return np.isin(among, self.keys[rows]) if len(rows) else np.zeros(len(among), dtype=bool)
