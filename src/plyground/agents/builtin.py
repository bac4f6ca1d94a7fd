"""What the built-in 2048 agents share: a recipe's defaults, and whole games inside a kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from plyground.core.agent import Agent, MoveValue
from plyground.core.options import Settings
from plyground.core.playing import STEP_SEPARATOR, BatchAgent, Deal, Playthrough, Terms, play_game
from plyground.games.g2048 import bitboard, episodes
from plyground.games.g2048.game import Game2048, State2048

_TRACE_LENGTH = 2**17


@dataclass(frozen=True)
class BuiltinRecipe(Settings):
    @property
    def compiled(self) -> bool:
        return True

    @property
    def identity(self) -> str:
        return " ".join(f"{key}={value}" for key, value in vars(self).items() if value is not None)


class KernelAgent(BatchAgent):
    """An agent, joined to the policy that makes the same moves in a kernel.

    The mover must draw from a `Stream` of its seed just as the policy draws from its stream, so
    that it can take over a game in the middle.
    """

    def __init__(self, game: Game2048, mover: Agent, rules: Any, policy: episodes.Policy) -> None:
        self._game, self._mover, self._rules, self._policy = game, mover, rules, policy
        self._trace = np.zeros(_TRACE_LENGTH, np.uint16)
        self._step_names = episodes.step_names(game.shape.cells, game.shape.columns)

    def reset(self, seed: int) -> None:
        self._mover.reset(seed)

    def choose(self, state: State2048) -> str:
        return self._mover.choose(state)

    def analyse(self, state: State2048) -> list[MoveValue]:
        return self._mover.analyse(state)

    def play_batch(self, deals: Sequence[Deal], terms: Terms) -> list[Playthrough]:
        games = self._deal(deals)
        due, traces = games.spawns_due.copy(), []
        while True:
            arguments = self._rules, self._policy, games, terms.max_moves, self._trace
            length = episodes.play_games(*arguments, terms.stop.array)
            if terms.record:
                traces.append(self._trace[:length].copy())
            if terms.stop or episodes.PLAYING not in games.statuses:
                break
        codes = np.concatenate(traces) if terms.record else self._trace[:0]
        ends = np.cumsum(due + 2 * games.moves - games.spawns_due).tolist()
        columns = games.statuses, games.scores, games.moves, games.ranks.max(axis=1)
        finished = []
        for game, (status, score, moves, top) in enumerate(
            zip(*(c.tolist() for c in columns), strict=True)
        ):
            if status == episodes.PLAYING:
                break
            steps = ""
            if terms.record:
                steps = STEP_SEPARATOR.join(
                    self._step_names[codes[ends[game - 1] if game else 0 : ends[game]]]
                )
            played = Playthrough(
                score, moves, 1 << top, "capped" if status == episodes.CAPPED else "over", steps
            )
            whole = (
                self._finish(games, game, played, terms) if status == episodes.OUTGROWN else played
            )
            if whole is None:
                break
            finished.append(whole)
        return finished

    def _deal(self, deals: Sequence[Deal]) -> episodes.Games:
        starts: list[Any] = [deal.start for deal in deals]
        ranks = np.frombuffer(bytearray().join(start.ranks for start in starts), np.uint8)
        ranks = ranks.reshape(len(deals), self._game.shape.cells)
        tops = ranks.max(axis=1).astype(np.int64)
        # The kernel notices these when a move brings them about, but not at the start.
        unfit = 1 << tops >= self._rules.target
        if isinstance(self._rules, bitboard.BitboardRules):
            unfit |= tops >= bitboard.CEILING_RANK
        return episodes.Games(
            ranks,
            np.array([start.spawns_due for start in starts], np.int64),
            np.array([start.score for start in starts], np.int64),
            np.zeros(len(deals), np.int64),
            np.array([deal.chance_seed for deal in deals], np.uint64),
            np.array([deal.agent_seed for deal in deals], np.uint64),
            np.where(unfit, episodes.OUTGROWN, episodes.PLAYING).astype(np.int64),
        )

    def _finish(
        self, games: episodes.Games, game: int, played: Playthrough, terms: Terms
    ) -> Playthrough | None:
        """Play the rest of a game move by move, where tiles of any size are exact."""
        state = State2048(
            self._game, games.ranks[game].tobytes(), played.score, int(games.spawns_due[game])
        )
        deal = Deal(state, int(games.chance_streams[game]), int(games.agent_streams[game]))
        rest = play_game(
            self, deal, Terms(terms.max_moves - played.moves, terms.record, terms.stop)
        )
        if rest is None:
            return None
        return rest._replace(
            moves=played.moves + rest.moves,
            steps=STEP_SEPARATOR.join(filter(None, (played.steps, rest.steps))),
        )
