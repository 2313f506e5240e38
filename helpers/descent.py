"""Gradient descent: the one loop behind every optimiser, batch size and stopping rule."""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .batches import epochs_of_batches
from .bowl import Bowl
from .inputs import Array
from .model import Model
from .optimizers import Optimizer, step_function
from .progress import Progress
from .reduction import bowl_of
from .run import Run, Status
from .schedules import Schedule
from .stopping import History, Rule, converged

BLOW_UP = 1e12  # A loss this many times its starting size has shown that it diverges.


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    learning_rate: float,
    *,
    max_epochs: int | None = None,
    stop: Rule | None = converged,
    start: ArrayLike | Model | None = None,
    optimizer: Optimizer | None = None,
    batch_size: int | None = None,
    seed: int = 0,
    schedule: Schedule | None = None,
    held_out: tuple[ArrayLike, ArrayLike] | None = None,
    record_steps: bool = False,
) -> Run:
    """Repeat β ← β − learning_rate · gradient, on the data exactly as given.

    X is (n,) or (n, d); y is (n,) or (n, 1).

    max_epochs:   the cap: 100,000 unless given, or 100 with a batch size.
    stop:         a rule from `stopping`, or None to run to the cap.
    start:        a Model, or β with the intercept first, so (c, m). Zeros unless given.
    optimizer:    Momentum(), Adam() or AdamW() in place of the plain step.
    batch_size:   rows per step. They are shuffled every epoch, from `seed`.
    schedule:     a function from epochs done to a factor on the learning rate.
    held_out:     (X, y) to score after every epoch, and never to learn from.
    record_steps: also keep β after every step, in `Run.step_path`.
    """
    X, y = inputs.dataset(X, y)
    rate = learning_rate = inputs.positive(learning_rate, "learning_rate")
    if max_epochs is None:
        max_epochs = 100_000 if batch_size is None else 100
    max_epochs = inputs.count(max_epochs, "max_epochs", least=0)
    inputs.function_or_none(stop, "stop", "loss_change_below(0.01)")
    inputs.function_or_none(schedule, "schedule", "inverse_decay(0.1)")
    step = step_function(optimizer)
    beta = _starting_point(start, X.shape[1])
    held_out_bowl = None if held_out is None else _held_out_bowl(held_out, X.shape[1])
    if batch_size is not None and inputs.count(batch_size, "batch_size", least=1) >= len(y):
        batch_size = None

    bowl = bowl_of(X, y)
    epochs = epochs_of_batches(X, y, bowl, batch_size, seed)
    with np.errstate(all="ignore"), Progress(max_epochs) as progress:
        history, steps = History(bowl), [beta]
        if not math.isfinite(history.record(beta)):
            raise ValueError("start is so far from the data that its loss overflows.")
        ceiling = BLOW_UP * max(history.losses[0], bowl.mean_square_y)

        # Above the limit, plain descent is lost however its first epochs look.
        plain = optimizer is None and batch_size is None and schedule is None
        too_fast = plain and rate > bowl.stability_limit * (1 + 1e-12)
        diverged = too_fast and not converged(history)
        rule = None if diverged else stop
        stopped = rule is not None and rule(history)

        for epoch in range(max_epochs):
            if stopped:
                break
            if schedule is not None:
                rate = learning_rate * inputs.positive(schedule(epoch), "schedule", or_zero=True)
            steps_before = len(steps)
            for rows, targets, weight in next(epochs):
                gradient = weight * (rows.dot(beta) - targets).dot(rows)
                beta = step(beta, gradient, rate)
                if record_steps:
                    steps.append(beta)
            loss = history.record(beta)
            if not math.isfinite(loss):
                del steps[steps_before:]
            if not math.isfinite(loss) or loss > ceiling:
                diverged = True
                break
            stopped = rule is not None and rule(history)
            progress.update(epoch + 1, loss)

        path = np.array(history.path)
        held_out_losses = None if held_out_bowl is None else held_out_bowl.loss(path)

    status: Status = "stopped" if stopped else "max_epochs"
    if diverged or converged(history):
        status = "diverged" if diverged else "converged"
    return Run(
        losses=np.array(history.losses),
        path=path,
        status=status,
        learning_rate=learning_rate,
        bowl=bowl,
        X=X,
        y=y,
        optimizer=optimizer,
        batch_size=batch_size,
        seed=seed,
        schedule=schedule,
        held_out_losses=held_out_losses,
        step_path=np.array(steps) if record_steps else None,
    )


def _starting_point(start: ArrayLike | Model | None, features: int) -> Array:
    if start is None:
        return np.zeros(features + 1)
    if isinstance(start, Model):
        start = np.append(start.intercept, start.coef)
    beta = inputs.column(start, "start")
    if len(beta) != features + 1:
        raise ValueError(
            f"start needs {features + 1} numbers, the intercept and then a coefficient for each "
            f"column of X, but it has {len(beta)}."
        )
    return beta


def _held_out_bowl(held_out: tuple[ArrayLike, ArrayLike], features: int) -> Bowl:
    if not isinstance(held_out, tuple | list) or len(held_out) != 2:
        raise TypeError("held_out must be a pair, as in held_out=(X_test, y_test).")
    try:
        bowl = bowl_of(*held_out)
    except (TypeError, ValueError) as error:
        raise type(error)(f"In held_out: {error}") from None
    if (columns := len(bowl.best) - 1) != features:
        raise ValueError(f"X has {features} column(s) but the held-out X has {columns}.")
    return bowl
