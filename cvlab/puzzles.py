"""Fresh stump against 1-NN puzzles that can be worked by eye and hang on no convention."""

from dataclasses import dataclass

import numpy as np

from .inputs import Array, whole_number
from .neighbours import KNN
from .splits import leave_one_out
from .stump import Stump
from .validation import cross_validate

SIDE = 7  # coordinates are the whole numbers from 1 to SIDE


@dataclass(frozen=True, eq=False)
class Puzzle:
    """Points labelled 0 or 1, and the rows that each classifier gets wrong when they are left out."""

    X: Array
    y: Array
    stump_wrong: Array
    neighbour_wrong: Array


def _squared_distances(X: Array) -> Array:
    """Between all pairs, with each point made far from itself."""
    return ((X[:, None] - X) ** 2).sum(axis=2) + 1000 * np.eye(len(X))


def _neighbours_are_plain(X: Array, y: Array) -> bool:
    """Each point's nearest neighbour is visibly nearer than any point that would vote the other way."""
    squares = _squared_distances(X)
    rival = np.where(y == y[squares.argmin(axis=1), None], 1000, squares).min(axis=1)
    return bool((rival >= 1.5 * squares.min(axis=1)).all())


def _stumps_are_plain(X: Array, y: Array) -> bool:
    """In every fold, one way of dividing all the points beats every other, with a clear vote on each side.

    So it does not even matter where in the gap between two training points the cut is drawn.
    """
    below = np.vstack([x <= np.unique(x)[:-1, None] for x in X.T])
    votes = np.array([below, ~below]) * (2 * y - 1)
    leads = np.abs(votes.sum(axis=2, keepdims=True) - votes)  # side × cut × the point left out
    scores = leads.sum(axis=0)
    best = scores == scores.max(axis=0)
    return bool((best.sum(axis=0) == 1).all() and leads[:, best].all())


def _scatter(rng: np.random.Generator, points: int) -> Array:
    """Add points one at a time, keeping those that leave every nearest neighbour unique."""
    X = np.empty((0, 2), dtype=int)
    for cell in rng.permutation(SIDE**2):
        more = np.vstack([X, np.add(divmod(cell, SIDE), 1)])
        ordered = np.sort(_squared_distances(more), axis=1)
        if len(more) < 3 or (ordered[:, 0] < ordered[:, 1]).all():
            X = more
        if len(X) == points:
            break
    return X[np.lexsort(X.T[::-1])]


def puzzle(seed: int, points: int = 10) -> Puzzle:
    """The same seed gives the same puzzle. The two errors always differ."""
    if whole_number("points", points, 10) > 14:
        raise ValueError(f"points = {points} is too many to work by eye. Use 10 to 14.")
    rng = np.random.default_rng(whole_number("seed", seed, 0))
    stump_wins = rng.random() < 0.5
    while True:
        X = _scatter(rng, points)
        nearest = _squared_distances(X).argmin(axis=1)
        for _ in range(30 if len(X) == points else 0):
            y = (X[:, rng.integers(2)] > rng.integers(3, 5)) ^ (rng.random(points) < 0.2) ^ rng.integers(2)
            if not stump_wins:  # give most neighbours the same label
                y = np.where(rng.random(points) < 0.7, y[np.minimum(nearest, nearest[nearest])], y)
            if 3 <= y.sum() <= points - 3 and _neighbours_are_plain(X, y) and _stumps_are_plain(X, y):
                stump, neighbour = (
                    np.flatnonzero(cross_validate(model, X, y, leave_one_out(points)).fold_errors)
                    for model in (Stump(), KNN(1))
                )
                lead = len(neighbour) - len(stump)
                if (lead > 0 if stump_wins else lead < 0) and len(stump) < points / 2:
                    return Puzzle(X, y, stump, neighbour)
