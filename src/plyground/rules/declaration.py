"""What a game offers beyond its rules. Each game's folder opens with one declaration."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from plyground.core.options import Settings
from plyground.core.threads import StopFlag
from plyground.rules.arrays import GameArrays
from plyground.rules.formats.written import FileFormat
from plyground.rules.symmetry import Symmetries
from plyground.rules.values import Measure, NetworkDesign

if TYPE_CHECKING:
    from rich.text import Text

# The callables here take the game's own class of state, which only its folder knows.
Solver = Callable[[Any, StopFlag], tuple[float, str | None]]


class Powers(NamedTuple):
    """What a side may have, which changes its moves."""

    about: Mapping[str, str]  # Each one's rule, in words.
    game: Callable[[Sequence[str]], Any]  # The variant in which the players have these.
    # How each of a state's moves can be made cell by cell, or None if their names tell.
    ways: Callable[[Any], Mapping[str, Sequence[str]] | None]


class MethodOffer(NamedTuple):
    """A way to train, and the name of the agent that plays its models."""

    settings: type[Settings]
    agent: str


class OpenSpielTwin(NamedTuple):
    """The same game in OpenSpiel, whose actions are this game's move codes."""

    name: str
    actions_to: Callable[[Any], list[int]]


class Environment(NamedTuple):
    """A Gymnasium environment's id, and the `module:Class` of its single and its vector form."""

    id: str
    single: str
    vector: str


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """The catalog adds the general agents, methods and solver that the game's traits allow."""

    name: str
    title: str
    rules: str  # In a paragraph, for someone who has never played.
    notation: str = ""  # How moves are written.
    page_module: str = "plain"  # The module in web/static/boards that draws and edits a position.
    page_fields: Sequence[str] = ()  # The members of a state, each in rows, that it draws from.
    powers: Powers | None = None
    # An outcome as people type it, in a state. With this, a game played elsewhere can be assisted.
    read_outcome: Callable[[Any, str], str] | None = None

    agents: Mapping[str, type[Settings]] = field(default_factory=dict)
    methods: Mapping[str, MethodOffer] = field(default_factory=dict)
    best_method: str | None = None  # The one of those that `best` means, if not the general one.
    solver: Solver | None = None  # The exact value for the side to move, and a best move.
    heuristic: Measure | None = None
    network: NetworkDesign | None = None
    symmetries: Symmetries | None = None
    board_symmetries: object = None  # What a user's class names as its `symmetries`, unchecked.
    file_formats: Sequence[FileFormat] = ()  # Of played games, beside transcripts and PGN.
    fen: Callable[[Any], str] = str  # A state as the FEN tag of PGN holds it.
    score_unit: str = ""  # What a state's `score` and a winning margin count, in the plural.

    observe: Callable[[Any, int], NDArray[Any]] | None = None  # A state as a player is shown it.
    action: Callable[[Any, str], str] | None = None  # A legal move's name among `all_moves`.
    arrays: Callable[[Any], GameArrays] | None = None  # The same of many games at once, compiled.
    environment: Environment | None = None
    # The `Session` of each protocol in which it can be an engine. The first is the usual one.
    protocols: Mapping[str, type[Any]] = field(default_factory=dict)
    openspiel: OpenSpielTwin | None = None

    # For the terminal: a state in colour with some cells numbered, and the move of each key.
    draw: "Callable[[Any, Sequence[tuple[int, int]]], Text] | None" = None
    keys: Mapping[str, str] = field(default_factory=dict)
    # For reports: from a first state and the steps of a game, the move at which each tile came.
    milestones: Callable[[Any, list[str]], dict[int, int]] | None = None
