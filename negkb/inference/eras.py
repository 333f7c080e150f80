"""When subjects lived and when honours began, so that the impossible isn't called notable."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from negkb.inference.items import Floats
from negkb.inference.matrix import Matrix, rows_of, store_positions
from negkb.inference.tables import Eras
from negkb.knowledge.properties import DEATH_PROPERTIES
from negkb.knowledge.time import END, POINT_IN_TIME, START
from negkb.store.reader import Store

_BIRTH, _DEATH, _INCEPTION, _DISSOLVED, _CITIZENSHIP = "P569", "P570", "P571", "P576", "P27"
# What only the living can get, join or hold.
_FOR_THE_LIVING = (
    "P166",
    "P1411",
    "P463",
    "P39",
    "P102",
    "P54",
    "P1344",
    "P69",
    "P108",
    "P264",
    "P607",
)
_CONTEMPORARIES = ("P26", "P3373", "P22", "P25", "P40", "P184", "P185", "P802", "P1066")
_LIFETIME, _RETIREMENT, _CAREER = 95, 75, 70
_FEWEST_DATES, _SILENT_YEARS = 10, 25


def find_eras(matrix: Matrix) -> Eras:
    store, columns = matrix.store, matrix.store.columns
    born, died = _years(store, np.fmin, _BIRTH), _years(store, np.fmax, _DEATH)
    gone = lived = np.fmin(died, born + _LIFETIME)
    dated = np.isfinite(columns.start)
    active = _reduce(np.fmin, len(died), columns.subject[dated], columns.start[dated])
    for guess in (active + _CAREER, _by_states(store), _by_contemporaries(store, lived)):
        gone = np.where(np.isnan(gone), guess, gone)
    # An institution has no lifetime, but its dates look like a career.
    gone[~np.isin(np.arange(len(gone)), matrix.people)] = np.nan
    founded = _years(store, np.fmin, _INCEPTION, START, POINT_IN_TIME)[matrix.objects]
    first_recorded, last_recorded = _recorded_years(matrix)
    # An organisation may have been founded anew, and have older members.
    founded[first_recorded < founded - 1] = np.nan
    ended = _years(store, np.fmax, _DISSOLVED, END, POINT_IN_TIME)[matrix.objects]
    is_over = last_recorded < np.fmax.reduce(last_recorded, initial=-np.inf) - _SILENT_YEARS
    ended = np.fmax(ended, np.where(is_over, last_recorded, np.nan))
    applies = matrix.by_property(lambda p: p in _FOR_THE_LIVING) & (matrix.objects >= 0)
    of_items = (np.where(applies, each, np.nan) for each in (founded, first_recorded, ended))
    years = [each.astype(np.float32) for each in (born, died, gone, *of_items)]
    # A few dates are always wrong, so the very latest doesn't tell when the data was made.
    now = np.percentile(columns.start[dated], 99) if dated.any() else np.nan
    is_past = born < now - _RETIREMENT
    is_past[columns.subject[store_positions(store, DEATH_PROPERTIES)]] = True
    return Eras._make((*years, is_past))


def _reduce(ufunc: np.ufunc, size: int, at: NDArray[Any], years: NDArray[Any]) -> Floats:
    reduced = np.full(size, np.nan, dtype=np.float32)
    ufunc.at(reduced, at, years)
    return reduced


def _years(store: Store, ufunc: np.ufunc, *properties: str) -> Floats:
    at, columns = store_positions(store, properties), store.columns
    return _reduce(ufunc, len(store.keys), columns.subject[at], columns.number[at])


def _links(store: Store, *properties: str) -> tuple[NDArray[Any], NDArray[Any]]:
    columns = store.columns
    at = store_positions(store, properties)
    at = at[columns.object[at] >= 0]
    return columns.subject[at], columns.object[at]


def _by_states(store: Store) -> Floats:
    """For citizens of former states only."""
    subjects, states = _links(store, _CITIZENSHIP)
    ends = np.nan_to_num(_years(store, np.fmax, _DISSOLVED)[states], nan=np.inf)
    latest = _reduce(np.fmax, len(store.keys), subjects, ends)
    return np.where(np.isfinite(latest), latest + _CAREER, np.nan)


def _by_contemporaries(store: Store, lived: Floats) -> Floats:
    first, second = _links(store, *_CONTEMPORARIES)
    subjects, others = np.append(first, second), np.append(second, first)
    return _reduce(np.fmax, len(lived), subjects, lived[others] + _CAREER)


def _recorded_years(matrix: Matrix) -> list[Floats]:
    """The first and the last, for items that are dated often enough for these to mean something."""
    columns, size = matrix.store.columns, len(matrix.codes)
    at = np.flatnonzero(np.isfinite(columns.start) & (columns.object >= 0))
    implied = matrix.implies[matrix.items_at(at)]
    items, years = implied.indices, np.floor(columns.start[at][rows_of(implied)])
    dates = np.bincount(items, minlength=size)
    is_dated = (dates >= _FEWEST_DATES) & (dates >= matrix.counts / 4)
    kept = is_dated[items]
    return [_reduce(each, size, items[kept], years[kept]) for each in (np.fmin, np.fmax)]
