"""Keeps secrets out of every logger's records. Telegram's token is part of each URL."""

import logging
import re
from collections.abc import Iterable
from typing import Any

_secrets: set[str] = set()
_make_record = logging.getLogRecordFactory()


def hide_in_logs(secrets: Iterable[str]) -> None:
    # What follows the colon is the secret part of Telegram's token, however the colon is quoted.
    _secrets.update(re.sub(r"^\d+:(?=.)", "", secret) for secret in secrets)
    if _secrets:
        logging.setLogRecordFactory(_make_redacted_record)


def _make_redacted_record(*arguments: Any, **options: Any) -> logging.LogRecord:
    record = _make_record(*arguments, **options)
    try:
        message = record.getMessage()
    except (TypeError, ValueError):
        # A library's faulty call, which must not become its exception.
        message = f"{record.msg} {record.args}"
    if (redacted := _redact(message)) != message:
        record.msg, record.args = redacted, ()
    if record.exc_info:
        record.exc_text = _redact(logging.Formatter().formatException(record.exc_info))
    return record


def _redact(text: str) -> str:
    for secret in _secrets:
        text = text.replace(secret, "[secret]")
    return text
