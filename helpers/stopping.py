"""When to stop. A rule looks at the history so far and answers True to end the run."""

import math
from collections.abc import Callable

import numpy as np

from . import inputs
from .bowl import Bowl
from .inputs import Array


class History:
    """The run so far: `path` lists each β and `losses` its loss, the start included."""

    def __init__(self, bowl: Bowl) -> None:
        self.bowl = bowl
        self.path: list[Array] = []
        self.losses: list[float] = []
        self.excess = math.inf  # How far the latest loss is above the lowest possible.

    def record(self, beta: Array) -> float:
        """Return β's loss, and add both to the history unless the loss has overflowed."""
        gap = self.bowl.A.dot(beta) - self.bowl.b
        excess = float(gap.dot(gap))
        loss = self.bowl.floor + excess
        if math.isfinite(loss):
            self.excess = excess
            self.path.append(beta)
            self.losses.append(loss)
        return loss


Rule = Callable[[History], bool]


def converged(history: History) -> bool:
    """The default: stop when the predictions match the exact fit's.

    Only a loss with an exact answer allows this. The rules below work for any loss, and
    can all be fooled.
    """
    return history.excess <= history.bowl.tolerance


def loss_change_below(tolerance: float) -> Rule:
    """Stop when an epoch changes the loss by less than `tolerance`."""
    tolerance = inputs.positive(tolerance, "tolerance")
    return lambda h: len(h.losses) > 1 and abs(h.losses[-1] - h.losses[-2]) < tolerance


def gradient_below(tolerance: float) -> Rule:
    """Stop when the gradient's length is under `tolerance`."""
    tolerance = inputs.positive(tolerance, "tolerance")
    return lambda h: bool(np.linalg.norm(h.bowl.gradient(h.path[-1])) < tolerance)


def step_below(tolerance: float) -> Rule:
    """Stop when an epoch moves β a distance under `tolerance`."""
    tolerance = inputs.positive(tolerance, "tolerance")
    return lambda h: len(h.path) > 1 and bool(np.linalg.norm(h.path[-1] - h.path[-2]) < tolerance)
