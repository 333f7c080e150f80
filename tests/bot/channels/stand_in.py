"""What the stand-ins for Slack and Telegram share."""

import time
from collections import defaultdict
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.bot.channels.hosting import eventually

# The tests run the services' clocks, and the channels', this much faster.
SECOND = 0.02


class BrokenRuleError(Exception):
    """A call that the real service would refuse or mangle."""


def require(condition, error):
    if not condition:
        raise BrokenRuleError(error)


def units(text):
    return len(text.encode("utf-16-le")) // 2


class StandIn:
    def __init__(self):
        self.app = web.Application()
        self.sent = []
        self.broken_rules = []
        self._read = 0
        self._sends = defaultdict(list)

    @asynccontextmanager
    async def running(self):
        async with TestServer(self.app, host="127.0.0.1") as server:
            self.url = str(server.make_url("")).rstrip("/")
            yield self
        assert not self.broken_rules

    async def next_message(self):
        await eventually(lambda: len(self.sent) > self._read)
        self._read += 1
        return self.sent[self._read - 1]

    def is_too_fast(self, key, count, seconds):
        now = time.monotonic()
        if sum(now - then < seconds * SECOND for then in self._sends[key]) >= count:
            return True
        self._sends[key].append(now)
        return False
