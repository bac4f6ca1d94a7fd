"""A plot as the bytes of its images."""

import io
import warnings
from dataclasses import dataclass

import matplotlib
from matplotlib.figure import Figure

from plyground.report.canvas import PAGE, PHONE
from plyground.report.fonts import choose_fonts, number_undrawable
from plyground.report.parts import Plot

_DOTS_AN_INCH = 200
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


@dataclass(frozen=True)
class PlotImages:
    """`files` is by suffix. In an SVG text stays text, which the reader's own fonts draw."""

    phone_svg: bytes
    files: dict[str, bytes]


def plot_images(plot: Plot, font_key: dict[str, str] | None = None) -> PlotImages:
    """The two SVGs of a page. Given a `font_key`, the PNG and the PDF too.

    Those two show a number for words that no installed font has, and `font_key` gains it.
    """
    narrow = plot.draw(PHONE)
    choose_fonts(narrow)
    phone_svg = _saved(narrow, "svg")
    figure = plot.draw(PAGE)
    families, undrawable = choose_fonts(figure)
    files = {"svg": _saved(figure, "svg")}
    if font_key is not None:
        figure.set_layout_engine("none")  # It is laid out, which is half the work of saving.
        if undrawable:
            number_undrawable(figure, undrawable, font_key)
        files["png"] = _saved(figure, "png")
        # Publishers ask for TrueType, which Matplotlib cannot make of every other font.
        files["pdf"] = _saved(figure, "pdf", pdf_font_type=3 if families else 42)
    return PlotImages(phone_svg, files)


def _saved(figure: Figure, suffix: str, pdf_font_type: int = 42) -> bytes:
    data = io.BytesIO()
    with (
        matplotlib.rc_context(
            {"svg.fonttype": "none", "svg.hashsalt": "plyground", "pdf.fonttype": pdf_font_type}
        ),
        warnings.catch_warnings(),
    ):
        if suffix == "svg":  # Its letters are only measured here.
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure.savefig(data, format=suffix, dpi=_DOTS_AN_INCH, metadata=_UNDATED[suffix])
    return data.getvalue()
