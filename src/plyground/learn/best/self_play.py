"""Games of a network against itself, as any worker plays them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plyground.agents.trained_search import PRUNING, TrainedNetwork
from plyground.core.clock import Timer
from plyground.core.threads import StopFlag
from plyground.learn.best import episodes
from plyground.learn.best.descent import LabelledPositions
from plyground.learn.best.episodes import MOVER, MOVES, NOTES, WORK, Episode
from plyground.rules.sequential import SequentialGame
from plyground.search.alphabeta import GAME, NO_MOVE, NODE_LIMIT, new_search
from plyground.search.expectimax import new_lookahead
from plyground.search.runner import Runner
from plyground.search.selective import new_guide

_TABLE_BITS = 14
_LOWEST = -1e38  # A network reads NaN as its first mark, and a checkpoint holds only numbers.


class Exploration(NamedTuple):
    """As in `Episode`."""

    opening: int
    slips: float
    look_back: float
    discount: float


class PlayedEpisode(NamedTuple):
    """`work` is the positions that its searches looked at."""

    positions: LabelledPositions
    moves: int
    work: int


@dataclass(frozen=True)
class SelfPlayRound:
    """`nodes` is for a game for two without chance. Any other is searched one move deep."""

    game: SequentialGame
    network: TrainedNetwork
    nodes: int
    most_turns: int
    exploration: Exploration

    def __call__(self, seeds: Sequence[int], stop: StopFlag) -> list[PlayedEpisode]:
        game, runner, turns = self.game, Runner(self.game), self.most_turns
        value, kernels = self.network.value_for(game), runner.module(episodes)
        episode = Episode(
            np.zeros((turns, self.network.weights.layout.size), np.float32),
            np.zeros((turns, NOTES)),
            np.zeros(turns, np.float32),
            np.zeros(WORK + 1, np.int64),
            runner.new_store(1),
            np.zeros(1, np.uint64),
            *self.exploration,
        )
        if game.is_pure_duel:
            search, guide = (
                new_search(_TABLE_BITS, stop.array, Timer().array),
                new_guide(value, PRUNING),
            )
        else:
            lookahead = new_lookahead(stop.array, Timer().array, game.is_solo)
            lookahead.counts[NODE_LIMIT] = 2**62
        played, start = [], game.start()
        for seed in seeds:
            episode.streams[0], episode.counts[:] = seed, 0
            with runner.board_of(start) as board:
                if game.is_pure_duel:
                    search.counts[GAME] += 1
                    guide.killers[:] = NO_MOVE
                    count = kernels.play_duel(episode, search, guide, self.nodes, board)
                else:
                    count = kernels.play_with_luck(episode, lookahead, value, board)
            if stop:
                break
            seats = (episode.notes[:count, MOVER] < 0).astype(np.uint8)
            kept = LabelledPositions(
                np.nan_to_num(episode.numbers[:count], nan=_LOWEST),
                seats,
                episode.labels[:count].copy(),
            )
            played.append(
                PlayedEpisode(kept, int(episode.counts[MOVES]), int(episode.counts[WORK]))
            )
        return played
