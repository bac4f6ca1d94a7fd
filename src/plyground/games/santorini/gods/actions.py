"""The actions that each god adds to an environment. Trained policies rely on their order."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from plyground.games.santorini.board import CELL_NAMES, CELLS, DISTANCES, NEIGHBOURS, cells_of
from plyground.games.santorini.gods import turns
from plyground.games.santorini.gods.powers import POWERS

_BESIDE = [cells_of(cells) for cells in NEIGHBOURS.tolist()]


def power_actions(gods: Sequence[str]) -> Iterator[str]:
    """In one order, whichever side has which god."""
    for god in POWERS:
        if god in gods:
            yield from _hermes() if god == "hermes" else _artemis() * (god == "artemis")
            yield from map(turns.power_turn_name, _turns_with_one_step(god))


def walk_action(ends: Iterable[int], build: int) -> str:
    """Hermes's walks go by where they end. With their starts too, they would be a million."""
    return f">({','.join(CELL_NAMES[cell] for cell in sorted(ends))})^{CELL_NAMES[build]}"


def _hermes() -> list[str]:
    return [
        walk_action(ends, build)
        for ends in itertools.combinations(range(CELLS), 2)
        for build in sorted({*_BESIDE[ends[0]], *_BESIDE[ends[1]]} - {*ends})
    ]


def _artemis() -> list[str]:
    return [
        f"{CELL_NAMES[origin]}>{CELL_NAMES[target]}{ending}"
        for origin, target in zip(*(DISTANCES == 2).nonzero(), strict=True)
        for ending in (*(f"^{CELL_NAMES[build]}" for build in _BESIDE[target]), "#")
    ]


def _turns_with_one_step(god: str) -> Iterator[int]:
    for origin in range(CELLS):
        for target in _BESIDE[origin]:
            behind = 2 * target - origin
            kind, extras = {
                "apollo": (turns.SWAP, [origin]),
                "atlas": (turns.DOME, [0]),
                "demeter": (turns.TWO_BUILDS, _BESIDE[target]),
                "hephaestus": (turns.TWO_BLOCKS, [0]),
                "minotaur": (turns.PUSH, [behind] * (behind in _BESIDE[target])),
                "prometheus": (turns.BUILD_FIRST, _BESIDE[origin]),
            }.get(god, (turns.PLAIN, []))
            for extra, build in itertools.product(extras, _BESIDE[target]):
                is_forced_to = kind in (turns.SWAP, turns.PUSH) and build == extra
                if not (is_forced_to or (kind == turns.TWO_BUILDS and build <= extra)):
                    yield turns.pack_turn(kind, origin, target, extra, 0) + build
