"""The model that `evolve` saves: the best and the median genome of every generation."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.models import reading_model, save_arrays, shaped
from plyground.core.options import check_number
from plyground.games.g2048.classics.evolve.genomes import Genes, gene_count
from plyground.games.g2048.rules.boards import Size

PICKS = ("best", "median")
MAX_HIDDEN, MAX_TRIALS = 256, 1000


class Lineage(NamedTuple):
    game: str
    size: Size
    options: Mapping[str, Any]
    genomes: Genes  # By generation, pick and gene.
    seeds: NDArray[np.int64]  # By generation and pick: the seed of its scoring games.


def save_lineage(
    path: Path, size: Size, genomes: Genes, seeds: NDArray[np.int64], origin: Mapping[str, Any]
) -> None:
    save_arrays(path, "model", {**origin, "size": str(size)}, {"genomes": genomes, "seeds": seeds})


def load_lineage(path: Path) -> Lineage:
    """Raises `FileError`."""
    with reading_model(path, "evolve") as (fields, arrays):
        size, generations = Size.parse(fields["size"]), max(len(arrays["seeds"]), 1)
        options = {key: fields["options"][key] for key in ("hidden", "inputs", "illegal", "trials")}
        check_number("hidden", options["hidden"], int, (1, MAX_HIDDEN))
        check_number("trials", options["trials"], int, (1, MAX_TRIALS))
        genes = gene_count(size.cells, options["hidden"])
        return Lineage(
            fields["game"],
            size,
            options,
            shaped(arrays["genomes"], np.float32, generations, len(PICKS), genes),
            shaped(arrays["seeds"], np.int64, generations, len(PICKS)),
        )
