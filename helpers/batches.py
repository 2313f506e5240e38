"""Which rows each step of descent looks at."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import inputs
from .bowl import Bowl
from .inputs import Array

# Rows with a leading 1, their targets, and the 2/n that turns a sum into the MSE's gradient.
Batch = tuple[Array, Array, float]


def epochs_of_batches(
    X: NDArray[Any], y: Array, bowl: Bowl, batch_size: int | None, seed: int
) -> Iterator[Iterable[Batch]]:
    """The batches of one epoch after another, without end."""
    seed = inputs.count(seed, "seed", least=0)
    if batch_size is None:
        return repeat([(bowl.A, bowl.b, 2.0)])  # The stand-in rows already carry the 1/n.
    # NumPy promises that RandomState, unlike default_rng, shuffles alike in every version.
    random = np.random.RandomState(seed)
    return (_batches(X, y, random.permutation(n), batch_size) for n in repeat(len(y)))


def _batches(X: NDArray[Any], y: Array, order: NDArray[Any], size: int) -> Iterator[Batch]:
    # Fetching many batches at once is faster than one by one, and smaller than a copy of X.
    fetch = size * max(1, 2048 // size)
    for first in range(0, len(order), fetch):
        chosen = order[first : first + fetch]
        rows, targets = np.column_stack([np.ones(len(chosen)), X[chosen]]), y[chosen]
        for start in range(0, len(chosen), size):
            batch = rows[start : start + size]
            yield batch, targets[start : start + size], 2 / len(batch)
