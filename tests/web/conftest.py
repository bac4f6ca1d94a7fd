import threading
from pathlib import Path

import httpx
import pytest

import plyground


@pytest.fixture(scope="package")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    plyground.evaluate("2048", "greedy:label=<img src=x>", games=60, out=root / "scores", jobs=1)
    plyground.match("othello", "heuristic", "random", games=2, out=root / "old" / "match")
    plyground.train("tictactoe", "memory", games=2000, out=root / "pair")
    return root


@pytest.fixture(scope="package")
def address(runs):
    # Not at the top: this file may load before the tests' cache folder is set.
    from two_player import NIM

    from plyground.web.server import Server, listen

    players = Path(__file__).with_name("players.py")
    agents = [f"{players}:{name}:label={name}" for name in ("waiting", "failing", "resigning")]
    server = Server(runs, [NIM], agents)
    with listen(0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join(30)


@pytest.fixture
def api(address):
    with httpx.Client(base_url=f"{address}/api", timeout=200, trust_env=False) as client:
        yield client
