import numpy as np

from ..core.checks.inputs import Array
from . import Exercise, Poll

direction_of_bias = Poll(
    "Suppose that more training rows give a better model. You run 2-fold CV, and then fit a final model to all the "
    "rows. On average, as an estimate of that model's test error, the CV estimate is",
    {
        "Too low": "That is true of the training error. In CV, no model is scored on rows that it was trained on.",
        "Just right": "It is right for a model trained on half the rows. Yours is trained on all of them.",
        "Too high": "Each fold's model learns from half the rows, so on average it is worse than the final model.",
    },
    answer="Too high",
)

spread_with_k = Poll(
    "The CV estimate varies from one data set to another. As K grows from 2 to n, what happens to that spread?",
    {
        "It always rises": "One fold's error gets noisier, but the estimate averages more folds.",
        "It can go either way": "It depends on the data as well as the learner. Even one learner can go both ways.",
        "It always falls": "There are more folds, but no more rows. It is still n losses, which are not independent.",
        "It falls to zero": "Only the spread from reshuffling does. A new data set still gives a new estimate.",
    },
    answer="It can go either way",
)

own_fit = Poll(
    "Many data sets are drawn from one linear world with Gaussian noise. Yours has an unusually high CV estimate. "
    "Compared with the other least squares fits, the test error of yours is likely to be",
    {
        "About the same": "A high estimate shows that the rows lie far from the fit, not that the fit is poor.",
        "Higher": "It is natural to think so, but here the estimate and the test error are almost uncorrelated.",
        "Lower": "A high estimate is not a good sign either. In this world it says almost nothing about your fit.",
    },
    answer="About the same",
)

training_rows = Exercise(
    right=105,
    mistakes={
        "That is the size of the fold that is held out.": 15,
        "That would be leave-one-out.": 119,
        "This holds out K rows, but K counts the folds.": 112,
        "That is all the rows, but one fold is held out.": 120,
    },
)


def _curve(m: float, p: int) -> float:
    """The learning curve of least squares, with noise of variance 1."""
    return (m + 1) * (m - 2) / (m * (m - p - 2))


def _bias(n: int, K: int, p: int) -> float:
    return _curve(n - n / K, p) - _curve(n, p)


def _bias_training_on_one_fold(n: int, K: int, p: int) -> float:
    return _curve(n / K, p) - _curve(n, p)


# No case makes one of the mistakes below divide by zero.
cv_bias = Exercise(
    cases=[(8, 2, 1), (12, 3, 1), (18, 3, 3), (60, 3, 5), (100, 5, 10), (200, 4, 2), (40, 10, 7)],
    right=_bias,
    mistakes={
        "The sign looks reversed. Is CV too high or too low?": lambda n, K, p: -_bias(n, K, p),
        "It looks as if the model trains on one fold only.": _bias_training_on_one_fold,
        "This holds out K rows, but K counts the folds.": lambda n, K, p: _curve(n - K, p) - _curve(n, p),
        "This is the average CV estimate. Subtract the average test error.": lambda n, K, p: _curve(n - n / K, p),
        "This compares with the noise alone, not with the error at n rows.": lambda n, K, p: _curve(n - n / K, p) - 1,
        "It looks as if p stays at 5, whatever value is passed.": lambda n, K, p: _bias(n, K, 5),
        "This is the bias as a fraction of the test error. The exercise asks for the difference.": (
            lambda n, K, p: _bias(n, K, p) / _curve(n, p)
        ),
    },
)


def _rms(values: Array, target: float) -> float:
    """The root mean squared distance to the target, from the bias and the spread."""
    return float(np.hypot(values.mean() - target, values.std()))


def _rms_miss(errors: Array, target: float) -> float:
    return _rms(errors.mean(axis=1), target)


rms_miss = Exercise(
    cases=[
        (np.array([[0.0, 2], [7, 11]]), 2),
        (np.array([[0.0, 1, 5], [1, 1, 7], [2, 4, 9]]), 4),
        (np.random.default_rng(2).exponential(size=(30, 2)), 0.7),
        (np.random.default_rng(5).exponential(size=(30, 5)), 1.4),
        (np.random.default_rng(8).random((5, 8)), 0.5),
    ],
    right=_rms_miss,
    mistakes={
        "This measures single folds, not the CV estimate.": _rms,
        "It looks as if the first average runs over data sets, not folds.": lambda e, t: _rms(e.mean(axis=0), t),
        "It looks as if each data set's folds are summed, not averaged.": lambda e, t: _rms(e.sum(axis=1), t),
        "This is the spread alone, without the bias.": lambda e, t: e.mean(axis=1).std(),
        "This is the size of the bias alone. Is an axis missing from a mean?": lambda e, t: abs(e.mean() - t),
        "It looks as if the squares are summed, not averaged.": lambda e, t: _rms_miss(e, t) * np.sqrt(len(e)),
        "This is the mean absolute distance.": lambda e, t: abs(e.mean(axis=1) - t).mean(),
        "The root is missing.": lambda e, t: _rms_miss(e, t) ** 2,
    },
)
