"""2048 as a Gymnasium environment, alone or many in step."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from plyground.core.errors import IllegalMoveError, SpecError, excerpt, unknown
from plyground.core.options import check_number
from plyground.core.seeding import stream_seed
from plyground.games.g2048.pictures import picture_of_tiles
from plyground.games.g2048.rules import lockstep
from plyground.games.g2048.rules.boards import MAX_RANK
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS

MAX_CELLS = 2**28  # Of all boards together.
_METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 4}
_ILLEGAL = ("ignore", "end")
_NO_STEP_LIMIT = -1  # As `gymnasium.make` takes it.
Info = dict[str, Any]


class _Games:
    """What both environments are. The other keywords are the options of the game."""

    def __init__(self, count: int, render_mode: str | None, illegal: str, options: Info) -> None:
        if render_mode not in (None, *_METADATA["render_modes"]):
            raise unknown("render_mode", str(render_mode), _METADATA["render_modes"])
        if illegal not in _ILLEGAL:
            raise unknown("value of illegal", str(illegal), _ILLEGAL)
        if isinstance(size := options.get("size"), tuple | list | np.ndarray):
            options = options | {"size": "x".join(map(str, size))}
        texts = {key: str(value) for key, value in options.items() if value is not None}
        self.game = game = Game2048.from_text("2048", texts).start().game
        check_number("num_envs", count, int, (1, MAX_CELLS // game.shape.cells))
        self.space = spaces.Box(0, MAX_RANK, tuple(game.shape), np.uint8)
        self.boards, self._strict = lockstep.new_boards(count, game.shape.cells), illegal == "end"
        self._rules = game.fastest_rules(lockstep.SLOTS), game.grid_rules(lockstep.SLOTS)
        self._random: np.random.Generator | None = None

    def reset(self, random: np.random.Generator, seed: int | None) -> None:
        """Takes the environment's `np_random` and `np_random_seed`, which is -1 if unknown.

        With a new generator, board i gets the tiles of game 0 of `seed` + i. Otherwise its stream
        goes on.
        """
        count = len(self.boards.over)
        if random is not self._random:
            first = int(random.integers(2**63)) if seed is None or seed < 0 else seed
            self.boards.streams[:] = [stream_seed(first + n, 0, "chance") for n in range(count)]
        self.boards.over[:], self._random = True, random
        self.step(np.zeros(count, np.int64))

    def step(self, actions: Any, abandoned: NDArray[np.bool_] | None = None) -> None:
        """The `abandoned` games are dealt anew, as those that are over."""
        moves = np.asarray(actions)
        if self._random is None:
            raise gymnasium.error.ResetNeeded("Call reset() before step().")
        fits = moves.shape == self.boards.over.shape and moves.dtype.kind in "iu"
        if not fits or moves.min() < 0 or moves.max() >= DIRECTIONS:
            raise IllegalMoveError(
                f"Give an action from 0 to 3 for each board, not {excerpt(actions)}."
            )
        if abandoned is not None:
            self.boards.over[abandoned] = True
        lockstep.step_boards(*self._rules, self.boards, moves.astype(np.int64), self._strict)

    def observations(self) -> NDArray[np.uint8]:
        return self.boards.ranks.reshape(-1, *self.game.shape).copy()

    def state(self, number: int) -> State2048:
        ranks, score = self.boards.ranks[number].tobytes(), int(self.boards.scores[number])
        return State2048(self.game, ranks, score)

    def frame(self, number: int, mode: str | None) -> Any:
        state = self.state(number)
        if mode == "rgb_array":
            return picture_of_tiles(state.rows)
        width = len(str(state.top_tile))
        rows = (" ".join(f"{tile or '.':>{width}}" for tile in row) for row in state.rows)
        text = "\n".join([*rows, f"Score {state.score:,}\n"])
        if mode == "human":
            print(text)
        return text if mode == "ansi" else None


class Env2048(gymnasium.Env[NDArray[np.uint8], Any]):
    metadata = _METADATA

    def __init__(
        self, render_mode: str | None = None, illegal: str = "ignore", **options: Any
    ) -> None:
        self._games, self.render_mode = _Games(1, render_mode, illegal, options), render_mode
        self.observation_space, self.action_space = self._games.space, spaces.Discrete(DIRECTIONS)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        self._games.reset(self.np_random, self.np_random_seed)
        return self._seen()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        boards = self._games.boards
        reward = 0.0
        if not (boards.over[0] and boards.ranks.any()):  # A finished game waits for a reset.
            self._games.step([action])
            reward = float(boards.rewards[0])
        observation, info = self._seen()
        return observation, reward, bool(boards.over[0]), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The name that maskable learners look for."""
        return np.array(self._games.boards.legal[0], np.bool_)

    def render(self) -> Any:
        return self._games.frame(0, self.render_mode)

    def _seen(self) -> tuple[Any, Info]:
        if self.render_mode == "human":
            self.render()
        boards = self._games.boards
        info = {"action_mask": boards.legal[0].copy(), "score": int(boards.scores[0])}
        return self._games.observations()[0], info


class VectorEnv2048(VectorEnv[Any, Any, Any]):
    """A finished or truncated game is dealt anew in the next step, whose action is ignored."""

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        illegal: str = "ignore",
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self._games = _Games(num_envs, render_mode, illegal, options)
        self._step_limit = None if max_episode_steps == _NO_STEP_LIMIT else max_episode_steps
        if self._step_limit is not None:
            check_number("max_episode_steps", self._step_limit, int, (1, 2**62))
        self._steps, self._truncated = np.zeros(num_envs, np.int64), np.zeros(num_envs, np.bool_)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space = self._games.space
        self.single_action_space = spaces.Discrete(DIRECTIONS)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        if options:
            raise SpecError(f"reset takes no options here, not {excerpt(options)}.")
        super().reset(seed=seed)
        self._games.reset(self.np_random, self.np_random_seed)
        self._steps[:], self._truncated[:] = 0, False
        return self._seen(), self._info()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        boards = self._games.boards
        if self._step_limit is None:
            self._games.step(actions)
        else:
            ended = boards.over | self._truncated
            self._games.step(actions, ended)
            self._steps = np.where(ended, 0, self._steps + 1)
            self._truncated = self._steps >= self._step_limit
        ends = boards.over.copy(), self._truncated.copy()
        return self._seen(), boards.rewards.copy(), *ends, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        return self._games.boards.legal.astype(np.bool_)

    def render(self) -> tuple[Any, ...] | None:
        frames = tuple(self._games.frame(n, self.render_mode) for n in range(self.num_envs))
        return None if frames[0] is None else frames

    def _seen(self) -> NDArray[np.uint8]:
        if self.render_mode == "human":
            self.render()
        return self._games.observations()

    def _info(self) -> Info:
        """Gymnasium pairs each key with a mask of the environments that have it."""
        info: Info = {"action_mask": self._games.boards.legal, "score": self._games.boards.scores}
        masks = {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
        return {key: array.copy() for key, array in info.items()} | masks
