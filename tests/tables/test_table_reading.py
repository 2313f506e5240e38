"""A text file reads the same however it was saved, or says what is ambiguous."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from helpers import read_table
from helpers.tables import limits

ROWS = [
    ["town", "area", "price"],
    ["Zürich", "61.5", "1200"],
    ["Paris", "48.25", "950"],
    ["Zürich", "102.5", "2310"],
    ["Paris", "75.5", "-1480"],
    ["Oslo", "33.75", "705"],
    ["Oslo", "90.5", "1999"],
]
CLEAN = pd.DataFrame(ROWS[1:], columns=ROWS[0]).astype({"area": float, "price": "int64"})


def spelt(sep=",", rows=ROWS, end="\n"):
    return "".join(sep.join(row) + end for row in rows)


def prices(spell, sep=","):
    return spelt(sep, [ROWS[0], *([*row[:2], spell(int(row[2]))] for row in ROWS[1:])])


CSV = spelt()
BODY = spelt(rows=ROWS[1:])


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


SAME = {
    "clean": CSV,
    "semicolons": spelt(";"),
    "tabs": spelt("\t"),
    "bars": spelt("|"),
    "spaces": spelt(" "),
    "lined up": "".join(f"  {a:<8}{b:>8}{c:>8}\n" for a, b, c in ROWS),
    "spaces and a tab": "".join(f"{a}\t{b:<8}{c:>8}\n" for a, b, c in ROWS),
    "commented header": "# " + spelt(" "),
    "repeated header": spelt(rows=[*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "code fence": f"```csv\n{CSV}```\n",
    "padded": spelt(" , "),
    "quoted": spelt(rows=[[f'"{cell}"' for cell in row] for row in ROWS]),
    "quoted after spaces": spelt(", ", [[f'"{cell}"' for cell in row] for row in ROWS]),
    "decimal commas": spelt(";").replace(".", ","),
    "CRLF": spelt(end="\r\n"),
    "CR": spelt(end="\r"),
    "CR and a title": "Rents\r\r" + spelt(end="\r"),
    "BOM": CSV.encode("utf-8-sig"),
    "UTF-16": spelt("\t", end="\r\n").encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + CSV).encode("utf-16-be"),
    "Windows-1252": CSV.encode("cp1252"),
    "split accents": CSV.replace("ü", "u\u0308"),
    "separator hint": "sep=;\n" + spelt(";"),
    "title": "Rents, by town\n\n" + CSV,
    "title over spaces": "Rents in some towns in 2024\n\n" + spelt(" "),
    "export details": "Exported,2024-01-31\nRows,6\nBy,Ann\n" + CSV,
    "group names": "Place,Flat,Flat\n" + CSV,
    "units": "town,area,price\n,(m²),(EUR)\n" + BODY,
    "empty rows": "\n" + CSV.replace("Oslo,33", ",,\n  \nOslo,33") + ",,\n\n",
    "empty last column": spelt(end=",\n"),
    "total": CSV + "Total,412,5684\n",
    "total in Finnish": CSV + "Yhteensä,412,5684\n",
    "unlabelled total": CSV + ",,5684\n",
    "summary rows": CSV + "Mean,68.7,947\nMin,33.75,-1480\nMax,102.5,2310\n",
    "subtotals": spelt(rows=ROWS[:3])
    + "May total,109.75,2150\n"
    + spelt(rows=ROWS[3:])
    + "June total,302.25,3534\nGrand Total,412,5684\n",
    "footnote": CSV + "\nSource: a survey, a register, a guess, and luck\n",
    "dollars": prices(lambda n: f'"${n:,}"'),
    "thousands": prices(lambda n: f'"{n:,}"'),
    "Swiss thousands": prices(lambda n: f"{n:,}".replace(",", "'")),
    "thousands points": prices(lambda n: f"{n:,} €", ";").translate(str.maketrans(".,", ",.")),
    "thousands spaces": prices(lambda n: f"{n:,}".replace(",", "\u202f")),
    "brackets": prices(lambda n: f"({-n})" if n < 0 else str(n)),
    "true minus": CSV.replace("-", "−"),
    "percent": prices(lambda n: f"{n}%"),
    "units in cells": prices(lambda n: f"{n} kr"),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_reads_as_the_clean_file(read, content):
    assert_frame_equal(read(content), CLEAN)


@pytest.mark.parametrize("start", ["", "\ufeff", "Rents\n"])
def test_no_row_is_lost_to_a_header(read, start):
    assert_frame_equal(read(start + BODY), CLEAN.set_axis(range(3), axis=1))


def test_the_table_can_be_edited(read):
    table = read(CSV)
    table.loc[0] = ["Bern", 1.5, 2]
    assert table.loc[0].tolist() == ["Bern", 1.5, 2]


def test_years_can_be_column_names(read):
    table = read("land,2019,2020\nA,1.5,2\nB,3,4\nC,5,6\nD,1,1\n")
    assert list(table) == ["land", "2019", "2020"] and len(table) == 4


def test_row_names_without_a_heading(read):
    table = read('"x" "y"\n"1" 5 6\n"2" 7 9\n"3" 4 1\n')
    assert table["y"].tolist() == [6, 9, 1]


def test_a_first_row_of_words_and_numbers_is_ambiguous(read):
    text = "size,7\n" + "".join(f"{n},{n * n}\n" for n in range(8))
    with pytest.raises(ValueError, match="header=1 .* header=False"):
        read(text)
    assert list(read(text, header=1)) == ["size", "7"]
    assert len(read(text, header=False)) == 9


def test_repeated_and_missing_names(read):
    assert list(read(",a,a\n1,2,3\n4,5,7\n")) == ["Unnamed: 0", "a", "a (2)"]


@pytest.mark.parametrize("cell", ["", "?", "NA", "n/a", "***", "#DIV/0!", "inf", "oops", "9 kg"])
@pytest.mark.parametrize("row", [0, 2])
def test_one_odd_cell_leaves_a_column_numeric(read, cell, row):
    table = read(CSV.replace(ROWS[row + 1][1], cell))
    np.testing.assert_array_equal(table["area"], CLEAN["area"].mask(CLEAN.index == row))


def test_a_word_under_the_header_is_not_the_header(read):
    table = read("name,age\nAnn,unknown\nBo,31\nCy,45\nDi,28\nEd,52\n")
    assert list(table) == ["name", "age"] and len(table) == 5
    assert "'unknown'" in table.attrs["column_notes"]["age"][0]


def test_labels_that_are_mostly_digits_stay_labels(read):
    table = read("kids,y\n" + "".join(f"{k},{n}\n" for n, k in enumerate(["0", "1", "3+"] * 5)))
    assert set(table["kids"]) == {"0", "1", "3+"}


@pytest.mark.parametrize("last", ["Max,50.5,800", "Total Recall,50.5,800", "Oslo,,"])
def test_a_last_row_of_data_is_kept(read, last):
    assert len(read(f"{CSV}{last}\n")) == 7


@pytest.mark.parametrize("sep", [";", "\t"])
@pytest.mark.parametrize("mark", [".", ","])
def test_an_open_decimal_mark_is_refused_until_named(read, sep, mark):
    text = spelt(sep, [["n", "mass"], ["1", f"1{mark}234"], ["2", f"25{mark}500"]])
    with pytest.raises(ValueError, match=f"'mass' has '1[{mark}]234'.*decimal="):
        read(text)
    assert read(text, decimal=mark)["mass"].tolist() == [1.234, 25.5]
    assert read(text, decimal=".,".replace(mark, ""))["mass"].tolist() == [1234, 25500]


@pytest.mark.parametrize("plain_rows", [0, 500])
def test_one_column_settles_the_mark_for_another(read, plain_rows):
    table = read("heat,litres\n" + "20,21.500\n" * plain_rows + '"27,3",25.461\n"24,5",28.972\n')
    assert table["litres"].tolist()[-2:] == [25461, 28972]


def test_one_slip_does_not_shrink_a_column_of_thousands(read):
    table = read("n,pay\n" + "".join(f'{n},"{n},200"\n' for n in range(1, 30)) + '30,"2,5"\n')
    assert table["pay"][0] == 1200


def test_oddities_far_down_a_long_file(read):
    rows = "".join(f"Oslo,{n}.5,{n}\n" for n in range(300_000))
    table = read(f"town,area,price\n{rows} Malmö ,oops,7\nNotes: a, b, c, d\n".encode("cp1252"))
    assert len(table) == 300_001 and table["town"].iloc[-1] == "Malmö"
    assert table["area"].isna().sum() == 1 and table["area"][299_999] == 299_999.5


def test_another_encoding_can_be_named(read):
    assert list(read("町,値\n東,1\n西,2\n".encode("shift_jis"), encoding="shift_jis")) == [
        "町",
        "値",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("\n \n", "empty"),
        ("town,area\n", "no rows of data"),
        (bytes(range(256)) * 9, "not text"),
        (b"\x89PNG\r\n\x1a\n" + bytes(300), "not text"),
        (CSV.replace("2310", "2,310"), "one row has 4 values.*quotes"),
        (spelt(" ").replace(" 102.5", ""), "one row has 2 values.*NA"),
        (CSV.replace("Oslo,33", '"Oslo,33'), "quotation mark"),
        (",".join(["1"] * 20_000), "20,000 columns"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_files_get_a_plain_message(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize("option", [{"header": 0}, {"header": 99}, {"sep": "ab"}, {"decimal": ";"}])
def test_bad_options_are_named(read, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        read(CSV, **option)


def test_a_file_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", len(CSV) - 1)
    with pytest.raises(ValueError, match="over the limit"):
        read(CSV)


def test_a_wrong_file_name_lists_near_ones(tmp_path):
    (tmp_path / "houses.csv").touch()
    with pytest.raises(FileNotFoundError, match="nearest names are 'houses.csv'"):
        read_table(tmp_path / "house.csv")


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    cents=st.lists(st.tuples(*[st.integers(-(10**9), 10**9)] * 3), min_size=2, max_size=6),
    sep=st.sampled_from([",", ";", "\t"]),
    mark=st.sampled_from(".,"),
    grouped=st.booleans(),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    header=st.booleans(),
)
def test_numbers_survive_any_spelling(tmp_path_factory, cents, sep, mark, grouped, end, header):
    def cell(value):
        text = f"{value:,.2f}" if grouped else f"{value:.2f}"
        text = text if mark == "." else text.translate(str.maketrans(".,", ",."))
        return f'"{text}"' if sep in text else text

    values = np.array(cents) / 100
    rows = [["a", "b", "c"]] * header + [list(map(cell, row)) for row in values]
    path = tmp_path_factory.mktemp("spelling") / "table.csv"
    path.write_bytes(spelt(sep, rows, end).encode())
    np.testing.assert_allclose(read_table(path).to_numpy(), values, rtol=1e-14)
