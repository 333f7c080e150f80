import json
import subprocess
from zipfile import ZipFile

import pytest

pytestmark = pytest.mark.package


def test_the_wheel_claims_only_its_own_names(wheel):
    with ZipFile(wheel) as archive:
        names = {name.split("/")[0] for name in archive.namelist()}
    assert {name for name in names if not name.startswith("negkb")} == set()


@pytest.mark.parametrize("python", ["3.10", "3.13"])
def test_the_library_works_without_rasa(python, wheel, install, tmp_path, monkeypatch):
    programs = install(wheel, python)
    monkeypatch.setenv("NEGKB_CACHE", str(tmp_path))

    def negkb(*arguments):
        command = [programs / "negkb", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert not (programs / "rasa").exists()
    asked = negkb("ask", "--json", "Children of Angela Merkel")
    assert asked.returncode == 0, asked.stderr
    assert json.loads(asked.stdout)["verdict"] == "no"
    assert json.loads(negkb("ask", "--json", "Actors with no Oscars").stdout)["items"]

    served = negkb("serve")
    assert served.returncode == 1
    (line,) = served.stderr.splitlines()
    assert "Python 3.10" in line
    assert "[bot]" in line
