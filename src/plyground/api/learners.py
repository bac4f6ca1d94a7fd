"""Games for other libraries' learners, and their policies as agents."""

import dataclasses
from typing import Any

from plyground.adapters.policies import BatchedPolicyAgent, Policy, PolicyAgent
from plyground.agents.agent import Agent
from plyground.api.lookup import load_game
from plyground.api.matches import MAX_MOVES
from plyground.core.errors import SpecError
from plyground.core.extras import load_extra
from plyground.core.options import check_number
from plyground.rules.game import game_title
from plyground.rules.two_player import MAX_DUEL_MOVES


def pettingzoo_env(
    game: Any, *, render_mode: str | None = None, max_moves: int = MAX_DUEL_MOVES
) -> Any:
    """A game for two as a PettingZoo `AECEnv`, which is truncated after `max_moves`."""
    load_extra("pettingzoo", "pettingzoo", "This environment needs PettingZoo")
    from plyground.adapters.pettingzoo_env import TwoPlayerEnv

    check_number("max_moves", max_moves, int, (1, MAX_MOVES))
    if (rules := load_game(game)).is_solo:
        raise SpecError(
            f"{game_title(rules)} is a game for one, so it is for Gymnasium: "
            "plyground.gymnasium_env(game)."
        )
    return TwoPlayerEnv(rules, render_mode, max_moves)


def gymnasium_env(game: Any, *, render_mode: str | None = None, illegal: str = "ignore") -> Any:
    """A game for one as a Gymnasium `Env`.

    An action outside the mask changes nothing, or ends the game if `illegal` is "end".
    """
    gymnasium = load_extra("gymnasium", "gymnasium", "This environment needs Gymnasium")
    from plyground.adapters.gymnasium_env import SoloEnv

    if not (rules := load_game(game)).is_solo:
        raise SpecError(
            f"{game_title(rules)} is a game for two, so it is for PettingZoo: "
            "plyground.pettingzoo_env(game)."
        )
    if own := rules.declaration.environment:
        create = gymnasium.envs.registration.load_env_creator(own.single)
        return create(render_mode=render_mode, illegal=illegal, **dataclasses.asdict(rules))
    return SoloEnv(rules, render_mode, illegal)


def policy_agent(game: Any, policy: Policy, *, batched: bool = False) -> Agent:
    """An agent from `policy(observation, action_mask)`, which returns an action.

    All three are as in the game's Gymnasium or PettingZoo environment. A `batched` policy is given
    arrays with a row for each of many games, and returns an action for each row.
    """
    return (BatchedPolicyAgent if batched else PolicyAgent)(load_game(game), policy)
