"""Find which known mistakes, if any, account for an answer."""

from collections.abc import Callable
from itertools import combinations

from .task import Mistake, Task

Fits = Callable[[tuple[Mistake, ...]], bool]


def explain(task: Task, fits: Fits) -> tuple[Mistake, ...]:
    """The one mistake, or failing that the one pair, that fits. Nothing if rivals fit as well."""
    for count in (1, 2):
        found = []
        for mistakes in combinations(task.mistakes, count):
            try:
                if fits(mistakes):
                    found.append(mistakes)
            except Exception:
                continue  # Two edits to the same words may not make working code.
        if found:
            return found[0] if len(found) == 1 else ()
    return ()


def told(mistakes: tuple[Mistake, ...]) -> str:
    opening = "Two things. " if len(mistakes) == 2 else ""
    return opening + "\n".join(mistake.message for mistake in mistakes)
