"""Guesses which entities are read next, so that one request can bring many."""

import threading
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

# How many of the latest announcements are considered.
_MEMORY = 5000


class Lookahead(threading.local):
    """Each thread answers one message at a time, and has its own guesses."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._announced: dict[str, Sequence[str]] = {}
        self._linked: dict[str, None] = {}

    def announce(self, ids: Iterable[str]) -> None:
        """These are about to be read together."""
        group = tuple(ids)
        for id in reversed(group):
            earlier = self._announced.pop(id, group)
            self._announced[id] = group if len(group) > 1 else earlier
        _trim(self._announced)

    def link(self, ids: Iterable[str]) -> None:
        """A walk through a hierarchy may reach these."""
        self._linked.update(dict.fromkeys(ids))
        _trim(self._linked)

    def companions(self, id: str) -> list[str]:
        """For heavy reads: those announced with it, starting from it, and the same walk's."""
        group = self._announced.get(id, (id,))
        start = group.index(id)
        walk = reversed(self._linked) if id in self._linked else ()
        return list(dict.fromkeys(chain(group[start:], group[:start], walk)))

    def everything(self, id: str) -> list[str]:
        """For light reads: all that are expected, the likeliest first."""
        return list(dict.fromkeys(chain([id], reversed(self._announced), reversed(self._linked))))


def _trim(ids: dict[str, Any]) -> None:
    for id in list(islice(ids, max(len(ids) - _MEMORY, 0))):
        del ids[id]
