"""When subjects lived and when honours began, so that the impossible isn't called notable."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from negkb.inference.items import Floats
from negkb.inference.matrix import Matrix, rows_of
from negkb.inference.tables import Eras
from negkb.store.reader import Store

_BIRTH, _DEATH, _INCEPTION, _DISSOLVED, _CITIZENSHIP = "P569", "P570", "P571", "P576", "P27"
# What only the living can get, join or hold.
_FOR_THE_LIVING = ("P166", "P1411", "P463", "P39", "P102", "P54", "P1344", "P69", "P108", "P264")
_CONTEMPORARIES = ("P26", "P3373", "P22", "P25", "P40", "P184", "P185", "P802", "P1066")
_LIFETIME, _CAREER = 95, 70
_FEWEST_DATES = 10


def find_eras(matrix: Matrix) -> Eras:
    store, columns = matrix.store, matrix.store.columns
    died = _years(store, _DEATH, np.fmax)
    lived = np.fmin(died, _years(store, _BIRTH, np.fmax) + _LIFETIME)
    dated = np.isfinite(columns.start)
    active = _reduce(np.fmin, len(died), columns.subject[dated], columns.start[dated])
    guesses = (active + _CAREER, _by_states(store), _by_contemporaries(store, lived))
    gone = lived
    for guess in guesses:
        gone = np.where(np.isnan(gone), guess, gone)
    applies = matrix.by_property(lambda p: p in _FOR_THE_LIVING) & (matrix.objects >= 0)
    founded = np.where(applies, _years(store, _INCEPTION, np.fmin)[matrix.objects], np.nan)
    first_recorded = np.where(applies, _first_recorded(matrix), np.nan)
    # An organisation may have been founded anew, and have older members.
    founded[first_recorded < founded - 1] = np.nan
    return Eras(*(each.astype(np.float32) for each in (died, gone, founded, first_recorded)))


def _reduce(ufunc: np.ufunc, size: int, at: NDArray[Any], years: NDArray[Any]) -> Floats:
    reduced = np.full(size, np.nan, dtype=np.float32)
    ufunc.at(reduced, at, years)
    return reduced


def _years(store: Store, property: str, ufunc: np.ufunc) -> Floats:
    span = store.span(property)
    return _reduce(ufunc, len(store.keys), store.columns.subject[span], store.columns.number[span])


def _links(store: Store, *properties: str) -> tuple[NDArray[Any], NDArray[Any]]:
    columns = store.columns
    at = np.r_[tuple(store.span(property) for property in properties)]
    at = at[columns.object[at] >= 0]
    return columns.subject[at], columns.object[at]


def _by_states(store: Store) -> Floats:
    """For citizens of former states only."""
    subjects, states = _links(store, _CITIZENSHIP)
    ends = np.nan_to_num(_years(store, _DISSOLVED, np.fmax)[states], nan=np.inf)
    latest = _reduce(np.fmax, len(store.keys), subjects, ends)
    return np.where(np.isfinite(latest), latest + _CAREER, np.nan)


def _by_contemporaries(store: Store, lived: Floats) -> Floats:
    first, second = _links(store, *_CONTEMPORARIES)
    subjects, others = np.append(first, second), np.append(second, first)
    return _reduce(np.fmax, len(lived), subjects, lived[others] + _CAREER)


def _first_recorded(matrix: Matrix) -> Floats:
    """Only for items that are dated often enough for their first date to mean something."""
    columns, size = matrix.store.columns, len(matrix.codes)
    at = np.flatnonzero(np.isfinite(columns.start) & (columns.object >= 0))
    implied = matrix.implies[matrix.items_at(at)]
    items, years = implied.indices, np.floor(columns.start[at][rows_of(implied)])
    dates = np.bincount(items, minlength=size)
    is_dated = (dates >= _FEWEST_DATES) & (dates >= matrix.counts / 4)
    return np.where(is_dated, _reduce(np.fmin, size, items, years), np.nan)
