import os
import re
import stat
import subprocess
import sys

import httpx
import pytest
from web_calls import get

from plyground import SpecError
from plyground.web.access import access_token


def token_of(api):
    return api.headers["Authorization"].removeprefix("Bearer ")


def test_every_route_of_the_api_needs_the_token(api, address):
    paths, token = get(api, f"{address}/openapi.json")["paths"], token_of(api)
    with httpx.Client(base_url=address, trust_env=False, params={"token": token}) as stranger:
        assert "set-cookie" not in stranger.get("/").raise_for_status().headers
        for path, methods in paths.items():
            for method in methods:
                for given in ("", "Bearer", f"Bearer {token[:-1]}", f"Basic {token}"):
                    headers = {"Authorization": given, "Cookie": f"token={token}"}
                    answer = stranger.request(method, re.sub(r"{\w+}", "0", path), headers=headers)
                    assert (answer.status_code, "token" in answer.json()["error"]) == (401, True)


def test_the_link_of_a_report_opens_nothing_else(api, address):
    one, other, *_ = get(api, "runs")
    assert token_of(api) not in one["report"]
    with httpx.Client(base_url=address, trust_env=False, timeout=200) as stranger:
        assert "<html" in stranger.get(one["report"]).text
        assert stranger.get(one["report"].replace(one["key"], other["key"])).status_code == 401


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a user's own folders private")
def test_the_token_lasts_and_only_its_user_can_read_it_or_the_games(serve, tmp_path, monkeypatch):
    monkeypatch.delenv("PLYGROUND_TOKEN", raising=False)
    with serve() as first, serve() as second:
        folder = tmp_path / "data" / "web"
        assert token_of(first) == token_of(second) == (folder / "token").read_text().strip()
        modes = {stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.iterdir()]}
        assert modes == {0o700, 0o600}


def test_a_script_can_choose_the_token(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYGROUND_TOKEN", "mine\r\n")
    assert (access_token(tmp_path), list(tmp_path.iterdir())) == ("mine", [])
    monkeypatch.setenv("PLYGROUND_TOKEN", "two words")
    with pytest.raises(SpecError, match="PLYGROUND_TOKEN"):
        access_token(tmp_path)


def test_serve_prints_the_token_and_leads_one_browser_to_it(tmp_path):
    program = (
        "import webbrowser; webbrowser.open = lambda address: print(address, flush=True)\n"
        "from plyground.web.server import serve; serve(0, None, [], [], True)"
    )
    variables = os.environ | {"PLYGROUND_TOKEN": "a&b+c", "PLYGROUND_DATA": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, text=True, env=variables
    ) as server:
        try:
            printed = httpx.URL(re.search(r"http\S+", server.stdout.readline())[0])
            opened = server.stdout.readline().strip()
            with httpx.Client(trust_env=False, follow_redirects=True, timeout=200) as browser:
                reached = [browser.get(url).url for url in (f"{opened}0", opened, opened)]
        finally:
            server.kill()
    assert printed.params["token"] == "a&b+c"
    assert reached == [printed.join("/"), printed, printed.join("/")]
