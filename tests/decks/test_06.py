import numpy as np

from ..lessons.claims import says
from ..lessons.test_06 import majority_error, nearest, puzzle, stumps_by_fold, wrong
from ..numerics import oracles

GIVEN = []
VERTICAL, HORIZONTAL = 0, 1
DIAMOND, CROSS = 0, 1


def board(deck, name):
    """The slide's points and labels, and the row that is held out at each of its stops."""
    stops = deck.values(name)
    [which] = {values["puzzle"] for values in stops}
    return *puzzle(deck.lesson, which), [values["i"] for values in stops]


def test_each_puzzle_poll_stands_with_its_own_board(deck):
    slides = {slide["name"]: slide for slide in deck.slides}
    for number, which in enumerate(["first", "second"], 1):
        described = deck.lesson.cvlab.describe_points(*puzzle(deck.lesson, which))
        for model in "stump", "neighbour":
            slide = slides[f"{model}{number}"]
            assert slide["poll"]["key"] == f"06.{which}_{model}" and slide["picture"]["readout"] == described


@says(
    "The stump gets it right, but 1-NN copies B, which is a cross",
    "B's own region vanishes, and both classifiers get B wrong",
    "No other fold adds a ring. The count is 1 for the stump and 2 for 1-NN",
)
def test_the_practice_folds(deck):
    X, y, (a, b, last) = board(deck, "practice")
    assert (a, b, last) == (0, 1, len(y) - 1)
    assert nearest(X)["A"] == "B" and y[b] == CROSS
    around_b = X[b] + np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])
    assert set(oracles.knn(np.delete(X, b, axis=0), np.delete(y, b), around_b, 1)) == {DIAMOND}
    assert wrong(X, y) == ["B", "AB"]
    assert "1 for the stump (B) and 2 for 1-NN (A, B)" in deck.readouts("practice")[-1]


@says(
    "The stump wins when one feature decides",
    "The cut has not moved. H is on the wrong side of it, and also copies I, a diamond",
    "The count is 1 for the stump and 7 for 1-NN",
)
def test_the_first_puzzles_folds(deck):
    X, y, (start, h, _) = board(deck, "folds1")
    cuts = stumps_by_fold(X, y)
    assert h == 7 and cuts[start] == cuts[h] == (HORIZONTAL, 3.5)
    assert wrong(X, y)[0] == "H" and nearest(X)["H"] == "I" and y[[h, h + 1]].tolist() == [CROSS, DIAMOND]
    assert "1 for the stump (H) and 7 for 1-NN" in deck.readouts("folds1")[-1]


@says(
    "Without E, the horizontal cut wins, and it gets E wrong",
    "The cut is vertical again, and misses I and J. The count is 4 for the stump and 0 for 1-NN",
)
def test_the_second_puzzles_folds(deck):
    X, y, held_out = board(deck, "folds2")
    cuts = stumps_by_fold(X, y)
    assert [cuts[i][0] for i in held_out] == [VERTICAL, HORIZONTAL, VERTICAL]
    _, without_e, last = deck.readouts("folds2")
    assert "without E" in without_e and "1 for the stump (E)" in without_e
    assert "4 for the stump (E, F, I, J) and 0 for 1-NN" in last


@says(
    "Only the crosses are ringed, and the LOO error is 49%",
    "Every point is outvoted, and the LOO error leaps to 100%",
    "Only the diamonds are ringed, and the LOO error is back at 49%",
    "At the start, the diamonds win whichever point is held out",
)
def test_the_majority_vote(deck):
    counts = [values["crosses"] for values in deck.values("vote")]
    assert [majority_error(count) for count in counts[1:]] == [0.49, 1, 0.49]
    for count, ringed in zip(counts, [[CROSS], [CROSS], [CROSS, DIAMOND], [DIAMOND]], strict=True):
        assert (deck.lesson.majority_mistakes(count) == np.isin(deck.lesson.labels_with(count), ringed)).all()
