"""Long labels, made to fit a plot or a table and still told apart."""

import collections
import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

# A word with the separators after it. One that has no end, as in Japanese, is taken in pieces.
_WORD = re.compile(r"(?:[^\s,:/\\\u2e80-\U0010ffff]{1,24}|.{1,4}?)[\s,:/\\]{0,4}", re.DOTALL)
_GAP = "…"


def words_of(label: str) -> list[str]:
    """The pieces between which a line may break. Together they are the label."""
    return _WORD.findall(label)


def short_labels(labels: Iterable[str], width: int) -> dict[str, str]:
    """Each label's short form, which leaves out first the words that most labels share.

    A word at which two labels part always stays, even past `width`, so no two get one name.
    """
    words = {label: words_of(label) for label in labels}
    sharers = collections.Counter(word for each in words.values() for word in set(each))
    forks = _forks(words.values())
    short = {}
    for (label, own), needed in zip(words.items(), forks, strict=True):
        short[label] = label if cell_len(label) <= width else _elided(own, needed, sharers, width)
    uses = collections.Counter(short.values())
    return {label: name if uses[name] == 1 else label for label, name in short.items()}


def wrapped(text: str, width: int) -> str:
    """In lines of at most `width` letters, broken after a space, comma, colon or slash."""
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in words_of(paragraph):
            if lines[-1] and cell_len(lines[-1] + word.rstrip()) > width:
                lines.append("")
            lines[-1] += word
    return "\n".join(line.rstrip() for line in lines)


def _forks(labels: Iterable[Sequence[str]]) -> list[set[int]]:
    """For each label, the places of its first word and of those where another parts from it."""
    branches: list[dict[str, int]] = [{}]  # A trie: each node's children, by their words.
    paths = []
    for words in labels:
        path = [0]
        for word in words:
            if word not in branches[path[-1]]:
                branches[path[-1]][word] = len(branches)
                branches.append({})
            path.append(branches[path[-1]][word])
        paths.append(path[:-1])
    return [{0, *(n for n, node in enumerate(path) if len(branches[node]) > 1)} for path in paths]


def _elided(
    words: Sequence[str], needed: set[int], sharers: collections.Counter[str], width: int
) -> str:
    kept = set(needed)
    room = width - sum(cell_len(words[place]) for place in kept) - len(kept)
    # Among words that are as rare, those at either end say most: a name, a file, an option.
    last = len(words) - 1
    for place in sorted(range(len(words)), key=lambda n: (sharers[words[n]], min(n, last - n))):
        if place not in kept:
            if (room := room - cell_len(words[place])) < 0:
                break
            kept.add(place)
    return "".join(
        word if place in kept else _GAP if place - 1 in kept else ""
        for place, word in enumerate(words)
    )
