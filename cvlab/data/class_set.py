"""A different puzzle for each student, with answers that are spread too evenly to guess.

`puzzle` draws labels and accepts whatever answer they give. Here the answer is dealt first, and then we look
for a board that has it. `puzzle` also insists on one best cut in every fold, and on ten points that nearly
always means at most two mistakes by the stump. Here several cuts may be best, if they all predict the same.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice, permutations

import numpy as np

from ..core.checks.inputs import Array, whole_number
from .puzzles import PLAINLY_FARTHER, Puzzle, checked_points, distances_to_others, scatter

MOST_PUZZLES = 300

# An answer is the stump's count of mistakes and then 1-NN's. The two always differ. Boards that give (3, 0)
# or (5, 0) are too rare to find quickly, and their opposites go too, so that each classifier wins half the time.
LEFT_OUT = [(3, 0), (5, 0), (0, 3), (0, 5)]
ANSWERS = [answer for answer in permutations(range(6), 2) if answer not in LEFT_OUT]


@cache
def _all_labellings(points: int) -> Array:
    """Every way to label the points that has three or more in each class, one way to a row."""
    binary_digits = (np.arange(2**points)[:, None] >> np.arange(points)) & 1
    ones = binary_digits.sum(axis=1)
    return binary_digits[(ones >= 3) & (ones <= points - 3)].astype(np.int8)


def _try_neighbours(X: Array, labellings: Array) -> tuple[Array, Array]:
    """For each labelling, which points 1-NN gets wrong, and whether that can be seen without a ruler."""
    distances = distances_to_others(X)
    predictions = labellings[:, distances.argmin(axis=1)]
    point, close_by = np.nonzero(distances < PLAINLY_FARTHER * distances.min(axis=1, keepdims=True))
    is_plain = (labellings[:, close_by] == predictions[:, point]).all(axis=1)
    return predictions != labellings, is_plain


def _try_stumps(X: Array, labellings: Array) -> tuple[Array, Array]:
    """For each labelling, which points the stump gets wrong, and whether that is clear by any tie rule."""
    points = len(X)
    is_below = np.array([x <= value for x in X.T for value in np.unique(x)[:-1]])  # cut × point

    # A point votes -1 or +1, so the sum on a side is the lead of class 1 there. Each point's own vote is
    # then taken away from its side, which gives arrays of labelling × cut × the point left out.
    votes = 2 * labellings[:, None] - 1
    all_below = (votes * is_below).sum(axis=2, keepdims=True)
    all_above = (votes * ~is_below).sum(axis=2, keepdims=True)
    below = all_below - votes * is_below
    above = all_above - votes * ~is_below

    margin = abs(below) + abs(above)  # the training points that a cut gets right, less those that it gets wrong
    is_best = margin == margin.max(axis=1, keepdims=True)
    is_mistake = np.where(is_below, below, above) * votes < 0
    may_be_wrong = (is_best & is_mistake).any(axis=1)
    may_be_right = (is_best & ~is_mistake).any(axis=1)
    best_cuts_agree = (may_be_wrong != may_be_right).all(axis=1)

    # Each best cut must have a clear vote on each side, for opposite classes.
    has_poor_vote = (is_best & (below * above >= 0)).any(axis=(1, 2))
    # Some cut must fit the whole board fairly well, or the eye has nowhere to start.
    training_mistakes = (points - (abs(all_below) + abs(all_above)).max(axis=(1, 2))) // 2
    return may_be_wrong, best_cuts_agree & ~has_poor_vote & (training_mistakes <= points // 3)


def _puzzles_with(answer: tuple[int, ...], points: int, rng: np.random.Generator) -> Iterator[Puzzle]:
    """Scatter points again and again, and yield a puzzle whenever some labelling of them has this answer."""
    stump_mistakes, neighbour_mistakes = answer
    labellings = _all_labellings(points)
    while True:
        X = scatter(rng, points)
        if len(X) < points:
            continue
        neighbour_wrong, is_plain = _try_neighbours(X, labellings)
        rows = np.flatnonzero(is_plain & (neighbour_wrong.sum(axis=1) == neighbour_mistakes))
        stump_wrong, is_clear = _try_stumps(X, labellings[rows])
        matches = np.flatnonzero(is_clear & (stump_wrong.sum(axis=1) == stump_mistakes))
        if len(matches):
            match = rng.choice(matches)
            row = rows[match]
            y = labellings[row].astype(int)
            yield Puzzle(X, y, np.flatnonzero(stump_wrong[match]), np.flatnonzero(neighbour_wrong[row]))


def _deal(seed: int, points: int) -> Iterator[Puzzle]:
    """Deal the answers like a pack of cards: each comes up once before any comes up again.

    Seeds are kept by users, so the draws must stay in this order.
    """
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[points]))
    used_boards: set[bytes] = set()
    while True:
        for card in rng.permutation(len(ANSWERS)):
            candidates = _puzzles_with(ANSWERS[card], points, rng)
            made = next(each for each in candidates if each.X.tobytes() not in used_boards)
            used_boards.add(made.X.tobytes())
            yield made


def checked_count(name: str, count: int) -> int:
    """A number of puzzles, or a page's number, that a class set can have."""
    if whole_number(name, count, 1) > MOST_PUZZLES:
        raise ValueError(f"{name} = {count}, but a class set has at most {MOST_PUZZLES} puzzles.")
    return int(count)


def class_set(seed: int, count: int, points: int = 10) -> list[Puzzle]:
    """The same seed gives the same puzzles, and a larger count only adds to the end. No board is used twice."""
    puzzles = _deal(whole_number("seed", seed, 0), checked_points(points))
    return list(islice(puzzles, checked_count("count", count)))
