"""Time read_table beside pandas.read_csv, and fit_table as the rows grow."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd

from helpers.tables import fit_table, read_table

FILE_BYTES = 50_000_000


def numeric_table(rows: int) -> pd.DataFrame:
    """Ten features and a price that depends on them."""
    random = np.random.RandomState(0)
    X = random.normal(50, 20, (rows, 10))
    table = pd.DataFrame(X, columns=[f"x{j}" for j in range(10)])
    return table.assign(price=X.sum(axis=1) + random.normal(0, 10, rows)).round(4)


def mixed_table(rows: int) -> pd.DataFrame:
    """Six features of numbers, two of labels, a date, a name for each row, and a price."""
    random = np.random.RandomState(1)
    return (
        numeric_table(rows)
        .iloc[:, 4:]
        .assign(
            town=random.choice(["Ames", "Des Moines", "Iowa City", "Pella", "Waterloo"], rows),
            garden=random.choice(["yes", "no"], rows),
            sold=(np.datetime64("2015-01-01") + random.randint(0, 3650, rows)).astype(str),
            owner=[f"Owner {number}" for number in random.permutation(rows)],
        )
    )


def best_seconds(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each job's best time. They take turns, so that a busy moment falls on all alike."""
    times = np.empty((repeats, len(jobs)))
    for repeat, at in np.ndindex(times.shape):
        start = perf_counter()
        jobs[at]()
        times[repeat, at] = perf_counter() - start
    return times.min(axis=0).tolist()


def peak_megabytes(job: Callable[[], object]) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    print("| file | size | `read_table` | `pandas.read_csv` | ratio |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        for name, make in [("numbers", numeric_table), ("numbers and text", mixed_table)]:
            path = Path(folder, "table.csv")
            make(FILE_BYTES * 1000 // len(make(1000).to_csv(index=False))).to_csv(path, index=False)
            ours, theirs = best_seconds(partial(read_table, path), partial(pd.read_csv, path))
            size = f"{path.stat().st_size / 1e6:.0f} MB"
            print(f"| {name} | {size} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f}× |")

    print("\n| rows | model columns | `fit_table` | peak extra memory |\n|---|---|---|---|")
    for rows in (10**4, 10**5, 10**6):
        fit = partial(fit_table, mixed_table(rows), "price")
        [seconds] = best_seconds(fit, repeats=2)
        columns = len(fit().feature_names)
        print(f"| {rows:,} | {columns} | {seconds:.3f} s | {peak_megabytes(fit):,.1f} MB |")


if __name__ == "__main__":
    main()
