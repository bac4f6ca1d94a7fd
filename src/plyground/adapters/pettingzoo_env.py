"""Any game for two as a PettingZoo environment, in which the players take turns.

Chance acts inside a step, so every observation is of a position in which someone is to move.
"""

import secrets
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from plyground.adapters.encodings import encoding_of
from plyground.core.errors import unknown
from plyground.core.seeding import Stream, stream_seed
from plyground.rules.game import settle
from plyground.rules.sequential import SequentialGame, SequentialState

_PLAYERS = {"player_1": 1, "player_2": 2}
_RENDER_MODES = ["ansi", "human"]


class TwoPlayerEnv(AECEnv):  # type: ignore[misc]
    """`position` is the game's own state, and `moves` names each action."""

    def __init__(self, game: SequentialGame, render_mode: str | None, max_moves: int) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise unknown("render_mode", str(render_mode), _RENDER_MODES)
        self.metadata = {"name": str(game), "render_modes": _RENDER_MODES, "render_fps": 2}
        self._game, self._max_moves, self.render_mode = game, max_moves, render_mode
        self._encoding, self.position = encoding_of(game), settle(game.start(), Stream(0))
        self._chance = Stream(secrets.randbits(64))
        self.moves, self.possible_agents = self._encoding.moves, list(_PLAYERS)
        self.action_spaces = {name: spaces.Discrete(len(self.moves)) for name in _PLAYERS}
        self.observation_spaces = {name: self._new_space() for name in _PLAYERS}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed gives the luck of game 0 of that seed. With none, the luck goes on."""
        if seed is not None:
            self._chance = Stream(stream_seed(seed, 0, "chance"))
        self.agents, self._moves_made = list(_PLAYERS), 0
        self._cumulative_rewards = dict.fromkeys(_PLAYERS, 0.0)
        self.infos: dict[str, Any] = {name: {} for name in _PLAYERS}
        self.agent_selection = self.agents[0]
        self._arrive(self._game.start())

    def observe(self, agent: str) -> dict[str, Any]:
        player, mask = _PLAYERS[agent], self._encoding.mask(self.position)
        return {
            "observation": self._encoding.observe(self.position, player),
            "action_mask": mask if player == self.position.to_move else np.zeros_like(mask),
        }

    def step(self, action: Any) -> None:
        """An action outside the mask raises `IllegalMoveError`, and changes nothing."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        after = self.position.play(self._encoding.move(self.position, action))
        self._moves_made += 1
        self._arrive(after)

    def render(self) -> str | None:
        drawing = self.position.diagram()
        # A drawing does not say who is to move. With the position below it, it reads back.
        text = "\n\n".join(dict.fromkeys([drawing, str(self.position)]))
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass

    def _arrive(self, state: SequentialState) -> None:
        state = settle(state, self._chance)
        self.position, capped = state, self._moves_made >= self._max_moves and not state.over
        self.rewards = {
            name: 0.0 if state.winner is None else 1.0 if state.winner == player else -1.0
            for name, player in _PLAYERS.items()
        }
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(_PLAYERS, state.over)
        self.truncations = dict.fromkeys(_PLAYERS, capped)
        if state.to_move:
            self.agent_selection = self.possible_agents[state.to_move - 1]
        if self.render_mode == "human":
            self.render()

    def _new_space(self) -> spaces.Dict:
        first = self._encoding.observe(self.position, 1)
        observation = spaces.Box(*self._encoding.limits, first.shape, first.dtype.type)
        mask = spaces.Box(0, 1, (len(self.moves),), np.int8)
        return spaces.Dict({"observation": observation, "action_mask": mask})
