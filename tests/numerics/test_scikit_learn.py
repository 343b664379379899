"""scikit-learn as an oracle, and as a partner."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import base, linear_model, model_selection
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cvlab

CARS, MASSES = cvlab.datasets.auto(), cvlab.datasets.breast_cancer()
MSE = "neg_mean_squared_error"


@pytest.mark.parametrize(
    ("ours", "theirs", "data"),
    [
        (cvlab.LeastSquares(), linear_model.LinearRegression(), CARS),
        (cvlab.Ridge(30, intercept=False), linear_model.Ridge(30, fit_intercept=False), CARS),
        (cvlab.Ridge(30, standardize=True), make_pipeline(StandardScaler(), linear_model.Ridge(30)), CARS),
        (cvlab.KNN(5), KNeighborsClassifier(5), MASSES),
        (cvlab.KNN(5, standardize=True), make_pipeline(StandardScaler(), KNeighborsClassifier(5)), MASSES),
    ],
)
@pytest.mark.parametrize("make", [cvlab.kfold, cvlab.holdout, cvlab.subsample, cvlab.forward_chain])
def test_same_fold_errors(ours, theirs, data, make):
    splits = make(len(data.y))
    scores = model_selection.cross_val_score(theirs, data.X, data.y, cv=splits, scoring=MSE if data is CARS else None)
    for model in ours, theirs:
        assert cvlab.cross_validate(model, data.X, data.y, splits).fold_errors == approx((data is MASSES) - scores)
        assert not hasattr(model, "n_features_in_")


def test_ridge_curve_equals_ridge_cv():
    lambdas = np.logspace(-2, 6, 9)
    theirs = linear_model.RidgeCV(lambdas, store_cv_results=True).fit(CARS.X, CARS.y)
    ours = cvlab.ridge_curve(CARS.X, CARS.y, lambdas, cvlab.leave_one_out(392))
    assert ours.errors == approx(theirs.cv_results_.mean(axis=0)) and ours.best == theirs.alpha_


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (cvlab.kfold(23, 5, shuffle=False), model_selection.KFold(5)),
        (cvlab.forward_chain(23, 4), model_selection.TimeSeriesSplit(4)),
        (cvlab.leave_one_out(23), model_selection.LeaveOneOut()),
    ],
)
def test_same_splits(ours, theirs):
    np.testing.assert_equal(list(ours), list(theirs.split(range(23))))


def test_a_search_that_used_our_splits_can_be_saved():
    search = model_selection.GridSearchCV(linear_model.Ridge(), {"alpha": [1, 9]}, cv=cvlab.kfold(392, 3))
    assert len(pickle.loads(pickle.dumps(search.fit(CARS.X, CARS.y))).cv) == 3


def test_a_pipeline_sees_column_names_and_may_fill_in_gaps():
    frame = pd.DataFrame(CARS.X, columns=CARS.feature_names, index=range(900, 508, -1))
    frame.iloc[3, 3] = np.nan
    model = make_pipeline(make_column_transformer((SimpleImputer(), ["weight"])), linear_model.Ridge())
    wanted = -model_selection.cross_val_score(model, frame, CARS.y, cv=cvlab.kfold(392, 4), scoring=MSE).mean()
    assert cvlab.cross_validate(model, frame, pd.Series(CARS.y), cvlab.kfold(392, 4)).error == approx(wanted)


def test_a_regressor_of_whole_numbers_gets_squared_error():
    assert cvlab.cross_validate(KNeighborsRegressor(1), [0, 1], [0, 5], cvlab.leave_one_out(2)).error == 25


@pytest.mark.parametrize(("make", "data"), [(cvlab.Ridge, CARS), (cvlab.KNN, MASSES)])
def test_our_models_work_in_a_pipeline(make, data):
    models, splits = [make_pipeline(StandardScaler(), make(5)), make(5, standardize=True)], cvlab.kfold(len(data.y))
    assert repr(cvlab.cross_validate(models[0], data.X, data.y, splits)) == repr(
        cvlab.cross_validate(models[1], data.X, data.y, splits)
    )


@pytest.mark.parametrize(
    ("model", "grid", "data"),
    [
        (cvlab.Ridge(1), {"lam": np.logspace(0, 6, 4)}, CARS),
        (cvlab.Polynomial(1), {"degree": np.arange(1, 4)}, cvlab.datasets.auto(["weight"])),
        (cvlab.KNN(1), {"k": [1, 5, 9]}, MASSES),
    ],
)
def test_a_grid_search_finds_what_tune_finds(model, grid, data):
    [(name, values)] = grid.items()
    splits = cvlab.kfold(len(data.y), 4)
    scoring = None if model.is_classifier else MSE
    search = model_selection.GridSearchCV(model, grid, cv=splits, scoring=scoring).fit(data.X, data.y)
    curve = cvlab.tune(type(model), values, data.X, data.y, splits)
    assert model.is_classifier - search.cv_results_["mean_test_score"] == approx(curve.fold_errors.mean(axis=1))
    assert getattr(search.best_estimator_, name) == curve.best


@pytest.mark.parametrize(
    ("ours", "theirs", "data"),
    [(cvlab.LeastSquares(), linear_model.LinearRegression(), CARS), (cvlab.KNN(5), KNeighborsClassifier(5), MASSES)],
)
def test_default_scores_and_clones(ours, theirs, data):
    scores = [model_selection.cross_val_score(model, data.X, data.y) for model in (ours, theirs)]
    assert scores[0] == approx(scores[1])
    assert base.is_classifier(ours) == base.is_classifier(theirs) != base.is_regressor(ours)
    clone = base.clone(ours.fit(data.X, data.y))
    assert clone.get_params() == ours.get_params()
    with pytest.raises(ValueError, match="not fitted"):
        clone.predict(data.X)


def test_the_tags_are_true():
    tags = cvlab.KNN(1).__sklearn_tags__()
    assert tags.requires_fit and tags.target_tags.required and tags.input_tags.two_d_array
    assert not (tags.input_tags.allow_nan or tags.target_tags.multi_output or tags.no_validation)
    assert not tags.classifier_tags.poor_score and not tags.classifier_tags.multi_label
