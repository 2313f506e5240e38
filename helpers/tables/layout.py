"""Find the table among the titles, headers, totals and footnotes that surround it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .phrases import counted, listed, quoted
from .spelling import key, kind, number, tidy_text
from .tidy import holds_numbers

Row = Sequence[Any]
TOP_ROWS = 200  # The header is looked for in this many rows.

_UNIT = re.compile(
    r"[(\[].*[)\]]|[$£€%]|°.|units?|usd|eur|gbp|[kcm]?[gm][23²³]?|sq ?ft|lbs?|years|days|hours"
)
_SUMMARY = re.compile(
    r"(grand |sub-? ?|overall )?(totals?|totale|totaal|sum|summe|gesamt|suma|soma|average|avg|mean"
    r"|median|min|max|count|итого|合计|合計)( ?\(.*\))? ?:?"
)


@dataclass
class Layout:
    header: Row | None
    start: int  # the position of the first row below the header
    numeric: list[int]  # the positions of the columns that hold numbers
    notes: list[str]


def find_layout(rows: dict[int, Row], header: bool | int | None) -> Layout:
    """Where the data begin. `rows` are the first that are not empty, by position from 0."""
    if not rows:
        raise ValueError("The file is empty.")
    kinds = {at: [kind(cell) for cell in row] for at, row in rows.items()}
    lower = list(kinds.values())[len(rows) // 3 or -1 :]
    tally = Counter((j, found) for row in lower for j, found in enumerate(row))
    width = range(max(map(len, lower)))
    numeric = [j for j in width if tally[j, "number"] >= max(1, tally[j, "word"])]
    used = {j for j in width if 2 * (tally[j, "number"] + tally[j, "word"]) >= len(lower)}
    filled = {at: {j for j, k in enumerate(row) if k != "blank"} for at, row in kinds.items()}
    wide = [at for at in rows if 2 * len(filled[at]) > len(used) or len(rows[at]) == 2 == len(used)]

    def count(at: int, wanted: str) -> int:
        return sum(kinds[at][j] == wanted for j in numeric if j < len(kinds[at]))

    def fit(at: int) -> int:
        """How well a row would name the columns: once each, with nothing left over."""
        names = {key(rows[at][j]) for j in filled[at] & used}
        return 2 * len(names) - len(filled[at] - used) - len(used) * _units(rows[at])

    data = [at for at in wide if count(at, "number") and not count(at, "word")]
    chosen: int | None
    if header is False:
        chosen = None
    elif header is not None and header is not True:
        if (chosen := header - 1) not in rows:
            raise ValueError(f"header={header} points to an empty row. Rows count from 1.")
    elif not numeric or not wide:
        chosen = max(rows, key=fit)
    else:
        # A line or two of export details may look like data, but three in a row are data.
        end = next((at for at in data[2:] if filled[at] >= used), max(rows) + 1)
        above = [at for at in wide if at < end]
        worded = [at for at in above if count(at, "word") > count(at, "number")]
        numbered = [at for at in above[:3] if _numbered(rows, at, numeric)]
        chosen = max(worded + numbered[:1], key=lambda at: (fit(at), at), default=None)
        chosen = _first_of_block(chosen, worded, rows, fit)
        if chosen is None and header:
            chosen = wide[0]
        if chosen is None and count(wide[0], "word"):
            raise ValueError(
                f"Row {wide[0] + 1} could be column names or data: {listed(rows[wide[0]])}. "
                f"Pass header={wide[0] + 1} if it is names, or header=False if it is data."
            )

    if chosen is None:
        top = start = next((at for at in rows if at in wide or count(at, "number")), min(rows))
    else:
        top, start = chosen, chosen + 1
    skipped = [row for at, row in rows.items() if at < top]
    notes = [_skipped(skipped, "above the table")] if skipped else []
    if chosen is not None and start in rows and not count(start, "number") and _units(rows[start]):
        notes.append(_skipped([rows[start]], "of units"))
        start += 1
    return Layout(None if chosen is None else rows[chosen], start, numeric, notes)


def _first_of_block(chosen: int | None, worded: list[int], rows: dict[int, Row], fit: Any) -> Any:
    """Step up from a row that only looks like names because a word stands in for its number."""
    while chosen in worded and chosen - 1 in worded and fit(chosen - 1) == fit(chosen):
        later = {key(cell) for at, row in rows.items() if at > chosen for cell in row}
        if not later & {key(cell) for cell in rows[chosen]} - {""}:
            break
        chosen -= 1
    return chosen


def _units(row: Row) -> bool:
    words = [key(cell) for cell in row if kind(cell) == "word"]
    return 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) > len(words)


def _numbered(rows: dict[int, Row], at: int, numeric: list[int]) -> bool:
    """Whether the row names its columns 2019, 2020, ... or 0, 1, ... and the others do not."""

    def values(row: Row) -> Any:
        cells = [number(row[j]) for j in numeric if j < len(row)]
        return np.array([cell.point for cell in cells if cell])

    names = values(rows[at])
    below = np.concatenate([[], *(values(row) for i, row in rows.items() if at < i <= at + 20)])
    if len(names) < 2 or not len(below):
        return False
    years = np.isin(names, range(1800, 2101)).all() and (np.diff(names) > 0).all()
    if years and np.isin(below, range(1800, 2101)).mean() < 0.25:
        return True
    return [key(cell) for cell in rows[at] if key(cell)] == list(map(str, range(len(names)))) and (
        bool((below % 1).all())
    )


def without_footer(body: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """The rows down to the last one that is neither empty, a footnote nor labelled as a total."""
    body = without_empty_rows(body)
    footer: list[Row] = []
    for row in body.tail(TOP_ROWS).to_numpy(dtype=object)[::-1]:
        words = [key(cell) for cell in row if kind(cell) == "word"]
        kinds = [kind(row[j]) for j in layout.numeric]
        blank = sum(kind(cell) == "blank" for cell in row)
        footnote = kinds and "number" not in kinds and ("word" in kinds or 2 * blank >= len(row))
        if not (footnote or _labelled_total(body, row, words)):
            break
        footer.insert(0, row)
    if footer:
        layout.notes.append(_skipped(footer, "below the table"))
    return body.iloc[: len(body) - len(footer)]


def _labelled_total(body: pd.DataFrame, row: Any, words: list[str]) -> bool:
    if not words or not _SUMMARY.fullmatch(words[0]):
        return False
    # "Average" is no summary in a column of ratings, where other rows have it too.
    j = next(j for j, cell in enumerate(row) if kind(cell) == "word")
    return len(set(words)) <= 2 and (body.iloc[:, j] == row[j]).sum() == 1


def without_sums(table: pd.DataFrame) -> pd.DataFrame:
    """Drop a last row that adds up the others, whatever it is called."""
    last = {n: c for n, c in table.items() if holds_numbers(c) and pd.notna(c.iloc[-1])}
    # Only a value beyond all the others' reach is worth the cost of adding them up.
    sums = [
        c for c in last.values() if c.iloc[-1] and np.isclose(c.iloc[:-1].sum(), c.iloc[-1], 1e-4)
    ]
    gaps = table.iloc[-1].isna().any()
    chance = len(table) < 4 or (not gaps and (len(table) < 7 or len(sums) < min(2, len(last))))
    if not sums or 2 * len(sums) < len(last) or chance or all(c.nunique() < 3 for c in sums):
        return table
    table.attrs["notes"].append("Skipped the last row, which holds the totals of the others.")
    return table.iloc[:-1]


def without_empty_rows(table: pd.DataFrame) -> pd.DataFrame:
    empty = np.ones(len(table), dtype=bool)
    for _, column in table.items():
        empty &= column.isna().to_numpy()
        if not empty.any():
            return table
    return table[~empty]


def named(body: pd.DataFrame, header: Row | None) -> pd.DataFrame:
    """The columns under distinct names, less those with neither a name nor a value."""
    given = dict(
        enumerate("" if kind(cell) == "blank" else tidy_text(cell) for cell in header or [])
    )
    kept = [j for j in body.columns if given.get(int(j)) or body[j].notna().any()]
    body = body if len(kept) == body.shape[1] else body[kept]
    if header is None:
        return body.set_axis(range(len(kept)), axis="columns")
    return body.set_axis(distinct([given.get(int(j)) or f"Unnamed: {j}" for j in kept]), axis=1)


def distinct(names: Sequence[Any]) -> list[Any]:
    """A second "price" becomes "price (2)"."""
    taken: dict[Any, None] = {}
    seen: Counter[Any] = Counter()
    for name in names:
        new = name
        while new in taken:
            seen[name] += 1
            new = f"{name} ({seen[name] + 1})"
        taken[new] = None
    return list(taken)


def _skipped(rows: list[Row], where: str) -> str:
    text = " ".join(str(cell) for cell in rows[0] if kind(cell) != "blank")
    return f"Skipped {counted(len(rows), 'row')} {where}, starting with {quoted(text)}."
