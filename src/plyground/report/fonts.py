"""Fonts for letters that Matplotlib's own lacks, such as Japanese ones."""

import functools
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

USUAL_FAMILY = "DejaVu Sans"  # It comes with Matplotlib.


def choose_fonts(figure: Figure) -> tuple[list[str], frozenset[str]]:
    """Give the figure's texts fonts for all their letters.

    Returns the families that this took, and the letters that no installed font has.
    """
    for axes in figure.axes:  # Asking makes them.
        axes.get_xticklabels(), axes.get_yticklabels()
    texts = figure.findobj(Text)
    letters = frozenset("".join(text.get_text() for text in texts)) - {"\n"}
    usual = FT2Font(font_manager.findfont(USUAL_FAMILY))
    families, undrawable = _families_for(letters - _letters_in(usual, letters))
    for text in texts if families else ():
        text.set_fontfamily([USUAL_FAMILY, *families, "sans-serif"])
    return families, undrawable


def number_undrawable(figure: Figure, letters: frozenset[str], key: dict[str, str]) -> None:
    """Write a number such as [1] for each run of these letters, and enter it in `key`."""
    runs = re.compile(f"[{re.escape(''.join(letters))}]+")

    def numbered(text: Text) -> str:
        return runs.sub(lambda run: key.setdefault(run[0], f"[{len(key) + 1}]"), text.get_text())

    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        labels = axis.get_ticklabels()  # Each drawing writes them anew.
        if any(runs.search(label.get_text()) for label in labels):
            axis.set_ticks(axis.get_ticklocs(), [numbered(label) for label in labels])
    for text in figure.findobj(Text):
        text.set_text(numbered(text))


@functools.lru_cache(maxsize=64)
def _families_for(letters: frozenset[str]) -> tuple[list[str], frozenset[str]]:
    """The system is asked, since Matplotlib's list lacks any font installed after its first run."""
    families = []
    for path in sorted(font_manager.findSystemFonts(), key=_plainest_first) if letters else ():
        with suppress(OSError, RuntimeError):  # A font that FreeType cannot read or scale.
            font = FT2Font(path)
            # A last-resort font has every letter, as a box.
            if "lastresort" in font.family_name.lower().replace(" ", "") or not font.scalable:
                continue
            if found := _letters_in(font, letters):
                if all(entry.fname != path for entry in font_manager.fontManager.ttflist):
                    font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                if not (letters := letters - found):
                    break
    return families, letters


def _letters_in(font: FT2Font, letters: Iterable[str]) -> set[str]:
    return {letter for letter in letters if font.get_char_index(ord(letter))}


def _plainest_first(path: str) -> tuple[bool, bool, str]:
    name = Path(path).name.lower()
    return bool(re.search("bold|black|italic|oblique|light|thin", name)), "sans" not in name, name
