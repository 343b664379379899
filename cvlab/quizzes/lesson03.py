import numpy as np

from . import Exercise, Poll

direction_of_bias = Poll(
    "You estimate a model's error by 2-fold CV, then fit it to all the rows. On average, the estimate is",
    {
        "Too low": "That is the training error's fault. In CV no model is scored on rows that it has seen.",
        "Just right": "It is right for a model trained on half the rows. Yours is trained on all of them.",
        "Too high": "Each fold's model learns from half the rows, and is usually worse than the final one.",
    },
    answer="Too high",
)

spread_with_k = Poll(
    "As K grows from 2 to n, how does the CV estimate's spread from data set to data set change?",
    {
        "It always rises": "One fold's error gets noisier, but the estimate averages more folds.",
        "It always falls": "More folds, but no more rows: it is still n losses, and they are not independent.",
        "It depends on the learner": "Below you will find one where it falls and one where it rises.",
        "It falls to zero": "Only the spread from reshuffling does. A new data set still gives a new estimate.",
    },
    answer="It depends on the learner",
)

training_rows = Exercise(
    right=105,
    mistakes={
        "That is the size of the fold that is held out.": 15,
        "That would be leave-one-out.": 119,
        "This holds out K rows, but K counts the folds.": 112,
    },
)


def _excess(m: float, p: int) -> float:
    return (1 + 1 / m) * (m - 2) / (m - p - 2) - 1


cv_bias = Exercise(
    cases=[(60, 3, 5), (100, 5, 10), (200, 4, 2)],
    right=lambda n, K, p: _excess(n - n / K, p) - _excess(n, p),
    mistakes={
        "The sign looks reversed. Is CV too high or too low?": lambda n, K, p: _excess(n, p) - _excess(n - n / K, p),
        "It looks as if the model trains on one fold only.": lambda n, K, p: _excess(n / K, p) - _excess(n, p),
        "This compares with the noise alone, not with the error at n rows.": lambda n, K, p: _excess(n - n / K, p),
        "It looks as if p is left at its default.": lambda n, K, p: _excess(n - n / K, 5) - _excess(n, 5),
        "This is the bias as a fraction of the test error. The exercise asks for the difference.": (
            lambda n, K, p: (1 + _excess(n - n / K, p)) / (1 + _excess(n, p)) - 1
        ),
    },
)

rms_miss = Exercise(
    cases=[(np.random.default_rng(K).exponential(size=(30, K)), target) for K, target in [(2, 0.7), (5, 1.4)]],
    right=lambda e, t: np.hypot(e.mean() - t, e.mean(axis=1).std()),
    mistakes={
        "This measures single folds, not the CV estimate.": lambda e, t: np.hypot(e.mean() - t, e.std()),
        "It looks as if the first average runs over data sets, not folds.": (
            lambda e, t: np.hypot(e.mean() - t, e.mean(axis=0).std())
        ),
        "This is the spread alone, without the bias.": lambda e, t: e.mean(axis=1).std(),
        "The root is missing.": lambda e, t: (e.mean() - t) ** 2 + e.mean(axis=1).var(),
    },
)
