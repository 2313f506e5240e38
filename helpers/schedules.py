"""Learning rates that shrink. A schedule maps the epochs done to a factor on the rate."""

from collections.abc import Callable, Iterator

from . import inputs

Schedule = Callable[[int], float]


def rates(learning_rate: float, schedule: Schedule | None, epochs: int) -> Iterator[float]:
    """The learning rate for each epoch."""
    for epoch in range(epochs):
        factor = inputs.positive(schedule(epoch), "schedule", or_zero=True) if schedule else 1
        yield learning_rate * factor


def inverse_decay(decay: float) -> Schedule:
    """1 / (1 + decay · epoch): the rate has halved after 1 / decay epochs."""
    decay = inputs.positive(decay, "decay", or_zero=True)
    return lambda epoch: 1 / (1 + decay * epoch)


def exponential_decay(keep: float) -> Schedule:
    """keep ** epoch: each epoch keeps this share of the rate."""
    if inputs.positive(keep, "keep") > 1:
        raise ValueError(f"keep must be at most 1, or the rate would grow, but it is {keep}.")
    return lambda epoch: keep**epoch
