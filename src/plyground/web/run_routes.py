"""The routes of runs."""

import threading
from typing import Annotated

from fastapi import APIRouter, Path, Query
from fastapi.responses import HTMLResponse

from plyground.api.contests import MAX_GAMES
from plyground.api.live import LiveGame
from plyground.api.runs import EVALUATION, MATCH
from plyground.core import folder
from plyground.report.reports import render
from plyground.web import access, replies
from plyground.web.analysis_board import AnalysisBoard
from plyground.web.errors import Refusal
from plyground.web.guard import REPORT_POLICY
from plyground.web.kept_games import KeptGames
from plyground.web.menu import Menu
from plyground.web.run_games import Order, RunGames
from plyground.web.run_index import IndexedRun, RunIndex

_PLOTTING = threading.Lock()  # Matplotlib is for one thread at a time.


def run_routes(
    index: RunIndex, menu: Menu, games: KeptGames, board: AnalysisBoard, token: str
) -> APIRouter:
    router, run_games = APIRouter(), RunGames()

    @router.get("/api/runs")
    def list_runs() -> list[replies.RunEntry]:
        return [_entry(found, token) for found in index.runs()]

    @router.get("/api/runs/{key}")
    def show_run(key: str) -> replies.RunView:
        found = index.find(key)
        entry, run = _entry(found, token), found.run
        has_curves = run.kind not in (EVALUATION, MATCH) and run.log.path.exists()
        curves, latest = (run.curves(), run.latest()) if has_curves else ([], {})
        findings = run.findings() if has_curves else []
        return replies.RunView(**vars(entry), curves=curves, latest=latest, findings=findings)

    @router.get("/api/runs/{key}/games")
    def list_records(
        key: str,
        first: Annotated[int, Query(ge=0, le=MAX_GAMES)] = 0,
        sort: Order = "index",
        descending: bool = False,
        agent: str | None = None,
    ) -> replies.RunRecordPage:
        return run_games.page(index.find(key), first, sort, descending, agent)

    @router.post("/api/runs/{key}/games/{index}")
    def replay(
        key: str,
        place: Annotated[int, Path(alias="index", ge=0, le=MAX_GAMES)],
        edition: str | None = None,
    ) -> replies.GameView:
        found = index.find(key)
        if edition not in (None, found.edition):
            raise Refusal(409, "The run has been overwritten. Choose from its new games.")
        saved = run_games.game(found, place)
        live = LiveGame.load(saved, [menu.rules_of(saved)])
        live.seek(0)
        return board.view(games.add(live, "replay", f"{found.name}, game {saved.number}"))

    @router.get("/api/runs/{key}/report", response_class=HTMLResponse)
    def report(key: str) -> HTMLResponse:
        return _report(index.find(key))

    @router.get("/reports/{key}", response_class=HTMLResponse, include_in_schema=False)
    def linked_report(key: str, signature: str = "") -> HTMLResponse:
        if not access.matches(signature, access.signature(token, key)):
            raise Refusal(401, "This link is not valid. Open the report from the Runs page.")
        return _report(index.find(key))

    return router


def _entry(found: IndexedRun, token: str) -> replies.RunEntry:
    running = folder.is_running(found.run.path)  # Asked first: if it has ended, the stamp is final.
    return replies.RunEntry(
        key=found.key,
        name=found.name,
        kind=str(found.run.kind),
        game=found.run.game,
        game_name=found.run.game_name,
        title=found.run.title,
        running=running,
        stamp=found.stamp,
        edition=found.edition,
        report=f"reports/{found.key}?signature={access.signature(token, found.key)}",
    )


def _report(found: IndexedRun) -> HTMLResponse:
    from plyground.report.sections import sections

    if not _PLOTTING.acquire(timeout=5):
        raise Refusal(429, "Another report is being drawn. Try again soon.")
    try:
        page = render(found.name, list(sections({found.name: found.run})))
    finally:
        _PLOTTING.release()
    return HTMLResponse(page, headers={"Content-Security-Policy": REPORT_POLICY})
