"""The method `classifier`: the pair of `memory`, playing by a forest in place of the table.

The winners' moves are still counted, as the forest's data. It is fitted anew when the random
games end and after every `refit` games from then on.
"""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from plyground.agents.move_forest import MoveForest, features_of
from plyground.agents.move_table import MoveTable
from plyground.core.errors import SpecError
from plyground.core.models import Arrays, save_arrays
from plyground.core.options import option
from plyground.core.seeding import stream_seed
from plyground.core.threads import StopFlag
from plyground.learn.memory import MemoryTrainer, RememberWins
from plyground.learn.run import MAX_GAMES
from plyground.learn.table_games import Line, TablePosition
from plyground.rules.sequential import SequentialGame

MAX_NUMBERS = 2**27  # In the inputs, and in the trees: one for each node and each different move.
_PREFIX = "forest_"


@dataclass(frozen=True)
class FitClassifier(RememberWins):
    """As memory, but a random forest learns the winners' moves, and so plays unseen positions."""

    trees: int = option(20, "Trees in the forest.", (1, 500))
    leaves: int = option(2048, "The most leaves in a tree.", (2, 2**16))
    refit: int = option(10_000, "Games between fits.", (1, MAX_GAMES))

    def trainer(
        self, game: SequentialGame, seed: int, jobs: int, stop: StopFlag
    ) -> "_ClassifierTrainer":
        return _ClassifierTrainer(self, game, seed, jobs, stop)


class _ClassifierTrainer(MemoryTrainer):
    method: FitClassifier

    def __init__(
        self, method: FitClassifier, game: SequentialGame, seed: int, jobs: int, stop: StopFlag
    ) -> None:
        super().__init__(method, game, seed, stop)
        self._jobs = jobs
        self._use(None)

    def learn_a_game(self) -> tuple[Line, TablePosition]:
        since = self.games - self.method.random_games
        if since >= 0 and since % self.method.refit == 0:
            self._use(self._fit())
        return super().learn_a_game()

    def recall(self, position: TablePosition) -> Mapping[str, float] | None:
        return self._chances(position.text)

    def snapshot(self) -> Arrays:
        forest = self._forest.arrays() if self._forest else {}
        return super().snapshot() | {_PREFIX + name: array for name, array in forest.items()}

    def restore(self, arrays: Arrays, games: int) -> None:
        super().restore(arrays, games)
        forest = {name.removeprefix(_PREFIX): a for name, a in arrays.items() if _PREFIX in name}
        self._use(MoveForest.from_arrays(forest) if forest else None)

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None:
        """A fit to all games so far. The pair goes on with its own, wherever checkpoints fall."""
        if forest := self._fit():
            save_arrays(path, "model", origin, forest.arrays())

    def _use(self, forest: MoveForest | None) -> None:
        self._forest = forest
        self._chances: Callable[[str], Mapping[str, float] | None] = (
            functools.lru_cache(2**16)(forest.chances) if forest else lambda text: None
        )

    def _fit(self) -> MoveForest | None:
        seed = stream_seed(self._seed, self.games, "forest") % 2**32
        return fit_forest(self.table, self.method, seed, self._jobs) if self.table else None


def fit_forest(wins: MoveTable, method: FitClassifier, seed: int, jobs: int) -> MoveForest:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.feature_extraction.text import CountVectorizer

    rows = [(place, *entry) for place, row in enumerate(wins.values()) for entry in row.items()]
    places, moves, counts = zip(*rows, strict=True)
    encoder = CountVectorizer(analyzer=features_of, dtype=np.float32)
    inputs = encoder.fit_transform(wins)[list(places)]
    shares = method.trees * 2 * min(method.leaves, len(rows)) * len(set(moves))
    if shares + len(rows) * inputs.shape[1] > MAX_NUMBERS:
        raise SpecError(
            f"A forest over {len(wins):,} positions and {len(set(moves)):,} different moves would "
            "not fit in memory. Lower positions, trees or leaves."
        )
    # Every tree sees every row: drawing rows would drop moves whole, whatever their counts.
    fitted = RandomForestClassifier(
        method.trees, max_leaf_nodes=method.leaves, bootstrap=False, n_jobs=jobs, random_state=seed
    ).fit(inputs.toarray(), moves, counts)
    arrays = _forest_arrays([estimator.tree_ for estimator in fitted.estimators_])
    return MoveForest(encoder.get_feature_names_out().tolist(), fitted.classes_.tolist(), arrays)


def _forest_arrays(trees: list[Any]) -> Arrays:
    def joined(name: str) -> Any:
        return np.concatenate([getattr(tree, name) for tree in trees])

    sizes = np.array([tree.node_count for tree in trees])
    roots, leaf = np.cumsum(sizes) - sizes, joined("children_left") < 0
    places, shares = np.arange(len(leaf)), joined("value")[:, 0]
    shares[~leaf] = 0
    nodes, moves = shares.nonzero()
    indexes = {
        "roots": roots,
        "feature": np.where(leaf, 0, joined("feature")),
        "absent": np.where(leaf, places, joined("children_left") + roots.repeat(sizes)),
        "present": np.where(leaf, places, joined("children_right") + roots.repeat(sizes)),
        "first_share": np.searchsorted(nodes, np.arange(len(leaf) + 1)),
        "share_move": moves,
    }
    arrays = {name: array.astype(np.int32) for name, array in indexes.items()}
    return arrays | {"share": shares[nodes, moves].astype(np.float32)}
