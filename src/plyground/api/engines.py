"""Any agent as an engine for other programs."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import IO, Any

from plyground import catalog
from plyground.agents.agent import Entrant, Explaining, MoveValue
from plyground.agents.engine import MAX_LINE_BYTES
from plyground.agents.playing import seed_global_generators
from plyground.agents.search_agent import SearchRecipe
from plyground.agents.sessions import Session, converse, first_word
from plyground.api.hints import Adviser
from plyground.api.lookup import checked_seed, load_game
from plyground.core.errors import Interrupted, SpecError, unknown
from plyground.core.seeding import Stream
from plyground.core.threads import StopFlag, interruptible
from plyground.rules.game import game_title
from plyground.rules.sequential import SequentialGame, SequentialState
from plyground.rules.units import Unit
from plyground.search.alphabeta import MAX_DEPTH

_EFFORTS = ("depth", "time", "nodes", "level")


def serve_engine(
    game: str,
    agent: str,
    protocol: str | None,
    seed: int,
    commands: IO[bytes],
    say: Callable[[str], None],
) -> None:
    """Answer `commands` until they end or say to. Raises `AgentError` if the agent fails.

    With no `protocol` named, the first command tells which of the game's is spoken.
    """
    stop = StopFlag()

    def work() -> None:
        rules = load_game(game)
        offered, lines = _protocols(rules, protocol), _lines(commands)
        with closing(_AgentThinker(agent, checked_seed(seed), stop, rules)) as thinker:
            spoken = offered[0]
            if len(offered) > 1:
                first = next(lines, "")
                spoken = next((p for p in offered if first_word(first) == p.OPENER), spoken)
                lines = itertools.chain([first], lines)
            converse(spoken(rules, thinker, say), lines, stop)

    interruptible(work, stop)


def _protocols(game: SequentialGame, name: str | None) -> list[type[Session[Any]]]:
    if not (known := game.declaration.protocols):
        games = [key for key, each in catalog.BUILTIN_GAMES.items() if each.declaration.protocols]
        raise SpecError(
            f"{game_title(game)} has no protocol for engines. These have: {', '.join(games)}."
        )
    if name is None:
        return list(known.values())
    if name.lower() not in known:
        raise unknown("protocol", name, known)
    return [known[name.lower()]]


def _lines(commands: IO[bytes]) -> Iterator[str]:
    while line := commands.readline(MAX_LINE_BYTES):
        if len(line) == MAX_LINE_BYTES:
            raise SpecError("A command is over 1 MB long.")
        if text := line.decode("utf-8-sig", "replace").strip():
            yield text


class _AgentThinker:
    """A `Thinker`. It is built and compiled before the first answer, which no clock counts."""

    label: str
    unit: Unit | None

    def __init__(self, spec: str, seed: int, stop: StopFlag, game: SequentialGame) -> None:
        self.stop, self._spec, self._seeds = stop, spec, Stream(seed)
        self._take_up(game)

    def new_game(self) -> None:
        seed = self._seeds.draw()
        seed_global_generators(seed)
        self._adviser.begin(seed)

    def limit_depth(self, depth: int) -> None:
        recipe = self._given.recipe
        if isinstance(recipe, SearchRecipe) and not any(vars(recipe).get(key) for key in _EFFORTS):
            limited = dataclasses.replace(recipe, depth=max(1, min(depth, MAX_DEPTH)))
            if limited != self._entrant.recipe:
                self.close()
                self._seat(Entrant(self.label, limited))

    def choice(self, state: SequentialState) -> MoveValue | None:
        try:
            self._follow(state.game)
            move = self._adviser.choose(state)
        except Interrupted:
            return None
        if isinstance(self._agent, Explaining):
            return self._agent.explain(move)
        return MoveValue(move, None)

    def values(self, state: SequentialState) -> Sequence[MoveValue]:
        try:
            self._follow(state.game)
            moves = () if self.stop else self._adviser.hint(state).moves
        except Interrupted:
            return []
        values = [MoveValue(each.move, each.value, each.reason, line=each.line) for each in moves]
        return [] if self.stop else values

    def close(self) -> None:
        self._adviser.close()

    def _follow(self, game: SequentialGame) -> None:
        """A position may name another variant, for which the agent is built anew."""
        if game != self._start.game:
            self.close()
            self._take_up(game)

    def _take_up(self, game: SequentialGame) -> None:
        self._given, self._start = catalog.find_agent(game, self._spec), game.start()
        self.label = self._given.label
        self._start.play(self._start.legal_moves[0])
        self._seat(self._given)

    def _seat(self, entrant: Entrant) -> None:
        self._entrant, self._adviser = entrant, Adviser(entrant, 0, self.stop)
        self._agent = self._adviser.prepare(self._start)
        self.unit = self._agent.value_unit if isinstance(self._agent.value_unit, Unit) else None
        self.new_game()
