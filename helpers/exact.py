"""The best fit by formula."""

from numpy.typing import ArrayLike

from . import inputs
from .model import Model
from .reduction import bowl_of, polished_best


def normal_equation(X: ArrayLike, y: ArrayLike, *, intercept: bool = True) -> Model:
    """The model with the lowest MSE. X is (n,) or (n, d); y is (n,) or (n, 1).

    Raises a ValueError that names the columns at fault when many models tie for best.
    """
    rows, y = inputs.dataset(X, y)
    bowl = bowl_of(rows, y, intercept=intercept)
    if bowl.dependent:
        names = ["the intercept's column of ones"] if intercept else []
        names += [inputs.column_name(X, j) for j in range(rows.shape[1])]
        raise ValueError(_why_not_unique(bowl.dependent, names, len(y), intercept))
    beta = polished_best(bowl, rows, y)
    return Model(beta[1:], float(beta[0])) if intercept else Model(beta, 0.0)


def _why_not_unique(
    dependent: dict[int, list[int]], names: list[str], n: int, intercept: bool
) -> str:
    faults = []
    for j, earlier in dependent.items():
        if not earlier:
            faults.append(f"{names[j]} is all zeros")
        elif intercept and earlier == [0]:
            faults.append(f"{names[j]} is constant, so it repeats the intercept")
        else:
            sources = " and ".join(names[k] for k in earlier)
            faults.append(f"{names[j]} can be worked out from {sources}")
    remedy = f"Remove {', '.join(names[j] for j in dependent)}."
    if n < len(names):
        remedy = f"{len(names)} parameters need at least {len(names)} rows, and X has {n}."
    return f"There is no unique best fit: {'; '.join(faults)}. {remedy}"
