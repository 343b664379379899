import numpy as np

from ..core.checks.inputs import Array
from ..core.linear import Ridge
from ..core.polynomial import Polynomial
from ..core.splits import Splits, kfold, leave_one_out, three_way
from ..fast.validation import ridge_curve, tune
from . import Exercise, Poll
from .scoring import polynomial_mse

best_of_many = Poll(
    "100 classifiers each guess at random on 50 validation rows. What error do you expect of the best one?",
    {
        "About 50%": "That is each one's true error. But the best is the luckiest of the 100.",
        "About 45%": "Lower. Roughly one guesser in four does that well, and we take the best of 100.",
        "About 32%": "A score that would impress anyone, from a classifier that knows nothing.",
        "About 10%": "Luck does not stretch that far on 50 rows, even with 100 tries.",
    },
    answer="About 32%",
)

lowest_cv = Poll(
    "Could we skip the test rows, and report the lowest point of the CV curve?",
    {
        "Yes: every row was held out when it was scored": "From the fitting, yes. But all the rows helped to choose.",
        "No: choosing pulls it down, by an unknown amount": (
            "It is still the best of many noisy scores, so the winner's curse applies."
        ),
        "Yes: CV is pessimistic, so the two effects cancel": "They pull opposite ways, but nothing makes them equal.",
    },
    answer="No: choosing pulls it down, by an unknown amount",
)

nested_fits = Exercise(
    right=205,
    mistakes={
        "That counts the inner fits. Which model is scored on each outer fold?": 200,
        "It looks as if the winner is refitted only once. Each outer fold has its own.": 201,
        "It looks as if every candidate is refitted. Only each fold's winner is.": 250,
        "That is plain CV, with no inner loop.": 50,
    },
)


def _protocol(x: Array, y: Array, degrees: list[int], choose: Array, score: Array, fit: Array, test: Array) -> float:
    best = tune(Polynomial, degrees, x, y, [(choose, score)]).best
    return polynomial_mse(x, y, fit, test, best)


_rng = np.random.default_rng(0)
_xs = _rng.uniform(-1, 1, (6, 60))
assess = Exercise(
    cases=[(x, _rng.normal(np.sin(3 * x), 0.5), [1, 2, 3, 5, 7], *three_way(60, seed=i)) for i, x in enumerate(_xs)],
    right=lambda x, y, d, a, b, c: _protocol(x, y, d, a, b, np.r_[a, b], c),
    mistakes={
        "It looks as if the winner is not refitted with the validation rows.": (
            lambda x, y, d, a, b, c: _protocol(x, y, d, a, b, a, c)
        ),
        "It looks as if the test rows make the choice.": (
            lambda x, y, d, a, b, c: _protocol(x, y, d, a, c, np.r_[a, b], c)
        ),
        "It looks as if the refit includes the test rows.": (
            lambda x, y, d, a, b, c: _protocol(x, y, d, a, b, np.r_[a, b, c], c)
        ),
        "This is the winner's validation error.": lambda x, y, d, a, b, c: _protocol(x, y, d, a, b, a, b),
    },
)


def _outer_errors(X: Array, y: Array, lambdas: Array, outer: Splits, *, peek: bool = False) -> Array:
    seen = [np.arange(len(y)) if peek else rest for rest, _ in outer]
    chosen = [ridge_curve(X[rows], y[rows], lambdas, leave_one_out(len(rows))).errors.argmin() for rows in seen]
    return tune(Ridge, lambdas, X, y, outer).fold_errors[chosen, range(len(outer))]


_tables = [_rng.normal(size=(n, 8)) for n in (23, 31)]
nested_ridge = Exercise(
    cases=[(X, _rng.normal(X[:, 0] + X[:, 1]), np.logspace(-1, 2, 13), kfold(len(X), 4)) for X in _tables],
    right=lambda *case: np.average(_outer_errors(*case), weights=[len(held) for _, held in case[3]]),
    mistakes={
        "It looks as if λ is chosen on all the rows, test fold included.": (
            lambda *case: np.average(_outer_errors(*case, peek=True), weights=[len(held) for _, held in case[3]])
        ),
        "This looks like averaging unequal folds.": lambda *case: _outer_errors(*case).mean(),
        "This is the lowest plain CV error, with no inner loop.": lambda *case: ridge_curve(*case).errors.min(),
    },
)
