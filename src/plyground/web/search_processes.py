"""Agents that think in plain Python run in processes, where they hold up no other request."""

import collections
import contextlib
import itertools
import pickle
import queue
import threading
from dataclasses import dataclass, fields, replace
from multiprocessing.connection import Connection
from typing import Any, Literal, NamedTuple

from plyground.agents.agent import Agent, MoveValue, Preparing, Recipe, check_move
from plyground.arena.hosts import settle_in
from plyground.core.errors import AgentError, PlygroundError, describe_exception
from plyground.core.processes import Watchdog, kill_tree, packed, shield_from_ctrl_c
from plyground.core.threads import StopFlag
from plyground.rules.game import Game, State
from plyground.rules.units import Unit

# After a stop, a process that has not answered within this time is killed.
GRACE_SECONDS = {"prepare": 120.0, "choose": 1.0, "analyse": 1.0}
_MOST_IDLE, _MOST_AGENTS_EACH = 3, 8
_LOOK_SECONDS = 0.02
_STOP = b""
_Method = Literal["prepare", "choose", "analyse"]


class _Question(NamedTuple):
    """A process that does not have the agent numbered `agent` builds it, and resets it."""

    agent: int
    recipe: Recipe
    seed: int | None
    resets: bool
    method: _Method
    state: State


class _Process:
    def __init__(self) -> None:
        from loky.backend import get_context

        shield_from_ctrl_c()
        context = get_context("loky")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,))
        self._process.start()
        theirs.close()
        self._watchdog = Watchdog(self._process.pid)

    @property
    def alive(self) -> bool:
        return bool(self._process.is_alive())

    def ask(self, question: _Question, stop: StopFlag) -> object:
        """The answer, or the error to raise. Raises `OSError` or `EOFError` if there is neither."""
        self._pipe.send_bytes(packed(question))
        while not self._pipe.poll(_LOOK_SECONDS):
            if stop:
                self._pipe.send_bytes(_STOP)
                if not self._pipe.poll(GRACE_SECONDS[question.method]):
                    raise TimeoutError
        return self._pipe.recv()

    def kill(self) -> None:
        if self.alive:
            kill_tree(self._process.pid)
        self._process.join()
        self._watchdog.close()


class SearchProcesses:
    """Processes are kept between searches and shared by all games, since one is slow to start."""

    def __init__(self) -> None:
        self._lock, self._numbers = threading.Lock(), itertools.count()
        self._all, self._idle = set[_Process](), list[_Process]()
        self._closed = False
        self._homes: dict[int, _Process] = {}  # Where each agent was asked last.

    def recipe(self, recipe: Recipe) -> Recipe:
        """The same agent, thinking in a process."""
        return _ProcessRecipe(recipe, self)

    def start_one(self) -> None:
        self._put_back(self._take(None))

    def new_number(self) -> int:
        return next(self._numbers)

    def ask(self, question: _Question, stop: StopFlag) -> Any:
        process = self._homes[question.agent] = self._take(self._homes.get(question.agent))
        try:
            answer = process.ask(question, stop)
        except (OSError, EOFError):
            self._end(process)
            raise AgentError("ended its process") from None
        self._put_back(process)
        if isinstance(answer, PlygroundError):
            raise answer
        return answer

    def forget(self, agent: int) -> None:
        self._homes.pop(agent, None)

    def close(self) -> None:
        with self._lock:
            processes, self._closed = list(self._all), True
        for process in processes:
            self._end(process)

    def _take(self, wanted: _Process | None) -> _Process:
        with self._lock:
            self._idle = [process for process in self._idle if process.alive]
            if self._idle:
                return self._idle.pop(self._idle.index(wanted) if wanted in self._idle else -1)
        process = _Process()
        with self._lock:
            self._all.add(process)
        if self._closed:
            self._end(process)
        return process

    def _put_back(self, process: _Process) -> None:
        with self._lock:
            if len(self._idle) < _MOST_IDLE:
                self._idle.append(process)
                return
        self._end(process)

    def _end(self, process: _Process) -> None:
        with self._lock:
            if process not in self._all:
                return
            self._all.remove(process)
        process.kill()


@dataclass(frozen=True)
class _ProcessRecipe:
    recipe: Recipe
    processes: SearchProcesses
    runs_in_threads = False

    @property
    def identity(self) -> str:
        return self.recipe.identity

    def build(self, game: Game, stop: StopFlag) -> Agent:
        return _ProcessAgent(self.recipe, self.processes, stop)


class _ProcessAgent(Preparing):
    def __init__(self, recipe: Recipe, processes: SearchProcesses, stop: StopFlag) -> None:
        self._recipe, self._processes, self._stop = recipe, processes, stop
        self._number, self._resets, self._prepared = processes.new_number(), False, False
        self._seed: int | None = None

    def prepare(self, state: State) -> None:
        if not self._prepared:
            self._ask("prepare", state)
            self._prepared = True

    def reset(self, seed: int) -> None:
        self._seed, self._resets = seed, True

    def choose(self, state: State) -> str:
        return str(self._ask("choose", state))

    def analyse(self, state: State) -> list[MoveValue]:
        values, self.value_unit = self._ask("analyse", state)
        return list(values)

    def close(self) -> None:
        self._processes.forget(self._number)

    def _ask(self, method: _Method, state: State) -> Any:
        resets, self._resets = self._resets, False
        question = _Question(self._number, self._recipe, self._seed, resets, method, state)
        return self._processes.ask(question, self._stop)


def _serve(pipe: Connection) -> None:
    settle_in()
    stop, questions = StopFlag(), queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(pipe, stop, questions), daemon=True).start()
    agents = collections.OrderedDict[int, Agent]()
    while message := questions.get():
        try:
            pipe.send(_answer(pickle.loads(message), agents, stop))
        except PlygroundError as error:
            pipe.send(error)
        except (Exception, SystemExit) as error:
            pipe.send(AgentError(f"raised {describe_exception(error)}"))


def _listen(pipe: Connection, stop: StopFlag, questions: queue.SimpleQueue[bytes]) -> None:
    with contextlib.suppress(EOFError, OSError):
        while True:
            if (message := pipe.recv_bytes()) == _STOP:
                stop.set()
            else:
                stop.clear()
                questions.put(message)
    questions.put(b"")  # The server has gone.


def _answer(
    question: _Question, agents: collections.OrderedDict[int, Agent], stop: StopFlag
) -> str | tuple[list[MoveValue], Unit | None]:
    state, is_new = question.state, question.agent not in agents
    if is_new:
        agents[question.agent] = question.recipe.build(state.game, stop)
    agents.move_to_end(question.agent)
    agent = agents[question.agent]
    if len(agents) > _MOST_AGENTS_EACH and isinstance(old := agents.popitem(False)[1], Preparing):
        old.close()
    if isinstance(agent, Preparing):
        agent.prepare(state)
    if question.seed is not None and (question.resets or is_new):
        agent.reset(question.seed)
    if question.method == "choose":
        return check_move(state, agent.choose(state))
    values = agent.analyse(state) if question.method == "analyse" else ()
    return [_sendable(value, state) for value in values], agent.value_unit


def _sendable(value: MoveValue, state: State) -> MoveValue:
    """Without any class of the user's."""
    names = [field.name for field in fields(MoveValue) if hasattr(value, field.name)]
    plain = MoveValue(**{name: getattr(value, name) for name in names})
    return replace(plain, move=check_move(state, value.move))
