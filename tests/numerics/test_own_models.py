"""Models that students write: each is scored by the right loss, and never keeps what an earlier fit has learnt."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.base import ClassifierMixin, RegressorMixin, clone
from sklearn.linear_model import SGDRegressor
from sklearn.neighbors import KNeighborsClassifier

import cvlab

CARS = cvlab.datasets.auto()
BIRDS = cvlab.datasets.penguins()
GRAMS = BIRDS.column("body_mass_g").astype(int)


def validate(model, X, y, **options):
    return cvlab.cross_validate(model, X, y, cvlab.kfold(len(y), 5), **options)


class Nearest:
    def fit(self, X, y):
        self.X = X
        self.y = y

    def predict(self, X):
        return self.y[((X[:, None] - self.X) ** 2).sum(axis=2).argmin(axis=1)]


@pytest.mark.parametrize("y", [GRAMS, GRAMS * 1.0, GRAMS // 1000, GRAMS.astype(object), GRAMS % 3 * 1.0])
def test_whole_numbers_could_be_labels_or_amounts(y):
    with pytest.raises(ValueError, match="labels or amounts.*is_classifier"):
        validate(Nearest(), BIRDS.X[:, :3], y)
    model = Nearest()
    model.is_classifier = False
    result = validate(model, BIRDS.X[:, :3], y)
    assert result.error == approx(np.mean((result.predictions - y[result.rows]) ** 2))


@pytest.mark.parametrize(
    ("y", "measure"),
    [
        (BIRDS.y, "error rate"),
        (GRAMS > 4000, "error rate"),
        (np.sign(GRAMS - 4010.0), "error rate"),
        (np.unique(BIRDS.y, return_inverse=True)[1], "error rate"),
        (GRAMS / 1000, "MSE"),
        (np.arange(342), "MSE"),
    ],
)
def test_cases_that_leave_no_doubt(y, measure):
    assert validate(Nearest(), BIRDS.X[:, :3], y).measure == measure


@pytest.mark.parametrize(("mixin", "measure"), [(RegressorMixin, "MSE"), (ClassifierMixin, "error rate")])
def test_a_mixin_alone_says_which_kind(mixin, measure):
    model = type("Own", (mixin, Nearest), {})()
    assert validate(model, BIRDS.X[:, :3], GRAMS // 1000).measure == measure


@pytest.mark.parametrize("model", [cvlab.KNN(5), cvlab.Stump(), cvlab.Majority(), KNeighborsClassifier()], ids=repr)
@pytest.mark.parametrize(
    "y", [CARS.y, CARS.column("weight").astype(int), CARS.column("horsepower"), CARS.y[90:105], np.arange(392) % 80]
)
def test_a_classifier_refuses_amounts(model, y):
    with pytest.raises(ValueError, match="looks like an amount"):
        validate(model, CARS.X[: len(y)], y)


def test_many_classes_and_fractional_labels_are_still_labels():
    for y in np.arange(392) % 40, np.arange(392) % 3 / 2, CARS.y.astype(str), CARS.column("year"):
        assert validate(cvlab.KNN(1), CARS.X, y).measure == "error rate"
    assert 5 < validate(cvlab.KNN(1), CARS.X, CARS.y, loss=lambda y, guess: (y - guess) ** 2).error < 60
    with pytest.raises(ValueError, match="looks like an amount"):
        cvlab.KNN(5).fit(CARS.X, CARS.y)


@pytest.mark.parametrize(("y", "guess"), [(GRAMS > 4000, 0.4), (BIRDS.y, 0.4), (BIRDS.y, 1), (GRAMS % 2, -1)])
def test_a_classifier_must_predict_labels(y, guess):
    class Constant(Nearest):
        is_classifier = True

        def predict(self, X):
            return np.full(len(X), guess)

    with pytest.raises(ValueError, match=f"predicted {guess}, which is not one of y's labels"):
        validate(Constant(), BIRDS.X, y)


class Descent:
    """It goes on from the weights that it has."""

    def __init__(self, p, step=0.005):
        self.p = p
        self.step = step
        self.w = np.zeros(p)

    def fit(self, X, y):
        for _ in range(300):
            self.w -= self.step * X.T @ (X @ self.w - y)
        return self

    def predict(self, X):
        return X @ self.w


class Lazy(Descent):
    def __init__(self, p):
        self.step = 0.005

    def fit(self, X, y):
        if not hasattr(self, "w"):
            self.w = np.zeros(X.shape[1])
        return super().fit(X, y)


class RandomStart(Descent):
    def __init__(self, p):
        super().__init__(p)
        self.w = np.random.default_rng(0).normal(size=p) / 100


class Wrapper:
    def __init__(self, inner):
        self.inner = inner

    def fit(self, X, y):
        self.inner.fit(X, y)
        return self

    def predict(self, X):
        return self.inner.predict(X)


class ForgetsItsSize(Descent):
    def __init__(self, p):
        self.step = 0.005
        self.w = np.zeros(p)


class GivenItsStart(Descent):
    def __init__(self, w):
        self.step = 0.005
        self.w = w


class StopsWhenDone(Descent):
    def __init__(self, p):
        super().__init__(p)
        self.done = False

    def fit(self, X, y):
        if not self.done:
            super().fit(X, y)
        self.done = True
        return self


class StopsAndForgetsItsSize(StopsWhenDone):
    def __init__(self, size):
        super().__init__(size)


class Slotted:
    __slots__ = ("p", "step", "w")
    __init__, fit, predict = Descent.__init__, Descent.fit, Descent.predict


class Ensemble:
    def __init__(self, models):
        self.models = models

    def fit(self, X, y):
        for model in self.models:
            model.fit(X, y)
        return self

    def predict(self, X):
        return np.mean([model.predict(X) for model in self.models], axis=0)


def with_weights_in_the_class():
    return type("Shared", (), {"w": np.zeros(60), "step": 0.005, "fit": Descent.fit, "predict": Descent.predict})()


def changed_by_hand():
    model = RandomStart(60)
    model.step = 0.004
    return model


NOISE = np.random.default_rng(0).normal(size=(20, 61))
X, y = NOISE[:, 1:], NOISE[:, 0]


def by_hand(make):
    misses = [make().fit(X[train], y[train]).predict(X[held]) - y[held] for train, held in cvlab.kfold(20, 5)]
    return np.mean(np.square(misses))


@pytest.mark.parametrize(
    "make",
    [
        lambda: Descent(60),
        lambda: Lazy(60),
        lambda: RandomStart(60),
        lambda: Wrapper(Descent(60)),
        lambda: SGDRegressor(warm_start=True, random_state=0, tol=None),
        lambda: StopsWhenDone(60),
        lambda: Slotted(60),
        lambda: Ensemble([cvlab.Ridge(1), Descent(60)]),
        changed_by_hand,
    ],
)
def test_a_fitted_model_scores_what_a_fresh_one_does(make):
    fitted = make().fit(X, y)
    before = fitted.predict(X)
    assert validate(fitted, X, y).error == approx(by_hand(make)) == validate(make(), X, y).error
    assert (fitted.predict(X) == before).all()


@pytest.mark.parametrize(
    "make",
    [
        lambda: ForgetsItsSize(60),
        lambda: GivenItsStart(np.ones(60)),
        lambda: StopsAndForgetsItsSize(60),
        with_weights_in_the_class,
    ],
)
def test_a_fitted_model_that_cannot_be_made_afresh_is_refused(make):
    assert validate(make(), X, y).error == approx(by_hand(make))
    with pytest.raises(ValueError, match="fit carries on from"):
        validate(make().fit(X, y), X, y)


def test_a_fitted_model_that_starts_afresh_by_itself_is_accepted():
    fitted = Nearest()
    fitted.fit(X, y)
    assert validate(fitted, X, y).error == validate(Nearest(), X, y).error


def test_a_subclass_with_arguments_of_its_own():
    class Inverse(cvlab.Ridge):
        def __init__(self, C):
            super().__init__(1 / C)

    frame = pd.DataFrame(X)
    assert validate(Inverse(0.5).fit(frame, y), frame, y).error == approx(validate(cvlab.Ridge(2), X, y).error)
    assert clone(Inverse(0.5).fit(frame, y)).lam == 2


def test_a_classifier_in_another_coding_is_not_taken_for_a_regressor():
    class Signs(Nearest):
        def predict(self, X):
            return 2.0 * super().predict(X) - 1

    with pytest.raises(ValueError, match="predicted -1.0, which is not one of y's labels"):
        validate(Signs(), BIRDS.X, GRAMS % 2)
