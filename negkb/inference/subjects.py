"""What the tables hold of some subjects. Whatever is asked of them, it is read only once."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from negkb.inference.items import Lists
from negkb.inference.tables import PEERS, Holdings, Negatives

Places = NDArray[np.intp]


class Subjects:
    def __init__(self, rows: NDArray[Any], holdings: Holdings, clues: Lists) -> None:
        self.rows: Places = rows.astype(np.intp)
        self.holdings, self._clues = holdings, clues
        # Each subject follows its peers, so that one look-up finds the values of both.
        self.with_peers = np.empty((len(rows), PEERS + 1), dtype=np.intp)
        self.with_peers[:, :PEERS] = holdings.peers.take(self.rows, axis=0)
        self.with_peers[:, PEERS] = self.rows
        self._listed: tuple[NDArray[Any], Places, Places] | None = None

    @cached_property
    def clues(self) -> tuple[Places, Places]:
        """Everyone's clues, and where each subject's begin."""
        return self._clues.gather(self.rows)

    def listed(self, negatives: Negatives) -> tuple[NDArray[Any], Places, Places]:
        """Their stored negatives' items and places, and where each subject's begin."""
        if self._listed is None:
            positions, firsts = Lists(negatives.starts, negatives.entries).positions(self.rows)
            self._listed = negatives.entries["item"][positions], positions, firsts
        return self._listed
