"""The agent `random`."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import Agent, MoveValue
from plyground.agents.builtin import BuiltinRecipe
from plyground.agents.kernel_matches import CAPPED, BatchPlayer, KernelDeals, KernelGames
from plyground.core.compiling import kernel
from plyground.core.kernel_random import below, draw, mix
from plyground.core.seeding import Stream
from plyground.core.threads import StopFlag
from plyground.rules.board import Board
from plyground.rules.fingerprints import fingerprint, move_digest
from plyground.rules.game import Game
from plyground.rules.two_player import check_unfinished

_MOST_TABLED_CODES = 2**15
_OPENING = 0  # A game's streams and counts of moves are the opening's and then each player's.


@dataclass(frozen=True)
class RandomMoves(BuiltinRecipe):
    """Any legal move, each as likely as another."""

    def build(self, game: Any, stop: StopFlag) -> Agent:
        is_tabled = game.has_move_codes and game.move_codes <= _MOST_TABLED_CODES
        return _CompiledRandom() if is_tabled else _Random()


class _Random(Agent):
    draws_lots = True

    def __init__(self) -> None:
        self._stream = Stream(0)

    def reset(self, seed: int) -> None:
        self._stream = Stream(seed)

    def choose(self, state: Any) -> str:
        check_unfinished(state)
        return str(state.legal_moves[self._stream.below(len(state.legal_moves))])

    def analyse(self, state: Any) -> list[MoveValue]:
        return super().analyse(state) if state.legal_moves else []


class _CompiledRandom(_Random, BatchPlayer):
    def play_itself(self, deals: KernelDeals, record: bool) -> KernelGames:
        start, count = deals.start, len(deals.seeds)
        names, digests = _move_tables(start.game)
        winners, moves = np.zeros(count, np.int8), np.zeros((count, 3), np.int32)
        prints = np.full((count, 2), fingerprint(str(start), ()), np.uint64)
        longest = min(deals.max_moves, start.game.longest_game)
        codes = np.zeros((count, longest * record), np.int16)
        terms = _coded(start.game, deals.lines), deals.opening_moves, deals.max_moves
        _play(start.board, deals.seeds.copy(), terms, digests, (winners, moves, prints), codes)
        lengths = moves.sum(axis=1).tolist() if record else []
        steps = [names[row[:length]] for row, length in zip(codes, lengths, strict=False)]
        return KernelGames(winners, moves, prints, steps)


@functools.cache
def _move_tables(game: Any) -> tuple[NDArray[np.object_], NDArray[np.uint64]]:
    names = [game.move_name(code) for code in range(game.move_codes)]
    return np.array(names, object), np.array([move_digest(name) for name in names], np.uint64)


@functools.cache
def _codes_by_name(game: Game) -> dict[str, int]:
    return {name: code for code, name in enumerate(_move_tables(game)[0])}


def _coded(game: Game, lines: Sequence[Sequence[str]]) -> NDArray[np.int64]:
    """A row for each line: its length, and then its moves."""
    rows = np.zeros((len(lines), 1 + max(map(len, lines), default=0)), np.int64)
    for row, line in zip(rows, lines, strict=True):
        row[: 1 + len(line)] = len(line), *(_codes_by_name(game)[move] for move in line)
    return rows


@kernel
def _play(
    start: Board,
    seeds: NDArray[np.uint64],
    terms: tuple[NDArray[np.int64], int, int],
    digests: NDArray[np.uint64],
    results: tuple[NDArray[np.int8], NDArray[np.int32], NDArray[np.uint64]],
    codes: NDArray[np.int16],
) -> None:
    winners, moves, prints = results
    for game in range(len(seeds)):
        board, length, (lines, opening_moves, max_moves) = start, 0, terms
        if game < len(lines):
            opening_moves = lines[game, 0]
        while not board.is_over() and length < max_moves:
            chooser = _OPENING if length < opening_moves else 1 if board.mover() > 0 else 2
            move = board.nth_move(below(draw(seeds[game], chooser), board.move_count()))
            if chooser == _OPENING and game < len(lines):
                move = lines[game, 1 + length]
            after = board.after(move)
            if chooser == _OPENING and after.is_over():
                opening_moves = 0
                continue
            if length < codes.shape[1]:
                codes[game, length] = move
            prints[game, 1] = mix(prints[game, 1] ^ digests[move])
            if chooser == _OPENING:
                prints[game, 0] = prints[game, 1]
            moves[game, chooser] += 1
            board, length = after, length + 1
        result = board.result()
        winners[game] = CAPPED if board.move_count() else 1 if result > 0 else 2 if result else 0
