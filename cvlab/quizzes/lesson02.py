import numpy as np

from ..core.checks.inputs import Array
from ..core.linear import LeastSquares
from ..core.splits import leave_one_out
from ..fast.validation import cross_validate
from . import Exercise, Poll
from .scoring import polynomial_mse

times_used = Poll(
    "In 5-fold CV, how often is one particular row used?",
    {
        "Once to train, four times to validate": "The other way round: only one fold is held out at a time.",
        "Four times to train, once to validate": "It is held out with its own fold, and trains the other four fits.",
        "It depends on the shuffle": "The shuffle decides which fold a row is in, but it is always in exactly one.",
    },
    answer="Four times to train, once to validate",
)

same_cost = Poll(
    "10-fold CV, and subsampling with α = 0.1 and 10 repeats, cost the same. "
    "Which estimate changes less when we reshuffle the same cars?",
    {
        "10-fold CV": "Every shuffle validates on the very same cars, once each. Only the fits change a little.",
        "Subsampling": "Its splits are independent, but that lets it miss some cars and count others twice.",
        "Both the same": "The fits are alike, but the rows scored are not. Only one method scores each row once.",
    },
    answer="10-fold CV",
)

number_of_fits = Exercise(
    right=31,
    mistakes={
        "That covers the comparison. Which model do you end up using?": 30,
        "This looks like one fit for each degree. Each fold needs its own.": 7,
        "It looks as if every degree is refitted. Only the winner needs it.": 36,
        "This looks like leave-one-out.": 601,
    },
)


def _fold_errors(x: Array, y: Array, kappa: Array, fit: str = "rest", score: str = "fold") -> list[float]:
    """For each fold, fit a line to "rest", "fold" or "all" of the rows, and score it on one of those."""
    errors = []
    for k in np.unique(kappa):
        rows = {"fold": kappa == k, "rest": kappa != k, "all": kappa >= 0}
        errors.append(polynomial_mse(x, y, rows[fit], rows[score], 1))
    return errors


def _pooled(x: Array, y: Array, kappa: Array, fit: str = "rest", score: str = "fold") -> float:
    sizes = np.bincount(kappa)
    weights = sizes if score == "fold" else len(y) - sizes
    return float(np.average(_fold_errors(x, y, kappa, fit, score), weights=weights))


_rng = np.random.default_rng(0)
_kappas = [_rng.permutation(np.repeat(np.arange(len(sizes)), sizes)) for sizes in ([3, 9], [4, 5, 12, 3])]
cv_error = Exercise(
    cases=[(*_rng.normal(size=(2, len(kappa))), kappa) for kappa in _kappas],
    right=_pooled,
    mistakes={
        "This looks like averaging unequal folds. Each row should count once.": (
            lambda *case: np.mean(_fold_errors(*case))
        ),
        "This looks like scoring on the training rows.": lambda x, y, k: _pooled(x, y, k, score="rest"),
        "It looks as if each fit also saw the fold that it is scored on.": (
            lambda x, y, k: _pooled(x, y, k, fit="all")
        ),
        "It looks as if the model is fitted to the held-out fold itself.": (
            lambda x, y, k: _pooled(x, y, k, fit="fold")
        ),
    },
)


def _weighted(A: Array, y: Array, power: int, average: bool = False) -> np.floating:
    H = A @ np.linalg.pinv(A)
    return np.mean((y - H @ y) ** 2 / (1 - (H.diagonal().mean() if average else H.diagonal())) ** power)


loo_error = Exercise(
    cases=[(_rng.normal(size=(n, p)), _rng.normal(size=n)) for n, p in [(9, 2), (25, 4)]],
    right=lambda A, y: cross_validate(LeastSquares(intercept=False), A, y, leave_one_out(len(y))).error,
    mistakes={
        "This looks like the training error. Where do the leverages come in?": lambda A, y: _weighted(A, y, 0),
        "It looks as if only the numerator is squared.": lambda A, y: _weighted(A, y, 1),
        "It looks as if every row gets the average leverage, not its own.": lambda A, y: _weighted(A, y, 2, True),
    },
)
