import os
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

CHECKOUT = Path(__file__).resolve().parents[2]


def uv(*arguments, cwd):
    """Outside the checkout, so that its lock file and overrides don't apply."""
    program = os.environ.get("NEGKB_TEST_UV") or shutil.which("uv")
    subprocess.run([program, "--quiet", *map(str, arguments)], cwd=cwd, check=True)


@pytest.fixture(scope="session")
def wheel(run_folder):
    folder = run_folder / "dist"
    with FileLock(run_folder / "dist.lock"):
        if not folder.exists():
            uv("build", CHECKOUT, "--out-dir", folder, cwd=run_folder)
    (path,) = folder.glob("*.whl")
    return path


@pytest.fixture(scope="session")
def git_url():
    """It gives the last commit, without what is still uncommitted."""
    return f"git+{CHECKOUT.as_uri()}"


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    """Installs into an environment of the module's own, and returns its folder of programs."""
    folder = tmp_path_factory.mktemp("environments")

    def install(requirement, python="3.10"):
        environment = folder / python
        if not environment.exists():
            uv("venv", "--python", python, environment, cwd=folder)
        options = ("--python", environment, "--reinstall-package", "negkb")
        uv("pip", "install", *options, requirement, cwd=folder)
        return environment / "bin"

    return install
