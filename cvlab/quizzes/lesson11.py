import numpy as np

from ..core.checks.inputs import Array
from . import Exercise, Poll

zero_sum = Poll(
    "The residuals of a straight line add up to zero. What must be true of that line?",
    {
        "It passes through every one of the data points": (
            "That is one way to get this sum. But positive and negative residuals can also cancel."
        ),
        "It passes through (average x, average y)": (
            "The average residual is the average y minus the line's prediction at the average x. The slope can be "
            "anything, so the line may still fit badly."
        ),
        "It has the lowest mean squared error of any line": (
            "The best line's residuals do cancel, but so do those of many bad lines."
        ),
        "It has as many points above it as below it": "One large residual can cancel several small ones.",
    },
    answer="It passes through (average x, average y)",
)

random_feature = Poll(
    "You fit a table with many rows by least squares. Then you add a feature that is only random numbers, and fit "
    "again. What happens to J, the sum of the squared residuals on those rows?",
    {
        "It falls a little": "The old fit is still one of the choices, and by chance another almost surely beats it.",
        "It stays exactly the same": "It would if the best new slope were zero. By chance, it is a little off that.",
        "It rises a little": "Least squares can ignore the new feature and keep the old fit, so J cannot rise.",
        "It is as likely to rise as to fall": "Least squares gives the new slope whichever sign makes J lower.",
    },
    answer="It falls a little",
)

which_are_linear = Poll(
    "Here are some models: (a) ŷ = β₁ + β₂x, (b) ŷ = β₁ + β₂x + β₃x², and (c) ŷ = β₁ + (x to the power β₂). "
    "Which of them are linear models?",
    {
        "Only (a)": "Only (a) must be a straight line. But the columns of A can be anything worked out from x.",
        "(a) and (c)": "In (c), the column would depend on β₂, so it cannot be filled in before fitting.",
        "(a) and (b)": "For (b), give A a column that holds x². In (c), β₂ does not multiply a known column.",
        "All of them": "In (c), β₂ is an exponent. It does not multiply a column that is known before fitting.",
    },
    answer="(a) and (b)",
)

score_by_hand = Exercise(
    right=9,
    mistakes={
        "This is the sum of the residuals, or the square of that sum. Square each one before you add.": 1,
        "This is the mean squared error. J is the sum, with no division by n.": 3,
        "This is half of J. Here J has no factor ½.": 4.5,
        "This is the sum of the residuals' sizes. J adds up their squares.": 5,
        "It looks as if the intercept and the slope have changed places.": 14,
    },
)

balancing_intercept = Exercise(
    cases=[
        (np.array([1.0, 2, 6]), np.array([3.0, 4, 8]), 2),
        (np.array([0.0, 1, 5]), np.array([1.0, 2, 9]), -3),
        (np.array([-4.0, 1]), np.array([-5.0, 0]), 4),
        (np.sqrt(np.arange(9.0)), np.cos(np.arange(9.0)), 0.7),
    ],
    right=lambda x, y, slope: np.mean(y - slope * x),
    mistakes={
        "This looks like a total over the rows. Each row's prediction includes the intercept, so divide by n.": (
            lambda x, y, slope: np.sum(y - slope * x)
        ),
        "The average of y is the answer only for a flat line. Allow for the slope.": lambda x, y, slope: np.mean(y),
        "Check the sign of the slope's term: the intercept plus that term must give the average of y.": (
            lambda x, y, slope: np.mean(y + slope * x)
        ),
        "This is the intercept of the least squares line. Use the slope that you are given.": (
            lambda x, y, slope: np.polyfit(x, y, 1)[1]
        ),
    },
)


def _misses(X: Array, y: Array, beta: Array) -> Array:
    return beta[0] + X @ beta[1:] - y


def _sum_of_squares(X: Array, y: Array, beta: Array) -> float:
    return float(np.sum(_misses(X, y, beta) ** 2))


def _wavy_case(n: int, p: int) -> tuple[Array, Array, Array]:
    """A larger table, with fractions and both signs."""
    X = 3 * np.sin(np.arange(n * p) ** 2).reshape(n, p)
    return X, np.cos(np.arange(n)), np.linspace(-1.3, 2.1, p + 1)


objective = Exercise(
    cases=[
        (np.array([[1.0], [2]]), np.array([3.0, 11]), np.array([2.0, 3])),
        (np.array([[1.0, 0], [2, 1], [0, 3]]), np.array([1.0, 9, 2]), np.array([1.0, 2, -1])),
        _wavy_case(9, 4),
        _wavy_case(3, 5),
    ],
    right=_sum_of_squares,
    mistakes={
        "This looks like the mean squared error. J is the sum, with no division by n.": (
            lambda X, y, beta: _sum_of_squares(X, y, beta) / len(y)
        ),
        "This looks like the norm. J is the square of the norm.": (
            lambda X, y, beta: np.sqrt(_sum_of_squares(X, y, beta))
        ),
        "It looks as if the column of ones comes last. The intercept is first in beta, so put the ones first.": (
            lambda X, y, beta: _sum_of_squares(X, y, np.roll(beta, 1))
        ),
        "It looks as if the intercept is left out. The first column of A must hold ones.": (
            lambda X, y, beta: _sum_of_squares(X, y + beta[0], beta)
        ),
        "These are the squares, one for each row. J adds them up.": lambda X, y, beta: _misses(X, y, beta) ** 2,
        "It looks as if the entries are added before they are squared.": (
            lambda X, y, beta: np.sum(_misses(X, y, beta)) ** 2
        ),
        "This is half of J. Here J has no factor ½.": lambda X, y, beta: _sum_of_squares(X, y, beta) / 2,
    },
)


def _powers(x: Array, degree: int) -> Array:
    return np.vander(x, degree + 1, increasing=True)


power_matrix = Exercise(
    cases=[
        (np.array([2.0, 3]), 2),
        (np.array([3.0, -2, 0]), 3),
        (np.array([4.0, -1, 4, 2]), 1),
        (np.linspace(1.7, -1.2, 8), 6),
    ],
    right=_powers,
    mistakes={
        "The column of ones is missing.": lambda x, degree: _powers(x, degree)[:, 1:],
        "The highest power is missing. range(degree) stops just before degree.": (
            lambda x, degree: _powers(x, degree)[:, :-1]
        ),
        "The rows and columns have changed places. Each value of x needs a row.": (
            lambda x, degree: _powers(x, degree).T
        ),
        "The columns are in reverse order. Start with the ones.": lambda x, degree: _powers(x, degree)[:, ::-1],
    },
)
