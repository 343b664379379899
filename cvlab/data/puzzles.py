"""Fresh stump against 1-NN puzzles that can be worked by eye and hang on no convention."""

from dataclasses import dataclass

import numpy as np

from ..core.checks.inputs import Array, whole_number
from ..core.model import Model
from ..core.neighbours import squared_distances
from ..core.splits import leave_one_out
from ..core.stump import Stump, count_correct, count_votes, sort_features
from ..fast.neighbours import KNN
from ..fast.validation import cross_validate

FAR = 1000  # more than any squared distance on the board
PLAINLY_FARTHER = 1.5  # the ratio of two squared distances that the eye can tell apart
SIDE = 7  # coordinates are the whole numbers from 1 to SIDE


@dataclass(frozen=True, eq=False)
class Puzzle:
    """Points labelled 0 or 1, and the rows that each classifier gets wrong when they are left out."""

    X: Array
    y: Array
    stump_wrong: Array
    neighbour_wrong: Array


def distances_to_others(X: Array) -> Array:
    """Squared distances between all pairs, with each point made far from itself."""
    return squared_distances(X[:, None], X) + FAR * np.eye(len(X))


def _neighbours_are_plain(X: Array, y: Array) -> bool:
    """Each point's nearest neighbour is visibly nearer than any point that would vote the other way."""
    distances = distances_to_others(X)
    predictions = y[distances.argmin(axis=1)]
    to_rivals = np.where(y == predictions[:, None], FAR, distances)
    return bool((to_rivals.min(axis=1) >= PLAINLY_FARTHER * distances.min(axis=1)).all())


def _stumps_are_plain(X: Array, y: Array) -> bool:
    """In every fold, one way of dividing all the points beats every other, with a clear vote on each side.

    So it does not even matter where in the gap between two training points the cut is drawn.
    """
    order, x = sort_features(X)
    all_below, all_above = count_votes(y[order])
    # Take each point's own vote away from its side: label × feature × cut × the point left out.
    own_vote = (y == np.arange(2)[:, None])[:, None, None]
    is_below = X.T[:, None] <= x[:, :-1, None]
    below = all_below[..., None] - (own_vote & is_below)
    above = all_above[..., None] - (own_vote & ~is_below)

    correct = count_correct(x[..., None], below, above)
    is_best = correct == correct.max(axis=(0, 1))
    is_tied_vote = (below[0] == below[1]) | (above[0] == above[1])
    return bool((is_best.sum(axis=(0, 1)) == 1).all() and not is_tied_vote[is_best].any())


def scatter(rng: np.random.Generator, points: int) -> Array:
    """Add points one at a time, keeping those that leave every nearest neighbour unique."""
    X = np.empty((0, 2), dtype=int)
    for cell in rng.permutation(SIDE**2):
        across, up = divmod(cell, SIDE)
        more = np.vstack([X, [across + 1, up + 1]])
        distances = np.sort(distances_to_others(more), axis=1)
        if len(more) < 3 or (distances[:, 0] < distances[:, 1]).all():
            X = more
        if len(X) == points:
            break
    return X[np.lexsort((X[:, 1], X[:, 0]))]  # lettered from left to right


def _labels(rng: np.random.Generator, X: Array, favour_neighbours: bool) -> Array:
    """Labels that mostly follow one cut. Seeds are kept by users, so the draws must stay in this order."""
    feature = rng.integers(2)
    cut = rng.integers(3, 5)
    is_flipped = rng.random(len(X)) < 0.2
    swap_labels = rng.integers(2)
    y = (X[:, feature] > cut) ^ is_flipped ^ swap_labels
    if not favour_neighbours:
        return y
    # Most points take a label from nearby. Two that are each other's nearest take it from the same one.
    nearest = distances_to_others(X).argmin(axis=1)
    source = np.minimum(nearest, nearest[nearest])
    return np.where(rng.random(len(X)) < 0.7, y[source], y)


def _wrong_when_left_out(model: Model, X: Array, y: Array) -> Array:
    return np.flatnonzero(cross_validate(model, X, y, leave_one_out(len(y))).fold_errors)


def checked_points(points: int) -> int:
    """A number of points that a puzzle can have."""
    if whole_number("points", points, 10) > 14:
        raise ValueError(f"points = {points} is too many to work by eye. Use 10 to 14.")
    return int(points)


def puzzle(seed: int, points: int = 10) -> Puzzle:
    """The same seed gives the same puzzle. The two errors always differ."""
    points = checked_points(points)
    rng = np.random.default_rng(whole_number("seed", seed, 0))
    stump_should_win = rng.random() < 0.5
    while True:
        X = scatter(rng, points)
        if len(X) < points:
            continue
        for _ in range(30):
            y = _labels(rng, X, favour_neighbours=not stump_should_win)
            if not (3 <= y.sum() <= points - 3 and _neighbours_are_plain(X, y) and _stumps_are_plain(X, y)):
                continue
            stump_wrong = _wrong_when_left_out(Stump(), X, y)
            neighbour_wrong = _wrong_when_left_out(KNN(1), X, y)
            stumps_lead = len(neighbour_wrong) - len(stump_wrong)
            has_right_winner = stumps_lead > 0 if stump_should_win else stumps_lead < 0
            if has_right_winner and len(stump_wrong) < points / 2:
                return Puzzle(X, y, stump_wrong, neighbour_wrong)
