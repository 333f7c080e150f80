import asyncio
from importlib.util import find_spec

import pytest

# The bot needs its extra, and so Python 3.10.
if find_spec("rasa") is None:
    collect_ignore_glob = ["*"]


@pytest.fixture(scope="session")
def _loaded_agent():
    from negkb_bot.agent import load_agent

    return asyncio.run(load_agent())


@pytest.fixture
def agent(_loaded_agent, sample_kb):
    """The real agent in this process, answering from the sample."""
    from negkb_actions.knowledge import use

    use(sample_kb)
    return _loaded_agent
