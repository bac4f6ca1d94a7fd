"""Games as lines of an evaluation's log."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from plyground.agents.playing import Ending
from plyground.arena.records import Count, RecordFormat, Score, Seconds, Text, Tile
from plyground.rules.game import STEP_SEPARATOR, Game, SoloState


@dataclass(frozen=True)
class Record:
    """One game, which replays with neither its agent nor its seed.

    `start` is a position, or None for a new game. `steps` is every move and chance outcome, with
    semicolons between. `seconds` is the game's share, by moves, of the time that its batch took.
    """

    game: Text
    agent: Text
    number: Count
    score: Score
    moves: Count
    top_tile: Tile | None
    ending: Ending
    seconds: Seconds
    start: Text | None
    start_score: Score
    steps: Text


def replay_record(record: Record, game: Game) -> Iterator[SoloState]:
    start = game.start() if record.start is None else game.parse(record.start)
    state = cast(SoloState, start).with_score(int(record.start_score))
    for step in filter(None, record.steps.split(STEP_SEPARATOR)):
        if not state.awaits_chance:
            yield state
        state = state.resolve(step) if state.awaits_chance else state.play(step)
    yield state


EVALUATION_LOG = RecordFormat(Record, lambda record: [record.agent])
record_of, read_records = EVALUATION_LOG.record_of, EVALUATION_LOG.read
