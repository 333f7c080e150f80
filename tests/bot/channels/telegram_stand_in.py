"""Telegram's Bot API, with the documented limits and errors."""

import asyncio
import html
import itertools
import json
import re
import time
from contextlib import suppress

from aiohttp import web

from tests.bot.channels.hosting import eventually
from tests.bot.channels.stand_in import SECOND, BrokenRuleError, StandIn, require, units

TOKEN, SECRET = "777:stand-in-token", "stand-in_secret"
BOT = {"id": 777, "is_bot": True, "first_name": "negkb", "username": "negkb_bot"}
GROUP = -100
_TAG = re.compile(r'<(/?)(b|i|pre|a)(?: href="https?://[^"<>]+")?>')


class ApiError(Exception):
    def __init__(self, code, description, **parameters):
        self.body = {"ok": False, "error_code": code, "description": description}
        self.body |= {"parameters": parameters} if parameters else {}


def _chat(id):
    return {"id": id, "type": "private" if id > 0 else "supergroup"}


def _user(id):
    return {"id": id, "is_bot": False, "first_name": f"User {id}"}


class Telegram(StandIn):
    def __init__(self):
        super().__init__()
        self.app.router.add_post("/bot{token}/{method}", self._call)
        self.webhook = None
        self.unconfirmed = []
        self.answered_presses = {}
        self.failures = []
        self.refused = 0
        self._blocked_until = 0
        self._numbers = itertools.count(1)

    def settings(self, *, webhook):
        given = {"api_url": self.url, "token": TOKEN}
        if webhook:
            # The stand-in only notes the address. `post` is told the server.
            given |= {"webhook_url": "https://127.0.0.1/hook", "webhook_secret": SECRET}
        return {f"telegram_{name}": value for name, value in given.items()}

    async def _call(self, request):
        method, form = request.match_info["method"], dict(await request.post())
        try:
            if request.match_info["token"] != TOKEN:
                raise ApiError(401, "Unauthorized")
            if self.failures and self.failures[0][0] == method:
                error = self.failures.pop(0)[1]
                wait = error.body.get("parameters", {}).get("retry_after", 0)
                self._blocked_until = time.monotonic() + wait * SECOND
                raise error
            return web.json_response({"ok": True, "result": await self._result(method, form)})
        except BrokenRuleError as broken:
            self.broken_rules.append(str(broken))
            return web.json_response(ApiError(400, f"Bad Request: {broken}").body, status=400)
        except ApiError as error:
            return web.json_response(error.body, status=error.body["error_code"])

    async def _result(self, method, form):
        match method:
            case "getMe":
                return BOT
            case "getUpdates":
                return await self._updates(int(form.get("offset", 0)), int(form.get("timeout", 0)))
            case "sendMessage":
                return self._send(form)
            case "editMessageReplyMarkup":
                message = next(m for m in self.sent if m["message_id"] == int(form["message_id"]))
                message["reply_markup"] = check_keyboard(json.loads(form["reply_markup"]))
            case "answerCallbackQuery":
                require(form["callback_query_id"] not in self.answered_presses, "answered twice")
                require(len(form.get("text", "")) <= 200, "MESSAGE_TOO_LONG")
                self.answered_presses[form["callback_query_id"]] = form.get("text")
            case "setWebhook" | "deleteWebhook":
                self.webhook = form if method == "setWebhook" else None
            case _:
                require(method == "setMyCommands", "no such method")
        return True

    async def _updates(self, offset, timeout):
        if self.webhook:
            raise ApiError(409, "Conflict: can't use getUpdates method while webhook is active")
        self.unconfirmed = [each for each in self.unconfirmed if each["update_id"] >= offset]
        with suppress(asyncio.TimeoutError):
            await eventually(lambda: self.unconfirmed, timeout * SECOND)
        return self.unconfirmed[:100]

    def _send(self, form):
        chat = int(form["chat_id"])
        require(time.monotonic() >= self._blocked_until, "retry_after was not honoured")
        limits = [(chat, 1, 1), ("all", 30, 1)] + [(("group", chat), 20, 60)] * (chat < 0)
        if any(self.is_too_fast(*limit) for limit in limits):
            self.refused += 1
            raise ApiError(429, "Too Many Requests: retry after 1", retry_after=1)
        text = parse_html(form["text"]) if form.get("parse_mode") == "HTML" else form["text"]
        require(text.strip() and units(text) <= 4096, f"text of {units(text)} units")
        message = {"message_id": next(self._numbers), "date": 1, "chat": _chat(chat), "from": BOT}
        message["text"] = text
        if "reply_markup" in form:
            message["reply_markup"] = check_keyboard(json.loads(form["reply_markup"]))
        self.sent.append(message | {"form": form})
        return message

    def message(self, text, *, user=1, chat=None, kind="message", **more):
        message = {"message_id": next(self._numbers), "date": 1, "chat": _chat(chat or user)}
        message |= {"from": _user(user), "text": text} | more
        message = {key: value for key, value in message.items() if value is not None}
        return self.update(**{kind: message})

    def press(self, message, label, *, user=1):
        rows = message["reply_markup"]["inline_keyboard"]
        button = next(each for row in rows for each in row if label in each["text"])
        query = {"id": str(next(self._numbers)), "from": _user(user), "chat_instance": "1"}
        query |= {"message": message, "data": button["callback_data"]}
        return self.update(callback_query=query)

    def update(self, **content):
        return {"update_id": next(self._numbers), **content}

    async def push(self, update):
        self.unconfirmed.append(update)

    async def post(self, server, update, secret=SECRET):
        headers = {"X-Telegram-Bot-Api-Secret-Token": secret}
        path = "/webhooks/telegram/webhook"
        async with server.http.post(path, json=update, headers=headers) as response:
            return response.status


def parse_html(markup):
    """The text as it is shown."""
    open_tags = []
    for is_end, name in _TAG.findall(markup):
        if is_end:
            require(open_tags and open_tags.pop() == name, "unmatched end tag")
        else:
            open_tags.append(name)
    require(not open_tags, "unclosed tag")
    require(len(_TAG.findall(markup)) <= 200, "over 100 entities")
    text = _TAG.sub("", markup)
    require(not set("<>&") & set(re.sub("&(amp|lt|gt|quot);", "", text)), f"unescaped: {text}")
    return html.unescape(text)


def check_keyboard(markup):
    rows = markup["inline_keyboard"]
    require(sum(map(len, rows)) <= 100 and all(len(row) <= 8 for row in rows), "too many buttons")
    for button in itertools.chain(*rows):
        require(1 <= len(button["callback_data"].encode()) <= 64, "BUTTON_DATA_INVALID")
    return markup
