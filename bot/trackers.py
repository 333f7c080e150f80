"""A tracker store that keeps the slots and the last turns, so that no conversation grows."""

import json
import os
from collections.abc import Iterable
from typing import Any

from cachetools import TTLCache
from rasa.core.brokers.broker import EventBroker
from rasa.core.tracker_store import TrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import (
    ActionExecuted,
    ActiveLoop,
    BotUttered,
    Event,
    SlotSet,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker
from redis.asyncio import Redis

# The number is the version of the format. Conversations in another one start afresh.
_KEY_PREFIX = "negkb:tracker:1:"
REDIS_OPTIONS: dict[str, Any] = {"socket_timeout": 5, "socket_connect_timeout": 5}


def redis_url(configured: str | None) -> str | None:
    return configured or os.environ.get("NEGKB_REDIS_URL")


class RecentTurnsStore(TrackerStore):
    def __init__(
        self,
        domain: Domain | None,
        event_broker: EventBroker | None = None,
        host: str | None = None,
        turns: int = 1,
        conversations: int = 50_000,
        idle_seconds: int = 24 * 3600,
    ) -> None:
        """Rasa passes the `url` of endpoints.yml as `host`."""
        super().__init__(domain, event_broker)
        self._turns = max(turns, 1)
        self._idle_seconds = idle_seconds
        self._memory: TTLCache[str, bytes] = TTLCache(conversations, idle_seconds)
        url = redis_url(host)
        self._redis = Redis.from_url(url, **REDIS_OPTIONS) if url else None

    async def save(self, tracker: DialogueStateTracker) -> None:
        await self.stream_events(tracker)
        events = [_lighten(event).as_dict() for event in self._recent(tracker)]
        data = json.dumps(events, separators=(",", ":")).encode()
        if self._redis:
            await self._redis.set(_KEY_PREFIX + tracker.sender_id, data, ex=self._idle_seconds)
        else:
            self._memory[tracker.sender_id] = data

    async def retrieve(self, sender_id: str) -> DialogueStateTracker | None:
        if self._redis:
            data = await self._redis.get(_KEY_PREFIX + sender_id)
        else:
            data = self._memory.get(sender_id)
        if data is None:
            return None
        return DialogueStateTracker.from_dict(sender_id, json.loads(data), self.domain.slots)

    async def keys(self) -> Iterable[str]:
        if not self._redis:
            return list(self._memory)
        keys = self._redis.scan_iter(_KEY_PREFIX + "*")
        return [key.decode().removeprefix(_KEY_PREFIX) async for key in keys]

    def _recent(self, tracker: DialogueStateTracker) -> list[Event]:
        """The last turns, after events that restore what the earlier ones had set."""
        events = list(tracker.events)
        starts = [index for index, event in enumerate(events) if isinstance(event, UserUttered)]
        if len(starts) <= self._turns:
            return events
        cut = starts[-self._turns]
        past = DialogueStateTracker.from_events(tracker.sender_id, events[:cut], self.domain.slots)
        restored: list[Event] = [
            SlotSet(name, slot.value) for name, slot in past.slots.items() if slot.has_been_set
        ]
        if past.active_loop_name:
            restored.append(ActiveLoop(past.active_loop_name))
        return [*restored, ActionExecuted("action_listen"), *events[cut:]]


def _lighten(event: Event) -> Event:
    """Nothing reads an answer back, and it is most of a turn's size."""
    if isinstance(event, BotUttered) and event.data.get("custom"):
        return BotUttered((event.text or "").partition("\n")[0], timestamp=event.timestamp)
    return event
