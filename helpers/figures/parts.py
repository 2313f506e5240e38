"""The pieces that lessons and labs both draw: arrays in, artists out."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.contour import QuadContourSet
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter
from numpy.typing import ArrayLike

from ..bowl import Bowl
from ..inputs import Array
from .style import CONTOUR, DATA, FIT, OPTIMUM, PATH, RESIDUAL, literal

Span = tuple[float, float]


def name_axes(ax: Axes, xlabel: str, ylabel: str) -> None:
    ax.set(xlabel=literal(xlabel), ylabel=literal(ylabel))


def readable_ticks(axis: Axis) -> None:
    """200,000 on the axis itself, not 0.2 with a 1e6 in the corner."""
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}".replace("-", "−")))


def padded(values: ArrayLike, share: float = 0.08) -> Span:
    """Axis limits that hold all the values, with a margin."""
    low, high = float(np.min(values)), float(np.max(values))
    margin = share * (high - low) or 1.0
    return low - margin, high + margin


def data_points(ax: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> Line2D:
    crowded = np.size(x) > 400
    base = {"color": DATA, "ms": 3 if crowded else 6, "alpha": 0.35 if crowded else 1, "mew": 0}
    return ax.plot(x, y, "o", **{**base, "zorder": 3, **look})[0]


def fit_line(ax: Axes, x: ArrayLike, y_hat: ArrayLike, **look: Any) -> Line2D:
    return ax.plot(x, y_hat, **{"color": FIT, "lw": 2.5, "zorder": 4, **look})[0]


def best_line(ax: Axes, x: ArrayLike, y_hat: ArrayLike, **look: Any) -> Line2D:
    return ax.plot(x, y_hat, **{"color": OPTIMUM, "ls": "--", "zorder": 5, **look})[0]


def residual_sticks(x: Array, y: Array, y_hat: Array) -> tuple[Array, Array]:
    """Coordinates for one line that draws every residual, lifting the pen at each NaN."""
    lift = np.full(len(x), np.nan)
    return np.column_stack([x, x, lift]).ravel(), np.column_stack([y, y_hat, lift]).ravel()


def residual_lines(ax: Axes, x: Array, y: Array, y_hat: Array, **look: Any) -> Line2D:
    return ax.plot(*residual_sticks(x, y, y_hat), **{"color": RESIDUAL, "lw": 1.6, **look})[0]


def path_line(ax: Axes, m: ArrayLike, c: ArrayLike, **look: Any) -> Line2D:
    base = {"color": PATH, "marker": "o", "ms": 3.5, "lw": 1.4, "zorder": 4}
    return ax.plot(m, c, **{**base, **look})[0]


def optimum_star(ax: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> Line2D:
    base = {"color": OPTIMUM, "ms": 15, "mec": "white", "mew": 0.8, "zorder": 6}
    return ax.plot(x, y, "*", **{**base, **look})[0]


def loss_grid(bowl: Bowl, m_span: Span, c_span: Span, size: int = 160) -> tuple[Array, ...]:
    """m, c and the loss over a rectangle, each of shape (size, size)."""
    m, c = np.meshgrid(np.linspace(*m_span, size), np.linspace(*c_span, size))
    return m, c, bowl.loss(np.stack([c, m], axis=-1))


def loss_contours(ax: Axes, bowl: Bowl, m_span: Span, c_span: Span) -> QuadContourSet:
    """The bowl from above, m across and c up. Each ring has 3 times the last one's excess loss."""
    m, c, losses = loss_grid(bowl, m_span, c_span)
    levels = np.unique(bowl.floor + (losses.max() - bowl.floor) * 3.0 ** np.arange(-8.5, 0))
    ax.set(xlim=m_span, ylim=c_span, xlabel="slope m", ylabel="intercept c")
    return ax.contour(m, c, losses, levels=levels, colors=CONTOUR, linewidths=1)
