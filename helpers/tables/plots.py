"""The report's picture."""

import warnings
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.ticker import MaxNLocator

from ..figures.parts import best_line, data_points, name_axes, padded, readable_ticks
from ..figures.picture import Picture, drawing
from ..figures.style import PATH, RESIDUAL
from .account import negligible, verdict
from .spelling import tidy_text

if TYPE_CHECKING:
    from .report import Report

MOST_POINTS = 3_000  # The rows are already shuffled, so the first of them are a fair sample.


def report_picture(report: "Report") -> Picture:
    target = tidy_text(report.target)
    target = target if len(target) <= 20 else f"{target[:19]}…"
    actual, predicted = report.actual[:MOST_POINTS], report.predicted[:MOST_POINTS]
    residuals = (actual - predicted) * (not negligible(report, report.held_out_rmse))
    shows = (
        "Three plots: the loss at each epoch, predicted against actual values, and residuals "
        f"against predicted values. The last two show {len(actual):,} held-out rows."
    )
    with warnings.catch_warnings():
        # A name in a script that the font lacks is drawn as boxes, and the text spells it out.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        with drawing(verdict(report), shows, (9.4, 3.1)) as (figure, picture):
            descent, agreement, errors = figure.subplots(1, 3)

            run = report.run
            descent.plot(run.losses, color=PATH, label="descent")
            best_line(
                descent, [0, max(1, run.epochs)], [run.bowl.floor] * 2, label="lowest possible"
            )
            descent.set(title="Loss", ylim=(-0.04 * run.losses[0], 1.06 * run.losses[0]))
            name_axes(descent, "epoch", "mean squared error")
            descent.legend(loc="upper right")

            span = padded(np.append(actual, predicted))
            data_points(agreement, actual, predicted)
            best_line(agreement, span, span, label="perfect", lw=1.5)
            agreement.set(title="Predicted against actual", xlim=span, ylim=span)
            name_axes(agreement, f"actual {target}", "predicted")
            agreement.legend(loc="upper left")

            data_points(errors, predicted, residuals, color=RESIDUAL)
            best_line(errors, padded(predicted), [0, 0], lw=1.5)
            errors.set(title="Residuals", xlim=padded(predicted))
            name_axes(errors, f"predicted {target}", "actual − predicted")

            for ax in figure.axes:
                for axis in (ax.xaxis, ax.yaxis):
                    axis.set_major_locator(MaxNLocator(3 if axis is ax.xaxis else 4))
                    if 1e-4 < np.abs(axis.get_view_interval()).max() < 1e7:
                        readable_ticks(axis)
            if run.epochs > 200:  # Otherwise the fall would hide against the left edge.
                descent.set_xscale("symlog", linthresh=1, linscale=0.4)
                descent.set(
                    xlabel="epoch (log scale)",
                    xticks=[0, *100 ** np.arange(3)[: 2 + (run.epochs > 10_000)]],
                )
                readable_ticks(descent.xaxis)
            else:
                descent.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    return picture
