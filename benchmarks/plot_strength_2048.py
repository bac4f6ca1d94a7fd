"""Draw the table of strength and speed in docs/benchmarks.md as docs/strength.png.

python benchmarks/plot_strength_2048.py
"""

import re
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import StrMethodFormatter

DOCS = Path(__file__).parents[1] / "docs"
OURS, PEERS, GREY = "#0072b2", "#d55e00", "#666666"


def numbers(text: str) -> list[int]:
    return [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", text)]


def rows() -> list[dict[str, str]]:
    text = (DOCS / "benchmarks.md").read_text()
    table = text[text.index("| Player | Figures |") :].split("\n\n")[0].splitlines()
    headings, _, *lines = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table)
    return [dict(zip(headings, line, strict=True)) for line in lines]


def main() -> None:
    figure = Figure((9, 5.5), layout="constrained")
    axes = figure.subplots()
    for row in rows():
        (mean, *interval), name = numbers(row["Mean score"]), row["Player"].replace("`", "")
        if not row["Moves/s"]:
            axes.axhline(mean, color=GREY, linestyle=":", linewidth=1)
            place = {"xy": (0.99, mean), "xycoords": axes.get_yaxis_transform(), "va": "bottom"}
            axes.annotate(name, **place, ha="right", color=GREY, fontsize=8)
            continue
        place = 1000 / numbers(row["Moves/s"])[0], mean
        colour = OURS if row["Player"].startswith("`") else PEERS
        face = colour if row["Figures"] == "Measured" else "white"
        span = mean - interval[0] if interval else None
        axes.errorbar(*place, span, fmt="o", color=colour, markerfacecolor=face, capsize=2)
        foot = place[0], interval[0] if interval and colour == PEERS else mean
        axes.annotate(
            name,
            foot,
            (7, 3 if colour == OURS else -3),
            textcoords="offset points",
            color=colour,
            fontsize=8,
        )
    kinds = {
        "Plyground, measured here": {"color": OURS},
        "Peer, measured here": {"color": PEERS},
        "Peer, as published: its own machine": {"color": PEERS, "markerfacecolor": "white"},
        "Peer, as published: no speed": {"color": GREY, "linestyle": ":", "marker": ""},
    }
    marks = [Line2D([], [], **{"marker": "o", "linestyle": ""} | kind) for kind in kinds.values()]
    axes.legend(marks, kinds, loc="lower right", fontsize=9)
    axes.set(xscale="log", xlabel="Milliseconds a move, on one core", ylabel="Mean score")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.set_xlim(right=axes.get_xlim()[1] * 10)  # Room for the last names.
    figure.savefig(DOCS / "strength.png", dpi=100)


if __name__ == "__main__":
    main()
