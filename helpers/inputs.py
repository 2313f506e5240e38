"""Turn what the caller passed into arrays, or say what is wrong with it and where."""

import math
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
LARGEST = 1e140  # Sums of squares of anything bigger could overflow.


def numbers(values: ArrayLike, name: str) -> NDArray[Any]:
    """An array of integers or floats, not copied if it is one already."""
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(float), np.nan)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} are not all the same length.") from None
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind in "mM":
        raise TypeError(f"{name} holds dates or times. Turn them into numbers first, such as days.")
    for where, value in np.ndenumerate(np.asarray(values, dtype=object)):
        if not isinstance(value, Real | Decimal | np.bool_):
            found = f"the text {str(value)!r}" if isinstance(value, str) else repr(value)
            raise TypeError(f"{name} must hold numbers, but it has {found:.60}{_place(where)}.")
    return array.astype(float)


def finite(array: NDArray[Any], name: str) -> Array:
    """The array as floats, once it is known to hold no NaN or infinity."""
    array = np.asarray(array, dtype=float)
    if array.size and not -LARGEST <= array.min() <= array.max() <= LARGEST:
        where = tuple(np.argwhere(~(np.abs(array) <= LARGEST))[0])
        value, place = array[where], _place(where)
        if np.isnan(value):
            raise ValueError(f"{name} has a missing value (NaN){place}. Drop it or fill it in.")
        if np.isinf(value):
            raise ValueError(f"{name} has an infinite value (inf){place}. Drop it or correct it.")
        raise ValueError(f"{name} has {value:.3g}{place}, which is too large to square safely.")
    return array


def table(X: ArrayLike, name: str = "X") -> NDArray[Any]:
    """Shape (n, d), from (n,) or (n, d). Call `finite` to check the values."""
    array = numbers(X, name)
    if array.ndim not in (1, 2):
        raise ValueError(
            f"{name} must be a list of numbers or a table of rows, but its shape is {array.shape}."
        )
    if array.size == 0:
        raise ValueError(f"{name} is empty: it has no {'columns' if len(array) else 'rows'}.")
    return array.reshape(len(array), -1)


def column(y: ArrayLike, name: str = "y") -> Array:
    """Finite floats of shape (n,), from (n,) or (n, 1)."""
    array = table(y, name)
    if array.shape[1] != 1:
        raise ValueError(f"{name} must have one number per row, but its shape is {array.shape}.")
    return finite(array[:, 0], name)


def dataset(X: ArrayLike, y: ArrayLike) -> tuple[NDArray[Any], Array]:
    """`table(X)` and `column(y)`, with as many rows as each other."""
    X, y = table(X), column(y)
    same_length(X=X, y=y)
    return X, y


def same_length(**arrays: NDArray[Any]) -> None:
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = " but ".join(f"{name} has {len(array):,} rows" for name, array in arrays.items())
        raise ValueError(f"{lengths}. They must have the same length.")


def positive(value: Any, name: str, *, or_zero: bool = False) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a positive number, but it is {value!r:.60}.")
    if not (0 < float(value) < math.inf or (or_zero and value == 0)):
        wanted = "zero or a positive number" if or_zero else "a positive number"
        raise ValueError(f"{name} must be {wanted}, but it is {value}.")
    return float(value)


def count(value: Any, name: str, *, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, but it is {value!r:.60}.")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, but it is {value}.")
    return int(value)


def function_or_none(value: Any, name: str, example: str) -> None:
    if value is not None and not callable(value):
        raise TypeError(f"{name} must be a function such as {example}, but it is {value!r:.60}.")


def column_name(X: ArrayLike, j: int) -> str:
    """What to call column j in a message: its own name, if the table has names."""
    names = getattr(X, "columns", None)
    return f"column {j}" if names is None else f"column {list(names)[j]!r}"


def _place(where: tuple[int, ...]) -> str:
    parts = [f"{axis} {index}" for axis, index in zip(("row", "column"), where, strict=False)]
    return f" in {', '.join(parts)} (counting from 0)" if parts else ""
