"""Making a trained network small enough to ship: round its weights, prune them, compress them.

python -m plyground.games.g2048.ntuple.shrink RUN OUT.safetensors.xz --step 16 --least 4
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from plyground.core import folder, shipping
from plyground.core.files import replaced
from plyground.core.models import load_arrays, load_fields
from plyground.games.g2048.ntuple import sparse
from plyground.games.g2048.ntuple.network_file import load_network, save_network

_ORIGIN = ("game", "options", "seed", "games", "moves")


def shrink(
    run: Path,
    out: Path,
    step: Annotated[float, typer.Option(help="Round weights to this many points.")],
    least: Annotated[float, typer.Option(help="Drop weights with less use x steps^2 than this.")],
) -> None:
    """Write a run's network as a compressed model.

    Dropping a weight adds its square to the squared error of every board that uses it, so the
    weights that go are those with the least square times use. A weight's use is taken to be the
    sum of its error sizes, which the checkpoint holds.
    """
    network = load_network(run / folder.MODEL)
    trained = load_arrays(run / folder.CHECKPOINT, "checkpoint").arrays
    steps = np.rint(trained["weights"] * np.float32(network.unit / step))
    if np.abs(steps).max() > np.iinfo(np.int16).max:
        raise typer.BadParameter("The step is too small for 16 bits.")
    steps[(trained["sums"] >> 16) * steps**2 < least] = 0
    weights = np.zeros_like(network.weights)
    sparse.unpack(trained["present"], steps.astype(np.int16), weights)

    fields = load_fields(run / folder.MODEL, "model")
    origin = {key: fields[key] for key in _ORIGIN} | {"shrunk": {"step": step, "least": least}}
    with replaced(out) as temporary:
        save_network(temporary, replace(network, weights=weights, unit=step), origin)
        shipping.compress(temporary)
    kept, size = np.count_nonzero(steps), out.stat().st_size
    typer.echo(f"Kept {kept:,} of {len(steps):,} trained weights, in {size:,} bytes.")


if __name__ == "__main__":
    typer.run(shrink)
