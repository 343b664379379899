"""Values that others have published or certified."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import cvlab

NIST = "norris pontius noint1 noint2 filip longley wampler1 wampler2 wampler3 wampler4 wampler5".split()  # noqa: SIM905


@pytest.fixture
def reference():
    if not os.environ.get("CVLAB_REFERENCE_DATA"):
        pytest.skip("CVLAB_REFERENCE_DATA does not name a folder of reference data (see docs/contributing.md)")
    return Path(os.environ["CVLAB_REFERENCE_DATA"])


def test_auto_leave_one_out():
    cars = cvlab.datasets.auto(["horsepower"])
    published = [24.23151, 19.24821, 19.33498, 19.42443, 19.03321, 18.97864, 18.83305, 18.96115, 19.06863, 19.49093]
    curve = cvlab.tune(cvlab.Polynomial, range(1, 11), cars.X, cars.y, cvlab.leave_one_out(392))
    assert curve.errors == approx(published, abs=5e-6)


def test_auto_hold_out():
    cars, order = cvlab.datasets.auto(["horsepower"]), np.random.RandomState(0).permutation(392)
    curve = cvlab.tune(cvlab.Polynomial, [1, 2, 3], cars.X, cars.y, [(order[196:], order[:196])])
    assert curve.errors == approx([23.61661707, 18.76303135, 18.79694163], abs=1e-8)


def test_prostate(reference):
    table = np.loadtxt(reference / "prostate.csv", delimiter=",", skiprows=1)
    X, y, train = table[:, :8], table[:, 8], table[:, 9] == 1
    X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    model = cvlab.LeastSquares().fit(X[train], y[train])
    published = [2.465, 0.680, 0.263, -0.141, 0.210, 0.305, -0.288, -0.021, 0.267]
    assert [model.intercept_, *model.coef_] == approx(published, abs=5e-4)
    assert np.mean((model.predict(X[~train]) - y[~train]) ** 2) == approx(0.521, abs=5e-4)


@pytest.mark.parametrize("name", NIST)
def test_nist(reference, name):
    case = json.loads((reference / "nist" / "certified.json").read_bytes())[name]
    table = np.loadtxt(reference / "nist" / case["file"], delimiter=",", skiprows=1)
    y, X, degree = table[:, 0], table[:, 1:], case.get("polynomial_degree")
    models = [cvlab.LeastSquares(intercept=case["intercept"]).fit(X ** np.arange(1, (degree or 1) + 1), y)]
    if degree and case["intercept"]:
        models.append(cvlab.Polynomial(degree).fit(X, y))
    for model in models:
        got = [model.intercept_, *model.coef_] if case["intercept"] else model.coef_
        assert got == approx(case["coef"], rel=10 ** -(5.5 if name == "wampler5" else 6.5), abs=0)


def test_bundled_data():
    shapes = [load().X.shape for load in (cvlab.datasets.auto, cvlab.datasets.penguins, cvlab.datasets.breast_cancer)]
    assert shapes == [(392, 6), (342, 4), (569, 30)]
    assert np.unique(cvlab.datasets.penguins().y, return_counts=True)[1].tolist() == [151, 68, 123]
