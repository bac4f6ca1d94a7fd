"""The agent `openspiel`: OpenSpiel's bots, in its own games and in those that both know."""

from dataclasses import dataclass
from typing import Any, ClassVar

from plyground.adapters.openspiel import SpielGame, load_pyspiel
from plyground.agents.agent import Agent, Preparing
from plyground.agents.builtin import BuiltinRecipe
from plyground.core.errors import SpecError
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.rules.two_player import check_unfinished

_MOST_MEGABYTES, _SEEDS = 1000, 2**31


@dataclass(frozen=True)
class SpielBot(BuiltinRecipe):
    """One of OpenSpiel's own bots."""

    READY: ClassVar = False

    bot: str = option("mcts", "mcts or random.", choices=("mcts", "random"))
    simulations: int = option(1000, "For a move of mcts.", (2, 10**7))
    exploration: float = option(2.0, "The constant of UCT.", (0, 100))

    @property
    def runs_in_threads(self) -> bool:
        """A bot holds the GIL and polls no stop flag, so it gets a process, as users' code does."""
        return False

    def build(self, game: Any, stop: StopFlag) -> Agent:
        return _BotAgent(self, game)


class _BotAgent(Preparing):
    draws_lots = True

    def __init__(self, settings: SpielBot, game: Any) -> None:
        self._settings, self._game = settings, game
        self._twin = game.declaration.openspiel
        self._theirs = (SpielGame(self._twin.name, {}) if self._twin else game).original
        kind = self._theirs.get_type()
        if settings.bot == "mcts" and kind.reward_model != kind.RewardModel.TERMINAL:
            raise SpecError(f"OpenSpiel's mcts cannot play {game}, which scores along the way.")
        self.reset(0)

    def prepare(self, state: Any) -> None:
        self._their_state(state)

    def reset(self, seed: int) -> None:
        pyspiel, settings, seed = load_pyspiel(), self._settings, seed % _SEEDS
        if settings.bot == "random":
            self._bots = [pyspiel.make_uniform_random_bot(player, seed) for player in (0, 1)]
            return
        self._playouts = pyspiel.RandomRolloutEvaluator(1, seed)
        effort = settings.exploration, settings.simulations, _MOST_MEGABYTES
        self._bots = 2 * [pyspiel.MCTSBot(self._theirs, self._playouts, *effort, True, seed, False)]

    def choose(self, state: Any) -> str:
        check_unfinished(state, self._game)
        action = self._bots[state.to_move - 1].step(self._their_state(state))
        return str(self._game.move_name(action) if self._twin else state.spell(action))

    def _their_state(self, state: Any) -> Any:
        if self._twin is None:
            return state.original.clone()
        theirs = self._theirs.new_initial_state()
        for action in self._twin.actions_to(state):
            theirs.apply_action(action)
        return theirs
