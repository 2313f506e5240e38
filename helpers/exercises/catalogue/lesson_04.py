"""The loop, and when to stop it."""

from ..task import FunctionTask, Mistake, ValueTask, floats, numbers, points, rate
from .given import GIVEN

X, Y = floats(1, 2, 3), floats(3, 7, 8)
WRONG_START = "The run does not start from m = 0 and c = 0."

TASKS: list[FunctionTask | ValueTask] = [
    ValueTask(
        name="history_length",
        answer="my_length",
        solution="my_length = 25 + 1",
        reasoning="There is one loss for the start and one after each of the 25 epochs, so "
        "`losses[k]` is the loss after k epochs.",
        hints=["How long is the history of a run with no epochs at all?"],
        mistakes=[
            Mistake(" + 1", "", "That counts the epochs but not the start, which has a loss too.")
        ],
    ),
    FunctionTask(
        name="loop",
        answer="my_descend",
        parts=("m", "c", "losses"),
        given=GIVEN,
        solution="""
            def my_descend(x, y, learning_rate, epochs):
                m, c = 0.0, 0.0
                losses = [loss(x, y, m, c)]
                for _ in range(epochs):
                    m, c = step(x, y, m, c, learning_rate)
                    losses.append(loss(x, y, m, c))
                return m, c, losses
        """,
        reasoning="The start is recorded before the loop, and each new line's loss straight after "
        "the step that made it. The `return` is outside the loop.",
        hints=[
            "Before the loop, set m and c to zero and begin a list that holds their loss.",
            "Inside `for _ in range(epochs):` take one step, and keep its result in `m, c`.",
            "Still inside the loop, append `loss(x, y, m, c)`. Return after the loop ends.",
        ],
        examples=[(X, Y, 0.1, 2)],
        draw=lambda random: (*points(random), rate(random), random.randint(3, 7)),
        mistakes=[
            Mistake(
                "[loss(x, y, m, c)]",
                "[]",
                "The history leaves out the start. Record the loss once before the loop.",
            ),
            Mistake(
                "return m, c, losses",
                "return m, c, losses[:-1]",
                "The history leaves out the last line's loss. Record the start, then record after "
                "each step.",
            ),
            Mistake(
                "return m, c, losses",
                "return m, c, losses[:1] + losses[:-1]",
                "Each loss is recorded before its step, so the start appears twice and the end "
                "never.",
            ),
            Mistake(
                "range(epochs)",
                "range(1)",
                "Only one epoch runs. Is the `return` indented inside the loop?",
            ),
            Mistake("range(epochs)", "range(epochs - 1)", "The loop runs one epoch too few."),
            Mistake("range(epochs)", "range(epochs + 1)", "The loop runs one epoch too many."),
            Mistake(
                "m, c = step", "step", "The step's result is thrown away. Keep it: m, c = step(…)."
            ),
            Mistake(
                "step(x, y, m, c,",
                "step(x, y, 0, 0,",
                "Every step begins again from zero. Set m and c before the loop, not inside it.",
            ),
            Mistake("0.0, 0.0", "1.0, 1.0", WRONG_START),
        ],
    ),
    FunctionTask(
        name="every_line_bug",
        answer="my_lines",
        solution="""
            def my_lines(x, slopes, intercepts):
                lines = []
                for k in range(len(slopes)):
                    lines.append(slopes[k] * x + intercepts[k])
                return lines
        """,
        reasoning="The bug used the final m and c on every trip round the loop, so all the lines "
        "lay on top of each other. Each line needs the m and c of its own epoch, `k`.",
        hints=[
            "The loop counts with `k`. Where is `k` used?",
            "`slopes[-1]` is the last slope. Which slope belongs to epoch `k`?",
        ],
        examples=[(floats(0, 1), floats(0, 2, 3), floats(0, 1, 2))],
        draw=lambda random: (numbers(random, 3), numbers(random, 4), numbers(random, 4)),
        mistakes=[
            Mistake("[k]", "[-1]", "Every line uses the final m and c.", planted=True),
            Mistake(
                "intercepts[k]",
                "intercepts[-1]",
                "The slopes are right now, but every line still uses the final intercept.",
            ),
            Mistake(
                "slopes[k]",
                "slopes[-1]",
                "The intercepts are right now, but every line still uses the final slope.",
            ),
        ],
    ),
    FunctionTask(
        name="stopping",
        answer="my_descend_until",
        parts=("m", "c", "epochs"),
        given=GIVEN,
        solution="""
            def my_descend_until(x, y, learning_rate, tolerance, max_epochs):
                m, c, epochs = 0.0, 0.0, 0
                while epochs < max_epochs:
                    before = loss(x, y, m, c)
                    m, c = step(x, y, m, c, learning_rate)
                    epochs += 1
                    if abs(before - loss(x, y, m, c)) < tolerance:
                        break
                return m, c, epochs
        """,
        reasoning="The loop has two ways out: the rule, and the cap for when the rule never "
        "fires. `abs` matters, because a rising loss makes the difference negative, and "
        "every negative number is below the tolerance.",
        hints=[
            "Begin with a loop that only counts epochs up to `max_epochs`. Then add the rule.",
            "Keep the loss from before the step, so that you can compare it with the loss after.",
            "Count the epoch, then `break` if `abs(before - after) < tolerance`.",
        ],
        examples=[
            (X, Y, 0.1, 1.0, 10),
            (X, Y, 0.1, 0.0001, 2),
            (X, Y, 0.2, 1.0, 3),
            (X, Y, 0.05, 50.0, 10),
        ],
        draw=lambda random: (*points(random), rate(random), abs(numbers(random)) / 10, 300),
        mistakes=[
            Mistake(
                "abs(before - loss(x, y, m, c))",
                "before - loss(x, y, m, c)",
                "A rising loss stops your loop as though it had settled. Compare the size of the "
                "change, with abs.",
            ),
            Mistake(
                "abs(before - loss(x, y, m, c))",
                "loss(x, y, m, c) - before",
                "A falling loss makes your change negative, so the rule fires at once. Use abs.",
            ),
            Mistake(
                "abs(before - loss(x, y, m, c))",
                "loss(x, y, m, c)",
                "You test the loss itself, which need not get near zero. Test how much it changed.",
            ),
            Mistake(
                "< tolerance",
                "> tolerance",
                "The test is the wrong way round: stop when the change is below the tolerance.",
            ),
            Mistake(
                "return m, c, epochs",
                "return m, c, epochs - 1",
                "m and c are right, but the count is one short. range() begins at 0, so add 1.",
            ),
            Mistake(
                "epochs < max_epochs",
                "epochs < max_epochs - 1",
                "The loop stops one epoch before the cap. range(1, n) ends at n − 1.",
            ),
            Mistake(
                "< tolerance",
                "< 0.01",
                "The tolerance is fixed at 0.01. Use the one that is passed in.",
            ),
            Mistake(
                "epochs < max_epochs",
                "epochs <= max_epochs",
                "The loop runs one epoch past the cap.",
            ),
        ],
    ),
]
