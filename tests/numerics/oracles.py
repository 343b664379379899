"""Slow, plain definitions in exact arithmetic, which share no code with cvlab."""

from collections import Counter
from fractions import Fraction

import numpy as np


def exact(values):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(values, dtype=float))


def solve(M, b):
    rows = np.column_stack([M, b])
    for i in range(len(rows)):  # M is positive definite, so no pivoting is needed
        rows[i] /= rows[i, i]
        for j in set(range(len(rows))) - {i}:
            rows[j] -= rows[j, i] * rows[i]
    return rows[:, -1]


def ridge(X, y, X_new, lam, intercept=True):
    """Coefficients and predictions. A penalty of 1e-120 stands for the limit λ → 0."""
    X, y, X_new = (v if getattr(v, "dtype", None) == np.dtype(object) else exact(v) for v in (X, y, X_new))
    x_mean, y_mean = (X.sum(axis=0) / len(y), y.sum() / len(y)) if intercept else (0, 0)
    A = X - x_mean
    penalty = np.eye(A.shape[1], dtype=int).astype(object) * (Fraction(lam) or Fraction(1, 10**120))
    beta = solve(A.T @ A + penalty, A.T @ (y - y_mean))
    return beta.astype(float), ((X_new - x_mean) @ beta + y_mean).astype(float)


def polynomial(x, y, x_new, degree):
    degree = min(degree, len(set(x)) - 1)
    X, X_new = (np.column_stack([exact(v) ** d for d in range(degree + 1)]) for v in (x, x_new))
    return (X_new @ solve(X.T @ X, X.T @ exact(y))).astype(float)


def vote(labels):
    counts = Counter(labels)
    return min(counts, key=lambda label: (-counts[label], label))


def knn(X, y, X_new, k, standardize=False):
    X = exact(X)
    variances = ((X - X.sum(axis=0) / len(X)) ** 2).sum(axis=0)
    weights = [1 / variance if variance else 0 for variance in variances] if standardize else 1
    distances = [((X - query) ** 2 * weights).sum(axis=1) for query in exact(X_new)]
    return [vote(y[np.argsort(d, kind="stable")[:k]]) for d in distances]


def stump(X, y, X_new):
    best, predictions = len(y) + 1, [vote(y)] * len(X_new)
    for x, x_new in zip(exact(X).T, exact(X_new).T):
        values = sorted(set(x))
        for cut in [(low + high) / 2 for low, high in zip(values, values[1:])]:
            below, above = vote(y[x <= cut]), vote(y[x > cut])
            mistakes = (np.where(x <= cut, below, above) != y).sum()
            if mistakes < best:
                best, predictions = mistakes, np.where(x_new <= cut, below, above).tolist()
    return predictions


def refit(model, X, y, splits):
    return np.concatenate([model.fit(X[train], y[train]).predict(X[validation]) for train, validation in splits])
