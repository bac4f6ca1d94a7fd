"""A forest that gives the chance of each move from the text of a position.

A feature is a token at a place in that text, such as `4:x`, so the forest needs no knowledge of
the game. It is kept as arrays and walked with NumPy.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from plyground.agents.model_checks import check_game_of
from plyground.agents.move_table import text_array
from plyground.core.models import Arrays, reading_model, shaped
from plyground.rules.game import Game

# A run of up to three digits is one number. Longer runs are boards, such as Santorini's heights.
_TOKEN = re.compile(r"(?<!\d)\d{1,3}(?!\d)|\S")
_INDEXES = ("roots", "feature", "absent", "present", "first_share", "share_move")


def features_of(position: str) -> list[str]:
    return [f"{place}:{token}" for place, token in enumerate(_TOKEN.findall(position))]


class MoveForest:
    """A position goes from a node to `present` if it has the node's `feature`, else to `absent`.

    A leaf leads to itself. Its moves and their shares begin at its `first_share`.
    """

    def __init__(self, features: Sequence[str], moves: Sequence[str], arrays: Arrays) -> None:
        """Raises `ValueError` or `KeyError` if the arrays are no forest."""
        self._features = {feature: place for place, feature in enumerate(features)}
        self._moves = list(moves)
        self._arrays = {
            name: shaped(arrays[name], np.int32, len(arrays[name])) for name in _INDEXES
        }
        self._arrays["share"] = shaped(arrays["share"], np.float32, len(arrays["share_move"]))
        places = np.arange(len(arrays["feature"]))
        ranges = {
            "roots": (0, len(places)),
            "feature": (0, len(features)),
            "absent": (places, len(places)),  # Never backward, so every walk ends.
            "present": (places, len(places)),
            "first_share": (0, len(arrays["share"]) + 1),
            "share_move": (0, len(moves)),
        }
        for name, (low, high) in ranges.items():
            if not np.all((low <= arrays[name]) & (arrays[name] < high)):
                raise ValueError("its nodes do not form trees")
        shaped(arrays["first_share"], np.int32, len(places) + 1)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "MoveForest":
        names = json.loads(arrays["text"].tobytes())
        return cls(names["features"], names["moves"], arrays)

    def arrays(self) -> Arrays:
        return text_array({"features": list(self._features), "moves": self._moves}) | self._arrays

    def chances(self, position: str) -> dict[str, float]:
        """The moves that any tree votes for, legal or not."""
        arrays, has = self._arrays, np.zeros(len(self._features), bool)
        has[[self._features[name] for name in features_of(position) if name in self._features]] = 1
        nodes, before = arrays["roots"], None
        while before is None or (nodes != before).any():
            present = has[arrays["feature"][nodes]]
            nodes, before = (
                np.where(present, arrays["present"][nodes], arrays["absent"][nodes]),
                nodes,
            )
        totals = np.zeros(len(self._moves))
        for node in nodes.tolist():
            part = slice(*arrays["first_share"][node : node + 2].tolist())
            totals[arrays["share_move"][part]] += arrays["share"][part]
        return {
            self._moves[place]: float(totals[place]) / len(nodes) for place in totals.nonzero()[0]
        }


def load_move_forest(path: Path, game: Game) -> MoveForest:
    with reading_model(path, "classifier") as saved:
        forest = MoveForest.from_arrays(saved.arrays)
    check_game_of(saved, path, game)
    return forest
