import json
from itertools import product
from string import ascii_uppercase

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import cvlab
from cvlab import KNN, Majority, Stump
from cvlab.live import polls
from cvlab.quizzes import lesson06

from ..numerics import oracles
from ..puzzle_oracle import verdicts
from .claims import assert_reads, says
from .lesson import Lesson
from .sweep import sweep

MISTAKES = {
    "mistakes_on_a_line": ["0", "3 / 6", "2"],
    "neighbour_loo": [
        ("np.inf", "0"),
        ("!=", "=="),
        ("np.mean", "np.sum"),
        ("np.mean", "100 * np.mean"),
        ("np.linalg.norm(differences, axis=2)", "abs(differences).sum(axis=2)"),
        ("np.inf", "0", "argmin", "argmax"),
    ],
    "stump_mistakes": [
        ("    return min(counts)", "        return min(counts)"),
        ("    counts = []\n    for column in X.T:\n", "    for column in X.T:\n        counts = []\n"),
        ("in X.T", "in X.T[1:]"),
        ("in X.T", "in X.T[:-1]"),
        ("minority(y[column <= cut]) + minority(y[column > cut])", "np.sum(y != (column > cut))"),
        (
            "in column:",
            "in np.unique(column)[:-1]:",
            "minority(y[column <= cut]) + minority(y[column > cut])",
            "np.sum(y != (column > cut))",
        ),
        (
            "in column:",
            "in np.unique(column)[:-1]:",
            "minority(y[column <= cut]) + minority(y[column > cut])",
            "minority(y != (column > cut))",
        ),
        ("min(counts)", "min(counts) / len(y)"),
    ],
}
OTHER_ANSWERS = {
    "mistakes_on_a_line": ['sum(leave_each_out(KNN(1), np.c_[[1, 2, 4, 7, 9, 14]], np.array(list("aabbaa"))))'],
    "neighbour_loo": [
        "lambda X, y: leave_each_out(KNN(1), X, y).mean()",
        "lambda X, y: np.mean(y[((X[:, None] - X) ** 2).sum(axis=2).argsort(axis=1)[:, 1]] != y)",
    ],
    "stump_mistakes": [
        "lambda X, y: min(sum(y != ((x > c) ^ f)) for x in X.T for c in x for f in (0, 1))",
        "lambda X, y: min(fewest_training_mistakes(j, X, y) for j in range(X.shape[1]))",
    ],
}


def fresh_neighbours(rng):
    n = rng.integers(3, 30)
    return rng.normal(size=(n, rng.integers(1, 6))), rng.integers(rng.integers(2, 5), size=n)


def fresh_stumps(rng):
    n = rng.integers(4, 25)
    X = rng.normal(size=(n, rng.integers(2, 6))).round(rng.integers(2))
    X[:2] = [[-1], [1]]  # so that every feature can be cut
    return X, (rng.random(n) < rng.uniform(0.2, 0.8)).astype(int)


FRESH_CASES = {"neighbour_loo": fresh_neighbours, "stump_mistakes": fresh_stumps}
OTHER_DATA = [
    """
from sklearn.datasets import load_wine

wine = load_wine()
X = wine.data
y = wine.target
feature_names = wine.feature_names
"""
]
GIVEN = [
    "Ten points, two classifiers",
    "two simple classifiers",
    "Two classifiers",
    "has two features",
    "depth 1",
    "depth-1 tree",
    "between two neighbouring values",
    "the two functions",
    "we make 100 points",
    "Now take 50 points of each class",
    "There are 50 points of each of two classes",
    "at 1, 2, 4, 7, 9 and 14",
    "Six points lie",
    "between 0 and 1",
    "each 0 or 1",
    "KNeighborsClassifier(1)",
    "cvlab puzzle 1",
    "each of the 100 labels",
    # The polls' options.
    "stump make?\n0\n1\n3\n5\n",
    "1-NN make?\n0\n4\n6\n7\n",
    "stump make?\n0\n2\n4\n6\n",
    "1-NN make?\n0\n2\n4\n6\n",
    "label?\n0%\n50%\n100%\n",
]
ORACLES = {"stump": oracles.stump, "neighbour": lambda X, y, new: oracles.knn(X, y, new, 1)}


def puzzle(lesson, name):
    return lesson.names[f"{name}_points"], lesson.names[f"{name}_labels"]


def letters(mask):
    return "".join(ascii_uppercase[i] for i in np.flatnonzero(mask))


def wrong(X, y):
    """The letters that the stump and 1-NN get wrong, refitting in exact arithmetic."""
    folds = cvlab.leave_one_out(len(y))
    guesses = [[oracle(X[rest], y[rest], X[held])[0] for rest, held in folds] for oracle in ORACLES.values()]
    return [letters(np.array(each) != y) for each in guesses]


def nearest(X):
    """From each letter to that of its nearest neighbour."""
    order = np.argsort(((X[:, None] - X) ** 2).sum(axis=2), axis=1, kind="stable")
    return {ascii_uppercase[i]: ascii_uppercase[j] for i, j in enumerate(order[:, 1])}


def training_mistakes(x, y):
    return min(np.sum(y != ((x > cut) ^ flip)) for cut in x for flip in (0, 1))


def stumps_by_fold(X, y):
    stumps = [Stump().fit(X[rest], y[rest]) for rest, _ in cvlab.leave_one_out(len(y))]
    return [(stump.feature_, stump.threshold_) for stump in stumps]


def loo(model, X, y):
    return cvlab.cross_validate(model, X, y, cvlab.leave_one_out(len(y))).error


def majority_error(crosses, n=100):
    y = np.arange(n) < crosses
    return np.mean([(2 * (crosses - label) > n - 1) != label for label in y])


def results(lesson):
    first = [len(each) for each in wrong(*puzzle(lesson, "first"))]
    second = [len(each) for each in wrong(*puzzle(lesson, "second"))]
    assert first[0] < first[1] and second[1] < second[0]
    fitted_once = min(training_mistakes(x, lesson.second_labels) for x in lesson.second_points.T)
    baseline, stump, neighbour, standardised = lesson.loo_errors.values()
    assert baseline > neighbour > stump > standardised
    spread = lesson.X.std(axis=0)
    return [
        f"The stump wins the first puzzle, with {first[0]} mistake against {first[1]}",
        f"1-NN wins the second puzzle, with {second[1]} mistakes against {second[0]}",
        f"you would have said {fitted_once}",
        f"It is {majority_error(49):.0%}, then {majority_error(50):.0%}, then {majority_error(51):.0%} again",
        f"and the LOO error is {majority_error(50):.0%}",
        f"exactly equal classes has a LOO error of {majority_error(50):.0%}",
        f"{len(lesson.y)} penguins",
        f"LOO error is {stump:.1%}, against {neighbour:.1%} for 1-NN. Both beat the baseline's {baseline:.1%}",
        f"deviation of {spread[3]:.0f} g, and bill length has one of only {spread[0]:.1f} mm",
        f"falls from {neighbour:.1%} to {standardised:.1%}",
        f"Why does 1-NN do {'worse' if neighbour > stump else 'better'}?",
        f"just {len(lesson.y) * (stump - standardised):.0f} birds",
    ]


def poll_answers(lesson):
    answers = {
        f"{name}_{model}": str(len(mistakes))
        for name in ("first", "second")
        for model, mistakes in zip(ORACLES, wrong(*puzzle(lesson, name)))
    }
    lead = np.sign(loo(KNN(1), lesson.X, lesson.y) - loo(Stump(), lesson.X, lesson.y))
    winner = {1: "The stump", -1: "1-NN", 0: "They are level"}[lead]
    return answers | {"majority": f"{majority_error(50):.0%}", "penguins": winner}


# The puzzles


@says(
    "with 0 for a diamond and 1 for a cross",
    "The stump gets B wrong",
    "1-NN gets every training point right",
    "That is a cross, and A is a diamond",
)
def test_the_practice_board(lesson):
    X, y = puzzle(lesson, "practice")
    assert letters(np.array(oracles.stump(X, y, X)) != y) == "B"
    assert oracles.knn(X, y, X, 1) == y.tolist()
    assert nearest(X)["A"] == "B" and y[:2].tolist() == [0, 1]


@says("No answer in either puzzle depends on how ties are broken", "correct, with either cut")
def test_no_answer_hangs_on_a_tie(lesson):
    for name in "practice", "first", "second":
        assert all(len(possible) == 1 for model in verdicts(*puzzle(lesson, name)) for possible in model)


@says(
    "LOO fits the classifier afresh for each held-out point. That includes the stump's choice of feature.",
    "either 0 or 1, and 1 is a mistake",
    "The **LOO error** is the number of LOO mistakes divided by the number of points",
)
def test_our_loop_and_cvlab_agree_with_refitting(lesson):
    for name in "practice", "first", "second":
        X, y = puzzle(lesson, name)
        for function in lesson.leave_each_out, lesson.loo_mistakes:
            assert [letters(function(model, X, y)) for model in (Stump(), KNN(1))] == wrong(X, y)
        assert loo(Stump(), X, y) == approx(len(wrong(X, y)[0]) / len(y))
    assert {feature for feature, _ in stumps_by_fold(*puzzle(lesson, "second"))} == {0, 1}


@says(
    "The horizontal cut at x₂ = 3.5 puts every diamond below it, and every cross but H above it",
    "It is the same horizontal cut in every fold",
    "The cut between heights 3 and 4 wins in every fold, and only H is on the wrong side of it",
    "The same goes for E and F, and for I and J. H is wrong too, because it copies I",
    "That counts the three mixed pairs",
    "Both points of each of the three mixed pairs, and H",
)
def test_the_first_puzzle(lesson):
    X, y = puzzle(lesson, "first")
    assert set(stumps_by_fold(X, y)) == {(1, 3.5)}
    assert letters((X[:, 1] > 3.5) != y) == "H"
    assert [nearest(X)[letter] for letter in "ABEFIJH"] == list("BAFEJII")
    assert wrong(X, y) == ["H", "ABEFHIJ"]


@says(
    "two cuts tie with 2 training mistakes each",
    "A vertical cut, at x₁ = 3.5, gets I and J wrong. A horizontal cut, at x₂ = 6.5, gets E and F wrong",
    "the horizontal cut has only 1 training mistake. The vertical cut still has 2",
    "| A, B, C, D, G or H | 2 | 2 | vertical, by a tie | correct, with either cut |",
    "| E or F | 2 | 1 | horizontal | wrong |",
    "| I or J | 1 | 2 | vertical | wrong |",
    "The cut is horizontal when E or F is held out, and vertical in every other fold",
    "Each time it is horizontal, it gets the held-out point wrong",
    "When the counts tie, our stump takes the vertical cut",
    "Every point's nearest neighbour has the same label as the point, so 1-NN is right in every fold",
    "The vertical cut misses I and J. Without E or F the cut turns horizontal, and misses that point",
    "Both of the good cuts are right about A, B, C, D, G and H",
    "Fitting once and counting gives the training mistakes, which can be far fewer than the LOO mistakes.",
)
def test_the_second_puzzle(lesson):
    X, y = puzzle(lesson, "second")
    assert [training_mistakes(x, y) for x in X.T] == [2, 2]
    assert letters((X[:, 0] > 3.5) != y) == "IJ" and letters((X[:, 1] > 6.5) != y) == "EF"
    table = {"ABCDGH": ([2, 2], (0, 3.5)), "EF": ([2, 1], (1, 6.5)), "IJ": ([1, 2], (0, 3.5))}
    for held_out, (counts, cut) in table.items():
        for i in map(ascii_uppercase.index, held_out):
            assert [training_mistakes(np.delete(x, i), np.delete(y, i)) for x in X.T] == counts
            assert stumps_by_fold(X, y)[i] == cut
    assert wrong(X, y) == ["EFIJ", ""]


def test_the_stepper_keeps_the_tally(lesson):
    for name in "practice", "first", "second":
        X, y = puzzle(lesson, name)
        mistakes = wrong(X, y)
        for i, letter in enumerate(ascii_uppercase[: len(y)]):
            counts = [training_mistakes(np.delete(x, i), np.delete(y, i)) for x in X.T]
            so_far = [sum(each <= letter for each in model) for model in mistakes]
            assert_reads(lesson.step_through.at(puzzle=name, i=letter).replace("1-NN", ""), *counts, *so_far)
            assert ascii_uppercase[lesson.nearest_other(i, X)] == nearest(X)[letter]
    lesson.step_through.at()


def test_the_explorers_open_on_no_polls_answer(lesson):
    assert lesson.step_through.frames.start.values["puzzle"] == "practice"
    assert lesson.vote.frames.start.values["crosses"] < 49
    with lesson.vote.frames.drawing(lesson.vote.frames.start) as ((_, curve), _):
        assert max(np.max(line.get_ydata()) for line in curve.lines) <= 50


# Edited puzzles

PUZZLE_POLLS = [f"{name}_{model}" for name in ("first", "second") for model in ORACLES]


@pytest.mark.parametrize("key", PUZZLE_POLLS)
def test_our_own_data_keep_the_written_poll(lesson, key):
    poll = lesson.quiz[key]
    ours = puzzle(lesson, key.split("_")[0])
    assert poll.rebuild(*ours) is poll
    assert poll.rebuild(ours[0] + 1, ours[1]).rebuild(*ours) is poll


@pytest.mark.parametrize("key", PUZZLE_POLLS)
def test_an_edited_puzzle_gets_its_own_answer_and_true_feedback(lesson, key):
    name, model = key.split("_")
    places = set()
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X, y = (part.copy() for part in puzzle(lesson, name))
        if seed < 10:
            y[seed] = 1 - y[seed]
        else:  # with ties, points in one place, and sometimes a single class
            X = rng.integers(1, 5, size=(seed - 8, 2)).astype(float)
            y = rng.integers(2, size=len(X))
        poll = lesson.quiz[key].rebuild(X, y)
        mistakes = dict(zip(ORACLES, wrong(X, y)))[model]
        assert poll.answer == str(len(mistakes))
        assert len(poll.options) == min(4, len(y) + 1)
        assert not set(poll.options.values()) & set(lesson.quiz[key].options.values())
        for option, feedback in poll.options.items():
            if option == poll.answer:
                assert "".join(filter(str.isupper, feedback[1:])) == mistakes
            elif "training mistakes" in feedback:
                assert int(option) == np.sum(np.array(ORACLES[model](X, y, X)) != y)
            else:
                assert ("more" if int(option) < len(mistakes) else "fewer") in feedback
        places.add(list(poll.options).index(poll.answer))
    assert len(places) > 1


@says("up to 26 points in all")
def test_a_puzzle_of_an_impossible_size_is_refused():
    def points(n):
        return np.arange(2 * n).reshape(n, 2), np.arange(n) % 2

    assert lesson06.first_stump.rebuild(*points(26)) and "Z (50, 51)" in cvlab.describe_points(*points(26))
    for n in 1, 27:
        with pytest.raises(ValueError, match=f"2 to 26 points.* has {n}"):
            lesson06.first_stump.rebuild(*points(n))
    with pytest.raises(ValueError, match="27 points"):
        cvlab.describe_points(*points(27))


def test_the_lesson_follows_edited_cells(lesson, tmp_path, monkeypatch):
    """The first puzzle gains points off the board and on top of each other, and the second loses its crosses."""
    text = lesson.path.read_text(encoding="utf-8")
    text = text.replace("(6, 1), (7, 4)]", "(6, 1), (7, 4), (12, -2), (1, 3), (2.5, 0)]")
    text = text.replace("[(5, 1), (5, 3), (5, 7), (6, 7)]", "[]")
    (tmp_path / lesson.path.name).write_text(text, encoding="utf-8")
    asked = []
    spec = polls.spec
    monkeypatch.setattr(polls, "spec", lambda poll: asked.append(poll) or spec(poll))
    edited = Lesson("06", tmp_path / lesson.path.name)

    assert [len(edited.first_labels), len(edited.second_labels)] == [13, 6]
    mistakes = wrong(*puzzle(edited, "first")) + wrong(*puzzle(edited, "second"))
    assert [poll.answer for poll in asked[:4]] == [str(len(each)) for each in mistakes]
    assert edited.pictures[1].frames.canvas.axes[0].get_xlim() == approx((-3.4, 13.4))
    sweep(edited.step_through)


def test_no_stored_output_scores_a_puzzle(lesson):
    cells = json.loads(lesson.path.read_text(encoding="utf-8"))["cells"]
    printed = [line for cell in cells for output in cell.get("outputs", []) for line in output.get("text", [])]
    assert printed and not [line for line in printed if "puzzle" in line or "100%" in line]


# Make your own


@says(
    "with nine fixed points",
    "The stump makes 1 mistake, and 1-NN makes 3. Once J is a cross, neither makes any",
    "Try (3.5, 3). There 1-NN makes no mistakes, and the stump makes 2",
    "Without J, the cut moves to the right of J. Without D, it moves to the left of D",
)
def test_your_own_point(lesson):
    assert len(lesson.fixed_labels) == 9
    assert lesson.tamper.frames.start.values == {"position": (6, 3), "label": 0}
    for position, label, mistakes in [((6, 3), 0, ["J", "EGJ"]), ((6, 3), 1, ["", ""]), ((3.5, 3), 1, ["DJ", ""])]:
        X, y = lesson.with_your_point(position, label)
        assert wrong(X, y) == mistakes
        assert_reads(lesson.tamper.at(position=position, label=label).replace("1-NN", ""), *map(len, mistakes))
    cuts = stumps_by_fold(X, y)
    assert cuts[9] == (0, 4) and cuts[3] == (0, 2.75) and X[3, 0] == 3
    lesson.tamper.at()


@says("The cut lies midway between the training points on either side of it", "keeps the cut with the fewest training")
def test_where_the_stump_cuts(lesson):
    X, y = lesson.fixed_points, lesson.fixed_labels
    stump = Stump().fit(X, y)
    assert stump.threshold_ == (X[y == 0, 0].max() + X[y == 1, 0].min()) / 2
    assert np.sum(stump.predict(X) != y) == min(training_mistakes(x, y) for x in X.T)


@says("A point that lies among the other class is a mistake for both", "one stray point is outvoted")
def test_a_stray_point(lesson):
    for position in product([5.5, 6.5, 7], [1.5, 3.5, 5.5]):
        X, y = lesson.with_your_point(position, 0)
        misled = "".join(letter for letter, neighbour in nearest(X).items() if neighbour == "J")
        assert wrong(X, y) == ["J", misled + "J"]


@says(
    "takes a vertical one before a horizontal one, and then the one at the lowest value",
    "A point exactly on the cut belongs to the side with the lower values",
    "A tied vote goes to the diamonds",
    "1-NN takes the one with the earlier letter",
)
def test_the_rules_for_ties():
    stump = Stump().fit([[1, 1], [2, 2], [3, 3], [4, 4]], [1, 0, 0, 1])
    assert (stump.feature_, stump.threshold_, stump.predict([[1.5, 9]])[0]) == (0, 1.5, 1)
    assert Stump().fit([1, 1, 2], [1, 0, 1]).predict([1])[0] == Majority().fit([0, 0], [1, 0]).predict([0])[0] == 0
    assert KNN(1).fit([1, 3], [1, 0]).predict([2])[0] == 1


@says("A stump does well when one feature decides the label. 1-NN does well when close points share a label.")
def test_what_suits_each_classifier():
    for seed in range(20):
        X = np.random.default_rng(seed).uniform(-1, 1, size=(100, 6))
        one_feature = X[:, 0] > 0
        chessboard = X[:, 0] * X[:, 1] > 0
        assert loo(Stump(), X, one_feature) < min(0.03, loo(KNN(1), X, one_feature))
        assert loo(KNN(1), X[:, :2], chessboard) < min(0.2, loo(Stump(), X[:, :2], chessboard))


# The majority vote


@says(
    "All the crosses, and no diamonds",
    "at 49, 50 and 51 crosses",
    "If one class has at least two more points than the other, it wins the vote in every fold",
    "The LOO mistakes are then just the points of the smaller class",
    'so the prediction is "cross". Hold out a cross, and the prediction is "diamond"',
    "49 diamonds face 50 crosses",
    "is always outvoted, by 50 to 49",
    "the LOO error is that class's share, which is below 50%",
    "LOO can be badly wrong when removing one point reverses a classifier's prediction.",
)
def test_the_majority_vote(lesson):
    for crosses in range(101):
        smaller = lesson.labels_with(crosses) == (crosses < 50)
        assert (lesson.majority_mistakes(crosses) == (smaller | (crosses == 50))).all()
    for crosses in 40, 49, 50, 51:
        assert_reads(lesson.vote.at(crosses=crosses), 99 - crosses, crosses, 100 - crosses, crosses - 1)
    lesson.vote.at()


@says("has a true error of 50%", "The vote is tied, and goes to the diamonds in every fold")
def test_stratified_folds_give_the_true_error():
    for seed in range(20):
        y = np.random.default_rng(seed).permutation(100) % 2
        result = cvlab.cross_validate(Majority(), 0 * y, y, cvlab.kfold(100, stratify=y, seed=seed))
        assert result.error == np.mean(y != 0) == np.mean(y != 1) == 0.5 and not result.predictions.any()


@says(
    "The true error is then 50%",
    "out of 2ⁿ equally",
    "each fold is wrong with probability ½",
    "The rare large overestimate exactly cancels the many small underestimates",
    "has an expected value of 50%",
)
def test_leave_one_out_is_right_on_average_over_random_labels(lesson):
    chances = binom.pmf(range(101), 100, 0.5)
    errors = [majority_error(crosses) for crosses in range(101)]
    assert lesson.chances == approx(chances) and lesson.sample_errors == approx(errors)
    assert chances @ errors == approx(0.5) and chances[50] < 0.1


# The penguins, the exercises and scikit-learn


@says(
    "penguins of two species",
    "has four features",
    "uses all four features",
    "Bill length nearly separates the species, and the stump finds it",
    "the nearest bird is one of nearly the same mass, and mass says almost nothing about the species",
    "too few to name a winner",
)
def test_the_penguins(lesson):
    X, y = lesson.X, lesson.y
    assert X.shape[1] == 4 and set(y) == {"Adelie", "Chinstrap"}
    assert (lesson.whole_stump.feature_, lesson.widest) == (0, 3)
    mass = X[:, 3]
    neighbours = [lesson.nearest_other(i, X) for i in range(len(y))]
    assert np.corrcoef(mass, mass[neighbours])[0, 1] > 0.99
    assert abs(np.corrcoef(mass, y == "Adelie")[0, 1]) < 0.05

    stump = lesson.loo_mistakes(Stump(), X, y)
    standardised = lesson.loo_mistakes(KNN(1, standardize=True), X, y)
    assert binom.cdf(np.sum(standardised & ~stump), np.sum(standardised != stump), 0.5) > 0.1  # a sign test


@says("1-NN depends on the features' units, and a stump does not.", "so units make no difference to it")
def test_units(lesson):
    X, y = lesson.X, lesson.y
    for rescaled in X / [1, 1, 1, 1000], StandardScaler().fit_transform(X):
        assert loo(Stump(), rescaled, y) == loo(Stump(), X, y)
        assert loo(KNN(1), rescaled, y) < loo(KNN(1), X, y) / 2


@says("The point at 4 copies the one at 2, and the points at 7 and 9 copy each other")
def test_the_points_on_a_line():
    X = np.array([[1], [2], [4], [7], [9], [14]])
    assert [nearest(X)[letter] for letter in "CDE"] == list("BED")
    assert wrong(X, np.array([0, 0, 1, 1, 0, 0]))[1] == "CDE" and lesson06.mistakes_on_a_line.right == 3


@says("No point in the test cases has a tie for its nearest neighbour")
def test_the_neighbour_cases_have_no_ties():
    for X, _ in lesson06.neighbour_loo.cases:
        distances = np.sort(np.linalg.norm(X[:, None] - X, axis=2), axis=1)
        assert (distances[:, 1] < distances[:, 2] - 1e-9).all()


@pytest.mark.parametrize("features", ["X.T[-1:]", "X.T[:2]", "X.T[1:]", "X.T[-2:]", "X.T[[0, -1]]", "X.T[:3]"])
def test_trying_some_features_fails_with_no_false_hint(lesson, features):
    verdict = lesson.check("stump_mistakes", lesson.solution("stump_mistakes").replace("X.T", features))
    assert verdict.right is False and "only the first" not in verdict.message
    assert ("only the last" in verdict.message) == (features == "X.T[-1:]")


@pytest.mark.parametrize("cuts", ["[np.median(column)]", "[column.mean()]", "range(10)", "np.sort(column)[1:]"])
def test_trying_some_cuts_fails(lesson, cuts):
    code = lesson.solution("stump_mistakes").replace("in column:", f"in {cuts}:")
    assert lesson.check("stump_mistakes", code).right is False


@says(
    "the error is one minus the mean accuracy",
    "we get the same LOO errors as before",
    "its answer can differ from a stump worked by eye",
)
def test_scikit_learn(lesson):
    tree = DecisionTreeClassifier(max_depth=1, random_state=0)
    X, y = puzzle(lesson, "practice")
    for theirs, ours in (tree, Stump()), (KNeighborsClassifier(1), KNN(1)):
        assert 1 - cross_val_score(theirs, X, y, cv=LeaveOneOut()).mean() == approx(loo(ours, X, y))
    assert not cvlab.check("06.stump_mistakes", lambda X, y: np.sum(tree.fit(X, y).predict(X) != y)).right
