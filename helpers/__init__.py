"""Linear regression by gradient descent, as the Descent course teaches it.

To read the core, take its modules in this order: model, loss, bowl, descent, stopping, run,
scaling, curvature, exact. Then batches, schedules and optimizers, which Part II uses. You can
skip inputs, which words the errors, and reduction, which holds all the numerical craft.
"""

from importlib import import_module
from typing import Any

from .curvature import condition_number, round_down, stability_limit
from .datasets import ames, anscombe, data_path, penguins, worked_example
from .descent import gradient_descent
from .exact import normal_equation
from .loss import gradient, mae, mse
from .model import Model, predict
from .optimizers import Adam, AdamW, Momentum
from .run import Run
from .scaling import Scaling, standardise
from .schedules import exponential_decay, inverse_decay
from .stopping import converged, gradient_below, loss_change_below, step_below

# These load on first use, so that `import helpers` needs NumPy alone.
_LATER = {
    "check": "exercises",
    "hint": "exercises",
    "solution": "exercises",
    "diagnose": "diagnosis",
    "read_table": "tables",
    "fit_table": "tables",
}

__all__ = [
    "Adam", "AdamW", "Model", "Momentum", "Run", "Scaling", "ames", "anscombe", "check",
    "condition_number", "converged", "data_path", "diagnose", "exponential_decay", "fit_table",
    "gradient", "gradient_below", "gradient_descent", "hint", "inverse_decay",
    "loss_change_below", "mae", "mse", "normal_equation", "penguins", "predict", "read_table",
    "round_down", "solution", "stability_limit", "standardise", "step_below", "worked_example",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name in _LATER:
        return getattr(import_module(f".{_LATER[name]}", __name__), name)
    if name in ("figures", "labs"):
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module 'helpers' has no attribute {name!r}")
