"""The checkout is an ordinary Rasa project."""

import subprocess
from importlib.util import find_spec

import pytest

from negkb_bot.model import PROJECT, trained_model
from tests.serving import RASA, free_port, running


def test_rasa_run_answers_on_loopback_without_an_action_server():
    port = free_port()
    with running(*RASA, "run", "-m", trained_model(), "-p", port, cwd=PROJECT) as server:
        server.wait_for_port(port)
        assert server.interfaces() == {"127.0.0.1"}
        assert server.say("Children of Angela Merkel")["verdict"] == "no"


@pytest.mark.skipif(not find_spec("rasa_plus"), reason="`make install` adds the plugin")
def test_rasa_run_actions_offers_the_actions_on_loopback():
    port = free_port()
    with running(*RASA, "run", "actions", "-p", port, cwd=PROJECT) as server:
        server.wait_for_port(port)
        assert server.interfaces() == {"127.0.0.1"}
        assert "action_negkb_answer" in server.log()


def test_rasa_shell_nlu_shows_the_roles():
    command = [*RASA, "shell", "nlu", "-m", trained_model()]
    typed = "Actors with no Oscars\n"
    run = subprocess.run(command, cwd=PROJECT, input=typed, capture_output=True, text=True)
    for expected in ('"name": "negkb_ask"', '"role": "positive"', '"role": "negated"'):
        assert expected in run.stdout, run.stderr
