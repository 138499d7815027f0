"""Draws the costs that come as JSON on standard input. It runs in the peers' environment."""

import json
import sys

from matplotlib.figure import Figure

steps, panels = json.load(sys.stdin)
figure = Figure(figsize=(11, 4.2), layout="constrained")
for axes, (label, contenders) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
    for contender, costs in contenders.items():
        style = "--" if "reload" in contender or "TRUNCATE" in contender else "o-"
        axes.plot(
            steps,
            costs,
            style,
            label=contender,
            linewidth=3 if contender == "Matchwire" else 1.5,
            ms=4,
        )
    axes.set(xlabel="Rows changed, %", ylabel=label, yscale="log", xticks=steps)
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(which="both", alpha=0.25)
figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=6, frameon=False)
figure.savefig(sys.argv[1], dpi=100)
