"""A worker's side of an evaluation: play a batch of games with one agent."""

import functools
import random
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plyground.agents.agent import Agent, Entrant
from plyground.agents.playing import BatchAgent, Deal, Playthrough, Terms, play_game
from plyground.core.errors import AgentError
from plyground.core.seeding import Stream, stream_seed
from plyground.rules.game import SoloState, settle

Watcher = Callable[[str, int, SoloState], None]
_worker = threading.local()


@dataclass(frozen=True)
class Batch:
    """Everything that a worker needs, in a form that pickles."""

    run_id: str
    entrant: Entrant
    seed: int
    numbers: Sequence[int]
    starts: Sequence[SoloState]
    terms: Terms
    watch: Watcher | None


class Played(NamedTuple):
    """The first games of a batch: all of them, unless it was stopped or the agent failed."""

    games: list[Playthrough]
    seconds: float
    fault: str | None = None


def play_batch(batch: Batch) -> Played:
    agent = _ready_agent(batch)
    began = time.perf_counter()
    deals = [
        Deal(
            start,
            stream_seed(batch.seed, number, "chance"),
            stream_seed(batch.seed, number, "agent"),
        )
        for number, start in zip(batch.numbers, batch.starts, strict=True)
    ]
    if isinstance(agent, BatchAgent) and not batch.watch:
        return Played(agent.play_batch(deals, batch.terms), time.perf_counter() - began)
    games, fault = [], None
    for number, deal in zip(batch.numbers, deals, strict=True):
        if not batch.entrant.recipe.runs_in_threads:  # A plain function has no other way to repeat.
            random.seed(deal.agent_seed)
            np.random.seed(deal.agent_seed % 2**32)
        watch = batch.watch and functools.partial(batch.watch, batch.entrant.label, number)
        try:
            played = play_game(agent, deal, batch.terms, watch)
        except AgentError as error:
            fault = f"{batch.entrant.label} {error}, in game {number} of seed {batch.seed}."
            break
        if played is None:
            break
        games.append(played)
    return Played(games, time.perf_counter() - began, fault)


def _ready_agent(batch: Batch) -> Agent:
    """This worker's own agent, built once a run, with its kernels compiled."""
    if getattr(_worker, "run_id", None) != batch.run_id:
        _worker.run_id, _worker.agents = batch.run_id, {}
    agents: dict[str, Agent] = _worker.agents
    label, recipe, start = batch.entrant.label, batch.entrant.recipe, batch.starts[0]
    if label not in agents:
        agent = agents[label] = recipe.build(start.game, batch.terms.stop)
        if isinstance(agent, BatchAgent) and not batch.watch:
            agent.play_batch([], batch.terms)
        elif (
            opening := settle(start.game.start(), Stream(0))
        ).legal_moves and recipe.runs_in_threads:
            agent.analyse(opening)
    return agents[label]
