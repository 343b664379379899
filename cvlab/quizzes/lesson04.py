import numpy as np

from ..core.checks.inputs import Array
from ..core.linear import Ridge
from ..core.results import Curve
from . import Exercise, Poll

training_choice = Poll(
    "Which λ has the lowest training loss?",
    {
        "λ = 0, always": "Least squares minimises that very loss. Any penalty pulls the fit away from it.",
        "A moderate λ": "A moderate λ tends to be best on new rows. On the training rows, caution never pays.",
        "It depends on the noise": "The best λ for new rows does. The training loss cannot tell noise from signal.",
    },
    answer="λ = 0, always",
)

unbiased_is_best = Poll(
    "The linear model is exactly true, and the data are noisy. Which has the lower mean squared error "
    "as an estimate of β?",
    {
        "Least squares, as it is unbiased": "Right on average can still be far off each time. Variance counts too.",
        "Ridge, for some λ > 0": "The first bit of shrinkage always saves more variance than it adds in bias².",
        "Ridge, for every λ > 0": "A huge λ gives slopes near zero, whatever the truth. That bias can cost far more.",
    },
    answer="Ridge, for some λ > 0",
)

degrees_of_freedom = Exercise(
    right=2.8,
    tolerance=0.005,
    mistakes={
        "It looks as if the intercept is not counted.": 1.8,
        "It looks as if the singular values are not squared.": 13 / 6,
        "That is the count with no penalty.": 4,
    },
)

_rng = np.random.default_rng(0)
ridge_predict = Exercise(
    cases=[
        (_rng.normal(2, 1, (n, p)), _rng.normal(20, 3, n), lam, _rng.normal(size=(4, p)))
        for n, p, lam in [(15, 2, 3.0), (6, 9, 0.5)]
    ],
    right=lambda X, y, lam, new: Ridge(lam).fit(X, y).predict(new),
    mistakes={
        "This looks like penalising the intercept along with the slopes.": lambda X, y, lam, new: (
            Ridge(lam, intercept=False).fit(np.insert(X, 0, 1, axis=1), y).predict(np.insert(new, 0, 1, axis=1))
        ),
        "This fit has no intercept.": lambda X, y, lam, new: Ridge(lam, intercept=False).fit(X, y).predict(new),
        "It looks as if the new rows are not centred as the training rows were.": (
            lambda X, y, lam, new: y.mean() + new @ Ridge(lam).fit(X, y).coef_
        ),
        "It looks as if the new rows are centred on their own mean.": (
            lambda X, y, lam, new: y.mean() + (new - new.mean(axis=0)) @ Ridge(lam).fit(X, y).coef_
        ),
    },
)


def _curve(lambdas: Array, errors: Array, simpler: str = "larger", widen: float = 1) -> Curve:
    means = errors.mean(axis=1, keepdims=True)
    return Curve(lambdas, means[:, 0], means + widen * (errors - means), np.ones(errors.shape[1]), simpler)


_logs = _rng.permutation(np.linspace(-3, 3, 121))
one_se_lambda = Exercise(
    cases=[(10**_logs, 9 + (_logs[:, None] - shift) ** 2 + _rng.normal(size=K)) for shift, K in [(0, 4), (-1, 10)]],
    right=lambda *case: _curve(*case).one_se,
    mistakes={
        "This is the λ at the minimum itself.": lambda *case: _curve(*case).best,
        "This goes the wrong way. Which λ gives the simpler model?": lambda lam, e: _curve(lam, e, "smaller").one_se,
        "This looks like the folds' standard deviation, not the standard error.": (
            lambda lam, e: _curve(lam, e, widen=e.shape[1] ** 0.5).one_se
        ),
        "It looks as if ddof=1 is missing.": lambda lam, e: _curve(lam, e, widen=(1 - 1 / e.shape[1]) ** 0.5).one_se,
    },
)
