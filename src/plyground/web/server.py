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
from plyground.web.access import Ticket, access_token, page_path, private_folder
from plyground.web.analysis_board import AnalysisBoard
from plyground.web.app import create_app
from plyground.web.game_routes import game_routes
from plyground.web.game_store import GameStore
from plyground.web.kept_games import KeptGames
from plyground.web.menu import Menu
from plyground.web.reviews import Reviews
from plyground.web.run_index import RunIndex
from plyground.web.run_routes import run_routes
from plyground.web.search_processes import SearchProcesses
from plyground.web.searches import Searches

_LOOPBACK = "127.0.0.1"
_USUAL_RUNS = Path("runs")
# Loading a long game, or drawing a report, holds the GIL for this long at a time.
_SWITCH_SECONDS = 0.0005


class Server(uvicorn.Server):
    def __init__(self, runs: Path | None, games: Sequence[str], agents: Sequence[str]) -> None:
        if runs and not runs.is_dir():
            raise FileError(f"There is no folder {runs}.")
        index, self._processes = RunIndex(runs or _USUAL_RUNS), SearchProcesses()
        menu = Menu(index, self._processes, games, agents)
        for rules in menu.games.values():  # So that no first move waits for the compiler.
            game = LiveGame.new(rules, None, 0)
            for move in game.state.legal_moves[:1]:
                game.play(move)
        folder = private_folder()
        self.token, self._store = access_token(folder), GameStore(folder / "games.sqlite")
        kept, self._searches = KeptGames(self._store, menu), Searches()
        board, self._reviews = AnalysisBoard(kept, menu, self._searches), Reviews(kept, menu)
        routers = [
            game_routes(menu, kept, board, self._reviews),
            run_routes(index, menu, kept, board, self.token),
        ]
        if menu.needs_processes:  # From another thread, which hides Ctrl-C from it.
            threading.Thread(target=self._processes.start_one).start()
        self.ticket = Ticket()
        app = create_app(routers, self.token, self.ticket)
        super().__init__(
            uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=1)
        )

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        threading.Thread(target=self._searches.stop).start()
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        for part in (self._reviews, self._searches, self._processes, self._store):
            part.close()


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
        site = f"http://{_LOOPBACK}:{listener.getsockname()[1]}"
        print(f"Plyground is at {site}{page_path(server.token)} Press Ctrl-C to stop.", flush=True)
        if browser:  # A text browser would not return until it is closed.
            entrance = f"{site}/enter?ticket={server.ticket.text}"
            threading.Thread(target=webbrowser.open, args=(entrance,), daemon=True).start()
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.freeze()  # Sweeping Numba's many objects would delay a move now and then.
        server.run([listener])
