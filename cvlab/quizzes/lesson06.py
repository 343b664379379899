import numpy as np

from ..core.checks.inputs import Array
from ..core.splits import leave_one_out
from ..core.stump import Stump
from ..fast.neighbours import KNN
from ..fast.validation import cross_validate
from . import Exercise, Poll
from .puzzle_polls import following_the_data

# The puzzles that the written feedback is about: the points from A to J, and their labels, with 1 for a cross.
_FIRST = (
    [(1, 3), (1, 4), (2, 1), (3, 1), (4, 3), (4, 4), (4, 7), (6, 1), (7, 3), (7, 4)],
    [0, 1, 0, 0, 0, 1, 1, 1, 0, 1],
)
_SECOND = (
    [(1, 3), (1, 5), (2, 1), (2, 5), (5, 1), (5, 3), (5, 7), (6, 7), (7, 5), (7, 6)],
    [0, 0, 0, 0, 1, 1, 1, 1, 0, 0],
)

first_stump = following_the_data(
    Poll(
        "In the first puzzle, how many leave-one-out mistakes does the stump make?",
        {
            "0": "Is there a cut that puts every cross on one side? Look at H.",
            "1": "The cut between heights 3 and 4 wins in every fold, and only H is on the wrong side of it.",
            "3": "The stump may cut on either feature. Try a horizontal cut.",
            "5": "That would be no better than guessing. Try a horizontal cut.",
        },
        answer="1",
    ),
    Stump(),
    *_FIRST,
)

first_neighbour = following_the_data(
    Poll(
        "In the first puzzle, how many leave-one-out mistakes does 1-NN make?",
        {
            "0": "That is its training error. A held-out point cannot be its own neighbour.",
            "4": "When points of opposite labels are each other's nearest, both are wrong. Count such pairs.",
            "6": "That counts the three mixed pairs. Which point is nearest to H?",
            "7": "Both points of each of the three mixed pairs, and H.",
        },
        answer="7",
    ),
    KNN(1),
    *_FIRST,
)

second_stump = following_the_data(
    Poll(
        "In the second puzzle, how many leave-one-out mistakes does the stump make?",
        {
            "0": "There are diamonds to the left and to the right of the crosses. No single cut separates the classes.",
            "2": "That counts the training mistakes of one fixed cut. Cover E: is the vertical cut still the best?",
            "4": "The vertical cut misses I and J. Without E or F the cut turns horizontal, and misses that point.",
            "6": "Fewer. Both of the good cuts are right about A, B, C, D, G and H.",
        },
        answer="4",
    ),
    Stump(),
    *_SECOND,
)

second_neighbour = following_the_data(
    Poll(
        "In the second puzzle, how many leave-one-out mistakes does 1-NN make?",
        {
            "0": "Every point's nearest neighbour has the same label.",
            "2": "Look again at the top right. Which point is nearest to H, and which to J?",
            "4": "1-NN needs no straight boundary. Only the single nearest point matters.",
            "6": "Go through them: does any point have a nearest neighbour of the other kind?",
        },
        answer="0",
    ),
    KNN(1),
    *_SECOND,
)

majority = Poll(
    "There are 50 points of each of two classes. What is the LOO error of predicting the commoner training label?",
    {
        "0%": "It cannot even see the features. Which label is commoner once a point is held out?",
        "50%": "That is its true error. But count the labels that remain when one point is held out.",
        "100%": "The held-out point's class is always outvoted, by 50 to 49.",
    },
    answer="100%",
)

penguins = Poll(
    "With bills and flippers in millimetres and body mass in grams, which has the lower LOO error on the penguins?",
    {
        "The stump": "One good feature is enough for it, and units make no difference to it.",
        "1-NN": "It uses all four features, but the one with the largest spread decides its distances.",
        "They are level": "Not in these units. Think about what grams do to a distance.",
    },
    answer="The stump",
)

mistakes_on_a_line = Exercise(
    right=3,
    mistakes={
        "That is the training error, where each point is its own neighbour.": 0,
        "That looks like a rate. The question asks for a count.": 0.5,
        "One short. Being nearest is not always mutual: check each point on its own.": 2,
    },
)

_rng = np.random.default_rng(0)


def _by_hand(rows: list[list[int]], labels: list[int]) -> tuple[Array, Array]:
    return np.array(rows, dtype=float), np.array(labels)


def _neighbour_error(X: Array, y: Array) -> float:
    return cross_validate(KNN(1), X, y, leave_one_out(len(y))).error


def _error_from_distances(distances: Array, y: Array) -> float:
    nearest = (distances + np.diag(np.full(len(y), np.inf))).argmin(axis=1)
    return float(np.mean(y[nearest] != y))


def _copies_itself(X: Array, y: Array) -> float:
    return 0


def _accuracy(X: Array, y: Array) -> float:
    return 1 - _neighbour_error(X, y)


def _count_of_mistakes(X: Array, y: Array) -> float:
    return len(y) * _neighbour_error(X, y)


def _percentage(X: Array, y: Array) -> float:
    return 100 * _neighbour_error(X, y)


def _by_absolute_differences(X: Array, y: Array) -> float:
    return _error_from_distances(abs(X[:, None] - X).sum(axis=2), y)


def _copies_the_farthest(X: Array, y: Array) -> float:
    return _error_from_distances(-np.linalg.norm(X[:, None] - X, axis=2), y)


neighbour_loo = Exercise(
    cases=[
        _by_hand([[0, 0], [1, 0], [3, 0]], [0, 0, 1]),
        _by_hand([[0, 0], [1, 0], [5, 0], [6, 0]], [0, 1, 0, 1]),
        _by_hand([[0, 0], [2, 2], [3, 0], [4, 9]], [1, 1, 0, 0]),
        _by_hand([[0, 0], [3, 3], [-5, 0], [3, 4], [-6, 0]], [2, 2, 0, 1, 0]),
        *[
            (_rng.normal(size=(n, p)) * np.arange(1, p + 1), _rng.integers(3, size=n))
            for n, p in [(23, 1), (40, 2), (57, 3), (70, 4), (91, 6)]
        ],
    ],
    right=_neighbour_error,
    mistakes={
        "You get 0 every time, which is what happens if each point can be its own neighbour.": _copies_itself,
        "This looks like the accuracy. The error is the share that is wrong.": _accuracy,
        "This looks like a count, where a rate is wanted.": _count_of_mistakes,
        "This looks like a percentage. Return a fraction between 0 and 1.": _percentage,
        "This adds up absolute differences. Euclidean distance adds up their squares.": _by_absolute_differences,
        "Each point seems to copy the farthest point, not the nearest.": _copies_the_farthest,
    },
)


def _fewest_mistakes(X: Array, y: Array) -> int:
    return int(np.sum(Stump().fit(X, y).predict(X) != y))


def _first_feature_only(X: Array, y: Array) -> int:
    return _fewest_mistakes(X[:, :1], y)


def _last_feature_only(X: Array, y: Array) -> int:
    return _fewest_mistakes(X[:, -1:], y)


def _without_the_first_feature(X: Array, y: Array) -> int:
    return _fewest_mistakes(X[:, 1:], y)


def _without_the_last_feature(X: Array, y: Array) -> int:
    return _fewest_mistakes(X[:, :-1], y)


def _class_1_above(X: Array, y: Array) -> int:
    return min(int(np.sum(y != (x > cut))) for x in X.T for cut in x)


def _opposite_labels(X: Array, y: Array) -> int:
    counts = [int(np.sum(y != (x > cut))) for x in X.T for cut in np.unique(x)[:-1]]
    return min(min(counts), len(y) - max(counts))


def _class_1_above_an_inner_cut(X: Array, y: Array) -> int:
    return min(int(np.sum(y != (x > cut))) for x in X.T for cut in np.unique(x)[:-1])


def _rate_of_mistakes(X: Array, y: Array) -> float:
    return _fewest_mistakes(X, y) / len(y)


def _decided_by(feature: int, p: int, cut: float, label_above: int) -> tuple[Array, Array]:
    """One feature settles most of the labels. Its values repeat, and some are negative or fractions."""
    X = _rng.integers(-6, 7, size=(45, p)) / 4
    is_noisy = _rng.random(45) < 0.15
    return X, np.where((X[:, feature] > cut) ^ is_noisy, label_above, 1 - label_above)


stump_mistakes = Exercise(
    cases=[
        _by_hand([[1, 1], [2, 3], [3, 2]], [0, 1, 0]),  # the last feature, at its highest cut
        _by_hand([[1, 2], [2, 1], [3, 3]], [1, 0, 0]),  # the first feature, at its lowest cut, with class 1 below
        _by_hand([[1, 1], [1, 2], [2, 1], [2, 2]], [0, 1, 1, 0]),  # no cut passes between equal values
        _by_hand([[1, 3, 1], [2, 1, 2], [3, 4, 3], [4, 2, 4]], [1, 0, 1, 0]),  # the middle feature
        _by_hand([[1, 5], [2, 4], [3, 3], [4, 2], [5, 1]], [0, 0, 1, 0, 0]),  # one label wins on both sides
        _by_hand([[1, 5], [2, 4], [3, 3], [4, 2], [5, 1]], [1, 1, 0, 1, 1]),
        *[_decided_by(feature, 5, cut, feature % 2) for feature, cut in enumerate([0.3, -0.6, 0.6, -0.3, 0.8])],
        *[(_rng.normal(size=(n, 3)), _rng.integers(2, size=n)) for n in (20, 30, 40, 50, 60)],  # Gini cuts elsewhere
    ],
    right=_fewest_mistakes,
    mistakes={
        "It looks as if only the first feature is tried. Is there a return inside a loop?": _first_feature_only,
        "It looks as if only the last feature counts. Keep the best result over all the features.": _last_feature_only,
        "It looks as if the first feature is skipped.": _without_the_first_feature,
        "It looks as if the last feature is skipped.": _without_the_last_feature,
        "It looks as if class 1 is always put above the cut. It may belong below.": _class_1_above,
        "It looks as if class 1 is always put above the cut. Let each side vote.": _class_1_above_an_inner_cut,
        "It looks as if the sides must get opposite labels. One label may be commoner on both.": _opposite_labels,
        "This looks like a rate, where a count is wanted.": _rate_of_mistakes,
    },
)
