"""Plyground: a workbench for game AI.

>>> import plyground
>>> evaluation = plyground.evaluate("2048", "greedy", games=100)
>>> evaluation.results[0].games
100

The names in `__all__` are the public API. The modules behind them may change.
"""

import importlib
from typing import TYPE_CHECKING

from plyground.core.version import VERSION

if TYPE_CHECKING:
    from plyground.agents.agent import Agent, MoveValue
    from plyground.agents.alphabeta import AlphaBeta
    from plyground.api.converting import Conversion, convert
    from plyground.api.evaluating import evaluate
    from plyground.api.exporting import Export, export
    from plyground.api.hints import Hint, MoveHint, hint
    from plyground.api.learners import gymnasium_env, pettingzoo_env, policy_agent
    from plyground.api.lookup import describe, load_agent, load_game, load_state
    from plyground.api.matches import match
    from plyground.api.records import load_records, replay
    from plyground.api.rules import check_game, perft
    from plyground.api.solving import Solution, solve
    from plyground.api.training import train
    from plyground.api.tuning import tune
    from plyground.arena.evaluations.records import Record
    from plyground.arena.evaluations.results import Difference, Evaluation, Result
    from plyground.arena.matches.records import MatchRecord
    from plyground.arena.matches.results import Match, Pairing
    from plyground.core.errors import (
        AgentError,
        ClusterError,
        FileError,
        GameError,
        IllegalMoveError,
        Interrupted,
        PlygroundError,
        PositionError,
        SpecError,
    )
    from plyground.games.g2048.classics.searches import Expectimax2048, Minimax2048
    from plyground.games.g2048.rules.game import State2048
    from plyground.learn.run import Training
    from plyground.learn.tuning.run import Tuning
    from plyground.report.game_review import Mistake
    from plyground.report.reports import Report, write_report
    from plyground.report.reviews import Review, ReviewedGame, review
    from plyground.report.study import Comparison, Findings, Study
    from plyground.rules.compiled.mark import compiled
    from plyground.rules.game import RESIGN
    from plyground.rules.two_player import TwoPlayerState
    from plyground.studies.running import run_study

__version__ = VERSION
__all__ = [
    "RESIGN",
    "Agent",
    "AgentError",
    "AlphaBeta",
    "ClusterError",
    "Comparison",
    "Conversion",
    "Difference",
    "Evaluation",
    "Expectimax2048",
    "Export",
    "FileError",
    "Findings",
    "GameError",
    "Hint",
    "IllegalMoveError",
    "Interrupted",
    "Match",
    "MatchRecord",
    "Minimax2048",
    "Mistake",
    "MoveHint",
    "MoveValue",
    "Pairing",
    "PlygroundError",
    "PositionError",
    "Record",
    "Report",
    "Result",
    "Review",
    "ReviewedGame",
    "Solution",
    "SpecError",
    "State2048",
    "Study",
    "Training",
    "Tuning",
    "TwoPlayerState",
    "check_game",
    "compiled",
    "convert",
    "describe",
    "evaluate",
    "export",
    "gymnasium_env",
    "hint",
    "load_agent",
    "load_game",
    "load_records",
    "load_state",
    "match",
    "perft",
    "pettingzoo_env",
    "policy_agent",
    "replay",
    "review",
    "run_study",
    "solve",
    "train",
    "tune",
    "write_report",
]
_HOMES = {
    "agents.agent": ("Agent", "MoveValue"),
    "agents.alphabeta": ("AlphaBeta",),
    "api.converting": ("Conversion", "convert"),
    "api.evaluating": ("evaluate",),
    "api.exporting": ("Export", "export"),
    "api.hints": ("Hint", "MoveHint", "hint"),
    "api.learners": ("gymnasium_env", "pettingzoo_env", "policy_agent"),
    "api.lookup": ("describe", "load_agent", "load_game", "load_state"),
    "api.matches": ("match",),
    "api.records": ("load_records", "replay"),
    "api.rules": ("check_game", "perft"),
    "api.solving": ("Solution", "solve"),
    "api.training": ("train",),
    "api.tuning": ("tune",),
    "arena.evaluations.records": ("Record",),
    "arena.evaluations.results": ("Difference", "Evaluation", "Result"),
    "arena.matches.records": ("MatchRecord",),
    "arena.matches.results": ("Match", "Pairing"),
    "core.errors": (
        "AgentError",
        "ClusterError",
        "FileError",
        "GameError",
        "IllegalMoveError",
        "Interrupted",
        "PlygroundError",
        "PositionError",
        "SpecError",
    ),
    "games.g2048.classics.searches": ("Expectimax2048", "Minimax2048"),
    "games.g2048.rules.game": ("State2048",),
    "learn.run": ("Training",),
    "learn.tuning.run": ("Tuning",),
    "report.reports": ("Report", "write_report"),
    "report.game_review": ("Mistake",),
    "report.reviews": ("Review", "ReviewedGame", "review"),
    "report.study": ("Comparison", "Findings", "Study"),
    "rules.compiled.mark": ("compiled",),
    "rules.game": ("RESIGN",),
    "rules.two_player": ("TwoPlayerState",),
    "studies.running": ("run_study",),
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `plyground --help` does not wait for Numba."""
    for home, names in _HOMES.items():
        if name in names:
            module = importlib.import_module(f"plyground.{home}")
            return globals().setdefault(name, getattr(module, name))
    raise AttributeError(f"module 'plyground' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
