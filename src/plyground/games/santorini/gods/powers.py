"""The ten simple gods, each as its rule in words and in code.

A god changes where a worker can step, or what a turn can hold besides the step. The first kind
gives two sets of cells: the steps that a build follows, and those that win. The second adds turns
to those found, and each of them leads to a position that no other turn does.
"""

from typing import TYPE_CHECKING

from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import count_bits, trailing_zeros
from plyground.games.santorini.board import ALL, CELLS, NEIGHBOURS, WINS, free_cells
from plyground.games.santorini.gods import turns
from plyground.games.santorini.gods.turns import Found, pack_turn

if TYPE_CHECKING:
    from plyground.games.santorini.gods.board import GodsBoard

POWERS: dict[str, str] = {}  # In the order of the gods' numbers, on which models rely.
CLIMBED = 16  # Added to Athena's number from her step up until her next turn.
_WEST = sum(1 << cell for cell in range(0, CELLS, 5))
_EAST = _WEST << 4
Steps = tuple[int, int]


def _god(name: str, power: str) -> int:
    POWERS[name] = power
    return len(POWERS) - 1


@inlined
def _higher(board: "GodsBoard", cell: int) -> int:
    if board.second >> cell & 1:
        return board.domes if board.third >> cell & 1 else board.third
    return board.second if board.first >> cell & 1 else board.first


@inlined
def _as_high(board: "GodsBoard", cell: int) -> int:
    """The cells that are at least as high as this one."""
    if board.second >> cell & 1:
        return board.third if board.third >> cell & 1 else board.second
    return board.first if board.first >> cell & 1 else ALL


@inlined
def within_climb(board: "GodsBoard", cell: int) -> int:
    """The cells beside this one that are not too high to step to, whoever stands there."""
    on_first, on_second = board.first >> cell & 1, board.second >> cell & 1
    too_high = board.domes if on_second else board.third if on_first else board.second
    return int(NEIGHBOURS[cell] & ~(too_high | _athena(board, cell)))


@inlined
def _with_wins(board: "GodsBoard", origin: int, targets: int) -> Steps:
    wins = 0 if board.third >> origin & 1 else targets & board.third
    return targets & ~wins, wins


MORTAL = _god("mortal", "No power.")


@inlined
def mortal_steps(board: "GodsBoard", origin: int) -> Steps:
    return _with_wins(board, origin, within_climb(board, origin) & free_cells(board))


APOLLO = _god("apollo", "May step onto a rival's cell, and the two workers swap places.")


@inlined
def _apollo(board: "GodsBoard", origin: int) -> Steps:
    return _with_wins(board, origin, within_climb(board, origin) & ~board.own)


ARTEMIS = _god("artemis", "May step twice, but not back to where she began. Either step may win.")


@inlined
def _artemis(board: "GodsBoard", origin: int) -> Steps:
    steps, wins = mortal_steps(board, origin)
    halfway = steps
    while halfway:
        further = mortal_steps(board, trailing_zeros(halfway))
        steps, wins, halfway = steps | further[0], wins | further[1], halfway & halfway - 1
    return steps, wins


ATHENA = _god("athena", "After she steps up, the rival cannot step up in the next turn.")


@inlined
def _athena(board: "GodsBoard", cell: int) -> int:
    """The cells that she forbids to a rival's worker."""
    return _higher(board, cell) if board.other_god & CLIMBED else 0


ATLAS = _god("atlas", "May build a dome on any level.")


@inlined
def _atlas(board: "GodsBoard", found: Found, count: int, step: Steps, builds: int) -> int:
    turn = pack_turn(turns.DOME, step[0], step[1], 0, 0)
    return found.add_turns(count, turn, builds & ~board.third)


DEMETER = _god("demeter", "May build a second time, on another cell.")


@inlined
def _demeter(found: Found, count: int, step: Steps, builds: int) -> int:
    while builds:
        turn = pack_turn(turns.TWO_BUILDS, step[0], step[1], trailing_zeros(builds), 0)
        builds &= builds - 1
        count = found.add_turns(count, turn, builds)
    return count


HEPHAESTUS = _god("hephaestus", "May build two blocks at once, on a cell of level 0 or 1.")


@inlined
def _hephaestus(board: "GodsBoard", found: Found, count: int, step: Steps, builds: int) -> int:
    turn = pack_turn(turns.TWO_BLOCKS, step[0], step[1], 0, 0)
    return found.add_turns(count, turn, builds & ~board.second)


HERMES = _god(
    "hermes",
    "Instead of a usual step, may move both workers any distance, or none, each on its own level. "
    "Either then builds.",
)


@inlined
def level_region(board: "GodsBoard", cell: int) -> int:
    """Where a worker can walk on its level. It passes its partner, since the two are alike."""
    floor = _as_high(board, cell) & ~_higher(board, cell) & ~board.other
    region, grown = 0, 1 << cell
    while grown != region:
        region = grown
        wide = region | (region & ~_WEST) >> 1 | (region & ~_EAST) << 1
        grown = (wide | wide << 5 | wide >> 5) & floor
    return region


@inlined
def _hermes(board: "GodsBoard", found: Found, count: int) -> int:
    one, two = trailing_zeros(board.own), trailing_zeros(board.own & board.own - 1)
    firsts, seconds = level_region(board, one), level_region(board, two)
    is_shared = firsts == seconds
    while firsts:
        first = trailing_zeros(firsts)
        firsts &= firsts - 1
        others = firsts if is_shared else seconds
        while others:
            second = trailing_zeros(others)
            others &= others - 1
            ends = 1 << first | 1 << second
            left, reached = board.own & ~ends, ends & ~board.own
            turn = pack_turn(turns.BOTH_MOVE if left else turns.STAY, one, first, two, second)
            if count_bits(left) == 1:
                turn = pack_turn(turns.PLAIN, trailing_zeros(left), trailing_zeros(reached), 0, 0)
            beside = NEIGHBOURS[first] | NEIGHBOURS[second]
            count = found.add_turns(count, turn, beside & ~(ends | board.other | board.domes))
    return count


MINOTAUR = _god(
    "minotaur",
    "May step onto a rival's cell, and push that worker one cell straight back, if it is free.",
)


@inlined
def _minotaur(board: "GodsBoard", origin: int) -> Steps:
    near, free = within_climb(board, origin), free_cells(board)
    targets, rivals = near & free, near & board.other
    while rivals:
        rival = trailing_zeros(rivals)
        rivals &= rivals - 1
        behind = 2 * rival - origin
        if 0 <= behind < CELLS and (NEIGHBOURS[rival] & free) >> behind & 1:
            targets |= 1 << rival
    return _with_wins(board, origin, targets)


PAN = _god("pan", "Also wins by stepping down two levels or more.")


@inlined
def _pan(board: "GodsBoard", origin: int) -> Steps:
    steps, wins = mortal_steps(board, origin)
    too_near = board.second if board.third >> origin & 1 else board.first
    drops = steps & ~too_near if board.second >> origin & 1 else 0
    return steps & ~drops, wins | drops


PROMETHEUS = _god(
    "prometheus", "May also build before he steps, with the same worker. He then cannot step up."
)


@inlined
def _prometheus(board: "GodsBoard", found: Found, count: int, step: Steps, builds: int) -> int:
    origin, target = step
    if _higher(board, origin) >> target & 1:
        return count
    level = _as_high(board, origin) & 1 << target
    firsts = NEIGHBOURS[origin] & free_cells(board) & ~level
    either = firsts & builds  # Two builds among these can come in either order.
    while firsts:
        first = trailing_zeros(firsts)
        firsts &= firsts - 1
        repeated = either & (1 << first) - 1 if either >> first & 1 else 0
        turn = pack_turn(turns.BUILD_FIRST, origin, target, first, 0)
        count = found.add_turns(count, turn, builds & ~repeated & ~(board.third & 1 << first))
    return count


@inlined
def steps_of(board: "GodsBoard", origin: int) -> Steps:
    if board.own_god == APOLLO:
        return _apollo(board, origin)
    if board.own_god == ARTEMIS:
        return _artemis(board, origin)
    if board.own_god == MINOTAUR:
        return _minotaur(board, origin)
    if board.own_god == PAN:
        return _pan(board, origin)
    return mortal_steps(board, origin)


@kernel
def find_turns(board: "GodsBoard", found: Found) -> int:
    """Those of a side whose workers are placed, in a game that nobody has won."""
    god, workers, count = board.own_god, board.own, 0
    while workers:
        origin = trailing_zeros(workers)
        workers &= workers - 1
        targets, wins = steps_of(board, origin)
        while wins:
            turn = pack_turn(turns.PLAIN, origin, trailing_zeros(wins), 0, 0)
            count, wins = found.add_turns(count, turn, 1 << WINS), wins & wins - 1
        if god == HERMES:
            targets &= ~level_region(board, origin)
        while targets:
            count = _after_step(board, found, count, (origin, trailing_zeros(targets)))
            targets &= targets - 1
    return _hermes(board, found, count) if god == HERMES else count


@inlined
def _after_step(board: "GodsBoard", found: Found, count: int, step: Steps) -> int:
    (origin, target), god = step, board.own_god
    kind, room, forced_to = turns.PLAIN, free_cells(board) | 1 << origin, 0
    if board.other >> target & 1:
        kind = turns.SWAP if god == APOLLO else turns.PUSH
        forced_to = origin if god == APOLLO else 2 * target - origin
        room &= ~(1 << forced_to)
    builds = NEIGHBOURS[target] & room
    count = found.add_turns(count, pack_turn(kind, origin, target, forced_to, 0), builds)
    if god == ATLAS:
        return _atlas(board, found, count, step, builds)
    if god == DEMETER:
        return _demeter(found, count, step, builds)
    if god == HEPHAESTUS:
        return _hephaestus(board, found, count, step, builds)
    if god == PROMETHEUS:
        return _prometheus(board, found, count, step, builds)
    return count
