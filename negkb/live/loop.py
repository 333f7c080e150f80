"""The event loop of the clients. It has a thread of its own, so it blocks no caller's loop."""

import asyncio
import atexit
from collections.abc import Coroutine, Iterable
from functools import cache
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from aiohttp import ClientSession

T = TypeVar("T")
_starting = Lock()


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """Wait for the result. The coroutine sees the caller's context, and so its deadline."""
    with _starting:
        loop = _loop()
    future = asyncio.run_coroutine_threadsafe(coroutine, loop)
    try:
        return future.result()
    finally:
        future.cancel()


def run_all(coroutines: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Run them side by side. The first failure cancels the rest."""

    async def gather() -> list[T]:
        tasks = list(map(asyncio.ensure_future, coroutines))
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    return run(gather())


@cache
def session() -> "ClientSession":
    """The pool of connections, for coroutines on this loop."""
    from aiohttp import ClientSession, ClientTimeout

    pool = ClientSession(timeout=ClientTimeout(), trust_env=True)
    atexit.register(lambda: run(pool.close()))
    return pool


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="negkb-live", daemon=True).start()
    return loop
