"""The numbers that a class sees on screen."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import helpers as h

x, y = h.worked_example()


def test_first_steps():
    dm, dc = h.gradient(x, y, 2, 1)
    assert (round(dm[0], 3), round(dc, 3)) == (-113.750, -16.868)
    wild = h.gradient_descent(x, y, 0.1, max_epochs=3)
    assert wild.m.round(3).tolist() == [0, 26.059, -130.068, 804.994]
    assert wild.c.round(3).tolist() == [0, 3.887, -19.063, 118.705]
    assert wild.losses[1:].round(1).tolist() == [17_817.4, 639_058.1, 22_924_723.7]


def test_the_flat_curve_has_not_converged():
    run = h.gradient_descent(x, y, 0.01, max_epochs=100)
    assert run.losses[:7].round(3).tolist() == [499.611, 48.019, 7.086, 3.374, 3.035, 3.003, 2.998]
    assert np.round([run.losses[-1], run.m[-1], run.c[-1]], 3).tolist() == [2.868, 3.675, 0.920]
    assert run.status == "max_epochs"


def test_optimum_and_curvature():
    best = h.normal_equation(x, y)
    assert (round(best.coef[0], 5), round(best.intercept, 5)) == (3.59646, 1.45183)
    assert round(h.mse(y, best.predict(x)), 4) == 2.7917
    assert h.round_down(h.stability_limit(x), 6) == 0.0286147
    assert round(h.condition_number(x), 1) == 132.6


def test_standardised_lands_in_one_step():
    run = h.gradient_descent(h.standardise(x)[0], y, 0.5)
    assert (run.status, run.epochs) == ("converged", 1)


def test_ames():
    houses = h.ames()
    X = np.column_stack([houses[name] for name in ("living_area_sqft", "bedrooms", "year_built")])
    Z, scaling = h.standardise(X)
    run = h.gradient_descent(Z, houses["price_usd"], 0.3, stop=None, max_epochs=200)
    for model in (h.normal_equation(X, houses["price_usd"]), scaling.undo(run.model)):
        expected = [-1_866_644.03, 114.72714, -20_346.591, 980.77626]
        assert_allclose([model.intercept, *model.coef], expected, rtol=5e-8)
    assert [h.round_down(h.stability_limit(table)) for table in (X, Z)] == [1.603e-7, 0.6447]
    assert h.condition_number(X) == pytest.approx(2.9e10, rel=0.02)
    assert round(h.condition_number(Z), 2) == 3.81


def test_bundled_tables():
    assert len(h.ames()["neighborhood"]) == 2930
    assert np.isnan(h.penguins()["body_mass_g"]).sum() == 2
    assert [round(h.normal_equation(*pair).coef[0], 2) for pair in h.anscombe()] == [0.5] * 4
    with pytest.raises(ValueError, match="ames.csv"):
        h.data_path("houses.csv")
