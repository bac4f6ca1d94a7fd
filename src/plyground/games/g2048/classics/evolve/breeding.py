"""One generation of the genetic algorithm to the next."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.games.g2048.classics.evolve.genomes import Genes

_LEAST_FITNESS = 1e-9  # A score of 0 still has some chance, so that enough can be drawn.


class Breeding(NamedTuple):
    """See the options of `evolve`."""

    survival: float
    elite: int
    crossover: float
    mutation: float
    spread: float
    pressure: float
    nudge: float


def random_genes(breeding: Breeding, random: np.random.Generator, *shape: int) -> Genes:
    return random.uniform(-breeding.spread, breeding.spread, shape).astype(np.float32)


def next_generation(
    breeding: Breeding, genomes: Genes, fitness: NDArray[np.float64], random: np.random.Generator
) -> Genes:
    """The survivors, unchanged, and then their children."""
    population, genes = genomes.shape
    log_weights = breeding.pressure * np.log(np.maximum(fitness, _LEAST_FITNESS))
    # The largest of these keys are a draw without replacement, in proportion to the weights.
    keys = log_weights + random.gumbel(size=population)
    keys[np.argsort(-fitness, kind="stable")[: breeding.elite]] = np.inf
    count = min(max(round(breeding.survival * population), breeding.elite, 1), population - 1)
    survivors = np.argsort(-keys, kind="stable")[:count]

    pairs = (population - count + 1) // 2
    weights = np.exp(log_weights[survivors] - log_weights[survivors].max())
    mothers, fathers = genomes[random.choice(survivors, (2, pairs), p=weights / weights.sum())]
    cuts = np.where(random.random(pairs) < breeding.crossover, random.integers(1, genes, pairs), 0)
    swapped = np.arange(genes) < cuts[:, None]
    crossed = np.where(swapped, fathers, mothers), np.where(swapped, mothers, fathers)
    children = np.concatenate(crossed)[: population - count]

    mutated = random.random(children.shape) < breeding.mutation
    changes = random_genes(breeding, random, int(mutated.sum()))
    children[mutated] = children[mutated] + breeding.nudge * changes if breeding.nudge else changes
    return np.concatenate([genomes[survivors], children])
