"""What each item says of each other item: a ridge regression and the plain lifts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack

from negkb.inference.items import ANY, Floats, Lists, find
from negkb.inference.matrix import Matrix, Sparse, binary, ones_at
from negkb.inference.tables import LIFT_SCALE, WEIGHT_SCALE
from negkb.knowledge.properties import traits
from negkb.store.columns import Rows

_MOST_CLUES = 3_500
_FEWEST_HOLDERS = 3
# Larger stores model more items, within a bound on the size of the files.
_TARGETS_PER_STATEMENT, _FEWEST_TARGETS, _MOST_TARGETS = 0.005, 5_000, 15_000
_RIDGE = 60
_PRIOR_HOLDERS = 10
_BATCH = 500


class Design(NamedTuple):
    """Which items are predicted, and which are the clues that predict them."""

    targets: Rows
    clues: Rows
    # Being a value of these properties is a clue too, as being in a cast is for an actor.
    inbound: Rows


class Associations(NamedTuple):
    # Targets by clues.
    weights: NDArray[np.int16]
    lifts: NDArray[np.int8]


def choose_design(matrix: Matrix) -> Design:
    kept = ~matrix.by_property(lambda p: traits(p).housekeeping)
    is_any = matrix.objects == ANY
    most = int(np.clip(matrix.stated.nnz * _TARGETS_PER_STATEMENT, _FEWEST_TARGETS, _MOST_TARGETS))
    uses = np.where(is_any, matrix.counts, np.bincount(matrix.stated.indices, minlength=len(kept)))
    # Inverses are left out: they are already among the subject's own items.
    plain = matrix.by_property(lambda p: not traits(p).inverses)
    return Design(
        targets=_commonest(matrix.counts * (kept & ~is_any), most),
        clues=_commonest(uses * kept, _MOST_CLUES),
        inbound=matrix.properties[_commonest(matrix.counts * (kept & is_any & plain), 60)],
    )


def _commonest(counts: NDArray[np.integer], most: int) -> Rows:  # type: ignore[type-arg]
    order = np.argsort(-counts, kind="stable")[:most]
    return np.sort(order[counts[order] >= _FEWEST_HOLDERS]).astype(np.int32)


def clue_matrix(matrix: Matrix, design: Design) -> Sparse:
    """Subjects by clues. Families are left out, since they would give their members away."""
    columns = matrix.store.columns
    slots = find(design.inbound, columns.property)
    named = (slots >= 0) & (columns.object >= 0)
    named[named] = matrix.degrees[columns.object[named]] > 0
    shape = (matrix.stated.shape[0], len(design.inbound))
    inbound = ones_at(columns.object[named], slots[named], shape)
    own = binary(matrix.stated + matrix.values)[:, design.clues]
    return sparse.hstack((own, inbound), format="csr", dtype=np.float32)


def fit_associations(matrix: Matrix, design: Design, clues: Sparse) -> Associations:
    shape = (len(design.targets), clues.shape[1])
    fitted = Associations(np.zeros(shape, dtype=np.int16), np.zeros(shape, dtype=np.int8))
    if not all(shape):
        return fitted
    gram = (clues.T @ clues).toarray()
    clue_counts = gram.diagonal().copy()
    inverse = _invert(gram)
    giveaways = Lists.of(matrix.implies[design.clues][:, design.targets].T.tocsr())
    any_items = matrix.any_items[design.targets]
    any_clues = find(design.clues, any_items)
    subjects = np.count_nonzero(matrix.degrees)
    for first in range(0, len(design.targets), _BATCH):
        batch = slice(first, first + _BATCH)
        together = matrix.holders[design.targets[batch]] @ clues
        weights = together @ inverse
        expected = matrix.counts[design.targets[batch], None].clip(min=1) / np.float32(subjects)
        shares = together.toarray() / expected.astype(np.float32) + _PRIOR_HOLDERS
        lifts = np.log(shares / (clue_counts + _PRIOR_HOLDERS))
        for at, target in enumerate(range(first, first + len(weights))):
            banned = giveaways.at(target)
            if any_clues[target] >= 0:
                banned = np.append(banned, any_clues[target])
            # The best weights among those that are zero on the clues which restate the target.
            rows = inverse[banned]
            weights[at] -= np.linalg.solve(rows[:, banned], weights[at, banned]) @ rows
            lifts[at, banned] = 0
        fitted.weights[batch] = np.rint(weights.clip(-1.9, 1.9) * WEIGHT_SCALE)
        fitted.lifts[batch] = np.rint((lifts * LIFT_SCALE).clip(-127, 127))
    return fitted


def _invert(gram: Floats) -> Floats:
    gram[np.diag_indices_from(gram)] += _RIDGE
    factor, _ = lapack.spotrf(gram, overwrite_a=True)
    upper, _ = lapack.spotri(factor, overwrite_c=True)
    inverse: Floats = np.ascontiguousarray(upper + np.triu(upper, 1).T)
    return inverse
