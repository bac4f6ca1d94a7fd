"""A game as the page is told of it. Apart from `moves`, its size does not grow with the game."""

from plyground.api.game_tree import CHANCE
from plyground.api.live import must_pass
from plyground.core.errors import printable
from plyground.web import move_list
from plyground.web.dice import rolls_dice
from plyground.web.kept_games import KeptGame
from plyground.web.positions import board_fields, position_view
from plyground.web.replies import GameView


def game_view(game: KeptGame, menu_name: str) -> GameView:
    live, tree = game.live, game.live.tree
    before = live.state_at(live.ply - 1) if live.ply else None
    position = position_view(live.state, before)
    position.status = live.status_of(live.node)
    first_outcome = live.line.depth_at(live.ply - 1) + 1 if live.ply else 1
    since_move = live.line.nodes[first_outcome : tree.depths[live.node] + 1]
    return GameView.model_construct(
        **vars(position),
        id=game.id,
        game=menu_name,
        rules=printable(live.rules),
        kind=live.rules.declaration.page_module,
        seed=live.seed,
        assist=live.assist,
        origin=game.origin,
        source=game.source,
        players=game.players,
        settings=dict(game.settings),
        revision=game.revision,
        node=live.node,
        ply=live.ply,
        length=live.length,
        on_main_line=live.node in live.main,
        line_is_main=live.line.end == live.main.end,
        side_lines=live.side_line_count,
        awaits_tile=live.awaits_tile,
        last=live.last_steps,
        outcomes=[tree.steps[node] for node in since_move if tree.movers[node] == CHANCE],
        has_dice=not live.rules.declaration.page_fields and rolls_dice(live.rules),
        passed=before is not None and must_pass(before),
        must_pass=must_pass(live.state),
        before=board_fields(before)["rows"] if before and live.rules.has_tiles else None,
        moves=None if live.rules.is_solo else live.moves,
        tree=move_list.window(live),
        untried=move_list.untried(live),
    )
