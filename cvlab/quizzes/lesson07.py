import numpy as np

from . import Exercise, Poll

best_summary = Poll(
    "At a given x, which prediction has the lowest expected squared error?",
    {
        "The most likely value of Y": "That is close most often, but the rare large misses are squared.",
        "The median of Y": "That is best for absolute error. Squared error cares more about the far tail.",
        "The mean of Y": "However lopsided the noise is. Try to beat it below.",
    },
    answer="The mean of Y",
)

fitted_risk = Poll(
    "Now let f be the polynomial that minimises the empirical risk on these n pairs. On average, its empirical risk is",
    {
        "Below its real risk": "It was chosen for doing well on these very pairs, noise and all.",
        "Equal to its real risk": "That holds for a function fixed before the pairs were drawn. This one was not.",
        "Above its real risk": "The fit adapts to these pairs, so they are easier for it than new ones.",
    },
    answer="Below its real risk",
)

lowest_risk = Exercise(
    right=21,
    mistakes={
        "That is the best prediction. What is its expected squared error?": 3,
        "That is the risk of predicting the most likely value. Another guess does better.": 30,
        "That is the risk of predicting the midpoint, which ignores the probabilities.": 25,
    },
)

_rng = np.random.default_rng(0)
conditional_means = Exercise(
    cases=[(_rng.choice(values, 40), _rng.exponential(size=40)) for values in ([8, 4, 6], [0.5, 2.0])],
    right=lambda x, y: np.average(np.tile(y, (len(set(x)), 1)), axis=1, weights=x == np.unique(x)[:, None]),
    mistakes={
        "These look like medians, which suit absolute error.": (
            lambda x, y: [np.median(y[x == value]) for value in np.unique(x)]
        ),
        "It looks as if each sum is divided by n, not by the rows with that x.": (
            lambda x, y: (x == np.unique(x)[:, None]) @ y / len(y)
        ),
        "This is the overall mean, which ignores x.": lambda x, y: y.mean(),
    },
)

fair_bias2 = Exercise(
    cases=[(_rng.normal(size=(R, 7)), _rng.normal(size=7)) for R in (4, 12)],
    # Two different fits' misses are independent, so their mean product is bias² with no variance in it.
    right=lambda fits, f: ((fits - f) @ (fits - f).T)[np.triu_indices(len(fits), 1)].mean() / len(f),
    mistakes={
        "This is the plain estimate, with the excess still in it.": lambda fits, f: np.mean((fits.mean(0) - f) ** 2),
        "This squares each fit's miss, which gives bias² plus variance.": lambda fits, f: np.mean((fits - f) ** 2),
        "It looks as if the whole variance is taken off, not the average's share.": (
            lambda fits, f: np.mean((fits.mean(0) - f) ** 2 - fits.var(0, ddof=1))
        ),
        "It looks as if ddof=1 is missing.": lambda fits, f: np.mean((fits.mean(0) - f) ** 2 - fits.var(0) / len(fits)),
    },
)
