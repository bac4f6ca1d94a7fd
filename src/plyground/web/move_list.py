"""A game's tree as the page lists it: a part of the line in view, with the lines that leave it."""

import itertools
from collections.abc import Iterable, Iterator

from plyground.api.game_tree import CHANCE, ROOT, GameTree, side_lines
from plyground.api.live import LiveGame
from plyground.web.replies import Branch, LineEntry, ListedMove, PlayedMove

WINDOW, MAX_LINES_LISTED = 160, 1000
_MOST_BRANCHES, _MOVES_A_BRANCH = 20, 8


def window(game: LiveGame) -> list[ListedMove]:
    first = max(min(game.ply - WINDOW // 2, game.length - WINDOW), 0) + 1
    return listed_moves(game, first, WINDOW)


def listed_moves(game: LiveGame, first: int, count: int) -> list[ListedMove]:
    """Of the line in view, with plies counted from 1."""
    tree, line = game.tree, game.line
    nodes = line.nodes[line.depth_at(first - 1) + 1 : line.depth_at(first - 1 + count) + 1]
    moves = []
    for ply, group in itertools.groupby(nodes, tree.plies.__getitem__):
        steps = list(group)
        # Luck before the first move has no row of its own.
        forking = [*line.nodes[1 : line.depth_at(0) + 1], *steps] if ply == 1 else steps
        others = [other for node in forking for other in tree.siblings(node)]
        moves.append(
            ListedMove(
                **vars(_played(tree, steps)),
                main=steps[-1] in game.main,
                branches=_branches(game, others),
            )
        )
    return moves


def untried(game: LiveGame) -> list[Branch]:
    """The moves that were taken back at the end of the line in view."""
    return _branches(game, game.tree.children(game.line.end))


def line_entries(game: LiveGame) -> list[LineEntry]:
    tree, entries = game.tree, []
    for _, nodes in itertools.islice(side_lines(tree, game.main), MAX_LINES_LISTED):
        first = next(_moves_along(tree, nodes))
        length = tree.plies[nodes[-1]] - first.ply + 1
        entries.append(LineEntry(node=first.node, ply=first.ply, move=first.move, length=length))
    return sorted(entries, key=lambda entry: entry.ply)


def _branches(game: LiveGame, nodes: list[int]) -> list[Branch]:
    branches, tree = [], game.tree
    for node in nodes[:_MOST_BRANCHES]:
        is_main = node in game.main
        onward = tree.onward(node)
        onward = itertools.takewhile(game.main.__contains__, onward) if is_main else onward
        moves = list(itertools.islice(_moves_along(tree, onward), _MOVES_A_BRANCH + 1))
        more = len(moves) > _MOVES_A_BRANCH
        branches.append(Branch(main=is_main, more=more, moves=moves[:_MOVES_A_BRANCH]))
    return branches


def _moves_along(tree: GameTree, nodes: Iterable[int]) -> Iterator[PlayedMove]:
    for _, group in itertools.groupby(nodes, tree.plies.__getitem__):
        steps = list(group)
        while tree.movers[steps[0]] == CHANCE and steps[0] != ROOT:
            steps.insert(0, tree.parents[steps[0]])  # The line differs only in a move's luck.
        yield _played(tree, steps)


def _played(tree: GameTree, nodes: list[int]) -> PlayedMove:
    move, *outcomes = (tree.steps[node] for node in nodes)
    ply, player = tree.plies[nodes[0]], tree.movers[nodes[0]]
    return PlayedMove(ply=ply, node=nodes[-1], move=move, outcomes=outcomes, player=player)
