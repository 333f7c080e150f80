"""When the next request to a service may start."""

import asyncio
from collections import deque
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from functools import lru_cache
from math import inf
from time import monotonic, time
from typing import NamedTuple

from negkb.live.cache import Cache

_MINUTE = 60
_LONGEST_PAUSE = 86400


class Limits(NamedTuple):
    """What a service allows one client at once, and in any minute."""

    parallel: int = 5
    requests: float = inf
    busy_seconds: float = inf
    errors: float = inf


class Allowance:
    """How much may be spent in any minute."""

    def __init__(self, per_minute: float) -> None:
        self._per_minute = per_minute
        self._spent: deque[tuple[float, float]] = deque()

    def spend(self, amount: float = 1) -> None:
        if self._per_minute < inf:
            self._spent.append((monotonic(), amount))

    def wait(self) -> float:
        """The seconds until something is left."""
        now = monotonic()
        while self._spent and self._spent[0][0] <= now - _MINUTE:
            self._spent.popleft()
        total = 0.0
        for moment, amount in reversed(self._spent):
            total += amount
            if total >= self._per_minute:
                return moment + _MINUTE - now
        return 0


class Pace:
    """A pause goes into the cache too, where the next command and other processes find it."""

    def __init__(self, url: str, limits: Limits) -> None:
        self.slots = asyncio.Semaphore(limits.parallel)
        self.requests = Allowance(limits.requests)
        self.busy_seconds = Allowance(limits.busy_seconds)
        self.errors = Allowance(limits.errors)
        self._url = url
        self._resume = 0.0

    def pause(self, seconds: float, cache: Cache | None) -> None:
        self._resume = max(self._resume, time() + seconds)
        if cache:
            cache.put("pause", {self._url: self._resume})

    def wait(self, cache: Cache | None) -> float:
        shared = cache.get("pause", [self._url]).values() if cache else ()
        pause = max([self._resume, *shared]) - time()
        return max(pause, self.requests.wait(), self.busy_seconds.wait(), self.errors.wait())


# The limits hold for the process, however many clients it opens.
pace_of = lru_cache(maxsize=None)(Pace)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The header holds seconds or a date."""
    text = headers.get("retry-after", "").strip()
    try:
        pause = float(text) if text.isdigit() else parsedate_to_datetime(text).timestamp() - time()
    except (ValueError, OverflowError):
        return None
    return min(max(pause, 0), _LONGEST_PAUSE)
