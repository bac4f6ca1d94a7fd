"""Another library's policy as an agent."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.adapters.encodings import Encoding, encoding_of
from plyground.adapters.state_arrays import arrays_of
from plyground.agents.agent import Agent
from plyground.agents.in_step import InStepAgent
from plyground.core.errors import AgentError, SpecError, excerpt
from plyground.rules.arrays import GameArrays, Masks, Numbers
from plyground.rules.game import Game, State

Policy = Callable[[Any, Any], Any]


class PolicyAgent(Agent):
    def __init__(self, game: Game, policy: Policy) -> None:
        self._encoding: Encoding = encoding_of(game)
        self._policy, self.__name__ = policy, getattr(policy, "__name__", "policy")

    def choose(self, state: State) -> str:
        observation = self._encoding.observe(state, state.to_move or 1)
        return self._encoding.move(state, self._action(observation, self._encoding.mask(state)))

    def _action(self, observation: NDArray[Any], mask: Masks) -> object:
        return _no_tuple(self._policy(observation, mask), "one action")


class BatchedPolicyAgent(PolicyAgent, InStepAgent):
    def __init__(self, game: Game, policy: Policy) -> None:
        super().__init__(game, policy)
        self._label = str(game)
        self._arrays: GameArrays | None = None

    def arrays(self, game: Game) -> GameArrays:
        if self._label not in (str(game), game.family):
            raise SpecError(f"This policy's agent was made for {self._label}, not {game}.")
        self._arrays = self._arrays or arrays_of(game, self._encoding)
        return self._arrays

    def act(self, observations: NDArray[Any], masks: Masks) -> Numbers:
        """The rows are filled up to a power of two, because JAX compiles anew for each size."""
        count = len(masks)
        rows = np.minimum(np.arange(1 << (count - 1).bit_length()), count - 1)
        answer = _no_tuple(self._policy(observations[rows], masks[rows]), "an array of actions")
        actions = np.asarray(answer)
        if actions.shape != rows.shape or actions.dtype.kind not in "iu":
            raise AgentError(
                f"has a batched policy that must return a whole number for each of the rows that "
                f"it is given, as masks.argmax(axis=1) does. For {len(rows)} it returned "
                f"{excerpt(answer)}"
            )
        return actions[:count].astype(np.int64)

    def _action(self, observation: NDArray[Any], mask: Masks) -> object:
        return int(self.act(observation[None], mask[None])[0])


def _no_tuple(answer: object, wanted: str) -> object:
    if isinstance(answer, tuple):
        raise AgentError(
            f"has a policy that returned a tuple. Return {wanted}, such as "
            "model.predict(observation, deterministic=True)[0]. It did so"
        )
    return answer
