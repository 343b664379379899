"""Students may write whatever Python allows: annotations that name nothing, and lazy imports."""

import numpy as np
import pytest

import cvlab

NOTEBOOK = """
lazy from statistics import mean

import cvlab

class Mean:
    is_classifier = False

    def __init__(self, shift: Number = 0):
        self.shift = shift

    def fit(self, X: ndarray, y: ndarray):
        self.mean_ = y.mean() + self.shift
        return self

    def predict(self, X: ndarray):
        return [self.mean_] * len(X)

class MyRidge(cvlab.Ridge):
    def __init__(self, lam: Number = 1):
        super().__init__(lam)

def total(values: ndarray):
    return values.max()

def folds(K: Number):
    return range(K)

def draw(ax, K, fold):
    return f"{mean(X)} in fold {fold}"

X = [1, 2]
"""


@pytest.fixture
def names():
    names = {}
    exec(NOTEBOOK, names)
    return names


def test_a_model_of_ones_own(names):
    X = np.arange(3.0)[:, None]
    y = np.array([0.5, 1.5, 2.5])
    assert cvlab.cross_validate(names["Mean"](), X, y, cvlab.leave_one_out(3)).error == pytest.approx(1.5)
    assert names["MyRidge"](2).get_params() == {"lam": 2}


def test_an_answer_to_an_exercise(names):
    exercise = cvlab.Exercise(right=np.sum, cases=[(np.array([1, 2]),)])
    assert "values = [1, 2]" in cvlab.check(exercise, names["total"]).message


def test_an_explorer(names):
    fig, _ = cvlab.panels(1)
    controls = {"K": cvlab.slider("K", [2, 5]), "fold": cvlab.slider("fold", names["folds"])}
    explorer = cvlab.explore(fig, **controls)(names["draw"])
    names["X"] = [100]
    assert explorer.at(K=5, fold=4) == "1.5 in fold 4"
