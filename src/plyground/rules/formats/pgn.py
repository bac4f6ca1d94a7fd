"""PGN: tags such as `[Black "Ann"]`, and then a game's moves, with comments and variations.

A game ends at its result, at the next tag, or where the moves are numbered from 1 again. Black is
the first player, as in Othello.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

from plyground.core.errors import FileError, PositionError, excerpt
from plyground.rules.formats.written import (
    FileFormat,
    GameFile,
    PlayedGame,
    WrittenGame,
    label,
    named,
    reported,
    with_moves,
)
from plyground.rules.sequential import SequentialGame
from plyground.rules.stoppage import Cause, Stoppage

# Not every program escapes the quotes in a value.
_VALUE = r'(?:\\.|[^\\"\n]){0,8192}+|.{0,4096}?'
_TAG = rf'\[[ \t]*+(?P<name>\w++)[ \t]*+"(?P<value>{_VALUE})"[ \t]*+\]'
_LINE_WITH_TAG = re.compile(rf"^[ \t]*+{_TAG}", re.MULTILINE)
_TOKEN = re.compile(
    rf"""{_TAG}
    |(?P<aside>\{{[^{{}}]*+\}}|^[ \t]*+[%\#].*+|\$\d++|[!?]++)
    |(?P<semicolon>;)
    |(?P<bracket>[()])
    |(?<![^\s,;)}}])(?:
        (?P<score>\d{{1,2}}-\d{{1,2}})(?![^\s,;])
        |(?P<result>1/2-1/2|\*)(?![^\s,;])
        |(?P<first>1\.)(?!\s*\.)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_MOVE_NUMBER = re.compile(r"(?<!\S)\d{1,3}\.+(?!\d)")
_COLOURS = ("black", "white")
_ONE_A_GAME = (*_COLOURS, "fen")
_WINNERS = {"1-0": 1, "0-1": 2}
_CAUSES: dict[str, Cause] = {cause: cause for cause in get_args(Cause) if cause != "reported"}
_CAUSES["time forfeit"] = "overtime"
_LINE_WIDTH = 79
_NEVER_CLOSED = "A variation that opens with ( is never closed."
_Tag = tuple[str, str]


@dataclass
class _Section:
    """A run of tags, and the text of the main line that follows it."""

    tags: list[_Tag] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    result: str | None = None
    fault: str | None = None


def _recognises(rules: SequentialGame, file: GameFile) -> bool:
    return bool(_LINE_WITH_TAG.search(file.text))


def _read(rules: SequentialGame, file: GameFile) -> Iterator[WrittenGame]:
    number = 0
    for section in _sections(rules, _below_title(rules, file.text)):
        *unplayed, tags = _headings(section.tags, number)
        yield from (_game_of(rules, heading, _Section()) for heading in unplayed)
        yield _game_of(rules, tags, section)
        number += len(unplayed) + 1


def _game_of(rules: SequentialGame, tags: dict[str, str], section: _Section) -> WrittenGame:
    result = tags.get("result") or section.result
    stoppage, winner = reported(result), _WINNERS.get(result or "")
    cause = _CAUSES.get(tags.get("termination", "").lower())
    if cause and (winner or cause == "capped" or rules.is_solo):
        detail = label(tags["fault"]) if "fault" in tags else None
        stoppage = Stoppage(cause, None if rules.is_solo else winner, detail)
    players = named(*map(tags.get, _COLOURS))[: rules.players]
    game = WrittenGame([], tags.get("fen"), players, stoppage, fault=section.fault)
    text = _MOVE_NUMBER.sub(" ", " ".join(section.text))
    return game if section.fault else with_moves(rules, [text], game)


def _below_title(rules: SequentialGame, text: str) -> str:
    """The lines above the first tag are left blank, so that the rest keep their numbers."""
    first = _LINE_WITH_TAG.search(text)
    above = text[: first.start() if first else 0]
    is_title = type(rules).is_title
    for number, line in enumerate(above.splitlines(), 1):
        skipped = not line.strip() or line.lstrip().startswith(("%", "#"))
        if not (skipped or (is_title and is_title(line))):
            raise FileError(f"Line {number} comes before the first tag of the PGN.")
    return "\n" * above.count("\n") + text[len(above) :]


def _sections(rules: SequentialGame, text: str) -> list[_Section]:
    sections, depth = [_Section()], 0
    for kind, token, tag in _tokens(rules, text):
        section = sections[-1]
        if kind == "bracket" and (depth or token == "("):
            depth += 1 if token == "(" else -1
        elif tag:
            if depth:
                section.fault, depth = _NEVER_CLOSED, 0
            if section.text or section.result or section.fault:
                sections.append(_Section())
            sections[-1].tags.append(tag)
        elif depth:
            continue
        elif kind == "result":
            section.result = section.result or token
        elif section.result or (kind == "first" and section.text):
            sections.append(_Section(text=[token]))
        else:
            section.text.append(token)
    if depth:
        sections[-1].fault = _NEVER_CLOSED
    last = sections[-1]
    if len(sections) > 1 and not last.text and {name for name, _ in last.tags} == {"result"}:
        sections[-2].tags += sections.pop().tags
    return sections


def _tokens(rules: SequentialGame, text: str) -> Iterator[tuple[str, str, _Tag | None]]:
    """The kind and the text of all but the comments, and the name and the value of a tag."""
    place = line_end = 0
    while place < len(text):
        found = _TOKEN.search(text, place)
        if words := text[place : found.start() if found else None].replace("\n", " ").strip():
            yield "moves", words, None
        if not found:
            return
        kind, place = found.lastgroup, found.end()
        if found["name"]:
            yield "tag", "", (found["name"].lower(), re.sub(r'\\(["\\])', r"\1", found["value"]))
        elif kind == "semicolon" and place > line_end:
            line_end = text.find("\n", place) % (len(text) + 1)
            if not _parts_moves(rules, text, place, line_end):
                place = line_end
        elif kind == "score":
            yield "result" if rules.has_own_notation else "moves", found[0], None
        elif kind in ("bracket", "result", "first"):
            yield kind, found[0], None


def _parts_moves(rules: SequentialGame, text: str, place: int, line_end: int) -> bool:
    """In PGN a semicolon opens a comment, but people also put one between moves."""
    first, *others = text[place:line_end].split(";")
    if not _are_moves(rules, re.sub(r"(?:\*|\d+-\d+)\s*$", "", first)):
        return False
    if not others:
        line = text.count("\n", 0, place) + 1
        raise FileError(
            f"Line {line}: {excerpt(f';{first}')} could be a comment or more moves. "
            "Put spaces between moves, and a comment in { }."
        )
    return True


def _are_moves(rules: SequentialGame, text: str) -> bool:
    try:
        moves = rules.split_moves([text])
    except PositionError:
        return False
    start = rules.start()
    return any(rules.has_own_notation or start.spell(m) in start.legal_moves for m in moves)


def _headings(tags: Sequence[_Tag], games_before: int) -> list[dict[str, str]]:
    """One game's tags, in which any but the players and the first position may come twice.

    If those do, the earlier games have no moves, and each begins with the same tag.
    """
    if not _clash(tags):
        return [dict(tags)]
    groups: list[list[_Tag]] = []
    for tag in tags:
        if tag[0] == tags[0][0]:
            groups.append([])
        groups[-1].append(tag)
    for number, group in enumerate(groups, games_before + 1):
        if (name := _clash(group)) or len(group) == 1:
            raise FileError(
                f"Game {number}: the tag {name or _clash(tags)} is given twice. "
                "Remove one, or end a game that has no moves with *."
            )
    return list(map(dict, groups))


def _clash(tags: Sequence[_Tag]) -> str | None:
    values = dict(tags)
    return next((name for name, v in tags if name in _ONE_A_GAME and values[name] != v), None)


def _write(game: PlayedGame) -> str:
    rules, stoppage = game.start.game, game.stoppage
    tags = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
    tags |= zip(("Black", "White"), game.players, strict=False)
    tags["Result"] = result = _result(game)
    if game.is_set_up:
        tags |= {"SetUp": "1", "FEN": rules.declaration.fen(game.start)}
    if stoppage and stoppage.ending != "reported":
        tags["Termination"] = stoppage.ending
        tags |= {"Fault": stoppage.detail} if stoppage.detail else {}
    escaped = {name: re.sub(r'(["\\])', r"\\\1", value) for name, value in tags.items()}
    lines = [f'[{name} "{value}"]' for name, value in escaped.items()]
    words = list(game.steps)
    if not rules.has_chance:
        words[::2] = (f"{number}. {move}" for number, move in enumerate(words[::2], 1))
    known = rules.has_own_notation and re.fullmatch(r"\d{1,2}-\d{1,2}|1/2-1/2", result)
    text = " ".join([*words, result if known else "*"])
    lines += ["", *textwrap.wrap(text, _LINE_WIDTH, break_long_words=False, break_on_hyphens=False)]
    return "\n".join([*lines, "", ""])


def _result(game: PlayedGame) -> str:
    rules, stoppage = game.start.game, game.stoppage
    if stoppage and stoppage.ending == "reported":
        return stoppage.detail or "*"
    if rules.is_solo or not (game.last.over or game.winner):
        return "*"
    if game.last.over and rules.declaration.score_unit:
        return "{}-{}".format(*game.last.score)
    return {1: "1-0", 2: "0-1", None: "1/2-1/2"}[game.winner]


PGN = FileFormat(_recognises, _read, ".pgn", _write)
