"""What the shape of the bowl says about the learning rate. It depends on X alone."""

from decimal import ROUND_DOWN, Context

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .bowl import Bowl
from .reduction import bowl_of


def stability_limit(X: ArrayLike) -> float:
    """2 / the steepest curvature. Plain descent converges below this rate and diverges above."""
    return _any_bowl(X).stability_limit


def condition_number(X: ArrayLike) -> float:
    """The steepest curvature / the gentlest: 1 for a round bowl, inf for dependent columns."""
    return _any_bowl(X).condition_number


def round_down(value: float, digits: int = 4) -> float:
    """Keep `digits` significant digits. A limit rounded up would name a rate that diverges."""
    return float(Context(digits, rounding=ROUND_DOWN).create_decimal(repr(float(value))))


def _any_bowl(X: ArrayLike) -> Bowl:
    X = inputs.table(X)
    # Any y gives the same shape. One that no model fits exactly is the quickest to reduce.
    return bowl_of(X, np.random.default_rng(0).random(len(X)))
