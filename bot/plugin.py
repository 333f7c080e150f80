"""Safe defaults for plain `rasa` commands, which start before any of the project's code.

Rasa looks for plugins in one module only, rasa_plus. `make install` makes that module in .venv,
and it imports `init_hooks` from here. The wheel leaves the name alone.
"""

import argparse
import os
import sys
from pathlib import Path

import pluggy
import rasa.constants

from negkb.settings import cache_folder
from negkb_bot.model import PROJECT


def init_hooks(manager: pluggy.PluginManager) -> None:
    os.environ.setdefault("RASA_TELEMETRY_ENABLED", "false")
    # Rasa would record a consent in the home folder, for every project, without showing its notice.
    rasa.constants.GLOBAL_USER_CONFIG_PATH = str(cache_folder() / "rasa" / "global.yml")
    manager.register(sys.modules[__name__])


@pluggy.HookimplMarker("rasa")
def configure_commandline(cmdline_arguments: argparse.Namespace) -> None:
    # Other projects that use this environment keep Rasa's stock runtime.
    if Path.cwd().resolve() == PROJECT:
        from negkb_bot import runtime

        runtime.install()
        # `rasa test` would search .venv too, and run the stories of Rasa's own example bot.
        if getattr(cmdline_arguments, "stories", None) == ".":
            cmdline_arguments.stories = "tests"
