"""Learns what a missing truth looks like, by hiding known facts and trying to find them again."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from negkb.inference.associations import choose_targets, fit_associations
from negkb.inference.clues import Clues, commonest
from negkb.inference.confidence import features, peer_odds
from negkb.inference.evidence import Evidence, gather
from negkb.inference.items import ANY, Floats, Lists
from negkb.inference.matrix import Matrix, Sparse, binary, entries_at, ones_at, rows_of
from negkb.inference.pairs import pair_up
from negkb.inference.similarity import Kinds, find_peers
from negkb.inference.tables import FEWEST_STATEMENTS, Holdings, Network, Predictor
from negkb.inference.targets import OWN_BIASES, TARGET_FEATURES, Targets
from negkb.store.columns import Rows

HIDDEN_SHARE = 0.2
_MOST_SUBJECTS = 12_000
# An absent item is drawn with this chance for each peer that has it, and else with about the least.
_CHANCE_PER_PEER = 0.025
_STRANGERS_PER_SUBJECT = 4
_FEWEST_FINDS = 200
_UNITS, _BATCH, _STEPS = 24, 512, 3_000


class Examples(NamedTuple):
    pairs: Floats
    items: Floats
    # The log-odds that the network starts from, given how the example was drawn.
    offsets: Floats
    was_hidden: Floats


def holdings_of(matrix: Matrix, kinds: Kinds, peers: Rows) -> Holdings:
    holders = Lists.of(matrix.holders)
    by_item = matrix.values.T.tocsr()
    counted = np.zeros(len(holders.values), dtype=np.uint8)
    is_any = np.repeat(matrix.objects == ANY, matrix.counts)
    counted[is_any] = by_item.data.clip(max=np.iinfo(np.uint8).max)
    group_items, groups = np.unique(kinds.groups, return_inverse=True)
    sizes = matrix.degrees, kinds.full_degrees
    return Holdings(
        matrix.codes, holders, counted, *sizes, groups.astype(np.int32), group_items, peers
    )


def peer_counts(peers: Rows, held: Sparse) -> Sparse:
    """How many of each row of peers have each of the columns."""
    ones = (peers >= 0).ravel().astype(held.dtype)
    entries = ones, peers.clip(min=0).ravel(), np.arange(len(peers) + 1) * peers.shape[1]
    return sparse.csr_matrix(entries, shape=(len(peers), held.shape[0])) @ held


def train(matrix: Matrix, kinds: Kinds, clues: Clues, random: np.random.Generator) -> Predictor:
    # In two steps, so that the thinned matrices are freed first.
    predictor = _train_thinned(matrix, kinds, clues, random)
    return predictor._replace(clues=Lists.of(clues.of(matrix)))


def _train_thinned(
    matrix: Matrix, kinds: Kinds, clues: Clues, random: np.random.Generator
) -> Predictor:
    """Everything is fitted without the hidden facts, as it is without the truly missing ones."""
    chances = matrix.degrees.clip(max=30) * (matrix.degrees >= FEWEST_STATEMENTS)
    is_trainee = random.random(len(chances)) * chances.sum() < chances * _MOST_SUBJECTS
    stated = matrix.stated
    thinned = matrix.without(
        is_trainee[rows_of(stated)] & (random.random(stated.nnz) < HIDDEN_SHARE)
    )
    targets = choose_targets(matrix)
    given = clues.of(thinned)
    untrained = _untrained(random)
    fitted = fit_associations(thinned, targets, given, clues.items)
    uses = np.bincount(matrix.any_items[targets], matrix.counts[targets])
    properties = commonest(uses, OWN_BIASES)
    predictor = Predictor(targets, properties, Lists.of(given), *fitted, untrained)
    del given
    peers = find_peers(thinned, kinds, is_trainee)
    trainees = np.flatnonzero(peers[:, 0] >= 0)
    found = (matrix.held[trainees] - thinned.held[trainees])[:, targets]
    network = untrained
    if found.nnz >= _FEWEST_FINDS:
        holdings = holdings_of(thinned, kinds, peers)
        counts = peer_counts(peers[trainees], thinned.held[:, targets])
        held = thinned.held[trainees][:, targets]
        rows, columns, *drawn = _draw(counts, held, found, random)
        examples = _examples(holdings, predictor, trainees[rows], targets[columns], *drawn)
        network = _fit(untrained, examples, random)
    return predictor._replace(network=network)


def _draw(
    counts: Sparse, held: Sparse, found: Sparse, random: np.random.Generator
) -> tuple[Rows, Rows, Floats, Floats]:
    """Every hidden fact and a sample of the other absent ones, with the chance of being drawn."""
    subjects, targets = counts.shape
    near = random.random(counts.nnz) < counts.data * _CHANCE_PER_PEER
    # Strangers are drawn by how common the item is, since rare ones teach little.
    shares = np.sqrt(held.getnnz(axis=0) + 1)
    shares /= shares.sum()
    size = subjects * _STRANGERS_PER_SUBJECT
    rows = np.append(rows_of(counts)[near], random.integers(subjects, size=size))
    columns = np.append(counts.indices[near], random.choice(targets, size, p=shares))
    drawn = binary(ones_at(rows, columns, counts.shape) + found)
    drawn = drawn - drawn.multiply(held)
    rows, columns = rows_of(drawn), drawn.indices
    counts.sort_indices()
    missed = 1 - entries_at(counts, rows, columns) * _CHANCE_PER_PEER
    chances = 1 - missed * np.exp(-_STRANGERS_PER_SUBJECT * shares[columns])
    return rows, columns, chances, entries_at(found, rows, columns)


def _examples(
    holdings: Holdings,
    predictor: Predictor,
    subjects: Rows,
    items: Rows,
    chances: Floats,
    was_hidden: Floats,
) -> Examples:
    gathered = np.empty((len(Evidence._fields), len(items)), dtype=np.float32)
    of_targets = np.empty((len(items), TARGET_FEATURES), dtype=np.float32)
    for at, pairs in pair_up(Targets(holdings, predictor), subjects, items):
        gathered[:, at], _ = gather(pairs)
        of_targets[at] = pairs.spread(pairs.features())
    evidence = Evidence(*gathered)
    offsets = np.log(peer_odds(evidence) * HIDDEN_SHARE / chances).astype(np.float32)
    return Examples(features(evidence), of_targets, offsets, was_hidden)


def _untrained(random: np.random.Generator) -> Network:
    """A network whose output is zero, which leaves the peers' own odds."""
    shapes = (len(Evidence._fields), _UNITS), (TARGET_FEATURES, _UNITS)
    pair, item = (random.normal(0, 0.3, shape).astype(np.float32) for shape in shapes)
    return Network(pair, item, np.zeros(_UNITS, dtype=np.float32))


def _fit(start: Network, examples: Examples, random: np.random.Generator) -> Network:
    """Adam on the logistic loss. scikit-learn's networks can't take an offset for each example."""
    inputs = np.hstack((examples.pairs, examples.items))
    constant = len(start.pair_weights)
    means, spreads = inputs.mean(axis=0), inputs.std(axis=0).clip(min=0.3)
    means[constant], spreads[constant] = 0, 1
    inputs = (inputs - means) / spreads
    layers = [np.vstack((start.pair_weights, start.item_weights)), start.output_weights.copy()]
    moments = [[np.zeros_like(layer), np.zeros_like(layer)] for layer in layers]
    # The fewer the examples, the closer it stays to the peers' own odds.
    decay = 5 / len(inputs)
    steps = min(_STEPS, 100 + 8 * len(inputs) // _BATCH)
    for step in range(1, steps + 1):
        batch = random.integers(len(inputs), size=_BATCH)
        given = inputs[batch]
        hidden = np.maximum(given @ layers[0], 0)
        log_odds = hidden @ layers[1] + examples.offsets[batch]
        errors = ((1 + np.tanh(log_odds / 2)) / 2 - examples.was_hidden[batch]) / _BATCH
        gradients = given.T @ ((hidden > 0) * layers[1] * errors[:, None]), errors @ hidden
        rate = 0.02 * (1 - step / (steps + 1)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for layer, gradient, (mean, square) in zip(layers, gradients, moments, strict=True):
            gradient += decay * layer
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
    weights = layers[0] / spreads[:, None]
    weights[constant] -= means @ weights
    return Network(weights[:constant], weights[constant:], layers[1])
