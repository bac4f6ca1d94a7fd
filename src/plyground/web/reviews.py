"""Reviews that run in the background, one for each game, while the game can be played on."""

import collections
import functools
import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from plyground.api.game_tree import ROOT
from plyground.core.errors import Interrupted, PlygroundError, SpecError, printable
from plyground.core.threads import StopFlag, worker_count
from plyground.report.game_review import GameReview, Mistake, review_game
from plyground.rules.units import Unit
from plyground.web.errors import Refusal
from plyground.web.kept_games import KeptGames
from plyground.web.menu import Menu
from plyground.web.replies import MistakeView, ReviewView, ValuePoint
from plyground.web.requests import Choice

MAX_RUNNING, MAX_POINTS, MAX_MISTAKES = 4, 1000, 500
_MOST_KEPT, _MOST_JOBS = 32, 8


@dataclass
class _Review:
    """`nodes` has the node of each ply of the line that is reviewed."""

    view: ReviewView
    nodes: Sequence[int]
    stop: StopFlag = field(default_factory=StopFlag)

    def count(self, done: int, total: int) -> None:
        self.view = self.view.model_copy(update={"done": done, "total": total})

    def run(self, work: Callable[[], GameReview]) -> None:
        found: dict[str, object] = {"error": "The review failed. The server's terminal says why."}
        try:
            found = _findings(work(), self.nodes)
        except (PlygroundError, Interrupted) as error:
            found = {"error": printable(error).replace("--threshold", "a threshold")}
        finally:
            self.view = self.view.model_copy(update=found | {"running": False})


class Reviews:
    """They are kept in memory only."""

    def __init__(self, games: KeptGames, menu: Menu) -> None:
        self._games, self._menu, self._lock = games, menu, threading.Lock()
        self._reviews = collections.OrderedDict[str, _Review]()

    def start(self, name: str, choice: Choice, threshold: float | None) -> ReviewView:
        """Of the line in view. It takes the place of the game's last review."""
        with self._games.reading(name) as game:
            live = game.live
            line, start, opening = live.line.nodes.tolist(), live.state_of(ROOT), live.opening
            while line and live.state_of(line[-1]).awaits_chance:  # A tile is yet to be entered.
                line.pop()
            nodes = list({live.tree.plies[node]: node for node in line}.values())
            steps = [live.tree.steps[node] for node in line[1:]]
        if not nodes:
            raise SpecError("Enter the new tile first.")
        entrant, _ = self._menu.entrant(live.rules, choice)
        view = ReviewView(agent=choice.label, total=len(nodes), end=nodes[-1])
        review = _Review(view, nodes)
        self.stop(name)
        with self._lock:
            if sum(other.view.running for other in self._reviews.values()) >= MAX_RUNNING:
                raise Refusal(429, f"{MAX_RUNNING} reviews are running. Try again soon.")
            self._reviews[name] = review
            finished = [key for key, other in self._reviews.items() if not other.view.running]
            for key in finished[:-_MOST_KEPT]:
                del self._reviews[key]
        # A core is left for the moves that are played meanwhile.
        jobs = (
            min(max(worker_count(None) - 1, 1), _MOST_JOBS) if entrant.recipe.runs_in_threads else 1
        )
        work = functools.partial(
            review_game,
            start,
            steps,
            entrant,
            threshold=threshold,
            opening=opening,
            jobs=jobs,
            progress=review.count,
            stop=review.stop,
        )
        threading.Thread(target=review.run, args=(work,), daemon=True).start()
        return view

    def view(self, name: str) -> ReviewView | None:
        review = self._reviews.get(name)
        return review.view if review else None

    def stop(self, name: str) -> None:
        """The review is forgotten too."""
        with self._lock:
            review = self._reviews.pop(name, None)
        if review:
            review.stop.set()

    def close(self) -> None:
        for name in list(self._reviews):
            self.stop(name)


def _findings(review: GameReview, nodes: Sequence[int]) -> dict[str, object]:
    costliest = sorted(review.mistakes, key=lambda mistake: -(mistake.cost or 0))[:MAX_MISTAKES]
    listed = sorted(costliest, key=lambda mistake: mistake.number)
    last = len(review.values) - 1
    plies = {*range(0, last, math.ceil(len(nodes) / MAX_POINTS)), last}
    plies |= {ply for mistake in listed for ply in (mistake.number - 1, mistake.number)}
    values = [
        ValuePoint(ply=ply, node=nodes[ply], value=value, text=text, proven=text in ("win", "loss"))
        for ply, (value, text) in enumerate(zip(review.values, review.texts, strict=True))
        if ply in plies and value is not None
    ]
    return {
        "unit": review.unit.name if review.unit else "",
        "scale": review.scale,
        "values": values,
        "mistakes": [_mistake_view(mistake, review.unit, nodes) for mistake in listed],
        "mistake_count": len(review.mistakes),
    }


def _mistake_view(mistake: Mistake, unit: Unit | None, nodes: Sequence[int]) -> MistakeView:
    text, better_text, cost_text = mistake.texts(unit)
    return MistakeView(
        ply=mistake.number,
        node=nodes[mistake.number],
        before=nodes[mistake.number - 1],
        player=mistake.player,
        move=mistake.move,
        better=mistake.better,
        cost=mistake.cost,
        text=text,
        better_text=better_text,
        cost_text=cost_text,
        line=list(mistake.line or [mistake.better]),
    )
