import contextlib
import functools
import threading
import time
from pathlib import Path

import httpx
import pytest

import plyground

EXAMPLES = Path(__file__).parents[2] / "examples"


class Gate:
    """What the agent `waiting` waits for. It runs in another process, so this is two files."""

    def __init__(self, folder):
        self.folder = folder

    def wait_until_begun(self):
        deadline = time.monotonic() + 200
        while not (self.folder / "begun").exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def open(self):
        (self.folder / "open").touch()

    def shut(self):
        for path in self.folder.iterdir():
            path.unlink()


@contextlib.contextmanager
def serving(data, runs=None, games=(), agents=()):
    """A client of a server that keeps its games in `data`."""
    # Not at the top: this file may load before the tests' cache folder is set.
    from plyground.web.server import Server, listen

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLYGROUND_DATA", str(data))
        server = Server(runs, games, agents)
    with listen(0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(
                base_url=f"http://127.0.0.1:{listener.getsockname()[1]}/api",
                headers={"Authorization": f"Bearer {server.token}"},
                timeout=200,
                trust_env=False,
            ) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join(30)


@pytest.fixture
def serve(tmp_path):
    """`with serve(runs, games, agents) as api`. All the servers of one test share their games."""
    return lambda *arguments, **options: serving(tmp_path / "data", *arguments, **options)


@pytest.fixture(scope="module")
def serve_for_module(tmp_path_factory):
    return functools.partial(serving, tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    plyground.evaluate("2048", "greedy:label=<img src=x>", games=60, out=root / "scores", jobs=1)
    plyground.match("othello", "heuristic", "random", games=2, out=root / "old" / "match")
    plyground.train("tictactoe", "memory", games=2000, out=root / "pair")
    return root


@pytest.fixture(scope="session")
def gate_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("gate")


@pytest.fixture
def gate(gate_folder):
    gate = Gate(gate_folder)
    gate.shut()
    yield gate
    gate.open()


@pytest.fixture(scope="session")
def api(runs, gate_folder, tmp_path_factory):
    """A client of the server that most tests share."""
    from two_player import NIM

    players = Path(__file__).with_name("players.py")
    agents = [f"{players}:{name}:label={name}" for name in ("failing", "resigning", "exiting")]
    agents.append(f"{players}:waiting:label=waiting,gate='{gate_folder}'")
    games = [NIM, f"{EXAMPLES}/pig.py:Pig:goal=20"]
    with serving(tmp_path_factory.mktemp("data"), runs, games, agents) as client:
        yield client


@pytest.fixture(scope="session")
def address(api):
    return str(api.base_url).removesuffix("/api/")
