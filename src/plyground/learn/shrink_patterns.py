"""Making a pattern network small enough to ship: drop rare rows, round the rest, compress them.

python -m plyground.learn.shrink_patterns RUN OUT.safetensors.xz --step 16 --least 10
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from plyground.core import folder, shipping
from plyground.core.files import replaced
from plyground.core.models import load_arrays, load_fields, save_arrays
from plyground.search.pattern_network import ONE

_ORIGIN = ("game", "method", "options", "seed", "games", "moves")


def shrink(
    run: Path,
    out: Path,
    step: Annotated[int, typer.Option(help=f"Round to so many parts in {ONE}.", min=1, max=ONE)],
    least: Annotated[int, typer.Option(help="Drop the rows that were met fewer times.")],
) -> None:
    """Write a run's network as a compressed model."""
    trained = load_arrays(run / folder.CHECKPOINT, "checkpoint").arrays
    steps = np.rint(trained["floats"] * np.float32(ONE / step)).astype(np.int16)
    kept = (trained["meetings"] >= least) & steps.any(axis=1)
    arrays = {"numbers": trained["numbers"][kept], "rows": steps[kept], "heads": trained["heads"]}
    fields = load_fields(run / folder.MODEL, "model")
    origin = {key: fields[key] for key in _ORIGIN} | {"shrunk": {"step": step, "least": least}}
    with replaced(out) as temporary:
        save_arrays(temporary, "model", origin, arrays | {"step": np.array([step], np.int16)})
        shipping.compress(temporary)
    typer.echo(f"Kept {kept.sum():,} of {len(kept):,} rows, in {out.stat().st_size:,} bytes.")


if __name__ == "__main__":
    typer.run(shrink)
