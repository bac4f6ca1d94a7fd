"""What each part of the search of `best` is worth: a match with it against without it.

python benchmarks/search_parts.py GAME [GAMES]
"""

import sys
from dataclasses import dataclass

import plyground
from plyground.agents.agent import Entrant
from plyground.arena.dispatch import Arena
from plyground.arena.matches.schedule import Fixture, MatchSchedule, Openings
from plyground.arena.workers import Workers
from plyground.core.figures import elo_text
from plyground.core.options import option
from plyground.core.threads import StopFlag, worker_count
from plyground.rules.values import NetworkDesign, Pruning

GAME = plyground.load_game(sys.argv[1])
NODES, SEED = 20_000, 5002
WITHOUT = {
    "Principal-variation search": {"scouting": False},
    "Killers": {"killers": False},
    "Reductions": {"reduction": 0.0},
    "Margins": {"lead_margin": (1e6, 0.0), "lag_margin": (1e6, 0.0)},
    "Forced replies to a threat": {"threats": False},
}


@dataclass(frozen=True)
class Varied(GAME.declaration.agents["best"]):
    part: str = option("", "The part in question.")
    present: bool = option(True, "Whether the search has it.")

    def pruning(self, design: NetworkDesign) -> Pruning:
        added = {"killers": True} if self.part == "Killers" else {}  # Othello does without them.
        return design.pruning._replace(**added if self.present else WITHOUT[self.part])


def main() -> None:
    game, games = GAME, int(sys.argv[2]) if sys.argv[2:] else 600
    print("| Part | Games | Elo that it adds |\n|---|---|---|")
    for part in list(WITHOUT)[: None if str(game) == "santorini" else -1]:
        entrants = [
            Entrant(str(on), Varied(nodes=NODES, part=part, present=on)) for on in (True, False)
        ]
        fixture = Fixture(entrants, [game.start()], games, SEED, Openings.usual(game))
        with Arena(Workers(worker_count(None)), StopFlag()) as arena:
            pair = arena.run(MatchSchedule(fixture)).pairs[0]
        print(f"| {part} | {pair.games} | {elo_text(pair.elo, pair.ci95)} |", flush=True)


if __name__ == "__main__":
    main()
