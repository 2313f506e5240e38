"""The model: a straight line, or its like in several features."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .inputs import Array


def predict(X: ArrayLike, coef: ArrayLike, intercept: float) -> Array:
    """ŷ = X·coef + intercept. X is (n,) or (n, d), coef a number or (d,), the result (n,)."""
    X = inputs.finite(inputs.table(X), "X")
    coef = inputs.column(np.atleast_1d(coef), "coef")
    offset = inputs.column(np.atleast_1d(intercept), "intercept")
    if X.shape[1] != len(coef):
        raise ValueError(
            f"X has {X.shape[1]} column(s) but there are {len(coef)} coefficient(s). Give one "
            "column per coefficient; a single row needs two pairs of brackets, as in [[1, 2]]."
        )
    if len(offset) != 1:
        raise ValueError(f"intercept must be one number, but it has {len(offset)}.")
    return X @ coef + offset


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted model: `coef` has shape (d,) and `intercept` is a number."""

    coef: Array
    intercept: float

    def predict(self, X: ArrayLike) -> Array:
        return predict(X, self.coef, self.intercept)

    def __repr__(self) -> str:
        coef = ", ".join(f"{value:.6g}" for value in self.coef)
        return f"Model(coef=[{coef}], intercept={self.intercept:.6g})"
