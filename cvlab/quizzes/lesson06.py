import numpy as np

from ..core.checks.inputs import Array
from ..core.splits import leave_one_out
from ..core.stump import Stump
from ..fast.neighbours import KNN
from ..fast.validation import cross_validate
from . import Exercise, Poll

first_stump = Poll(
    "How many LOO mistakes does the stump make?",
    {
        "0": "Is there a cut that puts every cross on one side? Look at H.",
        "1": "The cut between heights 3 and 4 wins in every fold, and only H is on the wrong side of it.",
        "3": "The stump may cut on either feature. Try a horizontal cut.",
        "5": "That would be no better than guessing. Try a horizontal cut.",
    },
    answer="1",
)

first_neighbour = Poll(
    "How many LOO mistakes does 1-NN make?",
    {
        "0": "That is its training error. A held-out point cannot be its own neighbour.",
        "4": "When two points of opposite labels are each other's nearest, both are wrong.",
        "6": "That counts the three mixed pairs. Which point is nearest to H?",
        "7": "Both points of each of the three mixed pairs, and H.",
    },
    answer="7",
)

second_stump = Poll(
    "How many LOO mistakes does the stump make?",
    {
        "0": "The crosses lie between two groups of diamonds. One cut cannot separate them.",
        "2": "That is the training error of one fixed cut. Cover E: is the vertical cut still the best?",
        "4": "Without E or F a horizontal cut wins, and without I or J a vertical one. Each misses that point.",
        "6": "Fewer. Both of the good cuts are right about the six points on the left and at the top.",
    },
    answer="4",
)

second_neighbour = Poll(
    "How many LOO mistakes does 1-NN make?",
    {
        "0": "Every point's nearest neighbour has the same label.",
        "2": "Look again at the top right. Who is nearest to H, and who to J?",
        "4": "1-NN needs no straight boundary. Only the single nearest point matters.",
        "6": "Go through them: does any point have a nearest neighbour of the other kind?",
    },
    answer="0",
)

majority = Poll(
    "There are 50 rows of each of two classes. What is the LOO error of predicting the commoner training label?",
    {
        "0%": "It cannot even see the features. Which label is commoner once a row is held out?",
        "50%": "That is its true error. But count the labels that remain when one row is held out.",
        "100%": "The held-out row's class is always outvoted, by 50 to 49.",
    },
    answer="100%",
)

penguins = Poll(
    "With the measurements in those units, which classifier has the lower LOO error?",
    {
        "The stump": "One good feature is enough for it, and it is indifferent to units.",
        "1-NN": "It uses all four features, but the one with the largest numbers dominates its distance.",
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
neighbour_loo: Exercise = Exercise(
    cases=[(_rng.normal(size=(n, p)), _rng.integers(3, size=n)) for n, p in [(40, 2), (70, 4)]],
    right=lambda X, y: cross_validate(KNN(1), X, y, leave_one_out(len(y))).error,
    mistakes={
        "This looks like scoring on the training rows: each point finds itself.": lambda X, y: 0,
        "This looks like the accuracy.": lambda X, y: 1 - neighbour_loo.right(X, y),
        "This looks like a count, where a rate is wanted.": lambda X, y: len(y) * neighbour_loo.right(X, y),
    },
)


def _wrong(X: Array, y: Array) -> int:
    return int(np.sum(Stump().fit(X, y).predict(X) != y))


_tables = [_rng.integers(9, size=(40, 3)).astype(float) for _ in range(2)]
stump_mistakes = Exercise(
    cases=[(X, ((X[:, 2] > 4) ^ (_rng.random(40) < 0.15) ^ flip).astype(int)) for flip, X in enumerate(_tables)],
    right=_wrong,
    mistakes={
        "It looks as if only the first feature is tried.": lambda X, y: _wrong(X[:, :1], y),
        "It looks as if class 1 is always put above the cut. It may belong below.": (
            lambda X, y: (y[:, None, None] != (X[:, None] > X)).sum(axis=0).min()
        ),
        "This looks like a rate, where a count is wanted.": lambda X, y: _wrong(X, y) / len(y),
    },
)
