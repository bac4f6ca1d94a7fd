"""What requests and answers hold. A request is refused if it has any other key."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

MAX_BODY_BYTES = 4 * 2**20
MAX_DEPTH, MAX_SECONDS, MAX_COUNT = 12, 10.0, 5000
_Name = Annotated[str, Field(max_length=500)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Choice(_Request):
    """An agent of the menu, with any of the options that the menu lists for it."""

    name: _Name = "best"
    level: int | None = Field(None, ge=1, le=8)
    depth: int | None = Field(None, ge=1, le=MAX_DEPTH)
    time: float | None = Field(None, ge=0.001, le=MAX_SECONDS)


class NewGame(_Request):
    """`like` is a live game of 2048, whose `four` and `target` the new one gets."""

    game: _Name
    seed: int | None = Field(None, ge=0, lt=2**53)
    size: _Name | None = None
    position: str | None = None
    assist: bool = False
    like: _Name | None = None


class Record(_Request):
    text: str


class Steps(_Request):
    """With `skip_illegal`, a step that is not legal is passed over, as a key would be."""

    steps: list[_Name] = Field(max_length=MAX_COUNT)
    skip_illegal: bool = False


class AgentMoves(_Request):
    """`players` has an agent or null for each side. If `ply` is not the game's, none moves."""

    ply: int | None = None
    players: list[Choice | None] = Field(min_length=1, max_length=2)
    count: int = Field(1, ge=1, le=MAX_COUNT)


class Seek(_Request):
    ply: int = Field(ge=0)


class Undo(_Request):
    """It goes back to the last choice of one of these players."""

    players: list[int] = Field([1, 2], max_length=2)


class GameView(BaseModel):
    id: str
    game: str
    rules: str
    kind: str
    seed: int
    assist: bool
    ply: int
    length: int
    position: str
    status: str
    legal: list[str]
    to_move: int | None
    over: bool
    winner: int | None
    score: int | list[int] | None
    awaits_tile: bool
    last: list[str]
    rows: list[list[int]] | None = None
    before: list[list[int]] | None = None
    heights: list[list[int]] | None = None
    diagram: str | None = None
    moves: list[str] | None = None
    resigned: bool = False


class MoveView(BaseModel):
    move: str
    value: float | None
    text: str
    reason: str
    cells: list[tuple[int, int]]
    line: list[str]
    chance: float | None


class HintView(BaseModel):
    agent: str
    position: str
    best: str | None
    moves: list[MoveView]


class AgentEntry(BaseModel):
    name: str
    summary: str
    options: list[str]


class GameEntry(BaseModel):
    name: str
    title: str
    kind: str
    players: list[str]
    agents: list[AgentEntry]


class RunEntry(BaseModel):
    key: str
    name: str
    kind: str
    game: str
    title: str


class RunView(RunEntry):
    curves: list[dict[str, Any]]
    latest: dict[str, float]


class RecordEntry(BaseModel):
    index: int
    number: int
    players: list[str]
    moves: int
    result: str


class RecordPage(BaseModel):
    games: list[RecordEntry]
    more: bool
