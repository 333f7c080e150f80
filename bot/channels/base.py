"""What every channel has: settings, a gateway, and a start and an end with the server."""

from collections.abc import Awaitable, Callable
from typing import Any

from rasa.core.channels.channel import InputChannel
from sanic import Blueprint, HTTPResponse, Request, Sanic

from negkb_bot.channels import metrics
from negkb_bot.channels.gateway import Gateway, Handler
from negkb_bot.channels.refusals import RefusedError
from negkb_bot.channels.settings import ChannelSettings, read_settings
from negkb_bot.channels.web import MAX_BODY_BYTES, refusal_response

View = Callable[[Request], Awaitable[HTTPResponse]]


class Channel(InputChannel):
    gateway: Gateway

    def __init__(self, **given: Any) -> None:
        self.given = given
        self.settings = ChannelSettings(**given)

    @classmethod
    def from_credentials(cls, credentials: dict[str, Any] | None) -> "Channel":
        return cls(**read_settings(credentials))

    def is_configured(self) -> bool:
        return True

    def add_routes(self, blueprint: Blueprint) -> None:
        raise NotImplementedError

    def prepare(self, app: Sanic) -> None:
        """Runs before the server listens."""
        app.config.REQUEST_MAX_SIZE = MAX_BODY_BYTES

    async def start(self, app: Sanic) -> None:
        """Runs once the agent is loaded and the gateway is there."""

    async def stop_receiving(self) -> None:
        """Runs first at shutdown."""

    async def close(self) -> None:
        """Runs when the answers in flight have been delivered."""

    def blueprint(self, on_new_message: Handler) -> Blueprint:
        blueprint = Blueprint(f"negkb_{self.name()}")
        if not self.is_configured():
            return blueprint
        self.add_routes(blueprint)

        async def before_start(app: Sanic, _: Any) -> None:
            self.prepare(app)

        async def after_start(app: Sanic, _: Any) -> None:
            lock_store = app.ctx.agent.lock_store
            self.gateway = Gateway(self.name(), self.settings, on_new_message, lock_store)
            await self.start(app)
            self._started = True

        async def before_stop(*_: Any) -> None:
            self.gateway.stopping = True
            await self.stop_receiving()
            await self.gateway.drain()
            await self.close()

        self._started = False
        blueprint.before_server_start(before_start)
        blueprint.after_server_start(after_start)
        blueprint.before_server_stop(before_stop)
        return blueprint

    def route(self, blueprint: Blueprint, method: str, path: str, view: View) -> None:
        """Add a view whose refusals become HTTP errors."""

        async def respond(request: Request) -> HTTPResponse:
            try:
                if not self._started or self.gateway.stopping:
                    raise RefusedError("stopping", "I am restarting. Please try again in a moment.")
                return await view(request)
            except RefusedError as refusal:
                metrics.REFUSALS.labels(self.name(), refusal.reason).inc()
                return refusal_response(refusal)

        blueprint.add_route(respond, path, methods=[method], name=view.__name__)
