"""A game in progress, for the terminal and the web app: a tree of moves, and a place in it.

A step is a move or an outcome of chance. A ply is a move, with the outcomes that follow it.
"""

import collections
import copy
import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, Self

from plyground import catalog
from plyground.api.game_tree import CHANCE, ROOT, GameTree, Line, side_lines
from plyground.api.lookup import checked_seed, load_state
from plyground.api.saved import MAX_SIDE_LINES, SavedGame, SideLine, Spot
from plyground.core.errors import FileError, IllegalMoveError, PositionError, SpecError, excerpt
from plyground.core.files import MAX_TEXT_BYTES
from plyground.core.seeding import INCREMENT, Stream, stream_seed
from plyground.rules.game import STEP_SEPARATOR, Game, State, after_step, awaiting
from plyground.rules.stoppage import Stoppage

MAX_STEPS = 2_000_000
MAX_CHARACTERS = MAX_TEXT_BYTES - 2**20  # The rest of a saved game fits in what is left.
# For the luck that follows the last move that fits.
_SPARE_STEPS, _SPARE_CHARACTERS = 10_000, 2**17
_STEPS_A_LANDMARK = 256
_RECENT_STATES = 16
_TOO_LONG = (
    f"A game may have at most {MAX_STEPS:,} moves and outcomes, in {MAX_CHARACTERS // 2**20} MB."
)


class Bookmark(NamedTuple):
    """The node viewed, and the ends of the line in view and of the main line."""

    node: int
    line_end: int
    main_end: int


class LiveGame:
    """`state` is the one at `node`, which lies on `line`, the line in view. Only `delete_line`
    drops moves. `ply`, `length` and `moves` are those of the line in view.

    The luck is that of game 0 of `seed`. With `assist` it is entered like a move instead.
    `players` are the labels of those who played the main line, after `opening` random moves.
    """

    def __init__(self, start: State, seed: int = 0, assist: bool = False) -> None:
        self.rules: Game = start.game
        self.seed, self.assist = checked_seed(seed), assist
        if assist and not self.rules.declaration.read_outcome:
            advice = "" if self.rules.has_chance else " Enter both sides' moves instead."
            raise SpecError(f"{self.rules.title} cannot be assisted.{advice}")
        self.tree = GameTree()
        self.main, self.line, self.node = Line(self.tree), Line(self.tree), ROOT
        self.players: Sequence[str] = ()
        self.opening = 0
        self._chance = stream_seed(seed, 0, "chance")
        self._landmarks = {ROOT: start}
        self._recent = collections.OrderedDict[int, State]()
        self.stoppages: dict[int, Stoppage] = {}  # By the node at which a record stopped.

    @classmethod
    def new(cls, rules: Game, position: object, seed: int | None, assist: bool = False) -> Self:
        """With no seed it draws one, short enough to note down."""
        seed = secrets.randbelow(10**6) if seed is None else seed
        state = rules.start() if position is None else load_state(rules, position)
        # Moves are kept as moves: an engine may need them, and a user's position may not read back.
        steps = _steps_to(state, position)
        game = cls(rules.start() if steps else state, seed, assist)
        for step in steps:
            game._take(step)
        game._settle()
        return game

    @classmethod
    def unplayed(cls, saved: SavedGame, games: Sequence[Game] = ()) -> Self:
        """With no steps. A record loads no code, so a user's game must be among `games`."""
        known = {str(rules): rules for rules in games}
        rules = known.get(saved.game) or catalog.find_recorded_game(saved.game)
        try:
            start = rules.start() if saved.start is None else rules.parse(saved.start)
        except PositionError as error:
            raise FileError(f"The record's first position cannot be read: {error}") from None
        start = start.with_score(saved.start_score) if saved.start_score else start
        game = cls(start, saved.seed, saved.assist)
        game.players, game.opening = saved.players, saved.opening
        return game

    @classmethod
    def load(cls, saved: SavedGame, games: Sequence[Game] = (), as_viewed: bool = False) -> Self:
        """At the end of its main line, or else where it was being viewed. Raises `FileError`."""
        game = cls.unplayed(saved, games)
        lines = [game._graft(ROOT, saved.steps, "Move")]
        game.main.end_at(lines[0][-1])
        for number, (parent, after, steps) in enumerate(saved.side_lines, 1):
            fork = game._node_of(lines, Spot(parent, after))
            lines.append(game._graft(fork, steps, f"Side line {number}, move"))
        game.go_to(game.main.end)  # Any luck that is still due is drawn first.
        if saved.stoppage:
            rivals = () if game.rules.is_solo else (1, 2)
            if saved.stoppage.winner not in (None, *rivals):
                raise FileError("The record is damaged: its winner is none of its players.")
            game.stoppages[game.main.end] = saved.stoppage
        viewed = game._node_of(lines, saved.viewed) if saved.viewed else game.node
        game.go_to(viewed if as_viewed else game.node)
        return game

    def saved(self, players: Sequence[str] | None = None) -> SavedGame:
        """The whole tree."""
        tree, lines, viewed = self.tree, list[SideLine](), Spot(0, self.tree.depths[self.node])
        for number, (parent, nodes) in enumerate(side_lines(tree, self.main), 1):
            after = tree.depths[nodes[0]] - 1
            lines.append(SideLine(parent, after, self._text_of(nodes)))
            viewed = viewed._replace(line=number) if self.node in nodes else viewed
        return replace(
            self.beginning(),
            steps=self._text_of(self.main.nodes[1:]),
            players=self.players if players is None else players,
            side_lines=lines,
            viewed=None if self.node == self.main.end else viewed,
            stoppage=self.stoppages.get(self.main.end),
        )

    def beginning(self) -> SavedGame:
        """What `unplayed` needs."""
        first = self._landmarks[ROOT]
        usual = first == self.rules.start()
        score = first.score if self.rules.has_tiles and not usual else 0
        start = None if usual else str(first)
        return SavedGame(
            str(self.rules), start, score, "", self.seed, self.assist, opening=self.opening
        )

    def rehearsal(self) -> "LiveGame":
        """A game of its own that starts here, and will meet the same luck."""
        game = LiveGame(self.state, self.seed, self.assist)
        game._chance = self._chance + (self.tree.depths[self.node] - self.ply) * INCREMENT
        return game

    @property
    def state(self) -> State:
        return self.state_of(self.node)

    @property
    def ply(self) -> int:
        return self.tree.plies[self.node]

    @property
    def length(self) -> int:
        return self.tree.plies[self.line.end]

    @property
    def moves(self) -> list[str]:
        tree = self.tree
        return [tree.steps[node] for node in self.line.nodes if tree.movers[node] != CHANCE]

    @property
    def side_line_count(self) -> int:
        return self.tree.leaves - (not self.tree.has_children(self.main.end))

    @property
    def awaits_tile(self) -> bool:
        return self.state.awaits_chance

    @property
    def last_steps(self) -> list[str]:
        """The move that led to `state`, and its outcomes."""
        first = self.line.depth_at(self.ply - 1) + 1
        nodes = self.line.nodes[first : self.tree.depths[self.node] + 1] if self.ply else ()
        return [self.tree.steps[node] for node in nodes]

    @property
    def bookmark(self) -> Bookmark:
        return Bookmark(self.node, self.line.end, self.main.end)

    @bookmark.setter
    def bookmark(self, bookmark: Bookmark) -> None:
        self.node = bookmark.node
        self.line.end_at(bookmark.line_end)
        self.main.end_at(bookmark.main_end)

    def state_at(self, ply: int) -> State:
        return self.state_of(self.line.node_at(ply))

    def state_of(self, node: int) -> State:
        to_play = []
        while (state := self._recent.get(node, self._landmarks.get(node))) is None:
            to_play.append(node)
            node = self.tree.parents[node]
        for node in reversed(to_play):
            state = self._remember(node, after_step(state, self.tree.steps[node]))
        return state

    def status_of(self, node: int) -> str:
        """Whose turn it is, or how the game ended, by its rules or otherwise."""
        state, stoppage = self.state_of(node), self.stoppages.get(node)
        return stoppage.text(state) if stoppage and not state.over else explained_status(state)

    def seek(self, ply: int) -> None:
        self.node = self.line.node_at(ply)
        self._settle()

    def go_to(self, node: int) -> None:
        """View a node, in its own line."""
        self._follow(self.checked_node(node))
        self._settle()

    def return_to(self, node: int) -> None:
        """View a node, and keep the line in view if it passes through it."""
        if self.checked_node(node) not in self.line:
            self._follow(node)
        self.node = node
        self._settle()

    def undo(self, players: Collection[int]) -> bool:
        """Go back to before the last choice of one of `players`. False if they made none.

        From the end of a line, the moves that are taken back become a side line. With `assist` an
        outcome is a choice too.
        """
        tree, node = self.tree, self.node
        while tree.plies[node] and not self._was_chosen(node, players):
            node = tree.parents[node]
        if not tree.plies[node]:
            return False
        at_the_end, self.node = self.node == self.line.end, tree.parents[node]
        if at_the_end and self.line.end != self.main.end and self.node in self.main:
            self._follow(self.node)
        elif at_the_end:
            self._end_line_at(self.node)
        return True

    def play(self, step: str) -> None:
        """A move, or an outcome if one is awaited, as people type it. Raises `IllegalMoveError`.

        Before the end of the line it opens a side line, unless it was played there already.
        """
        step = _checked(self.state, step)
        if self.node == self.main.end:  # The game goes on, even if a side line was in view.
            self.line.end_at(self.node)
        self._take(step)
        self._settle()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """What is played in the block is only tried: it does not lengthen the main line."""
        end = self.main.end
        try:
            yield
        finally:
            self.main.end_at(end)

    def promote(self, node: int) -> None:
        """Make a node's own line the main line."""
        if self.checked_node(node) in self.main:
            return
        *_, end = self.tree.onward(node)
        while node not in self.main:
            self.tree.prefer(node)
            node = self.tree.parents[node]
        self.main.end_at(end)
        self.go_to(self.node)

    def delete_line(self, node: int) -> None:
        """Drop the side line that a node lies in, with the lines that leave it."""
        if self.checked_node(node) in self.main:
            raise SpecError("The main line cannot be deleted. Promote another line first.")
        tree = self.tree
        while (fork := tree.parents[node]) not in self.main and tree.children(fork)[0] == node:
            node = fork
        tree.delete(node)
        if self.line.end not in tree:
            self.go_to(self.node if self.node in tree else fork)

    def _was_chosen(self, node: int, players: Collection[int]) -> bool:
        if self.assist or self.tree.movers[node] not in players:
            return self.assist and bool(players)
        return not must_pass(self.state_of(self.tree.parents[node]))

    def checked_node(self, node: int) -> int:
        if node not in self.tree:
            raise SpecError("That move is not in the game. Its line may have been deleted.")
        return node

    def _follow(self, node: int) -> None:
        *_, end = [self.main.end] if node in self.main else self.tree.onward(node)
        self.line.end_at(end)
        self.node = node

    def _end_line_at(self, node: int) -> None:
        if self.line.end == self.main.end:
            self.main.end_at(node)
        self.line.end_at(node)

    def _take(self, step: str) -> None:
        """A step that is legal here."""
        tree = self.tree
        child = next((one for one in tree.children(self.node) if tree.steps[one] == step), None)
        if child is None:
            self._check_room()
            child = self._grow(self.node, step)
        if self.node == self.line.end:
            tree.prefer(child)
            self._end_line_at(child)
        elif child not in self.line:
            self._follow(child)
        self.node = child

    def _settle(self) -> None:
        """Go on through chance. Luck that has come here before comes again."""
        while not self.assist and (state := self.state).awaits_chance:
            known = self.line.after(self.node) or next(iter(self.tree.children(self.node)), None)
            drawn = self.tree.depths[self.node] - self.ply
            bits = Stream(self._chance + drawn * INCREMENT).draw()
            self._take(self.tree.steps[known] if known else awaiting(state).outcome(bits))

    def _check_room(self) -> None:
        tree = self.tree
        full = tree.size >= MAX_STEPS or tree.characters >= MAX_CHARACTERS
        if full and not self.awaits_tile:
            raise SpecError(_TOO_LONG)
        if tree.has_children(self.node) and tree.leaves >= MAX_SIDE_LINES:
            raise SpecError(f"A game may have at most {MAX_SIDE_LINES:,} lines. Delete some.")

    def _grow(self, parent: int, step: str) -> int:
        over = self.tree.size - MAX_STEPS, self.tree.characters - MAX_CHARACTERS
        if over[0] >= _SPARE_STEPS or over[1] >= _SPARE_CHARACTERS:
            raise SpecError(_TOO_LONG)
        state = self.state_of(parent)
        after = after_step(state, step)
        node = self.tree.add(parent, step, state.to_move or CHANCE)
        self._remember(node, after)
        return node

    def _graft(self, node: int, steps: str, naming: str) -> list[int]:
        """Add a line of a record. Returns the node that it leaves, and then its own."""
        nodes, tree = [node], self.tree
        for typed in filter(None, steps.split(STEP_SEPARATOR)):
            state = self.state_of(node)
            try:
                step = _checked(state, typed)
                if len(nodes) == 1 and step in [tree.steps[one] for one in tree.children(node)]:
                    raise IllegalMoveError(f"{excerpt(typed)} is in the record twice.")
                nodes.append(node := self._grow(node, step))
            except IllegalMoveError as error:
                number = tree.plies[node] + (not state.awaits_chance)
                raise FileError(f"{naming} {number}: {error}") from None
        return nodes

    def _node_of(self, lines: Sequence[Sequence[int]], spot: Spot) -> int:
        nodes = lines[spot.line] if spot.line < len(lines) else ()
        place = spot.after - self.tree.depths[nodes[0]] if nodes else -1
        if not 0 <= place < len(nodes):
            raise FileError("The record is damaged: it names a place that is in none of its lines.")
        return nodes[place]

    def _remember(self, node: int, state: State) -> State:
        if self.tree.depths[node] % _STEPS_A_LANDMARK == 0:
            self._landmarks[node] = copy.copy(state)  # A copy holds nothing cached.
        self._recent[node] = state
        if len(self._recent) > _RECENT_STATES:
            self._recent.popitem(last=False)
        return state

    def _text_of(self, nodes: Sequence[int]) -> str:
        return STEP_SEPARATOR.join(self.tree.steps[node] for node in nodes)


def _checked(state: State, typed: str) -> str:
    if state.over:
        raise IllegalMoveError(f"{excerpt(typed)} is not legal: the game is over.")
    if state.awaits_chance:
        read_outcome = state.game.declaration.read_outcome
        return str(read_outcome(state, typed)) if read_outcome else typed
    for spelling in (typed.strip(), typed.strip().lower()):
        if (move := state.spell(spelling)) in state.legal_moves:
            return str(move)
    raise IllegalMoveError(f"{excerpt(typed)} is not legal: {state.objection(typed)}.")


def must_pass(state: State) -> bool:
    return tuple(state.legal_moves) == (state.game.forced_pass,)


def _steps_to(state: State, position: object) -> Sequence[str]:
    """The steps from the start, if the position was given as those and its text would lose them."""
    rules = state.game
    if rules.has_own_notation or not isinstance(position, str):
        return getattr(state, "history", None) or []
    try:
        steps, reached = [], rules.start()
        for written in rules.split_moves(position.splitlines()):
            spell = reached.spell_outcome if reached.awaits_chance else reached.spell
            steps.append(spell(written))
            reached = after_step(reached, written)
    except (IllegalMoveError, PositionError):
        return []
    return steps if reached == state else []


def status_of(state: State) -> str:
    """Whose turn it is, or how the game ended."""
    rules = state.game
    if state.awaits_chance:
        return "A new tile is due." if rules.has_tiles else "Chance is due."
    if rules.is_solo:
        reached_target = rules.has_tiles and state.winner
        ending = "The target tile is made." if reached_target else "The game is over."
        return ending if state.over else ""
    names = rules.player_names
    if state.to_move:
        return f"{names[state.to_move - 1]} to move."
    return f"{names[state.winner - 1]} has won." if state.winner else "The game is drawn."


def explained_status(state: State) -> str:
    """The same, and why the game ended."""
    return f"{status_of(state)} {state.end_reason}".strip()
