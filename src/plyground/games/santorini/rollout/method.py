"""The method `rollout`: Max Berner's way to train a network for Santorini.

A round plays some games, labels each of their positions with the share of playouts that its mover
wins, and lowers the network's squared error on the latest labels.
"""

import copy
import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from plyground.agents.agent import Agent
from plyground.agents.alphabeta import Heuristic
from plyground.agents.random_player import RandomMoves
from plyground.core.models import Arrays, save_arrays, shaped
from plyground.core.options import Settings, option
from plyground.core.seeding import stream_seed
from plyground.core.threads import StopFlag
from plyground.games.santorini.board import CELLS
from plyground.games.santorini.five_rules import FiveRules
from plyground.games.santorini.rollout.agent import RolloutPlayer
from plyground.games.santorini.rollout.labelling import FIELDS, Labelled, label_game
from plyground.games.santorini.rollout.network import (
    INPUTS,
    MAX_LAYERS,
    MAX_WIDTH,
    SYMMETRIES,
    inputs_of,
    layer_shapes,
    network_of,
)
from plyground.learn import gradient
from plyground.learn.parallel_games import ParallelGames
from plyground.learn.run import MAX_GAMES, CountsGames, Round, SpreadMethod
from plyground.rules.board import MAX_LEGAL_MOVES
from plyground.rules.openings import play_opening
from plyground.rules.two_player import BuiltinGame
from plyground.search.rollouts import Player

_KEPT, _KEPT_HELD_OUT = 1_000_000, 20_000  # The latest positions.
_HELD_OUT_EVERY = 10  # Games.
_USES = 24  # How often a position is drawn, on average, in one of its eight symmetries.
_EXPLORER_NOISE = 0.6  # Careless games have more uneven positions, whose labels teach more.
_BATCH, _STEPS_A_CALL, _MEAN_STEPS = 256, 32, 5000
_INPUT_ORDERS = np.hstack([np.zeros((8, 1), int), 1 + SYMMETRIES, 1 + CELLS + SYMMETRIES])


@dataclass(frozen=True)
class Rollout(Settings, CountsGames, SpreadMethod[BuiltinGame]):
    """Fit a network to how often playouts win from each position, for the agent network."""

    BUDGET: ClassVar = ("games",)

    games: int | None = option(None, "Stop after this many games, in whole rounds.", (1, MAX_GAMES))
    round_games: int = option(2000, "Games in a round. Published: 10.", (1, 20_000))
    playouts: int = option(4, "Playouts that label a position. Published: 1000.", (1, 10**6))
    labeller: str = option(
        "heuristic",
        "Who plays the playouts: random, heuristic or network.",
        choices=("random", "heuristic", "network"),
    )
    layers: int = option(3, "Hidden layers.", (1, MAX_LAYERS))
    width: int = option(50, "Neurons in each.", (1, MAX_WIDTH))
    rate: float = option(0.002, "Adam's learning rate.", (1e-7, 0.1))
    test_games: int = option(20, "Games against random and heuristic after a round.", (0, 10_000))

    def for_game(self, game: BuiltinGame) -> "Rollout":
        gradient.check_installed()
        return self

    def trainer_with(
        self, game: BuiltinGame, seed: int, workers: ParallelGames
    ) -> "_RolloutTrainer":
        return _RolloutTrainer(self, game, seed, workers)


class _RolloutTrainer:
    def __init__(
        self, method: Rollout, game: BuiltinGame, seed: int, workers: ParallelGames
    ) -> None:
        self._method, self._game, self._seed = method, game, seed
        self._workers, self._stop, self._games = workers, workers.stop, 0
        self._descent = _new_descent(method, stream_seed(seed, 0, "weights"))
        nothing = Labelled(np.zeros((0, FIELDS), np.int64), np.zeros(0, np.float32))
        self._data = {"training": nothing, "held_out": nothing}
        # So that no clock counts compiling.
        _label(replace(method, playouts=1), self._descent.weights, [0], workers.stop)
        self._rivals = {
            "heuristic": Heuristic().build(game, workers.stop),
            "random": RandomMoves().build(game, workers.stop),
        }
        self._player()

    @property
    def fraction_done(self) -> float:
        return self._games / self._method.games if self._method.games else 0.0

    def train(self, seconds: float) -> Iterator[Round]:
        numbers = range(self._games, self._games + self._method.round_games)
        seeds = [stream_seed(self._seed, number, "rollout") for number in numbers]
        label = functools.partial(_label, self._method, self._descent.weights)
        games = self._workers.play(label, seeds)
        if self._stop:
            return
        held_out = [g for n, g in zip(numbers, games, strict=True) if n % _HELD_OUT_EVERY == 1]
        fresh = [g for n, g in zip(numbers, games, strict=True) if n % _HELD_OUT_EVERY != 1]
        before = copy.copy(self._descent), dict(self._data)
        self._keep("held_out", held_out, _KEPT_HELD_OUT)
        self._keep("training", fresh, _KEPT)
        self._fit(sum(len(game.labels) for game in fresh))
        if self._stop:  # Half a round would make the resumed run differ.
            self._descent, self._data = before
            return
        self._games, moves = numbers.stop, sum(len(game.labels) for game in games)
        yield Round(len(numbers), moves, self._strength() | self._errors())

    def snapshot(self) -> Arrays:
        data = {
            f"{use}_{k}": v for use, part in self._data.items() for k, v in part._asdict().items()
        }
        return self._descent.arrays() | data

    def restore(self, arrays: Arrays, games: int) -> None:
        self._descent.restore(arrays)
        self._games = games
        for use in self._data:
            count = len(arrays[f"{use}_labels"])
            self._data[use] = Labelled(
                shaped(arrays[f"{use}_boards"], np.int64, count, FIELDS),
                shaped(arrays[f"{use}_labels"], np.float32, count),
            )

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None:
        save_arrays(path, "model", origin, self._descent.weights)

    def _player(self) -> Agent:
        network = network_of(self._descent.weights, self._method.layers, self._method.width)
        return RolloutPlayer(views=1).playing(self._game, network, self._stop)

    def _keep(self, use: str, games: list[Labelled], most: int) -> None:
        columns = zip(self._data[use], *games, strict=True)
        self._data[use] = Labelled(*(np.concatenate(column)[-most:] for column in columns))

    def _fit(self, new_positions: int) -> None:
        boards, labels = self._data["training"]
        random = np.random.default_rng(stream_seed(self._seed, self._games, "batches"))
        size = _BATCH * _STEPS_A_CALL
        for _ in range(math.ceil(new_positions * _USES / size)):
            if self._stop:
                return
            rows = random.integers(len(labels), size=size)
            inputs = inputs_of(boards[rows])
            for turn, order in enumerate(_INPUT_ORDERS):
                inputs[turn::8] = inputs[turn::8, order]
            steps = _STEPS_A_CALL, _BATCH
            self._descent.descend(inputs.reshape(*steps, INPUTS), labels[rows].reshape(steps))

    def _errors(self) -> dict[str, float]:
        boards, labels = self._data["held_out"]
        if not len(labels):
            return {}
        error = math.sqrt(self._descent.loss(inputs_of(boards), labels))
        return {
            "held_out_error": round(error, 4),
            "error_of_mean": round(float(labels.std()), 4),
        }

    def _strength(self) -> dict[str, float]:
        """The share of games that the agent `network` wins, in pairs that share an opening."""
        player, games, shares = self._player(), self._method.test_games, {}
        for name, rival in self._rivals.items():
            wins = sum(self._wins(player, rival, number) for number in range(games))
            if games and not self._stop:
                shares[f"against_{name}"] = round(wins / games, 4)
        return shares

    def _wins(self, player: Agent, rival: Agent, number: int) -> bool:
        seed, side = stream_seed(self._seed, self._games, f"test {number // 2}"), 1 + number % 2
        state = play_opening(self._game.start(), seed, self._game.opening_moves).state
        player.reset(seed + 1)
        rival.reset(seed + 2)
        while not (state.over or self._stop):
            state = state.play((player if state.to_move == side else rival).choose(state))
        return bool(state.winner == side)


def _label(method: Rollout, model: Arrays, seeds: Sequence[int], stop: StopFlag) -> list[Labelled]:
    room, name = np.zeros(MAX_LEGAL_MOVES, np.int32), method.labeller
    explorer = Player(network_of(model, method.layers, method.width), _EXPLORER_NOISE, room)
    value = explorer.value if name == "network" else FiveRules()
    players = explorer, Player(value, float(name == "random"), room)
    return [label_game(*players, method.playouts, seed, stop.array) for seed in seeds if not stop]


def _new_descent(method: Rollout, seed: int) -> gradient.Descent:
    random, shapes = np.random.default_rng(seed), layer_shapes(method.layers, method.width)
    # He's scale for the weights, and zero for the biases.
    spreads = {name: (2 / shape[0]) ** 0.5 * (len(shape) - 1) for name, shape in shapes.items()}
    first = {name: random.normal(0, spreads[name], shape) for name, shape in shapes.items()}
    batches = np.zeros((_STEPS_A_CALL, _BATCH, INPUTS), np.float32)
    return gradient.Descent(first, _chances, method.rate, _MEAN_STEPS, (batches, batches[..., 0]))


def _chances(numpy: Any, weights: Any, values: Any) -> Any:
    layers = len(weights) // 2 - 1
    for layer in range(layers + 1):
        values = values @ weights[f"weights_{layer}"] + weights[f"biases_{layer}"]
        values = numpy.maximum(values, 0) if layer < layers else values
    return 0.5 + 0.5 * numpy.tanh(0.5 * values[:, 0])
