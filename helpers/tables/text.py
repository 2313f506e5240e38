"""The cells of a CSV, TSV or space-separated file."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import clevercsv
import pandas as pd
from charset_normalizer import from_bytes

from . import limits
from .layout import TOP_ROWS, Layout, Row, find_layout, without_footer
from .phrases import counted, listed
from .spelling import MISSING
from .tidy import marks_shown

SEPARATORS = [",", ";", "\t", "|", " "]
TOP_CELLS = 20_000  # A very wide table shows its layout in fewer rows.
NO_MARK = "\x01"  # As the decimal mark, it makes pandas leave both 1.5 and 1,5 as text.


def read_text(
    path: Path,
    header: bool | int | None,
    sep: str | None,
    decimal: str | None,
    encoding: str | None,
) -> tuple[pd.DataFrame, Layout, str]:
    """The data rows under column numbers, the layout that they were found in, and the separator."""
    encoding, opening, ending = _decode(path, encoding)
    sep = sep or _separator(opening)
    with path.open(encoding=encoding) as file:
        rows, lines = _top_rows(file, sep)
    layout = find_layout(rows, header)
    top = pd.DataFrame([row for at, row in rows.items() if at >= layout.start], dtype=object)
    # A footnote may have more separators than the table has.
    width = max(map(len, [*rows.values(), *_split(ending, sep)]))
    limits.check_table(0, width)

    def parse(mark: str) -> pd.DataFrame:
        with path.open(encoding=encoding) as file, warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # `tidy` takes mixed columns.
            for _ in islice(file, lines[layout.start - 1] if layout.start else 0):
                pass
            return pd.read_csv(
                file,
                sep=r"\s+" if sep == " " else sep,
                names=range(width),
                dtype={j: object for j in top.columns if j not in layout.numeric},
                decimal=mark,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=[""] if sep == " " else [*MISSING, *map(str.upper, MISSING), "NaN"],
                on_bad_lines="error",
            )

    shown = marks_shown(top)
    likely = {decimal} if decimal else shown or ({"."} if sep != ";" else set())
    try:
        body = parse(min(likely) if len(likely) == 1 else NO_MARK)
        if not (decimal or shown) and likely and "," in marks_shown(body):
            body = parse(NO_MARK)
    except pd.errors.ParserError as error:
        raise ValueError(
            "The rows do not line up. Look for a stray quotation mark or separator. Counting from "
            f"the first row of data, pandas says: {str(error).rpartition('error: ')[2].strip()}"
        ) from None
    body = without_footer(body, layout)
    _check_alignment(body, layout, sep)
    body.attrs["marks"] = shown
    return body, layout, sep


def _decode(path: Path, encoding: str | None) -> tuple[str, list[str], list[str]]:
    """The file's encoding, its first lines and its last lines."""
    # Judging one character, leniently, leaves the choice to the first encoding that can decode
    # the file. A table of signs and figures would fail the usual test for readable prose.
    candidates = [encoding] if encoding else ["utf_8", "utf_16", "utf_32", "cp1252"]
    match = from_bytes(
        path.read_bytes(),
        cp_isolation=candidates,
        steps=1,
        chunk_size=1,
        threshold=99,
        preemptive_behaviour=False,
    ).best()
    text = str(match)
    opening = text[:50_000]
    if match is None or 20 * len(re.findall(r"[\0-\x08\x0e-\x1a]", opening)) > len(opening):
        raise ValueError(
            f"{path.name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Save it as "
            'CSV or .xlsx or, if it is text, name its encoding, as in encoding="shift_jis".'
        )
    found = "utf-8-sig" if match.encoding == "utf_8" else match.encoding
    return found, opening.splitlines()[:100], text[-2_000:].splitlines()[1:][-20:]


def _separator(lines: list[str]) -> str:
    if lines and (hint := re.fullmatch(r'"?sep=(.)"?', lines[0].strip(" "), re.IGNORECASE)):
        return hint[1]
    # Spaces that only pad the cells or line them up would count as separators.
    padded = (re.sub(" +", " ", line).strip(" ") for line in lines)
    sample = "\n".join(re.sub(r" ?([,;\t|]) ?", r"\1", line) for line in padded if line)
    dialect = clevercsv.Detector().detect(sample[:20_000], delimiters=SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _split(lines: Iterable[str], sep: str) -> Iterator[list[str]]:
    if sep == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=sep, skipinitialspace=True)


def _top_rows(file: Iterable[str], sep: str) -> tuple[dict[int, Row], list[int]]:
    """The first rows that are not empty, and for every row the line on which it ends."""
    rows: dict[int, Row] = {}
    lines, cells = [], 0
    reader = _split(file, sep)
    try:
        for at, row in enumerate(reader):
            lines.append(reader.line_num)  # type: ignore[attr-defined]
            limits.check_table(0, len(row))
            if "".join(row).strip():
                rows[at], cells = row, cells + len(row)
            if len(rows) >= TOP_ROWS or (len(rows) >= 12 and cells > TOP_CELLS):
                break
    except csv.Error:
        raise ValueError(
            f"Row {len(lines) + 1} has a cell that never seems to end. Look for a stray "
            "quotation mark."
        ) from None
    return rows, lines


def _check_alignment(body: pd.DataFrame, layout: Layout, sep: str) -> None:
    """Refuse rows whose values may have slid into the wrong columns."""
    if body.empty:
        return
    width = max((int(j) + 1 for j in body.columns[::-1] if body[j].notna().any()), default=0)
    if layout.header is None and sep != " ":
        return
    named = width if layout.header is None else len(layout.header)
    if width == named + 1 and body[width - 1].notna().mean() > 0.9 and _row_names(body[0]):
        layout.header = ["", *(layout.header or [])]  # R gives its row names no heading.
        named += 1
    if width > named:
        odd = body[width - 1].notna()
        cause = f'holds the separator {sep!r}, put it in "quotes"'
    elif sep == " ":
        odd = body[named - 1].isna()
        cause = 'is missing, write NA, and if a name holds a space, put it in "quotes"'
    else:
        return
    if odd.any():
        row = body[odd].iloc[0].dropna()
        raise ValueError(
            f"The table has {counted(named, 'column')}, but one row has "
            f"{counted(len(row), 'value')}: {listed(row)}. If a value {cause}. "
            'If the separator is wrong, name it, as in sep=";".'
        )


def _row_names(column: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(column):
        return bool(column.iloc[0] == 1 and (column.diff().iloc[1:] == 1).all())
    return column.is_unique
