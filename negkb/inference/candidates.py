"""What a subject lacks that is common among its peers, its groups or its predecessors."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from negkb.inference.interest import GROUPING, SEQUENTIAL
from negkb.inference.items import (
    ANY,
    Floats,
    Lists,
    encode,
    joined,
    order_within,
    ranks_by,
    ranks_within,
)
from negkb.inference.matrix import (
    Matrix,
    Sparse,
    binary,
    entries_at,
    keep_entries,
    rows_of,
    store_positions,
)
from negkb.inference.tables import BY_GROUP, BY_PEERS, BY_SEQUENCE, PREDECESSORS
from negkb.inference.training import peer_counts
from negkb.knowledge.properties import HUMAN
from negkb.store.columns import Rows

_COMMON_SHARE, _FEWEST_MEMBERS = 0.15, 10
_MOST_PER_GROUP, _MOST_PER_SUBJECT, _PER_STATEMENT = 50, 100, 6
_LEAST_TIE, _OTHER_TIE = 0.1, 0.4
# Peers are chosen for being alike, so a share among them says less than one in a whole group.
_PEER_WEIGHT = 0.02
_UNBACKED, _BACKERS = 0.15, 5
_FEWEST_PREDECESSORS = 5
# So many subjects are compared with all listed items at once.
_BATCH = 1_000


class Candidates(NamedTuple):
    subjects: Rows
    items: Rows
    # From 0 to 1, how strongly the evidence makes one expect the item.
    strengths: Floats
    evidence: NDArray[np.int8]
    via: Rows
    # For a sequence: how many predecessors have it, and the latest of them.
    counts: NDArray[np.int8]
    latest: Rows

    def take(self, at: NDArray[Any]) -> "Candidates":
        return Candidates(*(each[at] for each in self))


def candidates_of(*given: Any) -> Candidates:
    """From the first fields, each an array or one value for all."""
    types = (np.int32, np.int32, np.float32, np.int8, np.int32, np.int8, np.int32)
    fields = (*given, *(-1, 0, -1)[len(given) - 4 :])
    shape = np.shape(given[0])
    return Candidates(
        *(
            np.broadcast_to(np.asarray(f, dtype=t), shape)
            for f, t in zip(fields, types, strict=True)
        )
    )


def most_candidates(degrees: Rows) -> NDArray[Any]:
    """Little can be said with confidence of a subject of which little is known."""
    most: NDArray[Any] = np.minimum(_PER_STATEMENT * degrees, _MOST_PER_SUBJECT)
    return most


def _backing(peers: Any) -> Any:
    """What a group or an item counts for, given how many of the subject's peers share it."""
    return _UNBACKED + (1 - _UNBACKED) * np.minimum(peers / _BACKERS, 1)


class CandidateFinder:
    def __init__(self, matrix: Matrix, peers: Rows, centrality: Sparse, appeals: Floats) -> None:
        """`appeals` are by item, and zero for those that are never listed."""
        self._matrix, self._peers, self._appeals = matrix, peers, appeals
        self._listed = np.flatnonzero(appeals).astype(np.int32)
        self._columns = np.cumsum(appeals != 0, dtype=np.int32) - 1
        chosen = matrix.store.about.peer_properties
        makes_group = matrix.by_property(lambda p: p in GROUPING or p in chosen)
        is_group = makes_group & (matrix.objects != ANY) & (matrix.counts >= _FEWEST_MEMBERS)
        is_group &= matrix.objects != matrix.store.row(HUMAN)
        self._groups = np.flatnonzero(is_group)
        memberships = matrix.stated[:, self._groups]
        # What television actors have says little of a physicist who once played himself.
        ties = entries_at(centrality, rows_of(memberships), self._groups[memberships.indices])
        memberships.data = np.where(ties > 0, _LEAST_TIE + (1 - _LEAST_TIE) * ties**2, _OTHER_TIE)
        self._memberships, self._belongs = memberships, memberships.sign().astype(np.int8)
        self._held = matrix.held[:, self._listed].astype(np.int8)
        self._doubts = matrix.doubts[:, self._listed]
        self._common = self._find_common()
        self._sequences = self._find_sequences()

    def find(self, subjects: NDArray[np.intp]) -> Candidates:
        """The most promising for each of the sorted subjects, each with its strongest evidence."""
        batches = np.array_split(subjects, len(subjects) // _BATCH + 1)
        return Candidates(*joined(map(self._find, batches)))

    def _find(self, subjects: NDArray[np.intp]) -> Candidates:
        matrix = self._matrix
        in_sequence = self._sequences.take(np.isin(self._sequences.subjects, subjects))
        among_peers = peer_counts(self._peers[subjects], self._held)
        by_groups = self._by_groups(subjects, among_peers.toarray())
        parts = (in_sequence, by_groups, self._by_peers(subjects, among_peers))
        found = Candidates(*joined(parts))
        undeniable = (self._held[subjects] + matrix.stated[subjects] @ self._doubts).astype(bool)
        places = subjects.searchsorted(found.subjects), self._columns[found.items]
        found = found.take(np.flatnonzero(~undeniable.toarray()[places]))
        pairs = encode(found.subjects, found.items)
        order = np.argsort(pairs, kind="stable")
        firsts = np.flatnonzero(ranks_within(pairs[order]) == 0)
        if not len(firsts):
            return found
        strengths, lengths = found.strengths[order], np.diff(firsts, append=len(order))
        # Whole groups are the firmer evidence, so they are kept even where peers say more.
        firmness = strengths + (found.evidence[order] != BY_PEERS)
        order = order[firmness == np.repeat(np.maximum.reduceat(firmness, firsts), lengths)]
        found = found.take(order[ranks_within(pairs[order]) == 0])
        found = found._replace(strengths=np.maximum.reduceat(strengths, firsts))
        order = order_within(found.subjects, found.strengths * self._appeals[found.items])
        owners = found.subjects[order]
        return found.take(order[ranks_within(owners) < most_candidates(matrix.degrees[owners])])

    def _by_peers(self, subjects: NDArray[np.intp], counts: Sparse) -> Candidates:
        peers = self._peers[subjects]
        counts = keep_entries(counts, counts.data > 2)
        rows = rows_of(counts)
        strengths = _PEER_WEIGHT * counts.data / (peers >= 0).sum(axis=1)[rows]
        return candidates_of(subjects[rows], self._listed[counts.indices], strengths, BY_PEERS)

    def _by_groups(self, subjects: NDArray[np.intp], among_peers: NDArray[np.int8]) -> Candidates:
        memberships, common = self._memberships[subjects], self._common
        lists = Lists(common.indptr, common.indices)
        at, _ = lists.positions(memberships.indices)
        lengths = lists.lengths(memberships.indices)
        rows = np.repeat(rows_of(memberships), lengths)
        # A hall of fame is full of actors, which is no reason to expect its physicist to act.
        fellows = peer_counts(self._peers[subjects], self._belongs).toarray()
        ties = memberships.data * _backing(fellows[rows_of(memberships), memberships.indices])
        backing = _backing(among_peers[rows, common.indices[at]])
        return candidates_of(
            subjects[rows],
            self._listed[common.indices[at]],
            common.data[at] * np.repeat(ties, lengths) * backing,
            BY_GROUP,
            np.repeat(self._groups[memberships.indices], lengths),
        )

    def _find_common(self) -> Sparse:
        """Groups by listed items."""
        matrix = self._matrix
        members = matrix.stated[:, self._groups].T.tocsr()
        # An occupation is common only where it is named so; an award's family never is.
        is_whole = matrix.is_family | (matrix.objects == ANY)
        wholes = keep_entries(matrix.held, is_whole[matrix.held.indices])
        common = members @ binary(matrix.stated + wholes)[:, self._listed]
        sizes = np.diff(members.indptr)[rows_of(common)]
        is_common = (common.data >= _COMMON_SHARE * sizes) & (sizes >= _FEWEST_MEMBERS)
        # A share of a small group may be chance.
        common.data = (common.data / (sizes + _FEWEST_MEMBERS)).astype(np.float32)
        common = keep_entries(common, is_common)
        ranks = ranks_by(rows_of(common), common.data * self._appeals[self._listed[common.indices]])
        return keep_entries(common, ranks < _MOST_PER_GROUP)

    def _find_sequences(self) -> Candidates:
        matrix = self._matrix
        holders, items, at = _successions(matrix)
        previous = holders[at[:, None] - np.arange(1, PREDECESSORS + 1)]
        counts = peer_counts(previous, self._held)
        counts = keep_entries(counts, counts.data >= _FEWEST_PREDECESSORS)
        rows, lacked = rows_of(counts), self._listed[counts.indices]
        latest = previous[rows, 0]
        latest = np.where(entries_at(matrix.held, latest, lacked) > 0, latest, previous[rows, 1])
        strengths = counts.data / PREDECESSORS
        subjects, via = holders[at][rows], items[at][rows]
        return candidates_of(subjects, lacked, strengths, BY_SEQUENCE, via, counts.data, latest)


def _successions(matrix: Matrix) -> tuple[Rows, Rows, NDArray[np.intp]]:
    """Holders in order of their first dates, with the places of those whose line is clear."""
    store, columns = matrix.store, matrix.store.columns
    at = store_positions(store, SEQUENTIAL)
    at = at[np.isfinite(columns.start[at]) & (columns.object[at] >= 0)]
    at = at[np.argsort(columns.start[at], kind="stable")]
    _, firsts = np.unique(encode(matrix.items_at(at), columns.subject[at]), return_index=True)
    at = at[np.sort(firsts)]
    at = at[np.argsort(matrix.items_at(at), kind="stable")]
    items, starts = matrix.items_at(at), columns.start[at]
    dated = np.bincount(items, minlength=len(matrix.codes))
    # With undated holders, or several at once, nobody can say who the previous ones were.
    places = np.flatnonzero((ranks_within(items) >= PREDECESSORS) & (dated >= matrix.counts)[items])
    steps = np.diff(starts[places[:, None] - np.arange(PREDECESSORS + 1)])
    return columns.subject[at], items, places[(steps < 0).all(axis=1)]
