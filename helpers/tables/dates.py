"""Recognise dates, and turn them into days."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..inputs import Array
from .phrases import quoted
from .tidy import Cells, holds_numbers

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_SHORT = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b")  # Day or month may come first.
_DATE = re.compile(
    rf"""({_SHORT.pattern}|[12]\d{{3}}[-/.]\d\d?([-/.]\d\d?)?|\d\d?[-/][12]\d{{3}}
    |(\w+,?\ )?(\d\d?(st|nd|rd|th)?[-/\ ]?{_MONTH}\.?([-/,\ ]*\d{{2,4}})?
              |{_MONTH}\.?[-/\ ]\d+(st|nd|rd|th)?([-/,\ ]+\d{{2,4}})?)
    |\d\d?\.?[-\ ](de\ )?[^\W\d]{{3,10}}\.?[-\ ](de\ )?[12]\d{{3}}
    |[12]\d{{3}}[-\ ]?[QW]\d\d?|Q[1-4][-\ ][12]\d{{3}}|[12]\d{{3}}年.*
    )([T,\ ]+\d\d?:\d\d.*)?""".replace("\\2", "[-/.]"),
    re.VERBOSE | re.IGNORECASE,
)
_TIME = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?", re.IGNORECASE)


def holds_dates(column: pd.Series, cells: Cells | None) -> bool:
    """Whether the column holds dates or times. `cells` is given for a column of text."""
    if cells is not None:
        dates = sum(bool(_DATE.fullmatch(cell) or _TIME.fullmatch(cell)) for cell in cells.sample)
        return 2 * dates > len(cells.sample)
    if not holds_numbers(column):
        return True
    # Under the heading "date", 45306 is a spreadsheet's day number and 20240115 a packed date.
    headed = re.search(r"(?<![a-z])date(?![a-z])", str(column.name), re.IGNORECASE)
    return bool(headed) and _serial(column.dropna()) is not None


def days(column: pd.Series, dayfirst: bool | None) -> tuple[Array, bool | None]:
    """Days since 1970, with NaN for what is no date, and whether the day came first."""
    if holds_numbers(column):
        cells = Cells.of(column)
        dates = _serial(pd.Series(cells.distinct, dtype=float))
        texts = [""] * len(cells.distinct) if dates is None else list(map(str, dates))
    else:
        cells = Cells.of(column)
        texts = list(map(str, cells.distinct))
    short = [_SHORT.match(text) for text in texts]
    if dayfirst is None:
        dayfirst = _day_comes_first(column.name, [match for match in short if match])
    for at, match in enumerate(short):
        if match:  # pandas reads the month first, and only these cells need telling otherwise.
            month, day = (match[3], match[1]) if dayfirst else (match[1], match[3])
            texts[at] = f"{month}/{day}/{match[4]}{texts[at][match.end() :]}" * (int(month) <= 12)
    dated = pd.Series([text if _DATE.fullmatch(text) else None for text in texts], dtype=object)
    stamps = pd.to_datetime(dated, format="mixed", errors="coerce", utc=True)
    since = (stamps - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    return cells.spread(since.to_numpy(dtype=float, na_value=np.nan)), dayfirst


def date_text(day: float) -> str:
    return str(np.datetime64(int(day), "D"))


def _serial(values: pd.Series) -> Any:
    if values.between(10_000, 80_000).all():
        return pd.to_datetime(values, unit="D", origin="1899-12-30")
    if values.between(1800_01_01, 2200_12_31).all():
        return pd.to_datetime(values.astype(int).astype(str), format="%Y%m%d", errors="coerce")
    return None


def _day_comes_first(name: object, dates: list[re.Match[str]]) -> bool | None:
    first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    second = any(int(date[3]) > 12 for date in dates)
    if first != second:
        return first
    for date in dates:
        if int(date[1]) != int(date[3]) and max(int(date[1]), int(date[3])) <= 12:
            raise ValueError(
                f"Column {quoted(name)} has {quoted(date.string)}, in which the day or the month "
                "could come first. Pass dayfirst=True or dayfirst=False."
            )
    return None
