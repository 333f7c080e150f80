"""From evidence to the probability that an absent statement is false.

If a share c of the true statements is recorded, then for each recorded one (1 - c) / c are
missing. So the odds that an absent statement is true are the odds that a subject like this has
it on record, times (1 - c) / c.
"""

from typing import Any

import numpy as np

from negkb.facts import UNSURE
from negkb.inference.evidence import Evidence
from negkb.inference.items import Floats
from negkb.inference.tables import FEWEST_STATEMENTS, Completeness, Network
from negkb.inference.targets import Pairs

# In log-odds of being recorded: what a tripled description adds (about), up to a little more than
# a well-described peer's; what having no value of the property takes away; and what it adds that
# all of the subject's group have the property rather than none.
_DEPTH_SLOPE, _DEEPEST = 0.8, 1.3
_NO_VALUES_PENALTY = 1.0
_GROUP_SLOPE, _TYPICAL_SHARE = 1.5, 0.7
# A long list is likelier to go on beyond what is recorded.
_LENGTH_SLOPE = 0.5
# Below this share of the group, "none at all" is in doubt.
_USUAL_SHARE = 0.4
# Odds that are added for an object without holders, and the number of holders that halves them.
_RARE_ODDS, _RARE_HOLDERS = 0.12, 10
_BLANK_ODDS, _BLANK_GAIN = 0.01, 0.3
# What is assumed allows for an asker who knows something. Nobody picked what is volunteered.
_ASKING_GAIN, _LEAST_MISSING = 3, 0.2
# Nobody is surer than this to have something, whatever the model says.
_MOST_ODDS = 2


def features(evidence: Evidence) -> Floats:
    found: Floats = np.log(np.array(evidence) + 1).T
    return found


def peer_odds(evidence: Evidence) -> Any:
    return (evidence.peers_with_item + 0.1) / (evidence.peers - evidence.peers_with_item + 1)


def recorded_odds(network: Network, pairs: Pairs, evidence: Evidence) -> Floats:
    """The odds that a subject like this one has the item on record."""
    odds: Floats = peer_odds(evidence)
    if pairs.is_modelled.any():
        hidden = features(evidence) @ network.pair_weights
        hidden += pairs.spread(pairs.features() @ network.item_weights)
        log_gain = np.maximum(hidden, 0, out=hidden) @ network.output_weights
        odds *= np.exp(log_gain * pairs.spread(pairs.is_modelled))
    return odds


def recording_shift(degree: Any, full_degree: Floats, has_values: Any) -> Any:
    """How a subject's log-odds of having a truth recorded differ from the best described."""
    depth = np.log(np.minimum((degree + 1) / (full_degree + 1), _DEEPEST))
    return _DEPTH_SLOPE * depth - _NO_VALUES_PENALTY * (1 - has_values)


def confidence(
    completeness: Completeness, pairs: Pairs, evidence: Evidence, odds: Floats, *, is_asked: bool
) -> Floats:
    """`odds` are those of `recorded_odds`. A statement is asked about, or else volunteered."""
    degree = evidence.degree + evidence.values
    shift = recording_shift(degree, evidence.full_degree, np.minimum(evidence.values, 1))
    found = _of_object(completeness, pairs, evidence, odds, shift, is_asked)
    # Of a mere name, or where the true value is surely missing and could be any, nothing is sure.
    is_unsure = degree < FEWEST_STATEMENTS
    is_unsure |= pairs.of_items(completeness.is_open) & (evidence.values == 0)
    is_unsure |= pairs.of_items(completeness.is_patchy) & (evidence.peers_with_item > 0)
    found[is_unsure] *= UNSURE
    if pairs.is_any.any():
        log_odds = pairs.of_items(completeness.any_log_odds) + shift + _NO_VALUES_PENALTY
        np.copyto(
            found, _of_none_at_all(evidence, odds, log_odds), where=pairs.spread(pairs.is_any)
        )
    return found


def _of_none_at_all(evidence: Evidence, odds: Floats, log_odds: Floats) -> Floats:
    # What a kind seldom has on record may be rare, or just rarely recorded.
    doubt = np.maximum(1 - evidence.group_share / _USUAL_SHARE, 0)
    found: Floats = 1 / (1 + np.maximum(odds, 1) * np.exp(-log_odds) + doubt)
    return found


def _of_object(
    completeness: Completeness,
    pairs: Pairs,
    evidence: Evidence,
    odds: Any,
    shift: Any,
    is_asked: bool,
) -> Floats:
    is_blank, is_assumed = evidence.values == 0, ~pairs.of_items(completeness.is_measured)
    shift = shift + is_assumed * (
        _GROUP_SLOPE * (evidence.group_share - _TYPICAL_SHARE)
        - _LENGTH_SLOPE * np.log(evidence.values + is_blank)
    )
    # Where most subjects have one value, whoever has one hardly has room for another.
    room = np.maximum(pairs.spread(np.minimum(pairs.mean_values - 0.99, 1)), is_blank)
    odds = odds * np.maximum(room, pairs.spread(pairs.is_modelled))
    # People ask about what they have some reason to believe. That counts most where the data
    # has little to say: on a rare object, or on a property of which the subject has no value.
    rarity = room * pairs.spread(_RARE_ODDS / (1 + (pairs.holders / _RARE_HOLDERS) ** 3))
    relevance = np.sqrt((evidence.peers_with_property + 0.5) / (evidence.peers + 1))
    odds += is_blank * (_BLANK_ODDS * relevance + _BLANK_GAIN * odds / relevance)
    missing = np.exp(-shift - pairs.of_items(completeness.log_odds))
    if not is_asked:
        np.minimum(missing, missing / _ASKING_GAIN + _LEAST_MISSING, out=missing, where=is_assumed)
    found: Floats = 1 / (1 + (odds / (1 + odds / _MOST_ODDS) + rarity) * missing)
    return found
