"""What channels remember for a while: events seen, buttons shown, messages counted.

Replicas share it through the Redis of Rasa's lock store. One server keeps it to itself.
"""

import asyncio
import logging
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from cachetools import TTLCache
from redis import RedisError

from negkb_bot.channels.refusals import RefusedError

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

DAY = 24 * 60 * 60


class Memory(Protocol):
    """Values that last for a fixed time."""

    async def get(self, key: str) -> bytes | None: ...

    async def put(self, key: str, value: bytes) -> None: ...

    async def add(self, key: str, value: bytes = b"") -> bool:
        """Store a value under a key that has none, and tell whether this call did."""

    async def count(self, key: str) -> int:
        """Add one to a counter, which lasts from its first use."""


class LocalMemory:
    """Forgets the least recently used values when it is full."""

    def __init__(self, seconds: int, size: int) -> None:
        self._values: TTLCache[str, Any] = TTLCache(size, seconds)

    async def get(self, key: str) -> bytes | None:
        return self._values.get(key)

    async def put(self, key: str, value: bytes) -> None:
        self._values[key] = value

    async def add(self, key: str, value: bytes = b"") -> bool:
        if key in self._values:
            return False
        self._values[key] = value
        return True

    async def count(self, key: str) -> int:
        # Changed in place, as storing it again would prolong it.
        counter: list[int] = self._values.setdefault(key, [0])
        counter[0] += 1
        return counter[0]


class RedisMemory:
    def __init__(self, client: Any, prefix: str, seconds: int) -> None:
        self._client = client
        self._prefix = prefix
        self._seconds = seconds

    async def get(self, key: str) -> bytes | None:
        value: bytes | None = await _call(lambda: self._client.get(self._prefix + key))
        return value

    async def put(self, key: str, value: bytes) -> None:
        await _call(lambda: self._client.set(self._prefix + key, value, self._seconds))

    async def add(self, key: str, value: bytes = b"") -> bool:
        key = self._prefix + key
        return bool(await _call(lambda: self._client.set(key, value, self._seconds, nx=True)))

    async def count(self, key: str) -> int:
        key = self._prefix + key
        steps = self._client.pipeline().set(key, 0, self._seconds, nx=True).incr(key)
        return int((await _call(steps.execute))[-1])


async def _call(command: Callable[[], Result]) -> Result:
    try:
        return await asyncio.to_thread(command)
    except RedisError as error:
        logger.error("Redis failed: %s", error)
        raise RefusedError("busy", "I can't reach my memory. Please try again later.") from None


def open_memory(lock_store: Any, name: str, *, seconds: int, size: int) -> Memory:
    if (client := getattr(lock_store, "red", None)) is None:
        return LocalMemory(seconds, size)
    return RedisMemory(client, f"{lock_store.key_prefix}negkb:{name}:", seconds)
