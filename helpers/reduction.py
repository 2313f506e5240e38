"""The numerical craft: reduce a table of any length to a Bowl, losing as few digits as possible.

The squared error of any β depends on the table T = [1, X, y] only through TᵀT. So a small
triangle R with RᵀR = TᵀT / n can stand in for all n rows. No lesson needs the details.
"""

from collections.abc import Iterator
from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import inputs
from .bowl import Bowl
from .inputs import Array

BLOCK_CELLS = 16_384  # A block this size stays in the cache, and BLAS spends no threads on it.
SMALL_CELLS = 5_000  # Up to here, the slowest and most exact methods take milliseconds.


def bowl_of(X: ArrayLike, y: ArrayLike, *, intercept: bool = True) -> Bowl:
    """The Bowl of this data. With `intercept=False`, β holds the coefficients alone."""
    X, y = inputs.dataset(X, y)
    with np.errstate(all="ignore"):
        # Taking a typical row from every row keeps large offsets from swamping small spreads.
        every = len(y) // 256 + 1
        shift = np.append(X[::every].mean(axis=0, dtype=float), y[::every].mean())
        R = _by_cholesky(X, y, shift) if X.size > SMALL_CELLS else None
        if R is None:
            R = _by_qr(X, y, shift)
    R[0, 1:] += R[0, 0] * shift
    R /= np.sqrt(len(y))
    if not np.abs(R).max() <= inputs.LARGEST:
        inputs.finite(X, "X")  # A bad value has spread into R, so only now search for it.
    return _set_aside_dependent(R if intercept else _triangle(R[:, 1:]))


def polished_best(bowl: Bowl, X: ArrayLike, y: ArrayLike) -> Array:
    """`bowl.best`, corrected twice on a small table by residuals worked to 50 digits."""
    X, y = inputs.dataset(X, y)
    beta = bowl.best
    if X.size > SMALL_CELLS:
        return beta
    exactly = np.frompyfunc(Decimal, 1, 1)
    design = np.column_stack([np.ones(len(y)), X.astype(float)])[:, -len(beta) :]
    with localcontext(Context(prec=50)):
        rows, targets = exactly(design), exactly(y)
        for _ in range(2):
            pull = (rows.T @ (targets - rows @ exactly(beta))).astype(float) / len(y)
            beta = beta + bowl.solver @ (bowl.solver.T @ pull)
    return beta


def _blocks(X: NDArray[Any], y: Array, shift: Array) -> Iterator[Array]:
    """[1, X, y] less the shift, some rows at a time, in one buffer that is used again."""
    width = X.shape[1] + 2
    size = min(len(y), max(BLOCK_CELLS // width, 4 * width))
    buffer = np.ones((size, width))
    shifts = np.tile(np.append(0, shift), (size, 1))  # Subtracting this is quicker than one row.
    for start in range(0, len(y), size):
        rows = slice(start, start + size)
        block = buffer[: len(y[rows])]
        block[:, 1:-1], block[:, -1] = X[rows], y[rows]
        block -= shifts[: len(block)]
        yield block


def _by_cholesky(X: NDArray[Any], y: Array, shift: Array) -> Array | None:
    """The fast way to R. It squares the rounding error, so it declines when that would show."""
    gram = np.zeros((len(shift) + 1,) * 2)
    for block in _blocks(X, y, shift):
        gram += block.T @ block
    size = np.sqrt(np.diag(gram))
    try:
        R = np.linalg.cholesky(gram / np.outer(size, size)).T
        growth = np.abs(np.linalg.inv(R)).max(axis=0)
    except np.linalg.LinAlgError:
        return None
    trusted = growth[:-1].max() < 300 and growth[-1] < 10_000 and size.min() > 1 / inputs.LARGEST
    return R * size if trusted else None


def _by_qr(X: NDArray[Any], y: Array, shift: Array) -> Array:
    R = np.zeros((len(shift) + 1,) * 2)
    for block in _blocks(X, y, shift):
        R = _triangle(np.vstack([R, block]))
    return R


def _triangle(rows: Array) -> Array:
    return np.asarray(np.linalg.qr(rows, mode="r"))


def _set_aside_dependent(R: Array) -> Bowl:
    """Go through R's columns, giving a row only to those that the earlier ones cannot make."""
    width = len(R) - 1
    sizes = np.hypot.reduce(R[:, :width], axis=0, initial=0.0)
    solver = np.zeros((width, width))
    dependent: dict[int, list[int]] = {}
    rank = 0
    for j in range(width):
        recipe = solver[:j, :rank] @ R[:rank, j]  # The earlier columns' best imitation of j.
        shares = np.abs(recipe) * sizes[:j]
        rest = R[rank : j + 1, j:]
        new = np.hypot.reduce(rest[:, 0], initial=0.0)
        # The second term is the rounding left when large columns cancel, as in end − start.
        if new <= 1e-13 * sizes[j] + 2e-15 * shares.sum():
            dependent[j] = np.flatnonzero(shares > 1e-9 * shares.sum()).tolist()
            rest[:, 0] = 0
            continue
        if dependent:  # Reflect what is new in this column into a single row.
            mirror = rest[:, 0] / new
            mirror[0] += np.copysign(1, mirror[0])
            rest -= np.outer(mirror / abs(mirror[0]), mirror @ rest)
        solver[: j + 1, rank] = np.append(-recipe, 1) / R[rank, j]
        rank += 1
    floor = float(R[rank:, -1] @ R[rank:, -1])
    return Bowl(R[:rank, :-1].copy(), R[:rank, -1].copy(), floor, solver[:, :rank], dependent)
