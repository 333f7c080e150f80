"""One scale of popularity: page views, or the views that other signs of fame would suggest."""

import numpy as np
from numpy.typing import NDArray

from negkb.facts import Scores

Counts = NDArray[np.int32]

# Views grow with about the square of an entity's sitelinks.
_EXPONENT = 2.0
_MIN_EXAMPLES = 20
# An entity that a file of views leaves out is likelier to be little viewed than one that it has.
_QUANTILE = 0.25


def fill_gaps(views: Scores, sitelinks: Counts, stated: Counts, linked: Counts) -> Scores:
    fame = np.where(sitelinks > 1, sitelinks, np.sqrt(stated + linked)) ** _EXPONENT
    known = (views > 0) & (fame > 0)
    if known.any():
        fame *= np.quantile(views[known] / fame[known], _QUANTILE)
    return np.where(views > 0, views, fame).astype(np.float32)
