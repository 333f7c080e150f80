"""Every statement of a store as parallel arrays, for work on many entities at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int32]

# In the object column, for values that are no entity.
LITERAL, SOME_VALUE, NO_VALUE = -1, -2, -3


class Columns(NamedTuple):
    """Sorted by property, then object, then subject. Entities are rows of the store."""

    subject: Rows
    property: Rows
    object: Rows
    # The amount of a quantity or the year of a date, else NaN.
    number: NDArray[np.float32]
    # Years with a fraction, from the qualifiers, else NaN. A point in time counts as a start.
    start: NDArray[np.float32]
    end: NDArray[np.float32]
