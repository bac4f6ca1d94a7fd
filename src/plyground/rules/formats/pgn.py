"""PGN: tags such as `[Black "Ann"]`, and then a game's moves, with comments and variations.

A game ends at its result, at the next tag, or where the moves are numbered from 1 again. Black is
the first player, as in Othello.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from plyground.core.errors import FileError, PositionError, excerpt
from plyground.rules.formats.written import WrittenGame, moves_in
from plyground.rules.sequential import SequentialGame

_TAG = r'\[[ \t]*+(?P<name>\w++)[ \t]*+"(?P<value>.{0,4096}?)"[ \t]*+\]'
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
_Tag = tuple[str, str]


@dataclass
class _Section:
    """A run of tags, and the text of the main line that follows it."""

    tags: list[_Tag] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    result: str | None = None


def is_pgn(text: str) -> bool:
    return bool(_LINE_WITH_TAG.search("\n".join(text.splitlines())))


def read_pgn(rules: SequentialGame, text: str) -> Iterator[WrittenGame]:
    """Raises `FileError`."""
    number = 0
    for section in _sections(rules, _below_title(rules, "\n".join(text.splitlines()))):
        *unplayed, tags = _headings(section.tags, number)
        for heading, parts in [*((heading, []) for heading in unplayed), (tags, section.text)]:
            number += 1
            moves = moves_in(rules, number, [_MOVE_NUMBER.sub(" ", " ".join(parts))])
            players = [heading.get(colour, colour) for colour in _COLOURS]
            result = heading.get("result") or (section.result if heading is tags else None)
            yield WrittenGame(moves, heading.get("fen"), players, result)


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
        elif tag and depth:
            break
        elif tag:
            if section.text or section.result:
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
        raise FileError(f"Game {len(sections)}: a variation that opens with ( is never closed.")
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
