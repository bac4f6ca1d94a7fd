"""The method `evolve`: Alex Baucom's genetic algorithm over small networks.

An agent's scoring games are games 0, 1, ... of a seed of its own, dealt as the arena deals them.
So `eval` replays them, and no result depends on which thread played what.
"""

import dataclasses
import math
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from plyground.agents.playing import MAX_SOLO_MOVES
from plyground.core.errors import SpecError
from plyground.core.models import Arrays, shaped
from plyground.core.options import Settings, option
from plyground.core.seeding import stream_seed
from plyground.core.threads import StopFlag
from plyground.games.g2048.classics.evolve.agent import (
    MAX_GENERATIONS,
    ON_ILLEGAL,
    SLOTS,
    genome_policy,
)
from plyground.games.g2048.classics.evolve.breeding import Breeding, next_generation, random_genes
from plyground.games.g2048.classics.evolve.genomes import Genes, gene_count
from plyground.games.g2048.classics.evolve.lineage import (
    MAX_HIDDEN,
    MAX_TRIALS,
    PICKS,
    save_lineage,
)
from plyground.games.g2048.rules import episodes
from plyground.games.g2048.rules.game import Game2048
from plyground.learn.run import Round

MAX_CELLS = 36
MAX_GENES = 2**25  # In one generation, and in all the genomes that the model keeps.
_PUBLISHED_GENERATIONS = 1000
_GAMES_A_BATCH = 400
_SEED_BITS = 48  # Few enough for any reader of JSON.
_RESULT = np.dtype([(name, np.float64) for name in ("score", "moves", "top", "sum")])


@dataclass(frozen=True)
class Evolve(Settings):
    """Breed small networks by a genetic algorithm (Alex Baucom), for the agent evolved."""

    BUDGET: ClassVar = ("generations",)

    population: int = option(1500, "Agents in a generation.", (2, 10**6))
    generations: int | None = option(
        None,
        f"Stop when the run has this many. Default: {_PUBLISHED_GENERATIONS}, unless minutes or "
        "games are given.",
        (1, MAX_GENERATIONS),
    )
    hidden: int = option(8, "Neurons in the hidden layer.", (1, MAX_HIDDEN))
    spread: float = option(1.0, "Genes are drawn between minus and plus this.", (0.001, 100))
    survival: float = option(0.5, "The share of a generation that survives.", (0, 0.99))
    elite: int = option(1, "How many of the best always survive.", (0, 10**6))
    crossover: float = option(0.7, "The chance that two children cross their parents.", (0, 1))
    mutation: float = option(0.001, "The chance that a child's gene is redrawn.", (0, 1))
    nudge: float = option(
        0.0, "Above 0, a mutation moves a gene by up to this share of spread instead.", (0, 10)
    )
    pressure: float = option(
        1.0, "Agents are drawn in proportion to fitness to this power.", (0, 100)
    )
    trials: int = option(1, "Games that an agent's fitness is the mean of.", (1, MAX_TRIALS))
    fitness: str = option(
        "tiles",
        "tiles (top x top tile + sum of tiles), score or moves.",
        choices=("tiles", "score", "moves"),
    )
    top: float = option(10.0, "The weight of the top tile in fitness=tiles.", (0, 10**6))
    inputs: str = option("raw", "raw tiles, or log for their logarithms.", choices=("raw", "log"))
    illegal: str = option(
        "resign", "On an illegal choice: resign, or skip to the next output.", choices=ON_ILLEGAL
    )
    fresh: int = option(
        20, "New games that each generation's best and median play, for the log.", (1, 10**4)
    )

    @property
    def ends(self) -> bool:
        return self.generations is not None

    def budgeted(self, games: int | None, timed: bool) -> "Evolve":
        if games and self.generations:
            raise SpecError("Give the number of generations or the number of games, not both.")
        generations = self.generations or (None if timed else _PUBLISHED_GENERATIONS)
        if games:
            generations = math.ceil(games / (self.population * self.trials))
        return dataclasses.replace(self, generations=generations)

    def for_game(self, game: Game2048) -> "Evolve":
        if game.shape.cells > MAX_CELLS:
            raise SpecError(f"evolve plays boards of at most {MAX_CELLS} cells, not {game.shape}.")
        if self.elite >= self.population:
            raise SpecError(f"elite must be less than the population, {self.population}.")
        genes = gene_count(game.shape.cells, self.hidden)
        for name, most in (
            ("population", min(MAX_GENES // genes, MAX_GENES // 4 // self.trials)),
            ("generations", _most_generations(genes)),
        ):
            if (getattr(self, name) or 0) > most:
                raise SpecError(f"With these settings, {name} may be at most {most:,}.")
        return self

    def trainer(self, game: Game2048, seed: int, jobs: int, stop: StopFlag) -> "_EvolutionTrainer":
        return _EvolutionTrainer(self, game, seed, jobs, stop)


def _most_generations(genes: int) -> int:
    return min(MAX_GENERATIONS, MAX_GENES // len(PICKS) // genes)


class _EvolutionTrainer:
    def __init__(
        self, method: Evolve, game: Game2048, seed: int, jobs: int, stop: StopFlag
    ) -> None:
        self._method, self._game, self._seed = method, game, seed
        self._jobs, self._stop = jobs, stop
        self._breeding = Breeding(*(getattr(method, name) for name in Breeding._fields))
        self._genes = gene_count(game.shape.cells, method.hidden)
        self._last = method.generations or _most_generations(self._genes)
        # The last generation that played, and the picks of every generation.
        self._genomes: Genes = np.zeros((method.population, self._genes), np.float32)
        self._fitness = np.zeros(method.population)
        self._picked: list[Genes] = []
        self._picked_seeds: list[NDArray[np.int64]] = []
        self._play(self._genomes[:0], np.zeros(0, np.int64), 1)

    @property
    def fraction_done(self) -> float:
        return len(self._picked) / self._last

    def train(self, seconds: float) -> Iterator[Round]:
        deadline = time.perf_counter() + seconds
        with ThreadPoolExecutor(self._jobs) as pool:
            while self.fraction_done < 1 and (done := self._generation(pool)):
                yield done
                if time.perf_counter() > deadline:
                    break

    def snapshot(self) -> Arrays:
        return {"population": self._genomes, "fitness": self._fitness, **self._lineage()}

    def restore(self, arrays: Arrays, games: int) -> None:
        self._genomes = shaped(arrays["population"], np.float32, *self._genomes.shape)
        self._fitness = shaped(arrays["fitness"], np.float64, *self._fitness.shape)
        picks = games // self._method.population // self._method.trials, len(PICKS)
        self._picked = list(shaped(arrays["genomes"], np.float32, *picks, self._genes))
        self._picked_seeds = list(shaped(arrays["seeds"], np.int64, *picks))

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None:
        if self._picked:
            save_lineage(path, self._game.shape, origin=origin, **self._lineage())

    def _lineage(self) -> Arrays:
        return {
            "genomes": np.array(self._picked, np.float32).reshape(-1, len(PICKS), self._genes),
            "seeds": np.array(self._picked_seeds, np.int64).reshape(-1, len(PICKS)),
        }

    def _generation(self, pool: ThreadPoolExecutor) -> Round | None:
        """Breed and play the next generation. If that is stopped, nothing has changed."""
        method, number = self._method, len(self._picked) + 1
        random = np.random.default_rng(stream_seed(self._seed, number, "breeding"))
        if number == 1:
            genomes = random_genes(self._breeding, random, *self._genomes.shape)
        else:
            genomes = next_generation(self._breeding, self._genomes, self._fitness, random)
        seeds = random.integers(2**_SEED_BITS, size=method.population)
        fresh_seeds = random.integers(2**_SEED_BITS, size=1).repeat(len(PICKS))
        results = self._play_in_batches(pool, genomes, seeds, method.trials)
        fitness = self._fitness_of(results)
        picks = np.argsort(-fitness, kind="stable")[[0, method.population // 2]]
        fresh = self._play_in_batches(pool, genomes[picks], fresh_seeds, method.fresh)
        if self._stop:
            return None
        self._genomes, self._fitness = genomes, fitness
        self._picked.append(genomes[picks])
        self._picked_seeds.append(seeds[picks])
        measures = {"generation": number, "mean_score": round(float(results["score"].mean()), 1)}
        for pick, agent, again in zip(PICKS, picks, fresh, strict=True):
            measures |= self._summary(pick, results[agent]) | self._summary(f"{pick}_fresh", again)
            measures[f"{pick}_seed"] = int(seeds[agent])
        return Round(results.size, int(results["moves"].sum()), measures)

    def _summary(self, name: str, results: NDArray[np.void]) -> dict[str, Any]:
        return {
            f"{name}_score": round(float(results["score"].mean()), 1),
            f"{name}_fitness": round(float(self._fitness_of(results)), 1),
            f"{name}_top_tile": int(np.sort(results["top"])[len(results) // 2]),
        }

    def _fitness_of(self, results: NDArray[np.void]) -> Any:
        if self._method.fitness == "tiles":
            return (self._method.top * results["top"] + results["sum"]).mean(axis=-1)
        return results[self._method.fitness].mean(axis=-1)

    def _play_in_batches(
        self, pool: ThreadPoolExecutor, genomes: Genes, seeds: NDArray[np.int64], games_each: int
    ) -> NDArray[np.void]:
        size = max(1, min(_GAMES_A_BATCH // games_each, len(genomes) // self._jobs))
        batches = pool.map(
            lambda first: self._play(genomes[first:][:size], seeds[first:][:size], games_each),
            range(0, len(genomes), size),
        )
        return np.concatenate(list(batches))

    def _play(self, genomes: Genes, seeds: NDArray[np.int64], games_each: int) -> NDArray[np.void]:
        """A row of results for each genome."""
        game, method, results = (
            self._game,
            self._method,
            np.zeros(len(genomes) * games_each, _RESULT),
        )
        if not self._stop:
            chance = [
                stream_seed(s, n, "chance") for s in seeds.tolist() for n in range(games_each)
            ]
            games = episodes.new_games(game, chance, [0] * len(chance))
            network = method.hidden, method.inputs, method.illegal
            policy = genome_policy(game, genomes, games_each, *network)
            for _ in episodes.play_out(
                game.fastest_rules(SLOTS), policy, games, MAX_SOLO_MOVES, self._stop
            ):
                pass
            tiles = 1 << games.ranks.astype(np.int64) & ~1
            results["score"], results["moves"] = games.scores, games.moves
            results["top"], results["sum"] = tiles.max(axis=1), tiles.sum(axis=1)
        return results.reshape(-1, games_each)
