"""Learning rates that shrink. A schedule maps the epochs done to a factor on the rate."""

from collections.abc import Callable

from . import inputs

Schedule = Callable[[int], float]


def inverse_decay(decay: float) -> Schedule:
    """1 / (1 + decay · epoch): the rate has halved after 1 / decay epochs."""
    decay = inputs.positive(decay, "decay", or_zero=True)
    return lambda epoch: 1 / (1 + decay * epoch)


def exponential_decay(keep: float) -> Schedule:
    """keep ** epoch: each epoch keeps this share of the rate."""
    if inputs.positive(keep, "keep") > 1:
        raise ValueError(f"keep must be at most 1, or the rate would grow, but it is {keep}.")
    return lambda epoch: keep**epoch
