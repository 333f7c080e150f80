"""Reads sources and writes a store that is ready to answer."""

import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock
from isal import igzip

from negkb.entities import Entity
from negkb.errors import StoreError
from negkb.facts import About
from negkb.settings import cache_folder
from negkb.sources.source import Source
from negkb.sources.wikibase import parse_entity
from negkb.store.graph import write_graph
from negkb.store.reader import MANIFEST, Store
from negkb.store.writer import write_facts


def build_store(
    sources: Sequence[Path | Source], folder: Path, *, popularity: Path | None = None, **_: Any
) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).exists():
        raise StoreError(f"{folder} is not empty and holds no store. Name another folder.")
    read = [each if isinstance(each, Source) else _read(Path(each)) for each in sources]
    views = {id: n for each in read for id, n in (each.popularity or {}).items()}
    if popularity:
        with igzip.open(popularity, "rt") as lines:
            next(lines)
            views |= {id: float(n) for id, n in (line.split(",") for line in lines)}
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".building-") as scratch:
        new = Path(scratch, "new")
        write_facts(Source(read[0].about, chain(*(each.entities for each in read)), views), new)
        store = Store(new)
        with ThreadPoolExecutor(1) as pool:
            graph = pool.submit(write_graph, store.entities(), new)
            for module, name in (
                ("language.names", "write_names"),
                ("inference.fit", "write_inference"),
            ):
                if Path(__file__).parent.joinpath(module.replace(".", "/") + ".py").exists():
                    getattr(import_module(f"negkb.{module}"), name)(store)
            graph.result()
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        new.rename(folder)


def _read(path: Path) -> Source:
    if path.is_dir():
        return import_module("negkb.sources.sample").read_sample()

    def entities() -> Iterator[Entity]:
        with (igzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
            for line in lines:
                if line.startswith(b"{") and (
                    each := parse_entity(orjson.loads(line.rstrip(b",\n")))
                ):
                    yield each

    return Source(About("Wikidata"), entities())


def sample_store() -> Path:
    """The store of the built-in sample, which is built on first use."""
    digest = hashlib.sha256()
    package = Path(__file__).parent
    folders = [
        package / name for name in ("sources", "store", "inference", "language", "knowledge")
    ]
    for folder in (Path(str(files("negkb_sample"))), *folders):
        for path in sorted(folder.glob("*.*")):
            digest.update(path.read_bytes())
    folder = cache_folder() / f"sample-{digest.hexdigest()[:16]}"
    if not (folder / MANIFEST).exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "sample.lock"):
            if not (folder / MANIFEST).exists():
                build_store([import_module("negkb.sources.sample").read_sample()], folder)
    return folder
