"""Making a pattern network small enough to ship: drop rare rows, and compress the rest.

python -m plyground.learn.shrink_patterns RUN OUT.safetensors.xz --least 10
"""

from pathlib import Path
from typing import Annotated

import typer

from plyground.core import folder, shipping
from plyground.core.files import replaced
from plyground.core.models import load_arrays, load_fields, save_arrays

_ORIGIN = ("game", "method", "options", "seed", "games", "moves")


def shrink(
    run: Path,
    out: Path,
    least: Annotated[int, typer.Option(help="Drop the rows that were met fewer times.")],
) -> None:
    """Write a run's network as a compressed model."""
    trained = load_arrays(run / folder.CHECKPOINT, "checkpoint").arrays
    kept = (trained["meetings"] >= least) & trained["rows"].any(axis=1)
    arrays = {name: trained[name][kept] for name in ("numbers", "rows")}
    fields = load_fields(run / folder.MODEL, "model")
    origin = {key: fields[key] for key in _ORIGIN} | {"shrunk": {"least": least}}
    with replaced(out) as temporary:
        save_arrays(temporary, "model", origin, arrays | {"heads": trained["heads"]})
        shipping.compress(temporary)
    typer.echo(f"Kept {kept.sum():,} of {len(kept):,} rows, in {out.stat().st_size:,} bytes.")


if __name__ == "__main__":
    typer.run(shrink)
