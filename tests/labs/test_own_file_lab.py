"""The lab that fits the learner's own file."""

import html
import re

import pytest
from test_labs import press

import helpers as h
from helpers import labs

ROWS = "".join(f"{k * 7 % 23};{k * 5 % 11};{2 * (k * 7 % 23) + 1},5\n" for k in range(30))


def test_a_dropped_file_is_found_and_fitted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = labs.table_lab()
    (tmp_path / "Mine.CSV").write_text(f"size;<b>age;$cost_$\n{ROWS}")
    press(lab, "Look for files")
    assert "30 of the 30 rows of Mine.CSV" in lab.sentence
    assert lab.report.model.coef == pytest.approx([2, 0], abs=1e-6)
    assert "<b>age" not in lab.details.value

    lab.controls["features"].children[1].value = False
    assert lab.report.feature_names == ["size"]
    code = html.unescape(re.findall("<code>(fit_table.*?)</code>", lab.details.value)[-1])
    assert repr(eval(code, {"fit_table": h.fit_table})) == repr(lab.report)
    press(lab, "Reset")
    assert "ames.csv" in lab.sentence and "price_usd" in lab.sentence


def test_every_bundled_file_and_target(tmp_path):
    lab = labs.table_lab(tmp_path)
    for file in lab.controls["file"].options.values():
        lab.set(file=file)
        for _, target in (lab.controls["target"].options[k] for k in (0, -1)):
            lab.set(target=target)
            assert lab.report.target == target and target not in lab.controls["features"].value
    lab.set(features=())
    assert "at least one feature" in lab.sentence


@pytest.mark.parametrize(
    "content", [b"", b"\x00\x01\x02" * 50, b"a,b\n", b"a,b\nx,y\nz,w\n", b"a,b\n1,2\n"]
)
def test_a_bad_file_gets_a_message_and_the_lab_carries_on(tmp_path, content):
    (tmp_path / "bad.csv").write_bytes(content)
    lab = labs.table_lab(tmp_path)
    lab.set(file=tmp_path / "bad.csv")
    assert lab.report is None and lab.error is None and not lab.details.value
    lab.set(file=h.data_path("ames.csv"))
    assert lab.report.rows_used == 2930


def test_an_ambiguous_file_is_settled_without_code(tmp_path):
    rows = "".join(f"{k * 7 % 23}\t{k * 7 % 23 + 1},250\n" for k in range(30))
    (tmp_path / "either.tsv").write_text(f"x\ty\n{rows}")
    lab = labs.table_lab(tmp_path)
    lab.set(file=tmp_path / "either.tsv")
    assert lab.report is None and "decimal" in lab.sentence
    for decimal, slope in [(",", 1), (".", 1000)]:
        lab.set(decimal=decimal)
        assert lab.report.model.coef == pytest.approx([slope])
