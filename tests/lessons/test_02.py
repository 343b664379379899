import numpy as np
from pytest import approx

import cvlab

from .lesson import assert_quotes, assert_reads

MISTAKES = {
    "number_of_fits": ["6 * 5", "6 + 1", "6 * (5 + 1)", "6 * 100 + 1"],
    "cv_error": [
        ("np.sum", "np.mean", "len(y)", "len(set(kappa))"),
        ("[held]", "[~held]", "len(y)", "(len(y) * kappa.max())"),
        ("[~held]", ""),
        ("~held", "held"),
    ],
    "loo_error": [("(1 - h)", "1"), ("(1 - h)", "np.sqrt(1 - h)"), ("- h)", "- h.mean())")],
}
OTHER_ANSWERS = {
    "cv_error": (
        "lambda x, y, k: np.mean([(y[i] - np.polyval(np.polyfit(x[k != k[i]], "
        "y[k != k[i]], 1), x[i])) ** 2 for i in range(len(y))])"
    )
}


def misses(x, y, train, held):
    return y[held] - np.polyval(np.polyfit(x[train], y[train], 2), x[held])


def test_quotes(lesson):
    assert_quotes(lesson.prose(), f"{lesson.n} cars", f"each method {lesson.runs} times", given="20 30 0.1 90% 100")


def test_readouts(lesson):
    x, y = lesson.x30, lesson.y30
    losses = np.array([misses(x, y, np.arange(30) // 6 != k, np.arange(30) // 6 == k) ** 2 for k in range(5)])
    assert_reads(lesson.folds.at(K=5, fold=3), 3, 5, 24, 6, losses[2].mean(), 5, losses.mean())

    def pooled(splits):
        return np.mean(np.concatenate([misses(lesson.x, lesson.y, *split) for split in splits]) ** 2)

    k_fold = np.std([pooled(cvlab.kfold(392, 3, seed=seed)) for seed in range(50)])
    draws = cvlab.subsample(392, 0.2, repeats=800)
    subsampled = np.std([pooled(draws[start : start + 2]) for start in range(0, 800, 16)])
    assert_reads(lesson.three_methods.at(K=3, alpha=0.2, repeats=2), k_fold, subsampled, 0, 3, 2, 392)

    i = x.argmax()
    residual, missed = misses(x, y, range(30), i), misses(x, y, np.arange(30) != i, i)
    assert_reads(lesson.leave_one.at(i="30"), residual, 1, 1 - residual / missed, missed, missed)
    assert 1 - residual / missed > 0.4 and np.median(lesson.leverage) < 0.1


def test_fits_differ_little_and_fold_errors_a_lot(lesson):
    for seed in range(30):
        rows = np.random.default_rng(seed).permutation(392)[:30]
        x, y, splits = lesson.x[rows], lesson.y[rows], cvlab.kfold(30, 5, shuffle=False)
        fits = np.array([np.polyval(np.polyfit(x[train], y[train], 2), x) for train, _ in splits])
        errors = cvlab.cross_validate(cvlab.Polynomial(2), x, y, splits).fold_errors
        assert np.median(fits.std(axis=0)) < 1.5 and errors.max() > 1.5 * errors.min()


def test_spreads_over_reshuffles_here_and_with_other_seeds(lesson):
    other_K = {K: [lesson.estimate(cvlab.kfold(392, K, seed=s)).error for s in range(50, 200)] for K in (2, 10, 20)}
    other_draws = lesson.estimate(cvlab.subsample(392, 0.1, repeats=3200, seed=1)).fold_errors.reshape(-1, 16)
    for by_K, draws in (lesson.by_K, lesson.draws[0.1]), (other_K, other_draws):
        sd = {repeats: draws[:, :repeats].mean(axis=1).std() for repeats in (1, 4, 10, 16)}
        assert sd[10] > 10 * np.std(by_K[10])
        assert [sd[4] / sd[1], sd[16] / sd[4]] == approx([0.5, 0.5], abs=0.13)
        distance = {K: np.mean(np.abs(np.array(by_K[K]) - lesson.loo)) for K in (2, 10, 20)}
        assert distance[2] > distance[10] > distance[20]
