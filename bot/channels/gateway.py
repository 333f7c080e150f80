"""The one way from a channel to Rasa, where the limits are kept."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar

from cachetools import TTLCache
from rasa.core.channels.channel import OutputChannel, UserMessage

from negkb_bot.channels import metrics
from negkb_bot.channels.memory import Memory, open_memory
from negkb_bot.channels.refusals import RefusedError
from negkb_bot.channels.settings import ChannelSettings

logger = logging.getLogger(__name__)

Handler: TypeAlias = Callable[[UserMessage], Awaitable[Any]]
# One message of the bot as Rasa passes it on, with `text`, `custom` and `context`.
Utterance: TypeAlias = dict[str, Any]
Result = TypeVar("Result")

_FAILED = "Something went wrong on my side. Please try again."


class _Collector(OutputChannel):
    """Keeps a message whole, where Rasa's own would part its text from its answer object."""

    def __init__(self) -> None:
        self.utterances: list[Utterance] = []

    async def send_response(self, recipient_id: str, message: Utterance) -> None:
        self.utterances.append(message)


class RateLimit:
    def __init__(self, counters: Memory, per_minute: int) -> None:
        self._counters = counters
        self._per_minute = per_minute

    async def admit(self, key: str) -> None:
        if self._per_minute and (excess := await self._counters.count(key) - self._per_minute) > 0:
            message = f"That is more than {self._per_minute} messages in a minute. Please wait."
            raise RefusedError("rate_limited", message, repeated=excess > 1)


class Gateway:
    def __init__(
        self, channel: str, settings: ChannelSettings, handler: Handler, lock_store: Any
    ) -> None:
        self.channel = channel
        self.settings = settings
        self._handler = handler
        self._lock_store = lock_store
        self._rate = self.rate_limit("rate", settings.rate_limit)
        self._live: TTLCache[str, None] = TTLCache(
            settings.max_conversations or 100_000, settings.idle_seconds
        )
        self._tasks: set[asyncio.Task[Any]] = set()
        self._seconds = metrics.SECONDS.labels(channel)
        self._in_flight = metrics.IN_FLIGHT.labels(channel)
        metrics.CONVERSATIONS.labels(channel).set_function(lambda: len(self._live))

    def memory(self, name: str, *, seconds: int, size: int) -> Memory:
        return open_memory(self._lock_store, f"{self.channel}:{name}", seconds=seconds, size=size)

    def rate_limit(self, name: str, per_minute: int) -> RateLimit:
        return RateLimit(self.memory(name, seconds=60, size=100_000), per_minute)

    async def admit(self, sender: str) -> None:
        """Count a message or a press against the limits."""
        await self._rate.admit(sender)
        limit = self.settings.max_conversations
        if limit and sender not in self._live and len(self._live) >= limit:
            message = f"I am in {limit} conversations, which is my limit. Please try again later."
            raise RefusedError("busy", message)
        self._live[sender] = None

    async def ask(self, sender: str, text: str, context: Any = None) -> list[Utterance]:
        """Run one turn. With the context of an earlier answer, the text refers to that answer."""
        if 0 < (limit := self.settings.max_message_length) < len(text):
            raise RefusedError("too_long", f"That is too long: I read up to {limit} characters.")
        output = _Collector()
        message = UserMessage(
            text,
            output,
            f"{self.channel}:{sender}",
            input_channel=self.channel,
            metadata=None if context is None else {"context": context},
        )
        try:
            with self._seconds.time(), self._in_flight.track_inprogress():
                await asyncio.wait_for(self._handler(message), self.settings.answer_seconds or None)
        except asyncio.TimeoutError:
            raise RefusedError("timeout", "That took too long, so I gave up.") from None
        except Exception:
            logger.exception("A message on the %s channel could not be answered.", self.channel)
            raise RefusedError("failed", _FAILED) from None
        if not output.utterances:
            # Rasa logs an action's failure and says nothing.
            raise RefusedError("failed", _FAILED)
        kind = (output.utterances[-1].get("custom") or {}).get("kind", "chat")
        metrics.ANSWERS.labels(self.channel, kind).inc()
        return output.utterances

    def spawn(self, work: Coroutine[Any, Any, Result]) -> "asyncio.Task[Result]":
        """Start work that outlives its request, and that shutdown waits for."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def drain(self) -> None:
        async def finish() -> None:
            while self._tasks:
                await asyncio.wait(self._tasks)

        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(finish(), self.settings.answer_seconds or None)
