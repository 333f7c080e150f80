"""The widget's calls. test_browser.py has the widget itself."""

import asyncio

import pytest

from negkb_bot.channels.widget import WidgetChannel
from tests.bot.channels.hosting import Visitor, eventually, hosting


def widget(agent, believed_host="127.0.0.1", **settings):
    return hosting(agent, WidgetChannel.from_credentials(settings), believed_host=believed_host)


async def test_only_the_server_makes_sessions(scripted):
    async with widget(scripted) as server:
        ann, bob = await Visitor.arrive(server), await Visitor.arrive(server)
        name, signature = ann.session.split(".")
        for guess in ("", "default", name, f"{name}.{bob.session.split('.')[1]}"):
            assert (await Visitor(guess).send(server, text="hi"))["error"] == "unauthorized"
        await ann.send(server, text="hi")
    (heard,) = scripted.heard
    assert heard.sender_id.startswith("widget:") and signature not in heard.sender_id


async def test_a_button_works_only_in_its_own_session(scripted):
    async with widget(scripted) as server:
        ann, bob = await Visitor.arrive(server), await Visitor.arrive(server)
        more = (await ann.send(server, text="list tea"))["replies"][0]["follow_ups"][0]["code"]
        assert (await bob.send(server, button=more))["error"] == "expired"
        token = more.split(":")[0]
        for code in ("", token, f"{token}:next:-1", f"{token}:why:99", f"{token}:wrong:x"):
            assert (await ann.send(server, button=code))["error"] == "expired"
        assert (await ann.send(server, button=more))["replies"][0]["answer"]["offset"] == 5


async def test_a_message_sent_again_is_answered_once(scripted):
    async with widget(scripted) as server:
        ann = await Visitor.arrive(server)
        dropped = asyncio.create_task(ann.send(server, text="wait", id="1"))
        await eventually(lambda: scripted.heard)
        dropped.cancel()
        assert await ann.send(server, text="wait", id="1") == {"pending": True}
        scripted.may_answer.set()
        await ann.send(server, text="next")
        again = await ann.send(server, text="wait", id="1")
    assert again["replies"][0]["answer"]["text"] == "Done waiting."
    assert [message.text for message in scripted.heard] == ["wait", "next"]


@pytest.mark.parametrize(
    ("host", "headers", "status"),
    [
        ("127.0.0.1", {"Origin": "http://localhost:1", "Host": "localhost:1"}, 200),
        ("127.0.0.1", {"Origin": "https://shop.example"}, 200),
        ("127.0.0.1", {"Origin": "https://shop.example.org"}, 403),
        ("127.0.0.1", {"Origin": "null"}, 403),
        ("127.0.0.1", {"Origin": "http://other.example", "Host": "other.example"}, 403),
        ("0.0.0.0", {"Origin": "https://chat.example", "Host": "chat.example"}, 200),
        ("0.0.0.0", {"Origin": "https://other.example", "Host": "chat.example"}, 403),
    ],
)
async def test_only_its_own_page_and_allowed_sites_may_call(scripted, host, headers, status):
    async with widget(scripted, host, widget_origins="https://Shop.example/") as server:
        response = await server.http.post("/webhooks/widget/session", headers=headers)
        assert response.status == status
        assert response.headers.getall("Access-Control-Allow-Origin") == ["*"]


@pytest.mark.parametrize(("proxies", "status"), [(0, 429), (1, 200)])
async def test_forwarded_addresses_count_only_behind_a_proxy(scripted, proxies, status):
    async def open_session(address):
        headers = {"X-Forwarded-For": address}
        return (await server.http.post("/webhooks/widget/session", headers=headers)).status

    async with widget(scripted, proxies=proxies, address_rate_limit=30) as server:
        statuses = [await open_session(f"2001:db8::{n}") for n in range(4)]
        assert statuses == [200, 200, 200, 429]
        assert await open_session("192.0.2.1") == status


async def test_a_vote_that_cannot_be_saved_is_not_thanked(scripted, tmp_path):
    async with widget(scripted, feedback=tmp_path) as server:
        ann = await Visitor.arrive(server)
        (reply,) = (await ann.send(server, text="marks"))["replies"]
        assert [len(buttons) for buttons in reply["items"]] == [3, 3, 3, 1, 3]
        assert (await ann.send(server, button=reply["items"][0][1]["code"]))["error"] == "failed"


async def test_files_are_revalidated_and_the_page_loads_nothing_foreign(scripted):
    async with widget(scripted) as server:
        page = await server.http.get("/")
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        again = await server.http.get("/", headers={"If-None-Match": page.headers["ETag"]})
        assert again.status == 304
