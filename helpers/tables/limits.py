"""How much a table may hold. Each limit is checked before the work that it guards."""

MAX_BYTES = 500_000_000  # of a file, and of a workbook once unpacked
MAX_COLUMNS = 16_384  # in a file: as many as Excel allows
MAX_MODEL_COLUMNS = 2_000
MAX_CELLS = 250_000_000  # rows × columns: as many numbers as the largest file could spell


def check_bytes(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"{what} {size / 1e6:,.0f} MB, which is over the limit of {MAX_BYTES / 1e6:,.0f} MB. "
            "Save a copy with fewer rows or columns."
        )


def check_shape(rows: int, columns: int, what: str, most_columns: int, remedy: str) -> None:
    if columns > most_columns:
        raise ValueError(
            f"{what} {columns:,} columns, which is over the limit of {most_columns:,}. {remedy}"
        )
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"{what} {rows:,} rows of {columns:,} columns, which is over the limit of "
            f"{MAX_CELLS:,} cells. {remedy}"
        )


def check_table(rows: int, columns: int) -> None:
    check_shape(rows, columns, "The table has", MAX_COLUMNS, "Save a copy with fewer columns.")
