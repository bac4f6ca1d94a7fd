"""The JSON API, which docs/web.md describes, and the page's own files."""

import mimetypes
import threading
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, FastAPI, Query, Request, Response
from fastapi import Path as PathPart
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

import plyground
from plyground.api.contests import MAX_GAMES
from plyground.api.live import LiveGame
from plyground.api.saved import read_saved_game
from plyground.core.errors import PlygroundError, printable
from plyground.report.reports import render
from plyground.web import models
from plyground.web.errors import Refusal
from plyground.web.games import Games
from plyground.web.guard import REPORT_POLICY, Guard
from plyground.web.menu import Menu
from plyground.web.shelf import Shelf


def create_app(shelf: Shelf, menu: Menu, games: Games) -> FastAPI:
    # FastAPI's own pages of documentation would load from the internet.
    app = FastAPI(title="Plyground", version=plyground.__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guard)
    for kind in (PlygroundError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.include_router(_game_routes(menu, games), prefix="/api")
    app.include_router(_run_routes(shelf, menu, games), prefix="/api/runs")
    # Windows may have another type on record, and a browser then refuses the modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _refuse(request: Request, error: Exception) -> JSONResponse:
    status, message = error.status if isinstance(error, Refusal) else 400, str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:]))[:100]
        status, message = 422, f"{place or 'The request'}: {first['msg']}."
    elif isinstance(error, HTTPException):
        status, message = error.status_code, f"{error.detail}."
    return JSONResponse({"error": printable(message)}, status)


def _game_routes(menu: Menu, games: Games) -> APIRouter:
    router = APIRouter()

    @router.get("/menu")
    def show_menu() -> list[models.GameEntry]:
        return menu.entries()

    @router.get("/games")
    def list_live_games() -> list[str]:
        return games.names()

    @router.post("/games")
    def new_game(asked: models.NewGame) -> models.GameView:
        rules = menu.game(asked.game, asked.size)
        rules = games.like(asked.like, rules) if asked.like else rules
        return games.add(LiveGame.new(rules, asked.position, asked.seed, asked.assist))

    @router.post("/records")
    def load_record(record: models.Record) -> models.GameView:
        saved = read_saved_game(record.text, "The record")
        return games.add(LiveGame.load(saved, list(menu.games.values())))

    @router.get("/games/{game}")
    def show_game(game: str) -> models.GameView:
        return games.view(game)

    @router.delete("/games/{game}", status_code=204)
    def forget_game(game: str) -> None:
        games.remove(game)

    @router.post("/games/{game}/steps")
    def play_steps(game: str, asked: models.Steps) -> models.GameView:
        return games.play(game, asked.steps, asked.skip_illegal)

    @router.post("/games/{game}/agent-moves")
    def let_agents_move(game: str, asked: models.AgentMoves) -> models.GameView:
        return games.let_agents_move(game, asked)

    @router.post("/games/{game}/seek")
    def seek(game: str, asked: models.Seek) -> models.GameView:
        return games.change(game, lambda live: live.seek(asked.ply))

    @router.post("/games/{game}/undo")
    def undo(game: str, asked: models.Undo) -> models.GameView:
        return games.change(game, lambda live: live.undo(asked.players))

    @router.post("/games/{game}/stop")
    def stop_thinking(game: str) -> models.GameView:
        return games.change(game, lambda live: None)

    @router.post("/games/{game}/hint")
    def hint(game: str, asked: models.Choice) -> models.HintView | None:
        return games.hint(game, asked)

    @router.get("/games/{game}/record")
    def save_record(game: str) -> Response:
        return Response(games.record(game), media_type="application/json")

    return router


def _run_routes(shelf: Shelf, menu: Menu, games: Games) -> APIRouter:
    router, plotting = APIRouter(), threading.Lock()  # Matplotlib is for one thread at a time.

    @router.get("")
    def list_runs() -> list[models.RunEntry]:
        return shelf.entries()

    @router.get("/{key}")
    def show_run(key: str) -> models.RunView:
        return shelf.view(key)

    @router.get("/{key}/games")
    def list_records(
        key: str, first: Annotated[int, Query(ge=0, le=MAX_GAMES)] = 0
    ) -> models.RecordPage:
        return shelf.page(key, first)

    @router.post("/{key}/games/{index}")
    def replay(key: str, index: Annotated[int, PathPart(ge=0, le=MAX_GAMES)]) -> models.GameView:
        game = LiveGame.load(shelf.game(key, index), list(menu.games.values()))
        game.seek(0)
        return games.add(game)

    @router.get("/{key}/report", response_class=HTMLResponse)
    def report(key: str) -> HTMLResponse:
        from plyground.report.sections import sections

        runs = dict([shelf.find(key)])
        if not plotting.acquire(timeout=5):
            raise Refusal(429, "Another report is being drawn. Try again soon.")
        try:
            page = render(", ".join(runs), list(sections(runs)))
        finally:
            plotting.release()
        return HTMLResponse(page, headers={"Content-Security-Policy": REPORT_POLICY})

    return router
