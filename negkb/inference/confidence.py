"""From evidence to the probability that an absent statement is false.

If a share c of the true statements is recorded, then for each recorded one (1 - c) / c are
missing. So the odds that an absent statement is true are the odds that a subject like this has
it on record, times (1 - c) / c. Every function takes single numbers and arrays alike.
"""

from math import e
from typing import Any

import numpy as np

from negkb.facts import UNSURE
from negkb.inference.evidence import Evidence, Target
from negkb.inference.items import Floats
from negkb.inference.tables import FEWEST_STATEMENTS, Completeness, Network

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


_ONE = np.float32(1)


def features(evidence: Evidence) -> Floats:
    found: Floats = np.log(np.array(evidence, dtype=np.float32) + _ONE).T
    return found


def peer_odds(evidence: Evidence) -> Any:
    return (evidence.peers_with_item + 0.1) / (evidence.peers - evidence.peers_with_item + 1)


def recorded_odds(network: Network, target: Target, evidence: Evidence) -> Any:
    """The odds that a subject like this one has the item on record."""
    if target.weights is None:
        return peer_odds(evidence)
    hidden = features(evidence) @ network.pair_weights + target.features @ network.item_weights
    return peer_odds(evidence) * np.exp(np.maximum(hidden, 0) @ network.output_weights)


def recording_shift(degree: Any, full_degree: Any, has_values: Any) -> Any:
    """How a subject's log-odds of having a truth recorded differ from the best described."""
    depth = np.log(np.minimum((degree + 1) / (full_degree + 1), _DEEPEST))
    return _DEPTH_SLOPE * depth - _NO_VALUES_PENALTY * (1 - has_values)


def confidence(
    completeness: Completeness, target: Target, evidence: Evidence, odds: Any, *, is_asked: bool
) -> Any:
    """`odds` are those of `recorded_odds`. A statement is asked about, or else volunteered."""
    is_blank = evidence.values == 0
    degree = evidence.degree + evidence.values
    shift = recording_shift(degree, evidence.full_degree, 1 - is_blank)
    if target.is_any:
        log_odds = completeness.any_log_odds.item(target.item) + shift + _NO_VALUES_PENALTY
        # What a kind seldom has on record may be rare, or just rarely recorded.
        doubt = np.maximum(1 - evidence.group_share / _USUAL_SHARE, 0)
        return 1 / (1 + np.maximum(odds, 1) * e**-log_odds + doubt)
    is_assumed = not completeness.is_measured.item(target.item)
    if is_assumed:
        shift = shift + _GROUP_SLOPE * (evidence.group_share - _TYPICAL_SHARE)
        shift = shift - _LENGTH_SLOPE * np.log(evidence.values + is_blank + 0.0)
    # Where most subjects have one value, whoever has one hardly has room for another.
    room = min(target.property.mean_values - 0.99, 1)
    room = room + is_blank * (1 - room)
    if target.weights is None:
        odds = odds * room
    # People ask about what they have some reason to believe. That counts most where the data
    # has little to say: on a rare object, or on a property of which the subject has no value.
    rarity = room * _RARE_ODDS / (1 + (len(target.holders) / _RARE_HOLDERS) ** 3)
    relevance = ((evidence.peers_with_property + 0.5) / (evidence.peers + 1)) ** 0.5
    odds = odds + is_blank * (_BLANK_ODDS * relevance + _BLANK_GAIN * odds / relevance)
    missing = e ** -(completeness.log_odds.item(target.item) + shift)
    if is_assumed and not is_asked:
        missing = np.minimum(missing, missing / _ASKING_GAIN + _LEAST_MISSING)
    found = 1 / (1 + (odds / (1 + odds / _MOST_ODDS) + rarity) * missing)
    # Of a mere name, or where the true value is surely missing and could be any, nothing is sure.
    is_unsure = (degree < FEWEST_STATEMENTS) | (is_blank & completeness.is_open.item(target.item))
    if completeness.is_patchy.item(target.item):
        is_unsure = is_unsure | (evidence.peers_with_item > 0)
    return found * (1 - is_unsure * (1 - UNSURE))
