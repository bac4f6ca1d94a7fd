"""Each god's rule, slowly and step by step, as the rule book has it."""

import itertools
from typing import NamedTuple

CELLS = [column + row for row in "54321" for column in "ABCDE"]
BESIDE = {
    a: [
        b
        for b in CELLS
        if a != b and all(abs(ord(x) - ord(y)) <= 1 for x, y in zip(a, b, strict=True))
    ]
    for a in CELLS
}


class Turn(NamedTuple):
    """So far. `text` is what a person would type for it."""

    heights: dict
    own: frozenset
    other: frozenset
    is_curbed: bool
    text: str = ""
    worker: str = ""
    climbed: bool = False
    drop: int = 0
    won: bool = False

    def is_free(self, cell):
        return cell in CELLS and self.heights[cell] < 4 and cell not in self.own | self.other


def picks(turn):
    return [turn._replace(worker=cell, text=f"{turn.text} {cell}") for cell in sorted(turn.own)]


def steps(turn, forced_to=None):
    for cell in BESIDE[turn.worker]:
        rise, other = turn.heights[cell] - turn.heights[turn.worker], turn.other
        if cell in other and forced_to and (place := forced_to(turn, cell)):
            other = other - {cell} | {place}
        elif not turn.is_free(cell):
            continue
        if rise <= (0 if turn.is_curbed else 1):
            yield turn._replace(
                own=turn.own - {turn.worker} | {cell},
                other=other,
                worker=cell,
                text=f"{turn.text}>{cell}",
                climbed=rise > 0,
                drop=-rise,
                won=rise > 0 and turn.heights[cell] == 3,
            )


def builds(turns, dome=False, where=lambda turn, cell: True):
    """A turn that has won comes through as it is."""
    for turn in turns:
        yield from [turn] * turn.won
        for cell in BESIDE[turn.worker]:
            if not turn.won and turn.is_free(cell) and where(turn, cell):
                heights = turn.heights | {cell: 4 if dome else turn.heights[cell] + 1}
                mark = "X" * (dome and turn.heights[cell] < 3)
                yield turn._replace(heights=heights, text=f"{turn.text}^{cell}{mark}")


def first_steps(turn, forced_to=None):
    return [after for picked in picks(turn) for after in steps(picked, forced_to)]


def mortal(turn):
    return list(builds(first_steps(turn)))


def apollo(turn):
    return builds(first_steps(turn, lambda turn, cell: turn.worker))


def artemis(turn):
    twice = [b for a in first_steps(turn) if not a.won for b in steps(a) if b.own != turn.own]
    return [*mortal(turn), *builds(twice)]


def atlas(turn):
    return [*mortal(turn), *builds(first_steps(turn), dome=True)]


def demeter(turn):
    return [*mortal(turn), *builds(mortal(turn), where=lambda turn, cell: cell != turn.text[-2:])]


def hephaestus(turn):
    def again(turn, cell):
        return cell == turn.text[-2:] and turn.heights[cell] < 3

    return [*mortal(turn), *builds(mortal(turn), where=again)]


def hermes(turn):
    walked, waiting = {turn.own}, [turn]
    while waiting:
        for after in first_steps(waiting.pop()):
            if after.drop == 0 and after.own not in walked:
                walked.add(after.own)
                waiting.append(after)
    walks = [
        turn._replace(own=ends, worker=worker, text=">({},{})".format(*sorted(ends)))
        for ends in walked
        for worker in ends
    ]
    return [*mortal(turn), *builds(walks)]


def minotaur(turn):
    def behind(turn, cell):
        place = "".join(chr(2 * ord(b) - ord(a)) for a, b in zip(turn.worker, cell, strict=True))
        return turn.is_free(place) and place

    return builds(first_steps(turn, behind))


def pan(turn):
    return builds(after._replace(won=after.won or after.drop >= 2) for after in first_steps(turn))


def prometheus(turn):
    built = [after._replace(is_curbed=True) for after in builds(picks(turn))]
    return [*mortal(turn), *builds(itertools.chain.from_iterable(map(steps, built)))]


athena = mortal  # Her power is the mark that she leaves.


def following(position):
    """Each turn as it may be typed, and the position that it leads to."""
    heights, side, *sides = position.split("/")
    mover = int(side) - 1
    (god, own), (rival, other) = (sides[each].split(":") for each in (mover, 1 - mover))
    workers = (frozenset(cells.split(",")) for cells in (own, other))
    start = Turn(dict(zip(CELLS, map(int, heights), strict=True)), *workers, "^" in rival)
    name = god.removesuffix("[^]")
    for turn in globals()[name](start):
        marked = f"#{god}" if turn.won else name + "[^]" * (name == "athena" and turn.climbed)
        for each, who, cells in ((mover, marked, turn.own), (1 - mover, rival, turn.other)):
            sides[each] = f"{who}:{','.join(sorted(cells, key=CELLS.index))}"
        yield turn.text, "/".join(["".join(map(str, turn.heights.values())), "21"[mover], *sides])
