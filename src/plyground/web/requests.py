"""What requests hold. One is refused if it has any other key."""

import json
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, model_validator

AGENT_OPTIONS = ("level", "depth", "time")
MAX_SETTINGS_BYTES = 4096
MAX_DEPTH, MAX_SECONDS, MAX_COUNT = 12, 10.0, 5000
_Name = Annotated[str, Field(max_length=500)]
_GameName = Annotated[str, Field(max_length=100_000)]  # A user's game goes by its first position.
_Count = Annotated[int, Field(ge=0, lt=2**31)]


def _small(settings: dict[str, JsonValue]) -> dict[str, JsonValue]:
    text = json.dumps(settings, allow_nan=False, ensure_ascii=False)
    if len(text.encode()) > MAX_SETTINGS_BYTES:
        raise ValueError(f"settings may hold at most {MAX_SETTINGS_BYTES:,} bytes")
    return settings


PageSettings = Annotated[dict[str, JsonValue], AfterValidator(_small)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Choice(_Request):
    """An agent of the menu, with any of the options that the menu lists for it."""

    name: _Name = "best"
    level: int | None = Field(None, ge=1, le=8)
    depth: int | None = Field(None, ge=1, le=MAX_DEPTH)
    time: float | None = Field(None, ge=0.001, le=MAX_SECONDS)

    @property
    def options(self) -> dict[str, float]:
        return self.model_dump(include=set(AGENT_OPTIONS), exclude_none=True)

    @property
    def label(self) -> str:
        options = ",".join(f"{key}={value:g}" for key, value in self.options.items())
        return f"{self.name}:{options}" if options else self.name


class PositionRequest(_Request):
    """`like` is a game whose options the position gets, but for its size."""

    game: _GameName
    size: _Name | None = None
    position: str | None = None
    like: _Name | None = None


class NewGame(PositionRequest):
    """`score` is that of `position`. By default an assisted game gets an assisted `like`'s.

    `powers` are each player's, among those that the menu lists for the game.
    """

    powers: Annotated[list[_Name], Field(min_length=2, max_length=2)] | None = None
    seed: int | None = Field(None, ge=0, lt=2**53)
    assist: bool = False
    score: int | None = Field(None, ge=0, lt=2**53)
    settings: PageSettings = {}


class Upload(_Request):
    """A file, as `text` or as base64 `data`. `game` is for one that does not name its own."""

    text: str | None = None
    data: str | None = None
    name: _Name | None = None
    game: _GameName | None = None

    @model_validator(mode="after")
    def _has_one_content(self) -> Self:
        if (self.text is None) == (self.data is None):
            raise ValueError("give one of text and data")
        return self


class UploadPage(Upload):
    first: _Count = 0


class UploadedGame(Upload):
    index: _Count | None = None


class _AtNode(_Request):
    """`node` is the position that the sender saw. By default it is the one viewed."""

    node: _Count | None = None


class Steps(_AtNode):
    """With `skip_illegal`, a step that is not legal is passed over, as a key would be.

    With `aside` the steps make a side line, even at the end of the main line.
    """

    steps: list[_Name] = Field(max_length=MAX_COUNT)
    skip_illegal: bool = False
    aside: bool = False


class AgentMoves(_AtNode):
    """`players` has an agent or null for each side. None moves if `ply` or `node` is not viewed."""

    ply: int | None = None
    players: list[Choice | None] = Field(min_length=1, max_length=2)
    count: int = Field(1, ge=1, le=MAX_COUNT)


class Undo(_AtNode):
    """It goes back to the last choice of one of these players."""

    players: list[Literal[1, 2]] = Field([1, 2], max_length=2)


class Seek(_Request):
    """`ply` is of the main line with `main`, of the line of `node`, or else of the line in view."""

    ply: int | None = Field(None, ge=0)
    node: _Count | None = None
    main: bool = False

    @model_validator(mode="after")
    def _names_a_place(self) -> Self:
        if self.ply is None and self.node is None:
            raise ValueError("give ply or node")
        return self


class LineChoice(_Request):
    """Any node of the line."""

    node: _Count
