"""The event loop of the clients. It has a thread of its own, so it blocks no caller's loop."""

import asyncio
import atexit
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future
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


async def in_thread(function: Callable[[], T]) -> T:
    """Unlike a pool's thread, this one doesn't hold up the exit when nobody waits for it."""
    future: Future[T] = Future()

    def call() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(function())
            except Exception as error:
                future.set_exception(error)

    Thread(target=call, daemon=True).start()
    return await asyncio.wrap_future(future)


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
