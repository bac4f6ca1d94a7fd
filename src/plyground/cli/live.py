"""What a long command shows on standard error while it runs."""

import sys
import threading
import time
from typing import TYPE_CHECKING, Any, Self

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

from plyground.cli.shell import console
from plyground.cli.views import headline
from plyground.core.figures import mean_decimals, score_text, share

if TYPE_CHECKING:
    from plyground import Training, Tuning

_FRAMES_A_SECOND = 10
_MOST_BOARDS = 4
_SECONDS_BETWEEN_LINES = 15


class _Display:
    """A progress bar on a terminal, and elsewhere a plain line now and then."""

    def __init__(self) -> None:
        self._console = console(sys.stderr)
        times = TimeElapsedColumn(), TimeRemainingColumn()
        columns = BarColumn(20), *times, TextColumn("{task.description}", markup=False)
        self._bar = Progress(*columns, console=self._console)
        self._task = self._bar.add_task("starting", total=None)
        self._last_line = time.monotonic()
        self._live = Live(
            console=self._console,
            transient=True,
            refresh_per_second=_FRAMES_A_SECOND,
            get_renderable=self._frame,
        )

    def __enter__(self) -> Self:
        if self._console.is_interactive:
            self._live.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._live.stop()

    def _frame(self) -> RenderableType:
        return self._bar

    def _update(self, text: str, fraction: float) -> None:
        self._bar.update(self._task, description=text, completed=fraction, total=1)
        due = time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES
        if due and not self._console.is_interactive:
            self._last_line = time.monotonic()
            self._console.print(f"{fraction:4.0%}  {text}")


class TrainingDisplay(_Display):
    def report(self, training: "Training") -> None:
        text = f"{training.games:,} games, {training.moves_per_second:,.0f} moves/s"
        self._update(f"{text}, {headline(training.measures)}", training.fraction_done)


class TuningDisplay(_Display):
    def report(self, tuning: "Tuning") -> None:
        text, score = f"generation {tuning.generations:,}, {tuning.games:,} games", tuning.score
        if score is not None and tuning.unit == "Elo":
            text += f", {share(score)} against the start"
        elif score is not None:
            text += f", mean score {score:z,.{mean_decimals(abs(score))}f}"
        self._update(text, tuning.fraction_done)


class EvaluationDisplay(_Display):
    def __init__(self) -> None:
        self._games: dict[int, tuple[str, int, Any]] = {}  # What each thread is playing.
        super().__init__()

    def count(self, done: int, total: int) -> None:
        self._update(f"{done:,} of {total:,} games", done / total)

    def watch(self, agent: str, number: int, state: Any) -> None:
        """Without a terminal to redraw, the games' ends are printed."""
        self._games[threading.get_ident()] = agent, number, state
        if not self._console.is_interactive and state.over:
            self._console.print(_game_panel(agent, number, state))

    def _frame(self) -> RenderableType:
        panels = [_game_panel(*game) for game in list(self._games.values())[:_MOST_BOARDS]]
        return Group(Columns(panels, padding=(0, 4)), self._bar)


def _game_panel(agent: str, number: int, state: Any) -> RenderableType:
    draw = state.game.declaration.draw
    board = draw(state, ()) if draw else state.diagram()
    return Group(f"{agent}, game {number}: {score_text(state.score)}", board, "")
