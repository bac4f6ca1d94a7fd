"""Labels, fonts and the fit of plots on a page and on a phone."""

import warnings

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import plyground
from plyground.api.runs import Curve
from plyground.report import fonts, plots
from plyground.report.canvas import PAGE, PHONE
from plyground.report.labels import short_labels, words_of, wrapped

STEM = "network:model=runs/2030-01-01/a-long-name-of-a-folder/model.safetensors,cache=on,width=64"
PIECES = st.sampled_from(["a,", "b,", "depth=1", "depth=2", "runs/", "日本語", " ", "…", "x" * 30])
LABELS = st.lists(st.lists(PIECES, max_size=12).map("".join), max_size=6)


@pytest.mark.parametrize("form", [f"{STEM},depth=%d", f"{STEM},depth=%d,{STEM}", f"v%d:{STEM}"])
def test_labels_are_shortened_where_they_agree(form):
    short = short_labels([form % 1, form % 2, "random"], 40)
    assert short["random"] == "random"
    one, two = short[form % 1], short[form % 2]
    assert len(one) <= 40
    assert [(a, b) for a, b in zip(one, two, strict=True) if a != b] == [("1", "2")]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(LABELS)
@example([STEM, f"{STEM},depth=1"])
def test_no_two_labels_get_one_name_and_wrapping_loses_nothing(labels):
    assert len(set(short_labels(labels, 20).values())) == len(set(labels))
    for label in labels:
        assert "".join(words_of(label)) == label
        assert "".join(wrapped(label, 30).split()) == "".join(label.split())
        assert max(map(len, wrapped(label, 30).split("\n"))) <= 30


@pytest.mark.parametrize("paper", [PAGE, PHONE])
def test_long_labels_stay_within_the_plot_and_apart(paper):
    labels = [f"{STEM},depth={depth}" for depth in (1, 2, 3)]
    rows = {label: plots.IntervalRow(5, (4, 6), "5 (4 to 6)") for label in labels}
    scores = {label: np.arange(100_000, 900_000, 1000) for label in labels}
    for figure in (
        plots.intervals("Elo", rows, paper, "A remark. " * 12),
        plots.histograms("Score", scores, paper, ""),
    ):
        FigureCanvasAgg(figure).draw()
        legends = [text for legend in figure.legends for text in legend.findobj(Text)]
        texts = [*figure.texts, *figure.axes[0].texts, *legends]
        boxes = [text.get_window_extent().padded(-1) for text in texts if text.get_text()]
        assert len(boxes) >= 3
        for box in boxes:
            assert figure.bbox.contains(*box.p0)
            assert figure.bbox.contains(*box.p1)
            assert box.count_overlaps(boxes) == 1


def japanese(study):
    axes = study.plot("bars", "Bars.", "得点", "")
    axes.bar(["日本語"], [1], label="bot 日本語")


def drawn_without_boxes(folder):
    fonts._families_for.cache_clear()
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")  # Matplotlib warns of each box that it draws.
        found = plyground.run_study(japanese, out=folder)
    fonts._families_for.cache_clear()
    assert found.svg[0].read_text("utf-8").count("日本語</text>") == 2
    return found


def test_japanese_is_drawn_with_a_font_that_matplotlib_has_not_listed(tmp_path, monkeypatch):
    if fonts._families_for(frozenset("日本語得点"))[1]:
        pytest.skip("needs a Japanese font")
    listed = [font for font in font_manager.fontManager.ttflist if font.name.startswith("DejaVu")]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", listed)
    assert drawn_without_boxes(tmp_path).warnings == []


def test_with_no_such_font_the_png_and_pdf_get_numbers_and_a_key(tmp_path, monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    found = drawn_without_boxes(tmp_path)
    assert "[1] for 日本語, [2] for 得点" in found.warnings[0]
    assert found.warnings[0] in found.report.read_text("utf-8")


def test_axes_have_two_numbers_or_more_and_none_that_cannot_be():
    lengths = plots.histograms("Plies", {"a": np.array([1, 9])}, PHONE, "").axes[0]
    low, high = lengths.get_xlim()
    assert sum(low <= tick <= high for tick in lengths.get_xticks()) >= 2
    never = {"a": [Curve("capped", "games", [1, 2], [0, 0])]}
    capped = plots.learning_curves(never, PHONE, "").axes[0]
    assert [tick for tick in capped.get_yticks() if capped.get_ylim()[0] <= tick < 0] == []


def test_scores_that_are_fractions_are_spread_over_many_bins():
    axes = plots.histograms("Score", {"a": np.linspace(0, 0.4, 36)}, PAGE, "").axes[0]
    shares = axes.patches[0].get_data().values
    assert (np.count_nonzero(shares), shares.sum()) == (12, pytest.approx(1))
