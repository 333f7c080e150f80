"""The time that is left for the message being answered."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

_end: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Make every request inside end within the time. An outer deadline still holds."""
    token = _end.set(end_within(seconds))
    try:
        yield
    finally:
        _end.reset(token)


def end_within(seconds: float) -> float:
    """The moment, on the monotonic clock, that many seconds on or at the deadline if sooner."""
    end, outer = monotonic() + seconds, _end.get()
    return end if outer is None else min(end, outer)
