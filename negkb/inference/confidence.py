"""From evidence to the probability that an absent statement is false.

If a share c of the true statements is recorded, then for each recorded one (1 - c) / c are
missing. So the odds that an absent statement is true are the odds that a subject like this has
it on record, times (1 - c) / c. Every function takes single numbers and arrays alike.
"""

from math import e
from typing import Any

import numpy as np

from negkb.inference.evidence import Evidence, Target
from negkb.inference.items import Floats
from negkb.inference.tables import Completeness, Network

_DEPTH_SLOPE, _DEEPEST, _NO_VALUES_PENALTY = 1.0, 1.3, 0.7
_USUAL_SHARE = 0.4
_RARE_ODDS, _RARE_HOLDERS = 0.5, 10
_BLANK_ODDS, _BLANK_GAIN = 0.1, 0.3
# Nobody is surer than this to have something, whatever the model says.
_MOST_ODDS = 3


def features(evidence: Evidence) -> Floats:
    found: Floats = np.log1p(np.array(evidence, dtype=np.float32)).T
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


def confidence(completeness: Completeness, target: Target, evidence: Evidence, odds: Any) -> Any:
    """`odds` are those of `recorded_odds`."""
    shift = recording_shift(evidence.degree, evidence.full_degree, evidence.values > 0)
    if target.is_any:
        missing = e ** -(completeness.any_log_odds.item(target.item) + shift + _NO_VALUES_PENALTY)
        # What a kind seldom has on record may be rare, or just rarely recorded.
        doubt = np.maximum(1 - evidence.group_share / _USUAL_SHARE, 0)
        return 1 / (1 + np.maximum(odds, 1) * missing + doubt)
    missing = e ** -(completeness.log_odds.item(target.item) + shift)
    # People ask about what they have some reason to believe. That counts most where the data
    # has little to say: on a rare object, or on a property of which the subject has no value.
    rarity = _RARE_ODDS / (1 + len(target.holders) / _RARE_HOLDERS)
    relevance = ((evidence.peers_with_property + 0.5) / (evidence.peers + 1)) ** 0.5
    blank = (evidence.values == 0) * (_BLANK_ODDS * relevance + _BLANK_GAIN * odds / relevance)
    odds = odds + blank
    return 1 / (1 + (odds / (1 + odds / _MOST_ODDS) + rarity) * missing)
