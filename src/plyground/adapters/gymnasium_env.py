"""Any game for one as a Gymnasium environment. Chance acts inside a step."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from plyground.adapters.encodings import encoding_of
from plyground.core.errors import IllegalMoveError, excerpt, unknown
from plyground.core.seeding import Stream, stream_seed
from plyground.rules.game import settle
from plyground.rules.sequential import SequentialGame

_ILLEGAL = ("ignore", "end")
_PLAYER = 1
Info = dict[str, Any]


class SoloEnv(gymnasium.Env[NDArray[Any], Any]):
    """`position` is the game's own state, and `moves` names each action."""

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, game: SequentialGame, render_mode: str | None, illegal: str) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise unknown("render_mode", str(render_mode), self.metadata["render_modes"])
        if illegal not in _ILLEGAL:
            raise unknown("value of illegal", str(illegal), _ILLEGAL)
        self._game, self.render_mode, self._strict = game, render_mode, illegal == "end"
        self._encoding, self.position = encoding_of(game), settle(game.start(), Stream(0))
        self._chance: Stream | None = None
        self._over, self.moves = False, self._encoding.moves
        first = self._encoding.observe(self.position, _PLAYER)
        self.observation_space = spaces.Box(*self._encoding.limits, first.shape, first.dtype.type)
        self.action_space = spaces.Discrete(len(self.moves))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """A seed gives the luck of game 0 of `eval --seed`. With none, the luck goes on."""
        super().reset(seed=seed)
        if seed is not None or self._chance is None:
            self._chance = Stream(stream_seed(self._first_seed(), 0, "chance"))
        self.position = settle(self._game.start(), self._chance)
        self._over = self.position.over
        return self._seen()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """The reward is the points of the move and of the luck that follows it."""
        if self._chance is None:
            raise gymnasium.error.ResetNeeded("Call reset() before step().")
        if (
            np.asarray(action).dtype.kind not in "iu"
            or np.ndim(action)
            or not 0 <= action < len(self.moves)
        ):
            raise IllegalMoveError(
                f"Give an action from 0 to {len(self.moves) - 1}, not {excerpt(action)}."
            )
        before = self.position
        if not self._over:
            move = self._encoding.actions(before).get(int(action))
            if move is not None:
                self.position = settle(before.play(move), self._chance)
            self._over = self._strict if move is None else self.position.over
        observation, info = self._seen()
        return observation, float(self.position.score - before.score), self._over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The name that maskable learners look for."""
        return self._encoding.mask(self.position).astype(np.bool_)

    def render(self) -> Any:
        text = f"{self.position.diagram()}\nScore {self.position.score:,}\n"
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def _first_seed(self) -> int:
        """Gymnasium's own seed, which is -1 if it was handed a generator in place of one."""
        seed = self.np_random_seed
        return seed if seed >= 0 else int(self.np_random.integers(2**63))

    def _seen(self) -> tuple[Any, Info]:
        if self.render_mode == "human":
            self.render()
        # A vector environment keeps each key in an array of the type of its first value.
        info = {
            "action_mask": self._encoding.mask(self.position),
            "score": float(self.position.score),
        }
        return self._encoding.observe(self.position, _PLAYER), info
