"""Judge a worked-out number, or a few numbers or words, without giving the answer away."""

import re
from itertools import permutations
from typing import Any

import numpy as np

from .comparing import as_result, labelled, same, same_part
from .mistakes import explain, told
from .task import ValueTask
from .verdict import Verdict, passed, waiting, wrong


def judge(task: ValueTask, answer: Any, student: object) -> Verdict:
    if answer is ... or (isinstance(answer, list | tuple) and any(a is ... for a in answer)):
        return waiting(task.name, "Replace each ... with your answer.")
    given = {}
    if task.for_student is not None:
        if student is None:
            raise TypeError(
                f'An assignment needs your name: check("{task.name}", …, student=student).'
            )
        given = dict(task.for_student(student))
    right = task.worked(**given)
    if task.parts and isinstance(right[0], str):
        return _judge_words(task, answer, right)

    if (
        isinstance(answer, list | tuple) and task.parts
    ):  # (intercept, coef) is as good as a flat list.
        answer = [
            n for part in answer for n in (part.flat if isinstance(part, np.ndarray) else [part])
        ]
    got, expected = as_result(answer, task.parts), as_result(right, task.parts)
    if got is None or expected is None or any(part.size != 1 for part in got):
        wanted = (
            f"{len(task.parts)} numbers, {', '.join(task.parts)}" if task.parts else "one number"
        )
        return wrong(f"The answer should be {wanted}, but it is {answer!r:.100}.")
    if same(got, expected, task.tolerance):
        return passed("")
    yours = f"You gave {labelled(got, task.parts)}."
    if task.parts and any(
        same(list(order), expected, task.tolerance) for order in permutations(got)
    ):
        return wrong(f"The right numbers, in the wrong order. Give {', '.join(task.parts)}.", yours)
    with np.errstate(all="ignore"):
        mistakes = explain(
            task,
            lambda made: (
                len(made) == 1
                and same(got, as_result(task.worked(*made, **given), task.parts), task.tolerance)
            ),
        )
        flat = np.hstack(got), np.hstack(expected)
        symptom = next((message for shows, message in task.symptoms if shows(*flat)), "")
    pairs = zip(task.parts, got, expected, strict=False)
    off = [name for name, a, b in pairs if not same_part(a, b, task.tolerance)]
    again = f"Look again at {', '.join(off)}, or try" if off else "That is not it. Try"
    return wrong(told(mistakes) or symptom or f'{again} hint("{task.name}").', yours)


def _judge_words(task: ValueTask, answer: Any, right: list[str]) -> Verdict:
    def plain(words: Any) -> list[str]:
        return [re.sub("[^a-z]", "", str(word).lower()) for word in words]

    if not isinstance(answer, list | tuple | np.ndarray) or len(answer) != len(right):
        return wrong(f"Give a list of {len(right)} answers, for {', '.join(task.parts)}.")
    if plain(answer) == plain(right):
        return passed("")
    if unknown := [word for word in answer if plain([word])[0] not in plain(right)]:
        return wrong(f"{unknown[0]!r} is not one of the choices: {', '.join(sorted(right))}.")
    off = [
        name for name, a, b in zip(task.parts, plain(answer), plain(right), strict=True) if a != b
    ]
    mistakes = explain(task, lambda made: plain(task.worked(*made)) == plain(answer))
    return wrong(f"Look again at {', '.join(off)}.", told(mistakes))
