"""What is known of a subject that may predict its other statements."""

import re
from array import array
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from negkb.inference.items import ANY, find
from negkb.inference.matrix import Matrix, Sparse, binary, ones_at
from negkb.knowledge.properties import traits
from negkb.store.columns import Rows

_MOST_ITEMS, _MOST_WORDS, _MOST_COUNTRIES, _MOST_INBOUND = 2_800, 500, 80, 60
_FEWEST_HOLDERS = 3
_COUNTRY = "P17"
_WORD = re.compile(r"[a-z]{3,}")


def commonest(counts: NDArray[Any], most: int) -> Rows:
    order = np.argsort(-counts, kind="stable")[:most]
    return np.sort(order[counts[order] >= _FEWEST_HOLDERS]).astype(np.int32)


class Clues:
    """The columns are its own items, then what names it, its values' countries and its words."""

    def __init__(self, matrix: Matrix, descriptions: Mapping[int, str]) -> None:
        kept = ~matrix.by_property(lambda p: traits(p).housekeeping)
        # Families are left out, since they would give their members away.
        self.items = commonest(matrix.own.getnnz(axis=0) * kept, _MOST_ITEMS)
        self._countries = _countries(matrix)
        self._fixed = _inbound(matrix), _words(descriptions, len(matrix.degrees))

    def of(self, matrix: Matrix) -> Sparse:
        """Subjects by clues, for the first matrix or one that lacks some of its statements."""
        parts = matrix.own[:, self.items], binary(matrix.stated @ self._countries), *self._fixed
        return sparse.hstack(parts, format="csr", dtype=np.float32)


def _commonest_columns(matrix: Sparse, most: int) -> Sparse:
    return matrix[:, commonest(matrix.getnnz(axis=0), most)]


def _inbound(matrix: Matrix) -> Sparse:
    """Being a value is a clue, as being in a cast is for an actor."""
    columns = matrix.store.columns
    # What an inverse shows is among the subject's own items already.
    is_plain = matrix.by_property(lambda p: not traits(p).inverses) & (matrix.objects == ANY)
    properties = matrix.properties[commonest(matrix.counts * is_plain, _MOST_INBOUND)]
    slots = find(properties, columns.property)
    named = (slots >= 0) & (columns.object >= 0)
    named[named] = matrix.degrees[columns.object[named]] > 0
    return ones_at(columns.object[named], slots[named], (len(matrix.degrees), len(properties)))


def _countries(matrix: Matrix) -> Sparse:
    """Items by the countries of their objects: a rare school still tells where one lived."""
    store, size = matrix.store, len(matrix.degrees)
    span = store.span(_COUNTRY)
    places, countries = store.columns.subject[span], store.columns.object[span]
    kept = (countries >= 0) & ~np.isin(places, countries)
    located = _commonest_columns(
        ones_at(places[kept], countries[kept], (size, size)), _MOST_COUNTRIES
    )
    items = np.flatnonzero(matrix.objects != ANY)
    return ones_at(items, matrix.objects[items], (len(matrix.codes), size)) @ located


def _words(descriptions: Mapping[int, str], rows: int) -> Sparse:
    """A description such as "American singer" often says what no statement does."""
    numbers: dict[str, int] = {}
    subjects, words = array("i"), array("i")
    for row, description in descriptions.items():
        for word in _WORD.findall(description.lower()):
            subjects.append(row)
            words.append(numbers.setdefault(word, len(numbers)))
    found = ones_at(np.asarray(subjects), np.asarray(words), (rows, len(numbers)))
    return _commonest_columns(found, _MOST_WORDS)
