"""How completely each property and award is recorded, judged from the data itself.

A check is a statement that the data shows to be true by another route. It is confirmed if it is
also recorded directly.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from negkb.entities import COMPLETE_FOR
from negkb.inference.confidence import recording_shift
from negkb.inference.items import ANY, Floats, encode, find, split_by
from negkb.inference.matrix import Matrix, entries_at, ones_at, rows_of, shown_by_inverses
from negkb.inference.similarity import Kinds
from negkb.inference.tables import Completeness
from negkb.knowledge.properties import HUMAN, traits
from negkb.store.columns import NO_VALUE, Rows

# The share that is assumed for a well-described subject where nothing can be checked, and the
# most that is assumed however well other properties are recorded.
_ASSUMED, _MOST_ASSUMED = 0.7, 0.85
# Both halves of a pair can be missing, so pairs alone never show more than this.
_MOST_BY_SYMMETRY = 0.9
_MOST = 0.995
_FEWEST_CHECKS = 10
# Subjects with fewer statements are mere names, and show nothing of the described ones.
_FEWEST_STATEMENTS = 2
# With so many values to a holder, having none is a hole in the data rather than a fact.
_MANY_VALUES = 5
# Roughly the share of adults who ever have one.
_NATURAL_SHARES = {"P26": 0.8, "P40": 0.75}
_MOST_WINNERS_A_YEAR = 4


class Checks(NamedTuple):
    subjects: Rows
    items: Rows
    confirmed: Floats
    shifts: Floats


def estimate_completeness(matrix: Matrix, kinds: Kinds) -> Completeness:
    size = len(matrix.codes)
    by_inverses, by_counts = _inverse_checks(matrix, kinds), _count_checks(matrix, kinds)
    checks = Checks(*map(np.concatenate, zip(by_inverses, by_counts, strict=True)))
    by_property = checks._replace(items=matrix.any_items[checks.items])
    checked = np.bincount(by_property.items, minlength=size)
    fitted = _fit(by_property, np.full(size, logit(_ASSUMED)), spread=2)[checked >= _FEWEST_CHECKS]
    typical = min((fitted.sum() + 3 * logit(_ASSUMED)) / (len(fitted) + 3), logit(_MOST_ASSUMED))
    log_odds = _fit(by_property, np.full(size, max(typical, 0)), spread=1.5)[matrix.any_items]
    by_item = _with_families(matrix, by_inverses)
    log_odds = _refine(matrix, by_item, log_odds)
    is_symmetric = matrix.by_property(lambda p: p in traits(p).inverses)
    log_odds = np.minimum(log_odds, logit(np.where(is_symmetric, _MOST_BY_SYMMETRY, _MOST)))
    any_log_odds = _any_log_odds(matrix, by_inverses, by_counts)
    # A source that promises some lists to be complete says that its others are not.
    store = matrix.store
    is_partial = np.isin(matrix.properties, store.columns.object[store.span(COMPLETE_FOR)])
    most = np.where(is_partial | store.about.is_sample, logit(0.6), np.inf)
    return Completeness(
        np.minimum(log_odds, most).astype(np.float32),
        np.minimum(any_log_odds, most).astype(np.float32),
        np.bincount(by_item.items, minlength=size).astype(np.int32),
        np.bincount(by_item.items, by_item.confirmed, size).astype(np.int32),
    )


def _inverse_checks(matrix: Matrix, kinds: Kinds) -> Checks:
    columns = matrix.store.columns
    shown = [(columns.subject[:0], matrix.codes[:0]), *shown_by_inverses(matrix.store)]
    subjects, codes = map(np.concatenate, zip(*shown, strict=True))
    pairs = ones_at(subjects, find(matrix.codes, codes), matrix.stated.shape)
    subjects, items = rows_of(pairs), pairs.indices
    valued = columns.object != NO_VALUE
    direct_items = find(
        matrix.codes, encode(columns.property, columns.object.clip(min=ANY))[valued]
    )
    direct = ones_at(columns.subject[valued], direct_items, pairs.shape)
    confirmed = entries_at(direct, subjects, items)
    others = entries_at(direct @ matrix.implies, subjects, matrix.any_items[items]) - confirmed
    return _checks(matrix, kinds, subjects, items, confirmed, others > 0)


def _count_checks(matrix: Matrix, kinds: Kinds) -> Checks:
    store, found = matrix.store, [np.zeros((3, 0))]
    for item in np.unique(matrix.any_items).tolist():
        if counter := traits(store.id_at(matrix.properties[item])).count:
            span = store.span(counter)
            subjects, counts = store.columns.subject[span], store.columns.number[span]
            found.append(np.stack((subjects, np.full(len(counts), item), counts))[:, counts > 0])
    subjects, items, counts = np.hstack(found).clip(max=np.iinfo(np.int32).max).astype(np.int32)
    # One large family shouldn't outweigh many small ones.
    listed = entries_at(matrix.values, subjects, items) / counts.clip(min=1)
    return _checks(matrix, kinds, subjects, items, listed.clip(max=1), 0.5)


def _checks(
    matrix: Matrix,
    kinds: Kinds,
    subjects: Rows,
    items: Rows,
    confirmed: Floats,
    has_others: Any,
) -> Checks:
    degrees = matrix.degrees[subjects] - entries_at(
        matrix.values, subjects, matrix.any_items[items]
    )
    shifts = recording_shift(degrees, kinds.full_degrees[subjects], has_others)
    checks = Checks(subjects, items, confirmed, shifts)
    return Checks(*(each[degrees >= _FEWEST_STATEMENTS] for each in checks))


def _with_families(matrix: Matrix, checks: Checks) -> Checks:
    """A check of a category is also one of its family, and of its property."""
    implied = matrix.implies[checks.items]
    return Checks(*(each[rows_of(implied)] for each in checks))._replace(items=implied.indices)


def _refine(matrix: Matrix, checks: Checks, log_odds: NDArray[Any]) -> NDArray[Any]:
    """Awards differ widely. Each has its own estimate, which starts from its family's."""
    log_odds = log_odds.copy()
    for item, coverage in _yearly_coverage(matrix):
        log_odds[item] = max(log_odds[item], logit(coverage))
    checked = np.bincount(checks.items, minlength=len(log_odds))
    is_checked = (checked >= _FEWEST_CHECKS / 2) & (matrix.objects != ANY)
    checks = Checks(*(each[is_checked[checks.items]] for each in checks))
    own = _fit(checks, log_odds, spread=2)
    narrow, broad = rows_of(matrix.implies), matrix.implies.indices
    inherits = (narrow != broad) & is_checked[broad] & (checked[broad] > checked[narrow])
    log_odds[narrow[inherits]] = own[broad[inherits]]
    is_heir = np.isin(np.arange(len(own)), narrow[inherits])
    return np.where(is_heir, _fit(checks, log_odds, spread=1), own)


def _yearly_coverage(matrix: Matrix) -> Iterator[tuple[int, float]]:
    """For an award with a winner or a few each year, the share of years that have one."""
    store = matrix.store
    span = store.span("P166")
    items, starts = matrix.items_at(span), store.columns.start[span]
    for item, at in split_by(np.where(np.isfinite(starts), items, -1)):
        if item < 0 or len(at) < _FEWEST_CHECKS:
            continue
        years, winners = np.unique(np.floor(starts[at]), return_counts=True)
        length, holders = years[-1] - years[0] + 1, max(matrix.counts[item], len(at))
        if winners.max() <= _MOST_WINNERS_A_YEAR and holders <= 2 * length:
            # A year whose winners are all undated looks empty.
            visible = 1 - (1 - len(at) / holders) ** max(holders / length, 1)
            yield item, min(len(years) / visible, length, holders) / (length + 2)


def _any_log_odds(matrix: Matrix, *routes: Checks) -> NDArray[Any]:
    """The worst of the routes. Pairs are pooled, since those of the famous flatter the rest."""
    size = len(matrix.codes)
    shares = np.full(size, np.nan)
    for checks in routes:
        items = matrix.any_items[checks.items]
        checked, confirmed = (np.bincount(items, each, size) for each in (None, checks.confirmed))
        found = np.where(checked >= _FEWEST_CHECKS, (confirmed + 0.5) / (checked + 1), np.nan)
        shares = np.fmin(shares, found)
    for item, share in _natural_shares(matrix):
        if np.isnan(shares[item]):
            shares[item] = share
    values = np.bincount(matrix.values.indices, matrix.values.data, size)
    shares[np.isnan(shares) | (values > _MANY_VALUES * matrix.counts)] = 0.5
    log_odds: NDArray[Any] = logit(shares.clip(0.05, _MOST))
    return log_odds


def _natural_shares(matrix: Matrix) -> Iterator[tuple[int, float]]:
    """Where nothing can be checked, compare the recorded share of people with that in life."""
    human = matrix.item("P31", HUMAN)
    for property, natural in _NATURAL_SHARES.items():
        if human is not None and (item := matrix.item(property, None)) is not None:
            people = matrix.holders[human].indices
            people = people[matrix.degrees[people] >= _FEWEST_STATEMENTS]
            share = np.isin(people, matrix.holders[item].indices).sum() / max(len(people), 1)
            yield item, min((share - 1 / np.sqrt(len(people) + 1)) / natural, 0.98)


def _fit(checks: Checks, prior: NDArray[Any], *, spread: float) -> NDArray[Any]:
    """The likeliest log-odds of each item under a normal prior, by damped Newton steps."""
    log_odds = prior.astype(np.float64)
    for _ in range(12):
        expected = expit(log_odds[checks.items] + checks.shifts)
        slope, curvature = (
            np.bincount(checks.items, each, len(prior))
            for each in (checks.confirmed - expected, expected * (1 - expected))
        )
        step = (slope - (log_odds - prior) / spread**2) / (curvature + 1 / spread**2)
        log_odds += step.clip(-1, 1)
    return log_odds
