"""cvlab against scikit-learn's quickest route to the same answer."""

from time import perf_counter

import numpy as np
from sklearn import model_selection as ms
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import cvlab

LAMBDAS = np.logspace(-3, 4, 100)
MSE = "neg_mean_squared_error"


def timed(work):
    """The best of up to 30 runs in about a second, and the answer."""
    times = []
    while len(times) < 30 and (sum(times) < 1 or (len(times) < 3 and sum(times) < 4)):
        start = perf_counter()
        answer = work()
        times.append(perf_counter() - start)
    return min(times), answer


def table(n, p, kind=""):
    rng = np.random.default_rng(n + p)
    X = rng.normal(size=(n, p))
    if kind == "correlated":
        X = rng.normal(size=(n, 1)) + 0.02 * X
    y = X @ rng.normal(size=p) / p**0.5 + rng.normal(size=n)
    return (X * np.logspace(-2, 3, p) if kind == "mixed units" else X), y


def ridge_loo(X, y):
    return (
        lambda: cvlab.ridge_curve(X, y, LAMBDAS, cvlab.leave_one_out(len(y))).errors.min(),
        lambda: -RidgeCV(LAMBDAS).fit(X, y).best_score_,
    )


def ridge_folds(X, y):
    return (
        lambda: cvlab.ridge_curve(X, y, LAMBDAS, cvlab.kfold(len(y), shuffle=False)).fold_errors.mean(axis=1).min(),
        lambda: -RidgeCV(LAMBDAS, cv=10, scoring=MSE).fit(X, y).best_score_,
    )


def scored(ours, theirs, X, y, splits):
    def their_error():
        scores = ms.cross_val_score(theirs, X, y, cv=splits, scoring=None if ours.is_classifier else MSE)
        return ours.is_classifier - scores.mean()

    return lambda: cvlab.cross_validate(ours, X, y, splits).fold_errors.mean(), their_error


def tuned(make, values, theirs, name, X, y):
    splits, classifies = cvlab.kfold(len(y)), make(1).is_classifier
    search = ms.GridSearchCV(theirs, {name: values}, cv=splits, scoring=None if classifies else MSE, refit=False)
    return (
        lambda: cvlab.tune(make, values, X, y, splits).fold_errors.mean(axis=1).min(),
        lambda: classifies - search.fit(X, y).best_score_,
    )


def fitted(ours, theirs, X, y):
    return lambda: ours.fit(X, y).predict(X), lambda: theirs.fit(X, y).predict(X)


def split(ours, theirs, y, groups=None):
    return lambda: sum(len(v) for _, v in ours()), lambda: sum(len(v) for _, v in theirs.split(y, y, groups))


def descent(A, y):
    step = 1e-3 / np.linalg.norm(A, 2) ** 2

    def loop():
        beta = np.zeros(A.shape[1])
        for _ in range(1000):
            beta = beta - step * (A.T @ (A @ beta - y))
        return beta

    return lambda: cvlab.gradient_descent(A, y, step, max_steps=1000).path[-1], loop


def cases():
    """Yields the work, what it is timed against, and the two routes."""
    masses = cvlab.datasets.breast_cancer()
    sizes = [(400, 8, ""), (400, 8, "mixed units"), (5000, 50, ""), (5000, 50, "correlated")]
    large = [(n, p, kind) for n, p in [(50_000, 100), (200, 2000)] for kind in ["", "correlated", "mixed units"]]
    for n, p, kind in sizes[:2] + large:
        yield f"Ridge LOO curve, {n:,} × {p:,} {kind}", "`RidgeCV`", ridge_loo(*table(n, p, kind))
    for n, p, kind in sizes:
        yield f"Ridge 10-fold curve, {n:,} × {p} {kind}", "`RidgeCV(cv=10)`", ridge_folds(*table(n, p, kind))
    for ours, theirs in ((cvlab.KNN(1), KNeighborsClassifier(1)), (cvlab.Stump(), DecisionTreeClassifier(max_depth=1))):
        routes = scored(ours, theirs, masses.X, masses.y, cvlab.leave_one_out(569))
        yield f"LOO of `{ours}`, 569 × 30", "`cross_val_score`", routes
    polynomial = make_pipeline(StandardScaler(), PolynomialFeatures(5), LinearRegression(tol=0))
    for n, p in (400, 8), (20_000, 20):
        (X, y), size, folds = table(n, p), f"{n:,} × {p}", cvlab.kfold(n)
        x, labels, scaled = X[:, :1], y > 0, make_pipeline(StandardScaler(), Ridge(1))
        routes = tuned(cvlab.Polynomial, range(1, 9), polynomial, "polynomialfeatures__degree", x, y)
        yield f"`tune` over 8 degrees, {n:,} rows", "`GridSearchCV`", routes
        routes = tuned(cvlab.KNN, range(1, 20, 2), KNeighborsClassifier(), "n_neighbors", X, labels)
        yield f"`tune` over 10 values of k, {size}", "`GridSearchCV`", routes
        for name, routes in {
            f"10-fold `KNN(5)`, {size}": scored(cvlab.KNN(5), KNeighborsClassifier(5), X, labels, folds),
            f"10-fold `KNN(5)`, {n:,} × 2": scored(cvlab.KNN(5), KNeighborsClassifier(5), X[:, :2], labels, folds),
            f"10-fold `Stump`, {size}": scored(cvlab.Stump(), DecisionTreeClassifier(max_depth=1), X, labels, folds),
            f"10-fold `standardize=True`, {size}": scored(cvlab.Ridge(1, standardize=True), scaled, X, y, folds),
            f"Subsampled `Ridge`, {size}": scored(cvlab.Ridge(1), Ridge(1), X, y, cvlab.subsample(n, repeats=30)),
        }.items():
            yield name, "`cross_val_score`", routes
        yield (
            f"`LeastSquares` fit, {size}",
            "`LinearRegression`",
            fitted(cvlab.LeastSquares(), LinearRegression(), X, y),
        )
        yield f"`Ridge` fit, {size}", "`Ridge`", fitted(cvlab.Ridge(1), Ridge(1), X, y)
        yield f"`Polynomial(5)` fit, {n:,} rows", "a pipeline", fitted(cvlab.Polynomial(5), polynomial, x, y)
        yield f"1,000 descent steps, {size}", "a numpy loop", descent(X, y)
    for n in 400, 200_000:
        y, groups = np.arange(n) % 7 % 3, np.arange(n) // 8
        for name, ours, theirs in [
            ("Stratified folds", lambda n=n, y=y: cvlab.kfold(n, stratify=y), ms.StratifiedKFold(10, shuffle=True)),
            ("Grouped folds", lambda n=n, groups=groups: cvlab.kfold(n, groups=groups), ms.GroupKFold(10)),
            ("Subsampling", lambda n=n: cvlab.subsample(n), ms.ShuffleSplit()),
            ("Subsampling, both seeded", lambda n=n: cvlab.subsample(n), ms.ShuffleSplit(random_state=0)),
            ("Stratified subsampling", lambda n=n, y=y: cvlab.subsample(n, stratify=y), ms.StratifiedShuffleSplit()),
        ]:
            routes = split(ours, theirs, y, groups if "Grouped" in name else None)
            yield f"{name}, {n:,} rows", f"`{type(theirs).__name__}`", routes


def report(only=""):
    print("| Work | Against | cvlab, ms | Speed-up |\n|---|---|--:|--:|")
    for name, against, (ours, theirs) in cases():
        if only in name:
            (our_time, our_answer), (their_time, their_answer) = timed(ours), timed(theirs)
            if "Stump" not in name:  # scikit-learn's stump cuts by Gini impurity, so its answer may differ
                np.testing.assert_allclose(our_answer, their_answer, rtol=1e-5, atol=1e-8, err_msg=name)
            print(
                f"| {name.strip()} | {against} | {1000 * our_time:,.2f} | {their_time / our_time:,.1f}x |", flush=True
            )
