import dataclasses
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cvlab
from cvlab.core import progress

CARS = cvlab.datasets.auto(["horsepower"])
FOLDS = cvlab.kfold(392, 10)


@pytest.mark.parametrize("degrees", [range(1, 9), range(8, 0, -1)])
def test_one_se_takes_the_simplest_close_value_in_any_order(degrees):
    curve = cvlab.tune(cvlab.Polynomial, degrees, CARS.X, CARS.y, iter(FOLDS))
    folds = cvlab.cross_validate(cvlab.Polynomial(curve.best), CARS.X, CARS.y, FOLDS).fold_errors
    limit = curve.errors.min() + folds.std(ddof=1) / 10**0.5
    assert curve.one_se == min(d for d, error in zip(degrees, curve.errors) if error <= limit) == 2


def test_one_se_follows_the_penalty_not_the_value():
    lambdas = np.logspace(0, 7, 15)
    direct = cvlab.ridge_curve(CARS.X, CARS.y, lambdas, FOLDS)
    inverse = cvlab.tune(lambda C: cvlab.Ridge(1 / C), 1 / lambdas, CARS.X, CARS.y, FOLDS)
    assert 1 / inverse.one_se == approx(direct.one_se) and direct.one_se > direct.best


def test_tune_compares_unlike_models():
    models = [cvlab.Polynomial(0), cvlab.Ridge(1), cvlab.Polynomial(2)]
    curve = cvlab.tune(lambda model: model, models, CARS.X, CARS.y, FOLDS)
    assert curve.best is models[2] and "Polynomial(degree=2)" in repr(curve)
    with pytest.raises(ValueError, match="simpler="):
        _ = curve.one_se


def test_own_loss():
    result = cvlab.cross_validate(cvlab.Ridge(1), CARS.X, CARS.y, FOLDS, loss=lambda y, guess: abs(y - guess))
    assert result.error == approx(np.abs(result.predictions - CARS.y[result.rows]).mean())
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.error = 0


@pytest.mark.parametrize("model", [cvlab.Ridge(1), cvlab.Polynomial(2), cvlab.KNN(3), cvlab.Stump()])
def test_frames_series_and_lists_work_as_arrays(model):
    X, y, index = CARS.X, CARS.y.round(-1), np.arange(392)[::-1]
    wanted = cvlab.cross_validate(model, X, y, cvlab.kfold(392, stratify=y)).error
    frame, series = pd.DataFrame(X, index=index).convert_dtypes(), pd.Series(y, index=index)
    for other_X, other_y in (frame, series), (frame[0], series.to_frame()), (X.tolist(), y.tolist()):
        assert cvlab.cross_validate(model, other_X, other_y, cvlab.kfold(392, stratify=other_y)).error == wanted
        assert (model.fit(other_X, other_y).predict(other_X) == model.fit(X, y).predict(X)).all()


def test_import_needs_numpy_alone():
    heavy = "{'matplotlib', 'ipywidgets', 'sklearn', 'scipy', 'pandas', 'tqdm'}"
    code = f"import sys, cvlab; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(("n", "model"), [(100_000, None), (20_000, cvlab.KNN(5))])
def test_memory_grows_with_the_data_not_its_square(n, model):
    X, splits = np.random.default_rng(0).normal(size=(n, 20)), cvlab.leave_one_out(n)
    tracemalloc.start()
    if model:
        cvlab.cross_validate(model, X, X[:, 0] > 0, splits)
    else:
        cvlab.ridge_curve(X, X[:, 0], np.logspace(-3, 3, 100), splits)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400e6


def test_only_slow_work_shows_a_bar_and_it_can_be_interrupted(monkeypatch, capsys):
    wanted = cvlab.cross_validate(cvlab.Ridge(1), CARS.X, CARS.y, FOLDS).error
    assert not capsys.readouterr().err
    monkeypatch.setattr(progress, "PATIENCE", -1)
    assert cvlab.cross_validate(cvlab.Ridge(1), CARS.X, CARS.y, FOLDS).error == wanted
    assert "1/10" in capsys.readouterr().err

    def interrupted():
        yield from FOLDS[:3]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cvlab.cross_validate(cvlab.Ridge(1), CARS.X, CARS.y, interrupted())


def test_repeats_do_not_shrink_the_standard_error_away():
    def standard_error(splits):
        return cvlab.tune(cvlab.Polynomial, [2], CARS.X, CARS.y, splits).standard_errors[0]

    subsamples = cvlab.subsample(392, repeats=1000)
    for splits in subsamples, iter(subsamples), cvlab.kfold(392, repeats=50):
        assert 0.7 < standard_error(splits) / standard_error(FOLDS) < 1.5
    errors = cvlab.cross_validate(cvlab.Polynomial(2), CARS.X, CARS.y, subsamples).fold_errors
    assert standard_error(subsamples) == approx(errors.std(ddof=1) * (1 / 1000 + 40 / 352) ** 0.5)


@pytest.mark.parametrize(("degrees", "edge"), [([1, 2, 0], "largest"), ([3, 2, 4], "smallest"), ([1, 2, 3], None)])
def test_a_best_value_at_the_edge_of_the_grid_is_pointed_out(degrees, edge):
    curve = cvlab.tune(cvlab.Polynomial, degrees, CARS.X, CARS.y, cvlab.leave_one_out(392))
    assert (curve.best, curve.edge) == (2, edge)
    assert ("edge of the grid" in repr(curve)) == bool(edge)


def test_a_training_error_says_that_it_is_one():
    rows = np.arange(392)
    same = (rows, rows[::-1])
    assert "This is a training error" in repr(cvlab.cross_validate(cvlab.Ridge(1), CARS.X, CARS.y, [same]))
    assert "1 of the 2 splits" in repr(cvlab.ridge_curve(CARS.X, CARS.y, [0, 1], [same, FOLDS[0]]))
    assert "training" not in repr(cvlab.cross_validate(cvlab.Ridge(1), CARS.X, CARS.y, list(FOLDS)))


def test_a_bootstrap_sample_may_repeat_rows():
    sample = np.random.default_rng(0).integers(392, size=392)
    rest = np.setdiff1d(np.arange(392), sample)
    result = cvlab.cross_validate(cvlab.Ridge(1), CARS.X, CARS.y, [(sample, rest)])
    assert result.predictions == approx(cvlab.Ridge(1).fit(CARS.X[sample], CARS.y[sample]).predict(CARS.X[rest]))
