"""Positions as this product prints them: below their drawing, or in a command's JSON."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from plyground.core.errors import PositionError
from plyground.rules.game import Game, State
from plyground.rules.sequential import SequentialGame, SequentialState

_BLOCKS_ABOVE = 8
_STATUS = re.compile(r".{1,40} (?:to move|has won)\.|The game is drawn|Chance is due|Score -?\d")
_REPR = re.compile(r"\s*<[\w:=,.]+ '(.*)'(?:, score (\d{1,15}))?>\s*")


def printed_states(rules: Game, text: str) -> Sequence[State]:
    """Empty if the text is not the product's own."""
    if found := _REPR.fullmatch(text):
        return [_scored(rules.parse(found[1]), int(found[2] or 0))]
    if text.lstrip().startswith("{"):
        return _in_json(rules, text)
    if not isinstance(rules, SequentialGame):
        return []
    states, above = list[State](), list[str]()
    for place, block in enumerate(re.split(r"\n\s*\n", text.strip().replace("\r\n", "\n"))):
        if place > _BLOCKS_ABOVE and not states:
            break
        # Where the drawing would only repeat the position, the status follows it.
        line = above[-1] if above and _STATUS.match(block) else block.partition("\n")[0]
        with suppress(PositionError):
            if above and _is_drawn(state := rules.parse(line), above):
                states.append(state)
        above = [*above[-_BLOCKS_ABOVE:], block]
    return states


def _is_drawn(state: SequentialState, above: Sequence[str]) -> bool:
    drawing = state.diagram().split()
    return " ".join(above).split()[-len(drawing) :] == drawing


def _in_json(rules: Game, text: str) -> Sequence[State]:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        return []
    if not isinstance(position := fields.get("position"), str):
        return []
    return [_scored(rules.parse(position), fields.get("score"))]


def _scored(state: State, score: object) -> State:
    if state.game.is_solo and type(score) is int and 0 < score < 2**53:
        return state.with_score(score)
    return state
