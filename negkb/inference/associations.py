"""What each item says of each other item: a ridge regression and the plain lifts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from negkb.inference.clues import commonest
from negkb.inference.items import ANY, Floats, Lists, find
from negkb.inference.matrix import Matrix, Sparse
from negkb.inference.tables import LIFT_SCALE, WEIGHT_SCALE
from negkb.knowledge.properties import traits
from negkb.store.columns import Rows

# Larger stores model more items, within a bound on the size of the files.
_TARGETS_PER_STATEMENT, _FEWEST_TARGETS, _MOST_TARGETS = 0.005, 5_000, 15_000
_RIDGE = 100
_PRIOR_HOLDERS = 10
_BATCH = 250


class Associations(NamedTuple):
    # Targets by clues.
    weights: NDArray[np.int16]
    lifts: NDArray[np.int8]


def choose_targets(matrix: Matrix) -> Rows:
    """The items that are common enough to be modelled."""
    kept = ~matrix.by_property(lambda p: traits(p).housekeeping) & (matrix.objects != ANY)
    most = np.clip(matrix.stated.nnz * _TARGETS_PER_STATEMENT, _FEWEST_TARGETS, _MOST_TARGETS)
    return commonest(matrix.counts * kept, int(most))


def fit_associations(
    matrix: Matrix, targets: Rows, clues: Sparse, clue_items: Rows
) -> Associations:
    """The first columns of the clues are the `clue_items`."""
    shape = (len(targets), clues.shape[1])
    fitted = Associations(np.zeros(shape, dtype=np.int16), np.zeros(shape, dtype=np.int8))
    if not all(shape):
        return fitted
    gram = (clues.T @ clues).toarray()
    clue_counts = gram.diagonal().copy()
    inverse = _invert(gram)
    giveaways = Lists.of(matrix.implies[clue_items][:, targets].T.tocsr())
    any_items = matrix.any_items[targets]
    any_clues = find(clue_items, any_items)
    own_clues = find(clue_items, targets)
    own_clues[clue_counts[own_clues] != matrix.counts[targets]] = -1
    subjects = np.count_nonzero(matrix.degrees)
    for first in range(0, len(targets), _BATCH):
        batch = slice(first, first + _BATCH)
        together = (matrix.holders[targets[batch]] @ clues).toarray()
        weights = _regress(together, inverse, own_clues[batch])
        expected = matrix.counts[targets[batch], None].clip(min=1) / np.float32(subjects)
        shares = together / expected.astype(np.float32) + _PRIOR_HOLDERS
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


def _regress(together: Floats, inverse: Floats, own_clues: Rows) -> Floats:
    """`together @ inverse`. For a target that is a clue itself, that is known without a product."""
    weights, is_clue = np.empty_like(together), own_clues >= 0
    weights[~is_clue] = together[~is_clue] @ inverse
    weights[is_clue] = -_RIDGE * inverse[own_clues[is_clue]]
    weights[is_clue, own_clues[is_clue]] += 1
    return weights


def _invert(gram: Floats) -> Floats:
    gram[np.diag_indices_from(gram)] += _RIDGE
    # It is symmetric, so its transpose gives LAPACK the layout that it wants without a copy.
    factor, _ = lapack.spotrf(gram.T if gram.flags.c_contiguous else gram, overwrite_a=True)
    upper, _ = lapack.spotri(factor, overwrite_c=True)
    inverse: Floats = np.add(upper, upper.T, order="C")
    inverse[np.diag_indices_from(inverse)] /= 2
    return inverse
