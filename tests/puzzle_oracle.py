"""Leave-one-out by brute force, keeping every answer that any tie rule could give."""

from itertools import product

import numpy as np


def verdicts(X, y):
    """For the stump and for 1-NN: the set of labels that each held-out point could be given."""
    stump, neighbour = [], []
    for i in range(len(y)):
        rest, fits = np.arange(len(y)) != i, []
        for x, cut, below, above in product(X.T, np.arange(0.25, 8, 0.5), (0, 1), (0, 1)):
            if x[rest].min() < cut < x[rest].max():
                guess = np.where(x < cut, below, above)
                fits.append((np.sum((guess != y)[rest]), guess[i]))
        fewest = min(fits)[0]
        stump.append({label for mistakes, label in fits if mistakes == fewest})
        distances = ((X[rest] - X[i]) ** 2).sum(axis=1)
        neighbour.append(set(y[rest][distances == distances.min()]))
    return stump, neighbour
