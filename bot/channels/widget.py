"""The web widget: its page, its files, and the calls that it makes."""

import asyncio
import hashlib
import hmac
import math
import secrets
from functools import wraps
from importlib.resources import files
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any
from urllib.parse import urlsplit

from sanic import Blueprint, HTTPResponse, Request, Sanic
from sanic_cors.core import SANIC_CORS_EVALUATED  # type: ignore[import-untyped]

from negkb_bot.channels.chat import ChatChannel, Reply, Speaker, to_answer
from negkb_bot.channels.memory import DAY
from negkb_bot.channels.refusals import RefusedError
from negkb_bot.channels.web import (
    is_loopback,
    is_same_secret,
    json_response,
    read_object,
    read_text,
    refusal_response,
)

_MEDIA_TYPES = {
    "html": "text/html",
    "js": "text/javascript",
    "css": "text/css",
    "svg": "image/svg+xml",
}
_PATHS = {"index.html": "/", "widget.js": "/widget.js"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)


class WidgetChannel(ChatChannel):
    @classmethod
    def name(cls) -> str:
        return "widget"

    def url_prefix(self) -> str:
        return "/"

    def add_routes(self, blueprint: Blueprint) -> None:
        for file in files("negkb_bot").joinpath("widget").iterdir():
            if media_type := _MEDIA_TYPES.get(file.name.rpartition(".")[2]):
                self._add_file(blueprint, file.name, file.read_bytes(), media_type)
        for view in (self.welcome, self.session, self.message):
            self.route(blueprint, "POST", f"/webhooks/widget/{view.__name__}", self._guard(view))
        blueprint.middleware("response")(_let_any_site_read)

    def _add_file(self, blueprint: Blueprint, name: str, body: bytes, media_type: str) -> None:
        headers = {
            "ETag": f'"{hashlib.sha256(body).hexdigest()[:16]}"',
            "Cache-Control": "no-cache",
            "Content-Security-Policy": " ".join((_POLICY, *self.settings.widget_origins)),
            "X-Content-Type-Options": "nosniff",
        }

        async def send(request: Request) -> HTTPResponse:
            if request.headers.get("if-none-match") == headers["ETag"]:
                return HTTPResponse(status=304, headers=headers)
            return HTTPResponse(body, headers=headers, content_type=f"{media_type}; charset=utf-8")

        path = _PATHS.get(name, f"/widget/{name}")
        blueprint.add_route(send, path, methods=["GET", "HEAD"], name=name.replace(".", "_"))

    def prepare(self, app: Sanic) -> None:
        super().prepare(app)
        app.config.PROXIES_COUNT = self.settings.proxies

    def start(self) -> None:
        super().start()
        gateway, address_limit = self.gateway, self.settings.address_rate_limit
        self._address_rate = gateway.rate_limit("addresses", address_limit)
        self._session_rate = gateway.rate_limit("sessions", math.ceil(address_limit / 10))
        self._keys = gateway.memory("keys", seconds=365 * DAY, size=1)
        # If a replica dies in mid-answer its claim lapses, and the browser's next try is answered.
        seconds = (self.settings.answer_seconds or 60) + 1
        self._claims = gateway.memory("claims", seconds=seconds, size=10_000)
        self._outcomes = gateway.memory("outcomes", seconds=600, size=1000)
        self._welcome: dict[str, Any] | None = None

    def _guard(self, view: Any) -> Any:
        @wraps(view)
        async def guarded(request: Request) -> Any:
            if (origin := request.headers.get("origin")) and not self._allows(origin, request):
                message = f"The chat is not allowed on {origin}. Add it to NEGKB_WIDGET_ORIGINS."
                raise RefusedError("forbidden", message)
            await self._address_rate.admit(_address(request))
            return await view(request)

        return guarded

    def _allows(self, origin: str, request: Request) -> bool:
        if {"*", origin.lower()} & set(self.settings.widget_origins):
            return True
        try:
            site = urlsplit(origin)
        except ValueError:
            return False
        is_own_page = request.headers.get("sec-fetch-site") == "same-origin" or site.netloc in (
            request.headers.get("host"),
            request.headers.get("x-forwarded-host"),
        )
        # Any site can point its own name at 127.0.0.1, and so become a private server's own page.
        return is_own_page and (not self.is_private or is_loopback(site.hostname))

    async def welcome(self, request: Request) -> HTTPResponse:
        if self._welcome is None:
            help = to_answer((await self.gateway.ask("welcome", "help"))[-1])
            notice = help.notice or (help.source and f"Answers come from {help.source}.")
            self._welcome = {"examples": help.choices, "notice": notice}
        return json_response(self._welcome)

    async def session(self, request: Request) -> HTTPResponse:
        await self._session_rate.admit(_address(request))
        return json_response({"session": await self._sign(secrets.token_urlsafe(16))})

    async def _sign(self, name: str) -> str:
        """A session is signed, not stored, so no flood of new ones can push an old one out."""
        while (key := await self._keys.get("sessions")) is None:
            await self._keys.add("sessions", secrets.token_bytes(32))
        return f"{name}.{hmac.new(key, name.encode(), 'sha256').hexdigest()}"

    async def message(self, request: Request) -> HTTPResponse:
        """A message that is sent again, after a dropped connection, gets its first outcome."""
        body = read_object(request.body)
        session, id = read_text(body, "session"), read_text(body, "id")[:64]
        name = session.partition(".")[0]
        if not is_same_secret(session, await self._sign(name)):
            raise RefusedError("unauthorized", "That session is not known. Open a new one.")
        key = f"{name}:{id}"
        if outcome := await self._outcomes.get(key):
            status, _, content = outcome.partition(b" ")
            return HTTPResponse(content, int(status), content_type="application/json")
        speaker = Speaker(name, name)
        await self.gateway.admit(speaker.id)
        return await asyncio.shield(self.gateway.spawn(self._respond_once(key, speaker, body)))

    async def _respond_once(self, key: str, speaker: Speaker, body: dict[str, Any]) -> HTTPResponse:
        if not await self._claims.add(key):
            return json_response({"pending": True}, 202)
        try:
            if "button" in body:
                outcome = await self.press(speaker, read_text(body, "button"))
            else:
                outcome = await self.answer(speaker, read_text(body, "text"))
            response = json_response(
                {"note": outcome}
                if isinstance(outcome, str)
                else {"replies": [_render(reply) for reply in outcome]}
            )
        except RefusedError as refusal:
            refusal.count(self.name())
            response = refusal_response(refusal)
        await self._outcomes.put(key, b"%d %b" % (response.status, response.body or b""))
        return response


def _render(reply: Reply) -> dict[str, Any]:
    answer, offer = reply
    return {
        "answer": answer.to_json(),
        "choices": [button._asdict() for button in offer.choice_buttons()],
        "follow_ups": [button._asdict() for button in offer.follow_up_buttons()],
        "votes": [button._asdict() for button in offer.vote_buttons()],
        "items": [
            [each._asdict() for each in offer.item_buttons(number)] for number in offer.items
        ],
    }


async def _let_any_site_read(request: Request, response: HTTPResponse) -> None:
    """A site that is not allowed gets only the files and its refusal. No cookies are involved."""
    response.headers["Access-Control-Allow-Origin"] = "*"
    # Rasa's own CORS handling would add a second header, and browsers then take neither.
    setattr(request.ctx, SANIC_CORS_EVALUATED, True)


def _address(request: Request) -> str:
    text: str = request.remote_addr or request.ip
    try:
        address = ip_address(text.strip("[]"))
    except ValueError:
        return text[:64]
    if isinstance(address, IPv6Address):
        # One subscriber holds a whole /64.
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return text
