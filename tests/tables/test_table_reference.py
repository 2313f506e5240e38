"""Other people's files, as they saved them, give the known answers."""

import json
from pathlib import Path

import numpy as np
import pytest

from helpers import fit_table

FOLDER = Path(__file__).parents[3] / "shared" / "reference" / "tables"
if not FOLDER.is_dir():
    pytest.skip("../shared/reference/tables is absent", allow_module_level=True)
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_rows_and_coefficients(name):
    known = EXPECTED[name]
    report = fit_table(FOLDER / name, known["target"], known["features"])
    assert report.rows_used == known["rows_used"]
    beta = [report.model.intercept, *report.model.coef]
    np.testing.assert_allclose(beta, known["coefficients"], rtol=1e-6)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_default_features_include_the_known_ones_and_no_labels(name):
    known = EXPECTED[name]
    names = fit_table(FOLDER / name, known["target"]).feature_names
    assert set(map(str, known["features"])) <= set(names)
    assert not [n for n in names if " = " in n or n in ("No", "Unnamed: 0")]
