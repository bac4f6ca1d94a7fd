"""Running the web app, on loopback alone."""

import gc
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from types import FrameType

import uvicorn

from plyground.api.live import LiveGame
from plyground.core.errors import FileError, SpecError
from plyground.core.options import check_number
from plyground.web.games import Games
from plyground.web.menu import Menu
from plyground.web.routes import create_app
from plyground.web.shelf import Shelf

_LOOPBACK = "127.0.0.1"
_USUAL_RUNS = Path("runs")
# A search in plain Python holds the GIL for this long each time that a request lets go of it.
_SWITCH_SECONDS = 0.0005


class Server(uvicorn.Server):
    def __init__(self, runs: Path | None, games: Sequence[str], agents: Sequence[str]) -> None:
        if runs and not runs.is_dir():
            raise FileError(f"There is no folder {runs}.")
        shelf = Shelf(runs or _USUAL_RUNS)
        menu = Menu(shelf, games, agents)
        for rules in menu.games.values():  # So that no first move waits for the compiler.
            game = LiveGame.new(rules, None, 0)
            for move in game.state.legal_moves[:1]:
                game.play(move)
        self._games = Games(menu)
        app = create_app(shelf, menu, self._games)
        super().__init__(
            uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=1)
        )

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        threading.Thread(target=self._games.thinkers.stop).start()
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        self._games.thinkers.close()


def listen(port: int) -> socket.socket:
    check_number("port", port, int, (0, 65535))
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        why = (error.strerror or "").partition(" (")[0]
        raise SpecError(f"Cannot use port {port}: {why}. Choose another with --port.") from None
    # Connections inherit this. Without it each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    port: int, runs: Path | None, games: Sequence[str], agents: Sequence[str], browser: bool
) -> None:
    """Serve until Ctrl-C."""
    with listen(port) as listener:
        server = Server(runs, games, agents)
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"Plyground is at {address} Press Ctrl-C to stop.", flush=True)
        if browser:  # A text browser would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.freeze()  # Sweeping Numba's many objects would delay a move now and then.
        server.run([listener])
