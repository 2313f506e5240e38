"""The normal equation."""

from ..task import (
    BROADCAST,
    HALF,
    INTERCEPT_SIGN,
    INTERCEPT_SUMS,
    SUM_FOR_MEAN,
    TWICE_BY_N,
    UPHILL,
    FunctionTask,
    Mistake,
    ValueTask,
    floats,
    numbers,
    points,
)

GRADIENTS = FunctionTask(
    name="gradients",
    answer="my_gradients",
    parts=("dm", "dc"),
    solution="""
        def my_gradients(x, y, m, c):
            residual = y - (m * x + c)
            dm = -2 * np.mean(x * residual)
            dc = -2 * np.mean(residual)
            return dm, dc
    """,
    reasoning="(1/n) Σ is a mean, so each formula is −2 times a mean. They differ only by the "
    "factor x, which is there because a change in m moves each prediction x times as "
    "far.",
    hints=[
        "Both formulas contain the residuals, so compute those first.",
        "A sum divided by n is `np.mean`. What is left in front is −2.",
        "`dc` is `-2 * np.mean(residual)`. For `dm`, multiply by `x` inside the mean.",
    ],
    examples=[(floats(1, 2, 3), floats(3, 7, 8), 2.0, -1.0)],
    draw=lambda random: (*points(random), numbers(random), numbers(random)),
    mistakes=[
        Mistake("y - (m * x + c)", "(m * x + c) - y", UPHILL),
        Mistake("np.mean", "np.sum", SUM_FOR_MEAN),
        Mistake("return dm, dc", "return dm / len(x), dc / len(x)", TWICE_BY_N),
        Mistake("-2 *", "-1 *", HALF),
        Mistake(
            "-2 *",
            "-2 * len(x) / 20 *",
            "You divide by 20, which suits only the worked example. Divide by len(x).",
        ),
        Mistake(
            "(x * residual)",
            "(residual)",
            "dm is missing its factor x: multiply each residual by its own x.",
        ),
        Mistake(
            "dc = -2 * np.mean(residual)",
            "dc = -2 * np.mean(x * residual)",
            "dc has a factor x that belongs only in dm.",
        ),
        Mistake(
            "np.mean(x * residual)",
            "np.mean(x) * np.mean(residual)",
            "In dm, x is averaged by itself. Multiply each residual by its own x, then average.",
        ),
        Mistake(
            "(m * x + c)",
            "(m * x - c)",
            "The residual adds c where it should subtract it. Put brackets round the prediction: "
            "y - (m * x + c).",
        ),
        Mistake("(m * x + c)", "(m * x)", "The prediction leaves out the intercept c."),
        Mistake("(m * x + c)", "(c * x + m)", "m and c have changed places in the prediction."),
        Mistake(
            "= y - ",
            "= y[:, None] - ",
            BROADCAST,
        ),
        Mistake(
            "(x * residual)",
            "(x[0] * residual)",
            "dm uses the first x for every point. Check the index: each residual needs its own x.",
        ),
    ],
)

TASKS: list[FunctionTask | ValueTask] = [
    ValueTask(
        name="one_point_slope",
        answer="my_slope",
        solution="my_slope = -2 * 3 * (9 - (1 * 3 + 2))",
        reasoning="The prediction is 1·3 + 2 = 5, so the residual is 4, and ∂J/∂m = −2·3·4 = −24. "
        "It is negative: the point is above the line, so a steeper line would lower the "
        "loss.",
        hints=[
            "With one point, n = 1 and the sum has one term: ∂J/∂m = −2·x·r.",
            "The residual r is 9 minus the prediction at x = 3.",
        ],
        mistakes=[
            Mistake("-2", "2", UPHILL),
            Mistake("-2", "-1", HALF),
            Mistake("-2 * 3", "-2", "That is ∂J/∂c. The slope in m also has a factor x."),
        ],
    ),
    GRADIENTS,
    FunctionTask(
        name="normal_equation",
        answer="my_best_line",
        parts=("m", "c"),
        solution="""
            def my_best_line(x, y):
                n = len(x)
                top = n * np.sum(x * y) - np.sum(x) * np.sum(y)
                bottom = n * np.sum(x ** 2) - np.sum(x) ** 2
                m = top / bottom
                c = np.mean(y) - m * np.mean(x)
                return m, c
        """,
        reasoning="Four sums give m, and c then puts the line through the point of means. Σx² "
        "squares and then adds, while (Σx)² adds and then squares.",
        hints=[
            "Find m first, because c needs it. Give the top and bottom of the fraction their own "
            "names.",
            "Σxy is `np.sum(x * y)`, Σx² is `np.sum(x ** 2)`, and (Σx)² is `np.sum(x) ** 2`.",
            "c is `np.mean(y) - m * np.mean(x)`. Finish with `return m, c`.",
        ],
        examples=[(floats(1, 2, 3), floats(3, 7, 8))],
        draw=points,
        mistakes=[
            Mistake(
                "- np.sum(x) ** 2",
                "- np.sum(x ** 2)",
                "The bottom uses Σx² twice. Its second term is (Σx)²: add first, then square.",
            ),
            Mistake(
                "n * np.sum(x ** 2)",
                "n * np.sum(x) ** 2",
                "The bottom uses (Σx)² twice. Its first term has Σx²: square first, then add.",
            ),
            Mistake(
                "n = len(x)",
                "n = 1",
                "The factor n is missing from the top and bottom of the fraction.",
            ),
            Mistake(
                "n = len(x)",
                "n = 3",
                "n is fixed at 3. Use len(x), so that any number of points will do.",
            ),
            Mistake(
                "top / bottom",
                "n * np.sum(x * y) - np.sum(x) * np.sum(y) / n * np.sum(x**2) - np.sum(x)**2",
                "The fraction needs brackets round its whole top and its whole bottom.",
            ),
            Mistake(
                "top / bottom",
                "top / n * np.sum(x**2) - np.sum(x)**2",
                "The bottom of the fraction needs brackets round all of it.",
            ),
            Mistake("top / bottom", "bottom / top", "The fraction for m is upside down."),
            Mistake(
                "np.mean(y) - m",
                "np.mean(y) + m",
                INTERCEPT_SIGN,
            ),
            Mistake("np.mean", "np.sum", INTERCEPT_SUMS),
        ],
    ),
    FunctionTask(
        name="missing_bug",
        answer="my_complete_rows",
        parts=("x", "y"),
        solution="""
            def my_complete_rows(x, y):
                keep = ~np.isnan(x) & ~np.isnan(y)
                return x[keep], y[keep]
        """,
        reasoning="A point is a pair. Cleaning each array by itself removes different positions "
        "from each, so the survivors are matched with the wrong partners. One `keep` "
        "for both holds the pairs together.",
        hints=[
            "In the small input, which y belongs with x = 3? Which does it get?",
            "Make one array of True and False that is True where both values are present, and use "
            "it on both. `&` means “and”.",
        ],
        examples=[(floats(1, "nan", 3, 4), floats(10, 20, 30, "nan"))],
        draw=lambda random: (
            floats(*numbers(random, 2), "nan", *numbers(random, 3)),
            floats("nan", *numbers(random, 5)),
        ),
        mistakes=[
            Mistake(
                "x[keep], y[keep]",
                "x[~np.isnan(x)], y[~np.isnan(y)]",
                "Each array is cleaned by itself, which breaks up the pairs.",
                planted=True,
            ),
            Mistake(
                " & ~np.isnan(y)",
                "",
                "Missing values in y are still there. A row must go if either value is missing.",
            ),
            Mistake(
                "~np.isnan(x) & ",
                "",
                "Missing values in x are still there. A row must go if either value is missing.",
            ),
            Mistake(
                " & ",
                " | ",
                "Rows with one missing value are kept. Both must be present: use &, not |.",
            ),
        ],
    ),
]
