"""How wrong a model is, and which way that changes."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .inputs import Array
from .model import predict


def residuals(y: ArrayLike, y_hat: ArrayLike) -> Array:
    """y − ŷ with shape (n,), whether each is (n,) or (n, 1). ŷ may also be one number for all."""
    y = inputs.column(y)
    y_hat = inputs.column(np.full(len(y), y_hat) if isinstance(y_hat, Real) else y_hat, "y_hat")
    inputs.same_length(y=y, y_hat=y_hat)
    return y - y_hat


def mse(y: ArrayLike, y_hat: ArrayLike) -> float:
    """The mean squared error, J = (1/n) Σ (y − ŷ)²."""
    return float(np.mean(residuals(y, y_hat) ** 2))


def mae(y: ArrayLike, y_hat: ArrayLike) -> float:
    """The mean absolute error, (1/n) Σ |y − ŷ|."""
    return float(np.mean(np.abs(residuals(y, y_hat))))


def gradient(X: ArrayLike, y: ArrayLike, coef: ArrayLike, intercept: float) -> tuple[Array, float]:
    """The slopes of the MSE: (∂J/∂coef with shape (d,), ∂J/∂intercept)."""
    X, y = inputs.dataset(X, y)
    residual = y - predict(X, coef, intercept)
    n = len(y)
    return -2 / n * (X.T @ residual), float(-2 / n * residual.sum())
