"""The agent `evolved`, and the policy that it shares with the method `evolve`."""

import dataclasses
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import Agent, MoveValue
from plyground.agents.builtin import TrainedRecipe
from plyground.core.compiling import with_methods
from plyground.core.errors import SpecError
from plyground.core.options import check_number, option
from plyground.core.threads import StopFlag
from plyground.games.g2048.classics.evolve.genomes import Genes, Layers, activate
from plyground.games.g2048.classics.evolve.lineage import PICKS, Lineage, load_lineage
from plyground.games.g2048.rules.episodes import FIRST_POLICY_SLOT, NO_MOVE, RESIGNS
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, ILLEGAL, MOVES, Board
from plyground.games.g2048.search.kernel_agent import KernelAgent, check_model_size
from plyground.rules.game import RESIGN
from plyground.rules.units import Unit

SLOTS = FIRST_POLICY_SLOT + 1
ON_ILLEGAL = ("resign", "skip")
MAX_GENERATIONS = 10**6


@with_methods
class GenomePolicy(NamedTuple):
    """The genomes take turns: each plays `games_each` games of a batch."""

    genomes: Genes
    games_each: int
    skips_illegal: bool
    layers: Layers
    worths: NDArray[np.float64]

    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        activate(self.layers, self.genomes[game // self.games_each], rules, board, self.worths)
        wanted, choice = 0, NO_MOVE
        for direction in range(DIRECTIONS):
            if self.worths[direction] > self.worths[wanted]:
                wanted = direction
            better = choice == NO_MOVE or self.worths[direction] > self.worths[choice]
            if better and rules.slide(board, direction, FIRST_POLICY_SLOT)[1] != ILLEGAL:
                choice = direction
        return choice if self.skips_illegal or choice < 0 or choice == wanted else RESIGNS


def genome_policy(
    game: Game2048, genomes: Genes, games_each: int, hidden: int, inputs: str, illegal: str
) -> GenomePolicy:
    layers = Layers(inputs == "log", np.zeros(game.shape.cells), np.zeros(hidden))
    return GenomePolicy(genomes, games_each, illegal == "skip", layers, np.zeros(DIRECTIONS))


@dataclass(frozen=True)
class Evolved(TrainedRecipe):
    """A network bred by evolve: the best or the median of any generation."""

    generation: int | None = option(None, "From 1. Default: the last.", (1, MAX_GENERATIONS))
    pick: str = option("best", "By fitness in that generation: best or median.", choices=PICKS)
    illegal: str | None = option(
        None, "On an illegal choice: resign or skip. Default: as in training.", choices=ON_ILLEGAL
    )

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        lineage, place = self._find(game)
        check_model_size(self.model, lineage.size, game)
        options, genomes = lineage.options, np.array([lineage.genomes[place]])
        network = options["hidden"], options["inputs"], self.illegal or options["illegal"]
        policy = genome_policy(game, genomes, 2**62, *network)
        return _EvolvedAgent(
            game, policy, SLOTS, stop, Unit("the network's output", symmetric=False)
        )

    def scoring_games(self, game: Game2048) -> tuple[int, int]:
        """The seed and the number of the games that gave this agent its fitness."""
        lineage, place = self._find(game)
        if str(game) != lineage.game:
            raise SpecError(f"The scoring games were games of {lineage.game}, not of {game}.")
        return int(lineage.seeds[place]), lineage.options["trials"]

    def _find(self, game: Game2048) -> tuple[Lineage, tuple[int, int]]:
        lineage = load_lineage(self.path("evolve", game))
        generation = self.generation or len(lineage.seeds)
        check_number(f"For {self.model}, generation", generation, int, (1, len(lineage.seeds)))
        return lineage, (generation - 1, PICKS.index(self.pick))


class _EvolvedAgent(KernelAgent):
    def analyse(self, state: State2048) -> list[MoveValue]:
        moves = super().analyse(state)
        if moves and moves[0].move == RESIGN:
            wanted = MOVES[self.policy.worths.argmax()]
            reason = f"{self.value_unit.name}. Its largest is for {wanted}, which is illegal"
            return [dataclasses.replace(move, reason=reason) for move in moves]
        return moves
