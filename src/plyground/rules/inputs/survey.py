"""What random games show of a game to a learner: its inputs, its symmetries and its scale."""

import hashlib
import math
import statistics
from collections.abc import Iterator, Sequence
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from plyground.core.errors import GameError
from plyground.core.seeding import Stream
from plyground.rules.game import after_luck, game_title
from plyground.rules.inputs.flattening import array_of
from plyground.rules.inputs.layout import InputLayout, layout_of
from plyground.rules.inputs.symmetries import find_symmetries
from plyground.rules.sequential import SequentialGame, SequentialState

_STEPS, _MOST_GAMES, _LONGEST_GAME = 3000, 300, 1000
_FIXED_STEPS = 150  # Models hold a digest, so this and all that it reads are a format.


class Survey(BaseModel):
    """`symmetries` has a row for each image of a position: where each of its numbers comes from.

    `length` is a game's mean number of moves, and `points` the size of a solo game's score.
    `repeats` says whether a position came twice in one game. A checkpoint keeps all of this.
    """

    model_config = ConfigDict(frozen=True)

    layout: InputLayout
    symmetries: list[list[int]] = Field(min_length=1)
    length: float
    points: float
    repeats: bool
    inputs_digest: str

    @model_validator(mode="after")
    def _check(self) -> Self:
        if any(sorted(order) != list(range(self.layout.size)) for order in self.symmetries):
            raise ValueError("a symmetry is no order of the numbers")
        return self


def survey_game(game: SequentialGame) -> Survey:
    """The same every time. Raises `GameError` if no network can be shown the game."""
    lines = list(_random_lines(game))
    turns: list[list[Any]] = [
        [state.plain_board() for state in line if state.legal_moves] for line in lines
    ]
    if not any(turns):
        raise GameError(f"{game_title(game)} has no move to learn: it is over at the start.")
    layout = layout_of([board.parts() for boards in turns for board in boards])
    gains = [line[-1].plain_board().points() - line[0].plain_board().points() for line in lines]
    return Survey(
        layout=layout,
        symmetries=find_symmetries(game, layout, lines).tolist(),
        length=statistics.fmean(map(len, turns)),
        points=math.sqrt(statistics.fmean(gain**2 for gain in gains)) or 1.0,
        repeats=any(len({board.digest() for board in boards}) < len(boards) for boards in turns),
        inputs_digest=inputs_digest(fixed_turns(game)),
    )


def fixed_turns(game: SequentialGame) -> list[SequentialState]:
    """The same positions every time, in whatever order the game lists its moves and outcomes."""
    stream, state, turns = Stream(0), game.start(), []
    for _ in range(_FIXED_STEPS):
        if state.awaits_chance:
            outcomes = sorted(name for name, _ in state.outcomes())
            state = state.resolve(outcomes[stream.below(len(outcomes))])
        elif moves := sorted(state.legal_moves):
            turns.append(state)
            state = state.play(moves[stream.below(len(moves))])
        else:
            state = game.start()
    return turns


def inputs_digest(turns: Sequence[Any]) -> str:
    """It changes with what a network is shown of these positions, and not with rounding."""
    shown = [
        (name, [f"{number:.3g}" for number in array_of(part).ravel().tolist()])
        for state in turns
        for name, part in state.plain_board().parts().items()
    ]
    return hashlib.blake2b(ascii(shown).encode(), digest_size=8).hexdigest()


def _random_lines(game: SequentialGame) -> Iterator[list[SequentialState]]:
    stream, steps = Stream(0), 0
    for _ in range(_MOST_GAMES):
        line: list[Any] = [state := game.start()]
        while not state.over and len(line) < _LONGEST_GAME:
            if state.awaits_chance:
                state = after_luck(state, stream.draw())
            else:
                state = state.play(state.legal_moves[stream.below(len(state.legal_moves))])
            line.append(state)
        yield line
        if (steps := steps + len(line)) >= _STEPS:
            return
