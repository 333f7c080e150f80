"""`negkb shell`: the bot in the terminal."""

import asyncio
import sys
import uuid
from contextlib import closing, suppress

from negkb_bot.agent import load_agent, say


def chat() -> None:
    interactive = sys.stdin.isatty()
    if interactive:
        # Importing it gives `input` line editing and a history.
        with suppress(ImportError):
            import readline  # noqa: F401
    sender = f"shell:{uuid.uuid4()}"
    with closing(asyncio.new_event_loop()) as loop, suppress(EOFError):
        agent = loop.run_until_complete(load_agent())
        if interactive:
            print('Ask a question, or say "help". Ctrl-D leaves.')
        while (text := input("> " if interactive else "").strip()) not in ("/stop", "exit", "quit"):
            if text:
                print(
                    loop.run_until_complete(say(agent, text, sender)).text, end="\n\n", flush=True
                )
