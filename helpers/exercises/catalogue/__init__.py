"""Every exercise, one module per notebook."""

from ..task import FunctionTask, ValueTask
from . import (
    assignments,
    lesson_01,
    lesson_02,
    lesson_03,
    lesson_04,
    lesson_05,
    lesson_06,
    lesson_07,
    lesson_08,
    lesson_09,
    lesson_10,
    lesson_11,
)  # fmt: skip

_MODULES = (
    lesson_01, lesson_02, lesson_03, lesson_04, lesson_05, lesson_06, lesson_07, lesson_08,
    lesson_09, lesson_10, lesson_11, assignments,
)  # fmt: skip

TASKS: dict[str, FunctionTask | ValueTask] = {
    task.name: task for module in _MODULES for task in module.TASKS
}
