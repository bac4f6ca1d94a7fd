"""A worker's side of an evaluation: play a batch of games with one agent."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from plyground.agents.agent import Agent, Entrant, Preparing
from plyground.agents.in_step import InStepAgent, play_in_step, warm_up
from plyground.agents.playing import (
    GLIMPSE_SECONDS,
    BatchAgent,
    Deal,
    Playthrough,
    play_game,
    seed_global_generators,
)
from plyground.arena.roster import AGENTS
from plyground.arena.workers import Batch, Played
from plyground.core.errors import AgentError, GameError, PlygroundError
from plyground.core.seeding import Stream, stream_seed
from plyground.rules.game import SoloState, settle

Watcher = Callable[[str, int, SoloState], None]


@dataclass(frozen=True)
class EvaluationBatch(Batch[list[Playthrough]]):
    """`watch` is a `Watcher`. It sees every move, unless the games are `sampled` for it."""

    entrant: Entrant
    starts: Sequence[SoloState]
    sampled: bool

    @property
    def in_threads(self) -> bool:
        return self.entrant.recipe.runs_in_threads and self.starts[0].game.runs_in_threads

    def death(self) -> PlygroundError:
        return AgentError(
            f"A worker died while {self.entrant.label} played games "
            f"{self.numbers[0]} to {self.numbers[-1]} of seed {self.seed}."
        )

    def play(self) -> Played[list[Playthrough]]:
        agent = AGENTS.kept(self.ids.run, self.entrant.label, self._ready_agent)
        began, terms = time.perf_counter(), replace(self.terms, watch=self._viewer())
        deals = [
            Deal(
                start,
                stream_seed(self.seed, number, "chance"),
                stream_seed(self.seed, number, "agent"),
                number,
            )
            for number, start in zip(self.numbers, self.starts, strict=True)
        ]
        if isinstance(agent, BatchAgent) and (self.sampled or not self.watch):
            games = agent.play_batch(deals, terms)
            return Played(games, len(games), time.perf_counter() - began)
        error: PlygroundError | None = None
        if isinstance(agent, InStepAgent) and (self.sampled or not self.watch):
            seed_global_generators(deals[0].agent_seed)
            games, failure = play_in_step(agent, deals, terms)
            error = self._blame(failure, deals[len(games)]) if failure else None
            return Played(games, len(games), time.perf_counter() - began, error, in_step=True)
        games = []
        for deal in deals:
            if not self.entrant.recipe.runs_in_threads:
                seed_global_generators(deal.agent_seed)
            try:
                game = play_game(agent, deal, terms)
            except AgentError as fault:
                game, error = None, self._blame(fault, deal)
            except GameError as fault:
                game, error = None, fault
            if game is None:
                break
            games.append(game)
        return Played(games, len(games), time.perf_counter() - began, error)

    def _blame(self, fault: AgentError, deal: Deal) -> AgentError:
        where = f"in game {deal.number} of seed {self.seed}"
        return AgentError(f"{self.entrant.label} {fault}, {where}.")

    def _viewer(self) -> Callable[[int, SoloState], None] | None:
        """A sample has a state now and then, and the end of the batch's last game."""
        if not (watch := self.watch):
            return None
        due = time.perf_counter() + GLIMPSE_SECONDS

        def view(number: int, state: SoloState) -> None:
            nonlocal due
            now = time.perf_counter()
            if not self.sampled or now >= due or (number == self.numbers[-1] and state.over):
                due = now + GLIMPSE_SECONDS / 2  # A kernel's glimpses come a little early or late.
                watch(self.entrant.label, number, state)

        return view

    def _ready_agent(self) -> Agent:
        """With its kernels compiled and its slow work done, so that neither counts as play."""
        game = self.starts[0].game
        agent = self.entrant.recipe.build(game, self.terms.stop)
        if isinstance(agent, BatchAgent):
            agent.play_batch([], self.terms)
        elif isinstance(agent, InStepAgent):
            warm_up(agent.arrays(game), self.starts[0])
        elif isinstance(agent, Preparing):
            agent.prepare(self.starts[0])
        elif self.in_threads and (opening := settle(game.start(), Stream(0))).legal_moves:
            agent.analyse(opening)
        return agent
