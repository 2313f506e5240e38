"""Standardising features, and turning the fitted model back into the original units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .inputs import Array
from .model import Model


@dataclass(frozen=True, eq=False)
class Scaling:
    """The mean and standard deviation of each training column, both of shape (d,)."""

    mean: Array
    std: Array

    def apply(self, X: ArrayLike) -> Array:
        """z = (x − mean) / std for any rows, new ones included. The shape stays as it was."""
        rows = inputs.finite(inputs.table(X), "X")
        self._check_width(rows.shape[1], "X")
        Z = rows - self.mean
        Z /= self.std
        return Z.reshape(np.shape(X))

    def undo(self, model: Model) -> Model:
        """Turn a model of the standardised columns into the same model of the original ones."""
        if not isinstance(model, Model):
            raise TypeError(f"undo needs a Model, such as run.model, not a {type(model).__name__}.")
        self._check_width(len(model.coef), "the model")
        coef = model.coef / self.std
        return Model(coef, float(model.intercept - coef @ self.mean))

    def _check_width(self, width: int, name: str) -> None:
        if width != len(self.mean):
            raise ValueError(f"This scaling is for {len(self.mean)} column(s); {name} has {width}.")


def standardise(X: ArrayLike) -> tuple[Array, Scaling]:
    """Give every column mean 0 and standard deviation 1. Returns Z, shaped like X, and how."""
    rows = inputs.finite(inputs.table(X), "X")
    scaling = Scaling(rows.mean(axis=0), rows.std(axis=0))
    # A column of 0.1s has a standard deviation that is rounding error, not zero.
    constant = (np.ptp(rows, axis=0) <= 1e-13 * np.abs(scaling.mean)) | (scaling.std == 0)
    if constant.any():
        names = ", ".join(inputs.column_name(X, int(j)) for j in np.flatnonzero(constant))
        raise ValueError(
            f"Cannot standardise {names}: a constant column has no spread to divide by. "
            "Leave it out, since the intercept already does its job."
        )
    return scaling.apply(rows.reshape(np.shape(X))), scaling
