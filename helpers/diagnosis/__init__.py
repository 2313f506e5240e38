"""`diagnose(run)`: what a run did, the evidence, and what to try."""

from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np

from ..curvature import round_down
from ..run import Run
from .modes import behaviour, epochs_needed
from .remedies import Remedy, plain_remedy, tried_remedy

HEADLINES = {"nowhere near": "falling, but nowhere near", "noise floor": "at the noise floor"}


@dataclass(frozen=True)
class Diagnosis:
    """`gradient_descent(X, y, **settings)` follows the advice, on standardised X if it says so."""

    kind: str
    evidence: str
    advice: str
    settings: dict[str, Any] | None
    standardise: bool

    def __repr__(self) -> str:
        headline = HEADLINES.get(self.kind, self.kind).capitalize()
        lines = (f"{headline}. {self.evidence}", f"What to do: {self.advice}")
        return "\n".join(fill(line, 88, break_on_hyphens=False) for line in lines)


def diagnose(run: Run) -> Diagnosis:
    """Name what the run is doing: "converged", "crawling", "stopped early", "zig-zagging",
    "diverging" or, with mini-batches or an optimiser, "noise floor" or "nowhere near"."""
    if not isinstance(run, Run):
        raise TypeError(
            f"diagnose needs what gradient_descent returns, not a {type(run).__name__}."
        )
    kind = behaviour(run) if run.plain or run.status != "max_epochs" else _from_history(run)
    if kind == "converged":
        remedy = Remedy("Nothing. Use run.model.")
    else:
        remedy = plain_remedy(run) if run.plain else tried_remedy(run, kind)
    return Diagnosis(kind, _evidence(run, kind), remedy.advice, remedy.settings, remedy.standardise)


def _from_history(run: Run) -> str:
    """Judge a run that no formula foresees by the second half of its path."""
    excess = run.excess
    late = slice(run.epochs // 2 + 1, None)
    if run.epochs >= 8:
        # If the average β beats the βs themselves, they are circling the bottom, not nearing it.
        circling = run.bowl.excess(run.path[late].mean(axis=0)) < excess[late].mean() / 2
        earlier, later = (np.median(half) for half in np.array_split(excess[late], 2))
        often_rises = np.mean(np.diff(excess[late]) > 0) >= 0.25
        close = excess[late].mean() < 0.01 * run.bowl.floor
        if run.batch_size and often_rises and (circling or close):
            return "noise floor"
        if circling and later > earlier / 10:
            return "zig-zagging"
        if later < earlier / 10:
            return "stopped early"
    if excess[0] > excess[-1] > excess[0] / 4 and run.losses[-1] > 2 * run.bowl.floor:
        return "nowhere near"
    return "crawling" if run.epochs >= 8 else "stopped early"


def _evidence(run: Run, kind: str) -> str:
    bowl, rate = run.bowl, run.learning_rate
    share = f"The rate {rate:g} is {rate / bowl.stability_limit:.3g} times the stability limit, "
    share += f"{round_down(bowl.stability_limit):g}. "
    loss = f"The loss went from {run.losses[0]:.5g} to {run.losses[-1]:.5g} by epoch {run.epochs:,}"
    if kind == "converged":
        return f"By epoch {run.epochs:,} its predictions matched the exact fit's."
    if kind == "diverging":
        return f"{share if run.plain else ''}{loss}."
    loss += f", and the lowest possible is {bowl.floor:.5g}."
    if run.plain:
        to_go = epochs_needed(bowl, run.path[-1], rate)
        more = f"{to_go:,}" if to_go < 1e9 else "over a billion"
        loss = f"{share}{loss} At this rate it needs {more} more epochs."
    late = np.diff(run.losses[run.epochs // 2 :])
    detail = {
        "crawling": "",
        "zig-zagging": " Its steps carry it past the bottom, to one side and then the other.",
        "stopped early": f" The {'rule' if run.status == 'stopped' else 'cap'} ended it too soon.",
        "noise floor": f" It rose in {np.sum(late > 0)} of the last {len(late)} epochs.",
        "nowhere near": f" It fell in {np.sum(np.diff(run.losses) < 0)} of {run.epochs} epochs.",
    }
    return loss + detail[kind]
