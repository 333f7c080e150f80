"""Groups more pieces of data by key than fit in memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import msgspec

_BATCH_BYTES = 2 << 20


class Spill:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, key: str) -> list[bytes]:
        rows = self._database.execute("SELECT data FROM pieces WHERE key = ? ORDER BY rowid", [key])
        return [data for (data,) in rows]

    def groups(self) -> Iterator[tuple[str, list[bytes]]]:
        """Each key's pieces, in the order in which they came."""
        rows = self._database.execute("SELECT key, data FROM pieces ORDER BY key, rowid")
        for key, pieces in groupby(rows, itemgetter(0)):
            yield key, [data for _, data in pieces]


@contextmanager
def spill(folder: Path, pieces: Iterable[tuple[str, bytes]]) -> Iterator[Spill]:
    path = folder / "spill.sqlite"
    path.unlink(missing_ok=True)
    # joblib draws jobs from another thread.
    with closing(sqlite3.connect(path, check_same_thread=False)) as database:
        database.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;"
            "CREATE TABLE pieces (key TEXT, data BLOB); CREATE INDEX by_key ON pieces (key);"
        )
        database.executemany("INSERT INTO pieces VALUES (?, ?)", pieces)
        yield Spill(database)
    path.unlink()


def batches(groups: Iterable[tuple[str, list[bytes]]]) -> Iterator[bytes]:
    """Pack groups into jobs of about equal size."""
    batch, size = [], 0
    for group in groups:
        batch.append(group)
        size += sum(map(len, group[1]))
        if size >= _BATCH_BYTES:
            yield msgspec.msgpack.encode(batch)
            batch, size = [], 0
    if batch:
        yield msgspec.msgpack.encode(batch)


def unpack_batch(batch: bytes) -> list[tuple[str, list[bytes]]]:
    return msgspec.msgpack.decode(batch, type=list[tuple[str, list[bytes]]])
