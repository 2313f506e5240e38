"""Ways to turn a gradient into a step, with PyTorch's conventions and defaults.

An optimiser holds settings only. Each run asks it for a new step function, which holds that
run's memory, so one optimiser can serve any number of runs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import inputs
from .inputs import Array

Step = Callable[[Array, Array, float], Array]


def plain_step(beta: Array, gradient: Array, rate: float) -> Array:
    return beta - rate * gradient


@dataclass(frozen=True)
class Momentum:
    """Step along a velocity that keeps the share `momentum` of its previous value."""

    momentum: float = 0.9

    def __post_init__(self) -> None:
        _check_share(self.momentum, "momentum")

    def new_step(self) -> Step:
        velocity: Any = 0.0

        def step(beta: Array, gradient: Array, rate: float) -> Array:
            nonlocal velocity
            velocity = self.momentum * velocity + gradient
            return beta - rate * velocity

        return step


@dataclass(frozen=True)
class Adam:
    """Step along the recent mean gradient, divided by its recent size, parameter by parameter.

    `betas` is PyTorch's name for the two decay rates. They are not the model's β.
    """

    betas: tuple[float, float] = (0.9, 0.999)
    eps: float = 1e-8

    def __post_init__(self) -> None:
        if np.shape(self.betas) != (2,):
            raise ValueError(f"betas must be a pair such as (0.9, 0.999), not {self.betas!r}.")
        for decay in self.betas:
            _check_share(decay, "Each of betas")
        inputs.positive(self.eps, "eps")

    def new_step(self) -> Step:
        keep_mean, keep_square = self.betas
        mean: Any = 0.0
        square: Any = 0.0
        t = 0

        def step(beta: Array, gradient: Array, rate: float) -> Array:
            nonlocal mean, square, t
            t += 1
            mean = keep_mean * mean + (1 - keep_mean) * gradient
            square = keep_square * square + (1 - keep_square) * gradient**2
            # Both averages began at zero. Dividing by 1 − keep**t removes that bias.
            size = np.sqrt(square / (1 - keep_square**t)) + self.eps
            return beta - rate / (1 - keep_mean**t) * mean / size

        return step


@dataclass(frozen=True)
class AdamW(Adam):
    """Adam, after shrinking every parameter, the intercept too, by rate · weight_decay."""

    weight_decay: float = 0.01

    def __post_init__(self) -> None:
        super().__post_init__()
        inputs.positive(self.weight_decay, "weight_decay", or_zero=True)

    def new_step(self) -> Step:
        adam = super().new_step()
        return lambda beta, slope, rate: adam(beta * (1 - rate * self.weight_decay), slope, rate)


Optimizer = Momentum | Adam


def step_function(optimizer: Optimizer | None) -> Step:
    if optimizer is None:
        return plain_step
    if not isinstance(optimizer, Optimizer):
        raise TypeError(
            f"optimizer must be Momentum(), Adam() or AdamW(), brackets and all, not {optimizer!r}."
        )
    return optimizer.new_step()


def _check_share(value: float, name: str) -> None:
    if inputs.positive(value, name, or_zero=True) >= 1:
        raise ValueError(f"{name} must be less than 1, but it is {value}.")
