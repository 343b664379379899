from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..core.checks.inputs import Array
from ..core.linear import Ridge
from ..core.splits import kfold, leave_one_out, three_way
from ..fast.validation import ridge_curve
from . import Exercise, Poll
from .scoring import polynomial_mse

best_of_many = Poll(
    "100 classifiers each guess at random on 50 validation rows. What validation error do you expect of the best one?",
    {
        "About 50%": "That is each one's test error. But the best is the luckiest of the 100.",
        "About 45%": "Lower. Roughly one guesser in four does that well, and we take the best of 100.",
        "About 32%": "The classifier knows nothing. It is just the luckiest of the 100.",
        "About 10%": "That takes far more luck than 100 tries on 50 rows are likely to bring.",
    },
    answer="About 32%",
)

steadier_estimate = Poll(
    "The error on the test rows varies from one random split to another. We now choose the model by CV, "
    "in place of one validation set. What happens to that variation?",
    {
        "It stays about the same": "The test rows are as few as before, and their luck is most of the variation.",
        "It falls to about half": "CV averages over more rows when it chooses. Does it add any test rows?",
        "It almost disappears": "CV changes how the model is chosen, but not which rows judge it.",
    },
    answer="It stays about the same",
)

lowest_cv = Poll(
    "We choose the model with the lowest CV error. Could we skip the test rows, and report that error?",
    {
        "Yes: every row was held out when it was scored": "From the fitting, yes. But all the rows helped to choose.",
        "No: choosing pulls it down, by an unknown amount": (
            "It is still the best of many noisy scores, so the winner's curse applies."
        ),
        "Yes: CV's models train on fewer rows, which makes up for the choosing": (
            "These work in opposite directions, but nothing makes them cancel."
        ),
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
        "That is the cost of one outer fold. How many are there?": 41,
        "That includes the search on all the rows, and the final model. Leave those out.": 246,
        "It looks as if the model that you would finally use is counted. Leave it out.": 206,
    },
)


def _assess(
    x: Array,
    y: Array,
    degrees: Sequence[int],
    train: Array,
    validation: Array,
    test: Array,
    *,
    choose_on: str = "validation",
    refit_on: str = "both",
    score_on: str = "test",
    pick: Callable[..., Any] = np.argmin,
) -> float:
    """The four steps. Each keyword changes one of them, to make a mistake."""
    both = np.r_[train, validation]
    rows = {"train": train, "validation": validation, "test": test, "both": both, "all": np.r_[both, test]}
    errors = [polynomial_mse(x, y, train, rows[choose_on], degree) for degree in degrees]
    return polynomial_mse(x, y, rows[refit_on], rows[score_on], degrees[pick(errors)])


def _summed_test_losses(*case: Any) -> float:
    return _assess(*case) * len(case[-1])


def _position_as_degree(
    x: Array, y: Array, degrees: Sequence[int], train: Array, validation: Array, test: Array, *, first: int = 0
) -> float:
    errors = [polynomial_mse(x, y, train, validation, degree) for degree in degrees]
    return polynomial_mse(x, y, np.r_[train, validation], test, first + int(np.argmin(errors)))


def _small_split(x: list[int], y: list[int], degrees: list[int], *parts: list[int]) -> tuple[Any, ...]:
    return np.array(x, dtype=float), np.array(y, dtype=float), degrees, *map(np.array, parts)


def _noisy_curve(seed: int, degrees: list[int]) -> tuple[Any, ...]:
    rng = np.random.default_rng(seed)
    n = 30 + 3 * seed
    x = rng.uniform(-1, 1, n)
    return x, rng.normal(np.sin(3 * x), 0.7), degrees, *three_way(n, (0.5, 0.3, 0.2), seed=seed)


assess = Exercise(
    cases=[
        _small_split([0, 1, 2, 3, 4, 5], [0, 2, 1, 3, 3, 0], [0, 1], [0, 1], [2], [3, 4, 5]),
        _small_split([0, 1, 2, 3, 4], [0, 1, 5, 4, 9], [0, 1], [0, 1], [2], [3, 4]),
        _small_split([0, 1, 2, 3, 4, 5], [1, 0, 1, 4, 7, 17], [2, 1], [0, 1, 2], [3], [4, 5]),
        *(_noisy_curve(seed, [1, 2, 3, 5, 7]) for seed in range(6)),
        *(_noisy_curve(seed, [6, 4, 3, 0, 5]) for seed in range(6, 10)),
    ],
    right=_assess,
    mistakes={
        "It looks as if the winner is not refitted with the validation rows.": partial(_assess, refit_on="train"),
        "It looks as if the test rows make the choice.": partial(_assess, choose_on="test"),
        "It looks as if the refit includes the test rows.": partial(_assess, refit_on="all"),
        "This is the winner's validation error.": partial(_assess, refit_on="train", score_on="validation"),
        "It looks as if the training error makes the choice.": partial(_assess, choose_on="train"),
        "It looks as if the highest validation error wins.": partial(_assess, pick=np.argmax),
        "It looks as if the winner's position in the list is used as its degree.": _position_as_degree,
        "It looks as if the degrees are taken to be 1, 2, 3, ... Look the winner up in `degrees`.": (
            partial(_position_as_degree, first=1)
        ),
        "It looks as if the final model is scored on the validation rows.": partial(_assess, score_on="validation"),
        "This is the sum of the squared errors. Take their mean.": _summed_test_losses,
    },
)


def _outer_losses(
    X: Array,
    y: Array,
    lambdas: Array,
    outer: Iterable[tuple[Array, Array]],
    *,
    choose_on_all: bool = False,
    refit_on_all: bool = False,
) -> list[Array]:
    """The squared errors in each outer fold. Each keyword lets the fold's own rows into one step."""
    everything = np.arange(len(y))
    losses = []
    for rest, held in outer:
        seen = everything if choose_on_all else rest
        lam = ridge_curve(X[seen], y[seen], lambdas, leave_one_out(len(seen))).best
        fitted = everything if refit_on_all else rest
        model = Ridge(lam).fit(X[fitted], y[fitted])
        losses.append((y[held] - model.predict(X[held])) ** 2)
    return losses


def _nested_error(*case: Any, **mistake: Any) -> float:
    return float(np.concatenate(_outer_losses(*case, **mistake)).mean())


def _mean_of_fold_means(*case: Any) -> float:
    return float(np.mean([losses.mean() for losses in _outer_losses(*case)]))


def _lowest_plain_error(*case: Any) -> float:
    return float(ridge_curve(*case).errors.min())


def _summed_losses(*case: Any) -> float:
    return float(np.concatenate(_outer_losses(*case)).sum())


def _one_fold(fold: int, *case: Any) -> float:
    return float(_outer_losses(*case)[fold].mean())


def _small_table(x: list[int], y: list[int], lambdas: list[int], folds: list[list[int]]) -> tuple[Any, ...]:
    outer = [(np.delete(np.arange(len(y)), held), np.array(held)) for held in folds]
    return np.array(x, dtype=float)[:, None], np.array(y, dtype=float), np.array(lambdas, dtype=float), outer


def _noisy_table(seed: int, n: int, K: int) -> tuple[Any, ...]:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 8))
    return X, rng.normal(X[:, 0] + X[:, 1]), np.logspace(-1, 2, 13), kfold(n, K, seed=seed)


nested_ridge = Exercise(
    cases=[
        _small_table([0, 1, 2, 0, 1, 2], [0, 2, 4, 1, 4, 1], [2, 6], [[0, 1, 2], [3, 4, 5]]),
        _small_table([0, 1, 2, 3, 4], [0, 3, 1, 2, 6], [1, 8], [[0, 1], [2], [3, 4]]),
        _noisy_table(0, n=23, K=4),
        _noisy_table(1, n=31, K=4),
        _noisy_table(2, n=26, K=3),
    ],
    right=_nested_error,
    mistakes={
        "It looks as if λ is chosen on all the rows, test fold included.": partial(_nested_error, choose_on_all=True),
        "This looks like averaging unequal folds. Average the losses of all the rows together.": _mean_of_fold_means,
        "This is the lowest plain CV error, with no inner loop.": _lowest_plain_error,
        "It looks as if the refit includes the test fold.": partial(_nested_error, refit_on_all=True),
        "This is the sum of the squared errors. Take their mean.": _summed_losses,
        "This is the error of the first outer fold alone. Is the return inside the loop?": partial(_one_fold, 0),
        "This is the error of the last outer fold alone. Keep the losses of every fold.": partial(_one_fold, -1),
    },
)
