"""An agent that plays 2048 by a compiled policy: a move at a time, or whole games in a batch."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import MoveValue
from plyground.agents.playing import (
    GLIMPSE_SECONDS,
    BatchAgent,
    Deal,
    Ending,
    Playthrough,
    Terms,
    play_game,
)
from plyground.core.errors import IllegalMoveError, SpecError
from plyground.core.seeding import Stream
from plyground.core.threads import StopFlag
from plyground.games.g2048.rules import bitboard, episodes
from plyground.games.g2048.rules.boards import Size
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.rules.kernel_rules import MOVES, Rules
from plyground.rules.game import RESIGN, STEP_SEPARATOR, SoloState, settle
from plyground.rules.units import Unit

_ENDINGS: dict[int, Ending] = {episodes.CAPPED: "capped", episodes.RESIGNED: "resigned"}
_SHORTEST_PIECE = 8  # Steps: room for one turn.


class KernelAgent(BatchAgent):
    """The policy uses `slots` boards, and leaves its opinion of each direction in its `worths`.

    `unit` is what those measure.
    """

    value_unit: Unit

    def __init__(self, game: Game2048, policy: Any, slots: int, stop: StopFlag, unit: Unit) -> None:
        self.game, self.policy, self.stop, self.value_unit = game, policy, stop, unit
        self.rules, self.stream, self._slots = game.fastest_rules(slots), Stream(0), slots
        self._step_names = episodes.step_names(game.shape.cells, game.shape.columns)
        self._piece_length = _SHORTEST_PIECE

    def reset(self, seed: int) -> None:
        self.stream = Stream(seed)

    def choose(self, state: State2048) -> str:
        return self.ask(self.policy, state)

    def analyse(self, state: State2048) -> list[MoveValue]:
        if not state.legal_moves:
            return []
        chosen = self.ask(self.policy, state)
        return self.ranking(state, chosen, self.policy.worths.tolist(), self.value_unit.name)

    @staticmethod
    def ranking(
        state: State2048, chosen: str, worths: Sequence[float], reason: str
    ) -> list[MoveValue]:
        moves = [MoveValue(move, worths[MOVES.index(move)], reason) for move in state.legal_moves]
        moves.sort(key=lambda move: (move.move != chosen, -(move.value or 0)))
        return [MoveValue(RESIGN, None), *moves] if chosen == RESIGN else moves

    def ask(self, policy: Any, state: State2048) -> str:
        """A policy's move. It is asked by a game of no moves, so one kernel serves both paths."""
        if state.game.shape != self.game.shape:
            raise SpecError(f"This agent was built for {self.game.shape}, not {state.game.shape}.")
        if not state.legal_moves:
            raise IllegalMoveError(f"There is no move to choose in '{state}'.")
        rules, shown = self.rules, state
        if self._outgrows_bitboard(state):
            rules, shown = self.fit_large_tiles(state)
        games = episodes.deal([shown], [0], [self.stream.state], self.game.shape.cells)
        next(episodes.play_out(rules, policy, games, 0, self.stop))
        self.stream = Stream(int(games.agent_streams[0]))
        return RESIGN if games.choices[0] == episodes.RESIGNS else MOVES[int(games.choices[0])]

    def fit_large_tiles(self, state: State2048) -> tuple[Rules, State2048]:
        """The rules and the state for a 4x4 board that the bitboard cannot move."""
        return self.game.grid_rules(self._slots), state

    def play_batch(self, deals: Sequence[Deal], terms: Terms) -> list[Playthrough]:
        games = self._deal(deals)
        due = games.spawns_due.copy()
        pieces = episodes.play_out(self.rules, self.policy, games, terms.max_moves, terms.stop)
        if terms.watch and deals:
            pieces = self._watched(games, deals, terms, terms.watch)
        codes = np.concatenate([piece[: len(piece) * terms.record].copy() for piece in pieces])
        ends = [0, *np.cumsum(due + 2 * games.moves - games.spawns_due).tolist()]
        columns = games.statuses, games.scores, games.moves, games.ranks.max(axis=1)
        finished = []
        for game, (status, score, moves, top) in enumerate(
            zip(*(column.tolist() for column in columns), strict=True)
        ):
            if status == episodes.PLAYING:
                break
            steps = ""
            if terms.record:
                steps = STEP_SEPARATOR.join(self._step_names[codes[ends[game] : ends[game + 1]]])
            played = Playthrough(score, moves, 1 << top, _ENDINGS.get(status, "over"), steps)
            whole: Playthrough | None = played
            if status == episodes.OUTGROWN:
                whole = self._finish(self._rest(games, game, deals), played, terms)
            if whole is None:
                break
            finished.append(whole)
        return finished

    def _watched(
        self,
        games: episodes.Episodes,
        deals: Sequence[Deal],
        terms: Terms,
        watch: Callable[[int, SoloState], None],
    ) -> Iterator[NDArray[np.uint16]]:
        """As `play_out`, in pieces that take `GLIMPSE_SECONDS`, with a look after each."""
        trace = np.empty(episodes.TRACE_LENGTH, np.uint16)
        while True:
            began, room = time.perf_counter(), trace[: self._piece_length]
            steps = episodes.play_games(
                self.rules, self.policy, games, terms.max_moves, room, terms.stop.array
            )
            fitting = int(steps * GLIMPSE_SECONDS / max(time.perf_counter() - began, 1e-6))
            self._piece_length = max(_SHORTEST_PIECE, min(fitting, 4 * len(room)))
            yield trace[:steps]
            playing = np.flatnonzero(games.statuses == episodes.PLAYING)
            shown = self._rest(games, int(playing[0]) if len(playing) else len(deals) - 1, deals)
            watch(shown.number, settle(shown.start, Stream(shown.chance_seed)))
            if terms.stop or not len(playing):
                return

    def _rest(self, games: episodes.Episodes, game: int, deals: Sequence[Deal]) -> Deal:
        """What is left of a game that the kernel has paused."""
        ranks, score = games.ranks[game].tobytes(), int(games.scores[game])
        state = State2048(self.game, ranks, score, int(games.spawns_due[game]))
        streams = int(games.chance_streams[game]), int(games.agent_streams[game])
        return Deal(state, *streams, deals[game].number)

    def _outgrows_bitboard(self, state: State2048) -> bool:
        ceiling = bitboard.CEILING_RANK
        return isinstance(self.rules, bitboard.BitboardRules) and (
            max(state.ranks) > ceiling or state.ranks.count(ceiling) > 1
        )

    def _deal(self, deals: Sequence[Deal]) -> episodes.Episodes:
        starts: list[Any] = [deal.start for deal in deals]
        seeds = [deal.chance_seed for deal in deals], [deal.agent_seed for deal in deals]
        games = episodes.deal(starts, *seeds, self.game.shape.cells)
        tops = games.ranks.max(axis=1).astype(np.int64)
        # The kernel notices these when a move brings them about, but not at the start.
        unfit = 1 << tops >= self.rules.target
        if isinstance(self.rules, bitboard.BitboardRules):
            unfit |= tops >= bitboard.CEILING_RANK
        games.statuses[unfit] = episodes.OUTGROWN
        return games

    def _finish(self, deal: Deal, played: Playthrough, terms: Terms) -> Playthrough | None:
        """Play the rest of a game move by move, where tiles of any size are exact."""
        rest = play_game(self, deal, replace(terms, max_moves=terms.max_moves - played.moves))
        if rest is None:
            return None
        return rest._replace(
            moves=played.moves + rest.moves,
            steps=STEP_SEPARATOR.join(filter(None, (played.steps, rest.steps))),
        )


def check_model_size(model: str | None, size: Size, game: Game2048) -> None:
    if size != game.shape:
        raise SpecError(
            f"The model {model} plays {size}, not {game.shape}. Name the game as 2048:size={size}."
        )
