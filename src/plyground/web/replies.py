"""What the server answers. docs/web-api.md describes each key."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, JsonValue

from plyground.api.runs import Curve

Origin = Literal["new", "position", "loaded", "replay"]
Cell = tuple[int, int]
Score = int | float | list[int] | None


class GridMove(BaseModel):
    move: str
    cells: list[Cell]


class Grid(BaseModel):
    cells: list[list[str]]
    owners: list[list[int]]
    presses: Literal["columns", "cells", "pairs"] | None
    moves: list[GridMove]
    changed: list[Cell]


class PositionView(BaseModel):
    position: str
    size: str | None
    status: str
    legal: list[str]
    to_move: int | None
    over: bool
    winner: int | None
    score: Score
    rows: list[list[int]] | None = None
    heights: list[list[int]] | None = None
    diagram: str | None = None
    grid: Grid | None = None
    ways: Mapping[str, Sequence[str]] | None = None


class PlayedMove(BaseModel):
    ply: int
    node: int
    move: str
    outcomes: list[str]
    player: int


class Branch(BaseModel):
    main: bool
    more: bool
    moves: list[PlayedMove]


class ListedMove(PlayedMove):
    main: bool
    branches: list[Branch]


class MovePage(BaseModel):
    length: int
    moves: list[ListedMove]


class LineEntry(BaseModel):
    node: int
    ply: int
    move: str
    length: int


class GameView(PositionView):
    id: str
    game: str
    rules: str
    kind: str
    seed: int
    assist: bool
    origin: Origin
    source: str
    players: list[str]
    settings: dict[str, JsonValue]
    revision: int
    node: int
    ply: int
    length: int
    on_main_line: bool
    line_is_main: bool
    side_lines: int
    awaits_tile: bool
    last: list[str]
    outcomes: list[str]
    has_dice: bool
    passed: bool
    must_pass: bool
    before: list[list[int]] | None
    moves: list[str] | None
    tree: list[ListedMove]
    untried: list[Branch]
    resigned: bool = False
    refused: str | None = None


class GameSummary(BaseModel):
    """`length`, `status` and `score` are of the main line's end."""

    game: str
    rules: str
    assist: bool
    origin: Origin
    source: str
    players: list[str]
    length: int
    side_lines: int
    status: str
    score: Score


class RecentGame(GameSummary):
    id: str
    updated: float


class MoveView(BaseModel):
    move: str
    value: float | None
    text: str
    reason: str
    cells: list[Cell]
    line: list[str]
    chance: float | None


class HintView(BaseModel):
    agent: str
    node: int
    position: str
    best: str | None
    moves: list[MoveView]


class ValuePoint(BaseModel):
    ply: int
    node: int
    value: float
    text: str
    proven: bool


class MistakeView(BaseModel):
    ply: int
    node: int
    before: int
    player: int
    move: str
    better: str
    cost: float | None
    text: str
    better_text: str
    cost_text: str
    line: list[str]


class ReviewView(BaseModel):
    agent: str
    running: bool = True
    done: int = 0
    total: int
    end: int
    error: str | None = None
    unit: str = ""
    scale: tuple[float, float] | None = None
    values: list[ValuePoint] = []
    mistakes: list[MistakeView] = []
    mistake_count: int = 0


class AgentEntry(BaseModel):
    name: str
    summary: str
    options: list[str]


class GameEntry(BaseModel):
    name: str
    title: str
    kind: str
    about: str
    notation: str
    sized: bool
    assists: bool
    has_chance: bool
    powers: dict[str, str]
    players: list[str]
    agents: list[AgentEntry]


class RunEntry(BaseModel):
    key: str
    name: str
    kind: str
    game: str
    game_name: str
    title: str
    stamp: str
    edition: str
    running: bool
    report: str


class RunView(RunEntry):
    curves: list[Curve]
    latest: dict[str, float]
    findings: list[str]


class RecordEntry(BaseModel):
    index: int
    number: int
    players: list[str]
    moves: int
    result: str


class RunRecordEntry(RecordEntry):
    score: int | float | None


class RunRecordPage(BaseModel):
    games: list[RunRecordEntry]
    more: bool
    total: int
    missing: int
    agents: list[str]
    best: RunRecordEntry | None
    scored: bool
    stamp: str
    edition: str


class FileRecordEntry(RecordEntry):
    game: str


class FileRecordPage(BaseModel):
    games: list[FileRecordEntry]
    more: bool
    total: int
