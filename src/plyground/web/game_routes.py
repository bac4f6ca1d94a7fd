"""The routes of the menu and of games."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Response

from plyground.web import move_list, new_games, replies, requests, uploads
from plyground.web.analysis_board import AnalysisBoard
from plyground.web.kept_games import KeptGames
from plyground.web.menu import Menu
from plyground.web.reviews import Reviews

_MOST_LISTED = 1000


def game_routes(menu: Menu, games: KeptGames, board: AnalysisBoard, reviews: Reviews) -> APIRouter:
    router = APIRouter(prefix="/api")
    router.include_router(_opening_routes(menu, games, board))
    for routes in (_reading_routes(menu, games, board), _playing_routes(games, board, reviews)):
        router.include_router(routes, prefix="/games")
    return router


def _opening_routes(menu: Menu, games: KeptGames, board: AnalysisBoard) -> APIRouter:
    router = APIRouter()

    @router.get("/menu")
    def show_menu() -> list[replies.GameEntry]:
        return menu.entries()

    @router.get("/games")
    def list_game_ids() -> list[str]:
        return [game.id for game in reversed(games.recent())]

    @router.get("/recent")
    def list_recent_games(game: str | None = None) -> list[replies.RecentGame]:
        return [recent for recent in games.recent() if game in (None, recent.game)]

    @router.post("/games")
    def new_game(asked: requests.NewGame) -> replies.GameView:
        return board.view(new_games.start_game(menu, games, asked))

    @router.post("/positions")
    def read_position(asked: requests.PositionRequest) -> replies.PositionView:
        return new_games.read_position(menu, games, asked)

    @router.post("/records")
    def load_record(asked: requests.UploadedGame) -> replies.GameView:
        live, source = uploads.open_game(menu, asked)
        return board.view(games.add(live, "loaded", source))

    @router.post("/records/games")
    def list_games_of_a_file(asked: requests.UploadPage) -> replies.FileRecordPage:
        return uploads.list_games(menu, asked)

    return router


def _reading_routes(menu: Menu, games: KeptGames, board: AnalysisBoard) -> APIRouter:
    router = APIRouter()

    @router.get("/{game}")
    def show_game(game: str) -> replies.GameView:
        return board.view(game)

    @router.get("/{game}/moves")
    def list_moves(
        game: str,
        first: Annotated[int, Query(ge=1)] = 1,
        count: Annotated[int, Query(ge=1, le=_MOST_LISTED)] = 200,
    ) -> replies.MovePage:
        with games.reading(game) as kept:
            moves = move_list.listed_moves(kept.live, first, count)
            return replies.MovePage(length=kept.live.length, moves=moves)

    @router.get("/{game}/lines")
    def list_side_lines(game: str) -> list[replies.LineEntry]:
        with games.reading(game) as kept:
            return move_list.line_entries(kept.live)

    @router.get("/{game}/agents")
    def list_agents(game: str) -> list[replies.AgentEntry]:
        with games.reading(game) as kept:
            rules = kept.live.rules
        return menu.agents(rules)

    @router.get("/{game}/record")
    def save_record(game: str) -> Response:
        with games.reading(game) as kept:
            players = kept.players if any(kept.players) else []
            return Response(kept.live.saved(players).text(), media_type="application/json")

    return router


def _playing_routes(games: KeptGames, board: AnalysisBoard, reviews: Reviews) -> APIRouter:
    router = APIRouter()

    @router.delete("/{game}", status_code=204)
    def delete_game(game: str) -> None:
        board.remove(game)
        reviews.stop(game)

    @router.put("/{game}/settings", status_code=204)
    def keep_settings(game: str, settings: Annotated[requests.PageSettings, Body()]) -> None:
        games.keep_settings(game, settings)

    @router.post("/{game}/steps")
    def play_steps(game: str, asked: requests.Steps) -> replies.GameView:
        return board.play(game, asked)

    @router.post("/{game}/agent-moves")
    def let_agents_move(game: str, asked: requests.AgentMoves) -> replies.GameView:
        return board.let_agents_move(game, asked)

    @router.post("/{game}/seek")
    def seek(game: str, asked: requests.Seek) -> replies.GameView:
        return board.seek(game, asked)

    @router.post("/{game}/undo")
    def undo(game: str, asked: requests.Undo) -> replies.GameView:
        return board.undo(game, asked)

    @router.post("/{game}/promote")
    def promote_line(game: str, asked: requests.LineChoice) -> replies.GameView:
        return board.change(game, lambda live: live.promote(asked.node))

    @router.post("/{game}/delete-line")
    def delete_line(game: str, asked: requests.LineChoice) -> replies.GameView:
        return board.change(game, lambda live: live.delete_line(asked.node))

    @router.post("/{game}/stop")
    def stop_searches(game: str) -> replies.GameView:
        return board.change(game, lambda live: None)

    @router.post("/{game}/hint")
    def hint(game: str, asked: requests.Choice, node: int | None = None) -> replies.HintView | None:
        return board.hint(game, asked, node)

    @router.post("/{game}/review")
    def start_review(
        game: str,
        asked: requests.Choice,
        threshold: Annotated[float | None, Query(ge=0, le=10**9)] = None,
    ) -> replies.ReviewView:
        return reviews.start(game, asked, threshold)

    @router.get("/{game}/review")
    def show_review(game: str) -> replies.ReviewView | None:
        with games.reading(game):
            return reviews.view(game)

    @router.delete("/{game}/review", status_code=204)
    def stop_review(game: str) -> None:
        reviews.stop(game)

    return router
