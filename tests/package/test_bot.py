from urllib.request import urlopen

import pytest

from tests.serving import serving

pytestmark = pytest.mark.package


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_it_serves_from_any_folder_and_writes_only_to_the_cache(
    origin, request, install, tmp_path, monkeypatch
):
    programs = install(f"negkb[bot] @ {request.getfixturevalue(origin)}")
    home, elsewhere, temporary = (tmp_path / name for name in ("home", "elsewhere", "temporary"))
    for folder in (home, elsewhere, temporary):
        folder.mkdir()
    for name in ("NEGKB_CACHE", "RASA_TELEMETRY_ENABLED", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    environment = {"HOME": home, "TMPDIR": temporary}

    with serving(program=[programs / "negkb"], cwd=elsewhere, env=environment) as server:
        answer = server.say("Children of Angela Merkel")
        assert (answer["verdict"], answer["basis"]) == ("no", "stated")
        assert server.say("Actors with no Oscars")["items"]
        assert "Traceback" not in server.log()
        with urlopen(server.url) as page:
            assert page.headers.get_content_type() == "text/html"

    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert written
    assert [path for path in written if "negkb" not in path.relative_to(tmp_path).parts] == []
