"""Gradient descent: the one loop behind every optimiser, batch size and stopping rule."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .batches import Batch, epochs_of_batches
from .bowl import Bowl
from .inputs import Array
from .model import Model
from .optimizers import Optimizer, Step, step_function
from .progress import Progress
from .reduction import bowl_of
from .run import Run, Status
from .schedules import Schedule, rates
from .stopping import History, Rule, converged

DEFAULT_CAP = 100_000
BLOW_UP = 1e12  # A loss this many times its starting size has shown that it diverges.


def _loop(
    history: History,
    epochs: Iterable[tuple[float, Iterable[Batch]]],
    step: Step,
    stop: Rule | None,
    steps: list[Array] | None,
    progress: Progress,
) -> Status:
    """Lesson 7's loop. In plain descent, each epoch has the same rate and one batch."""
    beta = history.path[0]
    ceiling = BLOW_UP * max(history.losses[0], history.bowl.mean_square_y)
    if stop and stop(history):
        return "stopped"
    for rate, batches in epochs:
        taken = []
        for rows, targets, two_over_n in batches:
            residual = targets - rows.dot(beta)
            gradient = -two_over_n * residual.dot(rows)
            beta = step(beta, gradient, rate)
            if steps:
                taken.append(beta)
        loss = history.record(beta)
        if steps and math.isfinite(loss):
            steps += taken
        if not math.isfinite(loss) or loss > ceiling:
            return "diverged"
        if stop and stop(history):
            return "stopped"
        progress.update(len(history.losses) - 1, loss)
    return "max_epochs"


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
    learning_rate = inputs.positive(learning_rate, "learning_rate")
    if max_epochs is None:
        max_epochs = DEFAULT_CAP if batch_size is None else 100
    max_epochs = inputs.count(max_epochs, "max_epochs", least=0)
    inputs.function_or_none(stop, "stop", "loss_change_below(0.01)")
    inputs.function_or_none(schedule, "schedule", "inverse_decay(0.1)")
    step = step_function(optimizer)
    beta = _starting_point(start, X.shape[1])
    held_out_bowl = None if held_out is None else _held_out_bowl(held_out, X.shape[1])
    if batch_size is not None and inputs.count(batch_size, "batch_size", least=1) >= len(y):
        batch_size = None

    bowl = bowl_of(X, y)
    history, steps = History(bowl), [beta] if record_steps else None
    epochs = zip(
        rates(learning_rate, schedule, max_epochs),
        epochs_of_batches(X, y, bowl, batch_size, seed),
        strict=False,
    )
    with np.errstate(all="ignore"), Progress(max_epochs) as progress:
        if not math.isfinite(history.record(beta)):
            raise ValueError("start is so far from the data that its loss overflows.")
        # Above the limit, plain descent is lost however its first epochs look.
        plain = optimizer is None and batch_size is None and schedule is None
        too_fast = plain and learning_rate > bowl.stability_limit * (1 + 1e-12)
        lost = too_fast and not converged(history)
        status = _loop(history, epochs, step, None if lost else stop, steps, progress)
        path = np.array(history.path)
        held_out_losses = None if held_out_bowl is None else held_out_bowl.loss(path)

    if lost:
        status = "diverged"
    elif status != "diverged" and converged(history):
        status = "converged"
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
        step_path=None if steps is None else np.array(steps),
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
