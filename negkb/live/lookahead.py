"""Guesses which entities are read next, so that one request can bring many.

Answering reads one entity at a time, but does the same to each in a list: after one actor's
birthplace come those of the others.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import Any

# How many of the latest ids are remembered, and how many steps from a list are followed.
_MEMORY, _STEPS = 5000, 5


class Lookahead(threading.local):
    """Each thread answers one message at a time, and has its own guesses."""

    def __init__(self, values_at_hand: Callable[[Sequence[str], str], Iterable[str]]) -> None:
        """The function gives some subjects' values of a property, without a request."""
        self._values_at_hand = values_at_hand
        self.forget()

    def forget(self) -> None:
        # For each id, the latest and the largest group that it was announced in.
        self._groups: dict[str, tuple[Sequence[str], Sequence[str]]] = {}
        self._origins: dict[str, tuple[str, str]] = {}
        self._linked: dict[str, None] = {}

    def announce(self, ids: Iterable[str]) -> None:
        """These are about to be read together."""
        group = tuple(ids)
        for id in reversed(group):
            _, largest = self._groups.pop(id, (group, group))
            self._groups[id] = group, max(largest, group, key=len)
        _trim(self._groups)

    def derive(self, values: Sequence[str], subject: str, property: str) -> None:
        """These were read as the subject's values."""
        for id in values:
            self._origins.setdefault(id, (subject, property))
        _trim(self._origins)
        self.link(values)

    def link(self, ids: Iterable[str]) -> None:
        """A walk through a hierarchy may reach these."""
        for id in ids:
            self._linked[id] = self._linked.pop(id, None)
        _trim(self._linked)

    def companions(self, id: str, steps: int = _STEPS) -> list[str]:
        """For heavy reads: the id, then those that play the same part."""
        found = [id, *chain.from_iterable(self._groups.get(id, ()))]
        if steps and id in self._origins:
            subject, property = self._origins[id]
            found += self._values_at_hand(self.companions(subject, steps - 1), property)
        return list(dict.fromkeys(found))

    def everything(self, id: str) -> list[str]:
        """For light reads: all that are expected, the likeliest first."""
        expected = self.companions(id), reversed(self._groups), reversed(self._linked)
        return list(dict.fromkeys(chain(*expected)))


def _trim(ids: dict[str, Any]) -> None:
    for id in list(islice(ids, max(len(ids) - _MEMORY, 0))):
        del ids[id]
