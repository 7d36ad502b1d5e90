#!/usr/bin/env python3
"""Redraws the plot of docs/performance.md from that page's table of times beside NPP and CV-CUDA."""

import argparse
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parents[2] / "docs"
SECTION = "## Beside NPP and CV-CUDA"
PEERS = {"NPP": "#2a7ab0", "CV-CUDA": "#d9622b"}
Row = dict[str, str]


def read_table(page: Path) -> list[Row]:
    section = page.read_text(encoding="utf-8").partition(SECTION)[2].partition("\n## ")[0]
    lines = [[cell.strip() for cell in line.replace("`", "").split("|")[1:-1]]
             for line in section.splitlines() if line.startswith("|")]
    if len(lines) < 3:
        raise ValueError(f'{page} has no table under "{SECTION}"')
    return [dict(zip(lines[0], cells)) for cells in lines[2:]]


def draw(rows: list[Row]) -> Figure:
    figure = Figure(figsize=(9, 1 + 0.19 * len(rows)), layout="constrained")
    panels = figure.subplots(1, len(PEERS), sharex=True, sharey=True)
    for axes, (peer, color) in zip(panels, PEERS.items()):
        leads = {place: float(row[peer]) / float(row["CUDA"]) for place, row in enumerate(rows) if row[peer]}
        bars = axes.barh(list(leads), [lead - 1 for lead in leads.values()], left=1, color=color)
        axes.bar_label(bars, [f"{lead:.1f}×" for lead in leads.values()], padding=3)
        axes.axvline(1, color="black", linewidth=1)
        axes.set_title(f"Times as fast as {peer}")
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:g}×")
        axes.margins(x=0.15)
        axes.grid(axis="y", color="0.92")
        axes.set_axisbelow(True)
        axes.spines[["top", "right"]].set_visible(False)
    names = [", ".join(filter(None, [row["Job"], row["Format"]])) for row in rows]
    panels[0].set_yticks(range(len(rows)), names)
    panels[0].set_ylim(len(rows) - 0.4, -0.6)
    figure.supxlabel("The peer's time over ours through CUDA. A row has no bar where the table has no time.")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=DOCS / "images/performance.svg",
                        help="an .svg or .png file (default: the page's own)")
    output = parser.parse_args().output
    # The same table then gives the same file, with its words as text.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "peers", "font.size": 8})
    try:
        draw(read_table(DOCS / "performance.md")).savefig(output, metadata={"Date": None})
    except (OSError, ValueError, KeyError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
