#!/usr/bin/env python3
"""Draws each target's margin from the JSON of gpufilters-bench."""

import argparse
import json
import re
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

MET, MISSED = "#2a7ab0", "#d9622b"


@dataclass
class Target:
    label: str
    ratio: float
    goal: float
    margin: float  # The goal is met from 1 up.


def read_targets(path: Path) -> list[Target]:
    """Those that were measured and are ratios or times: a count whose goal is 0 has no margin."""
    return [
        Target(run["label"], run["ratio"], run["goal"], run["margin"])
        for run in json.loads(path.read_text())["benchmarks"]
        if run["name"].startswith("target/") and run.get("goal", 0) > 0
    ]


def short(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def draw(targets: list[Target]) -> Figure:
    figure = Figure(figsize=(11, 0.9 + 0.24 * len(targets)), layout="constrained")
    axes = figure.subplots()
    rows = range(len(targets))
    colors = [MET if target.margin >= 1 else MISSED for target in targets]
    axes.barh(rows, [target.margin - 1 for target in targets], left=1, color=colors)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.set_xlabel("Margin over the target (left of the line: missed)")
    axes.set_yticks(rows, [target.label for target in targets], fontsize=8)
    axes.set_ylim(len(targets) - 0.5, -0.5)
    figures = [f"{short(target.ratio)} (goal {short(target.goal)})" for target in targets]
    axes.secondary_yaxis("right").set_yticks(rows, figures, fontsize=8)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="files written by --json")
    parser.add_argument("-o", "--output", type=Path, required=True, help="an .svg or .png file")
    parser.add_argument("--only", default="", metavar="REGEX", help="draw the targets whose labels match")
    arguments = parser.parse_args()
    try:
        targets = [target for path in arguments.results for target in read_targets(path)]
        targets = [target for target in targets if re.search(arguments.only, target.label)]
        if not targets:
            parser.error("there is no measured target to draw")
        draw(targets).savefig(arguments.output)
    except (OSError, ValueError, KeyError, re.error) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
