"""Each shortcut against the simpler route to the same answer. One that earns less than 2x does not belong."""

from unittest.mock import patch

import numpy as np

import cvlab
from cvlab.core import neighbours, validation
from cvlab.core.checks.task import Task
from cvlab.fast import search
from cvlab.fast.shared_basis import SharedBasis
from cvlab.fast.totals import Totals

from .numerics import LAMBDAS, table, timed


def tuned(make, values, X, y, splits):
    def by_loop():
        task = Task([make(value) for value in values], X, y, splits)
        return validation.curve(task, np.array(values), None).errors

    return lambda: cvlab.tune(make, values, X, y, splits).errors, by_loop


def left_out(model, X, y):
    splits = cvlab.leave_one_out(len(y))
    return (
        lambda: cvlab.cross_validate(model, X, y, splits).error,
        lambda: validation.validate(Task([model], X, y, splits)).error,
    )


def stacked(model, X, y):
    splits = cvlab.kfold(y.shape[1], 10)
    return (
        lambda: cvlab.cross_validate_many(model, X, y, splits),
        lambda: [cvlab.cross_validate(model, *data, splits).fold_errors for data in zip(X, y)],
    )


def predicted(model, X, y):
    return lambda: model.fit(X, y).predict(X[:2000])


def without(owner, name, work):
    """The same work, with one shortcut made to answer that it does not apply."""

    def run():
        with patch.object(owner, name, return_value=None):
            return work()

    return run


def cases():
    """Yields the shortcut, the simpler route, and a function for each."""
    X, y = table(400, 8)
    x = X[:, :1]
    labels = y > 0
    folds = cvlab.kfold(400)
    yield "Ridge for 100 values of λ", "the loop", tuned(cvlab.Ridge, LAMBDAS, X, y, folds)
    yield "The same, 60 × 500", "the loop", tuned(cvlab.Ridge, LAMBDAS, *table(60, 500), cvlab.kfold(60))
    yield "Polynomials of 8 degrees", "the loop", tuned(cvlab.Polynomial, range(1, 9), x, y, folds)
    by_one_basis, _ = tuned(cvlab.Polynomial, range(1, 9), x, y, cvlab.subsample(400, repeats=200))
    routes = by_one_basis, without(SharedBasis, "predict_each", by_one_basis)
    yield "The same from one basis, 200 subsamples", "a basis for each", routes
    yield "k-NN for 10 values of k", "the loop", tuned(cvlab.KNN, range(1, 20, 2), X, labels, folds)
    yield "LOO of ridge", "the loop", left_out(cvlab.Ridge(1), X, y)
    yield "LOO of a polynomial", "the loop", left_out(cvlab.Polynomial(3), x, y)
    for name, model in {"k-NN": cvlab.KNN(5), "the stump": cvlab.Stump(), "the majority": cvlab.Majority()}.items():
        yield f"LOO of {name}", "the loop", left_out(model, X, labels)
    routes = predicted(cvlab.KNN(5), X, labels), predicted(neighbours.KNN(5), X, labels)
    yield "The k-NN shortlist", "every distance", routes
    X, y = table(20_000, 2)
    by_tree = predicted(cvlab.KNN(5), X, y > 0)
    yield "The k-d tree, 20,000 × 2", "the shortlist", (by_tree, without(search, "find_spec", by_tree))
    by_totals, _ = tuned(cvlab.Ridge, LAMBDAS[::10], *table(20_000, 50), cvlab.kfold(20_000))
    routes = by_totals, without(Totals, "predict_each", by_totals)
    yield "Ridge folds from totals, 20,000 × 50", "each fold's rows", routes
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 40, 5))
    y = rng.normal(X.sum(axis=2))
    yield "1,000 stacked data sets, least squares", "one at a time", stacked(cvlab.LeastSquares(), X, y)
    yield "The same, the stump", "one at a time", stacked(cvlab.Stump(), X[..., :1], y > 0)
    yield "The same, 1-NN", "one at a time", stacked(cvlab.KNN(1), X[..., :1], y > 0)


def report():
    print("| Shortcut | Against | Speed-up |\n|---|---|--:|")
    for name, against, (shortcut, simpler) in cases():
        quick_time, quick_answer = timed(shortcut)
        slow_time, slow_answer = timed(simpler)
        np.testing.assert_allclose(quick_answer, slow_answer, rtol=1e-7, err_msg=name)
        print(f"| {name} | {against} | {slow_time / quick_time:,.1f}x |", flush=True)
