"""Which pairs of games are evidence.

Agents that draw no lots play an opening the same way every time, and a repeat then says nothing
new. But once any opening has led to different games, the agents draw lots, or the game has dice:
each pair is then a fair sample, and leaving out those that happen to be equal would bias the rest.
"""

# So many pairs in a row that only repeat show that no new opening is left.
REPEATS_THAT_END_A_TEST = 8


class PairCounts:
    """How many pairs gave 0 to 4 half points."""

    def __init__(self) -> None:
        self.all, self._once = [0] * 5, [0] * 5
        self._games_by_opening, self._seen = dict[int, int](), set[int]()
        self._repeats_in_a_row = 0
        self.varied = False

    @property
    def counted(self) -> list[int]:
        return self.all if self.varied else self._once

    @property
    def exhausted(self) -> bool:
        return not self.varied and self._repeats_in_a_row >= REPEATS_THAT_END_A_TEST

    def add(self, half_points: int, opening: int, games: int) -> None:
        """`opening` and `games` are fingerprints: of how the pair began, and of both its games."""
        self.all[half_points] += 1
        if self.varied:
            return
        is_new = opening not in self._games_by_opening
        self._repeats_in_a_row = 0 if is_new else self._repeats_in_a_row + 1
        if self._games_by_opening.setdefault(opening, games) != games:
            self.varied, self._games_by_opening, self._seen = True, {}, set()
        elif games not in self._seen:  # A longer opening may be how a shorter one went on.
            self._seen.add(games)
            self._once[half_points] += 1
