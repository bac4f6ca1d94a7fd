"""Games as lines of a match's log."""

import typing
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from plyground.arena.records import Count, RecordFormat, Seconds, Text
from plyground.rules.game import STEP_SEPARATOR, State
from plyground.rules.sequential import SequentialGame

Ending = Literal["over", "capped", "resigned", "illegal", "crashed", "overtime"]
ENDINGS: tuple[Ending, ...] = typing.get_args(Ending)


@dataclass(frozen=True)
class MatchRecord:
    """One game of a match, which replays with neither its agents nor its seed.

    `players`, `moves`, `seconds` and `slowest` are of player 1 and player 2. `start` is a position,
    or None for a new game. `steps` is every move and chance outcome, with semicolons between. The
    first `opening` moves were random, and with their outcomes make `opening_steps` (None: as many).
    `fault` says why a game was forfeited.
    """

    game: Text
    number: Count
    players: tuple[Text, Text]
    winner: Literal[1, 2] | None
    ending: Ending
    fault: Text | None
    start: Text | None
    opening: Count
    moves: tuple[Count, Count]
    seconds: tuple[Seconds, Seconds]
    slowest: tuple[Seconds, Seconds]
    steps: Text
    opening_steps: Count | None = None

    @property
    def move_list(self) -> list[str]:
        return self.steps.split(STEP_SEPARATOR) if self.steps else []


def replay_match_record(record: MatchRecord, game: SequentialGame) -> Iterator[State]:
    state = game.start() if record.start is None else game.parse(record.start)
    for step in record.move_list:
        if not state.awaits_chance:
            yield state
        state = state.resolve(step) if state.awaits_chance else state.play(step)
    yield state


MATCH_LOG = RecordFormat(MatchRecord, lambda record: record.players)
match_record_of, read_match_records = MATCH_LOG.record_of, MATCH_LOG.read
