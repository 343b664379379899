import re

import numpy as np
import pytest
from pytest import approx

import cvlab

from .lesson import assert_quotes, assert_reads

MISTAKES = {
    "training_rows": ["120 / 8", "120 - 1", "120 - 8"],
    "cv_bias": [
        "lambda n, K, p: exact(n, 1, p) - exact(n - n / K, 1, p)",
        ("n * (1 - 1 / K)", "n / K"),
        ("exact(n, 1, p)", "1"),
        (", 1, p)", ", 1)"),
        ("- exact(n, 1, p)", "/ exact(n, 1, p) - 1"),
    ],
    "rms_miss": [(".mean(axis=1)", ""), ("axis=1", "axis=0"), ("- target", "- errors.mean()"), ("np.sqrt", "")],
}
OTHER_ANSWERS = {"rms_miss": "lambda e, t: np.linalg.norm(e.sum(axis=1) / e.shape[1] - t) / len(e) ** 0.5"}
LS = "least squares"


def test_quotes(lesson):
    def bias(K):
        return f"{lesson.exact(40 - 40 / K, 1) / lesson.exact(40, 1) - 1:.0%}"

    def sd(learner, noise, K):
        return lesson.k_fold(learner, noise, 40, K)[1].std()

    assert_quotes(
        lesson.prose(),
        f"it is {bias(2)} too pessimistic",
        f"{bias(5)} at K = 5 and {bias(10)} at K = 10",
        f"*falls*, from {sd(LS, 1, 2):.1f} to {sd(LS, 1, 40):.1f}",
        f"with K, from {sd('stump', 0.5, 2):.2f} to {sd('stump', 0.5, 40):.2f}",
        f"{len(lesson.features):,}",
        given="60 100 40 0.5 0.1 0.2 30 120",
    )


def test_readouts(lesson):
    def errors(splits):
        """By lstsq, one data set at a time."""
        A, y, splits = np.insert(lesson.features, 0, 1, axis=2), lesson.signal + lesson.jolts, list(splits)
        return np.array(
            [[np.mean((a[v] @ np.linalg.lstsq(a[t], b[t])[0] - b[v]) ** 2) for t, v in splits] for a, b in zip(A, y)]
        )

    folds, truth = errors(cvlab.kfold(40, 5, shuffle=False)), errors([(range(40), range(60, 160))]).mean()
    estimates, drawn = folds.mean(axis=1), errors(cvlab.subsample(40, 0.2, repeats=3)).mean(axis=1)
    assert_reads(
        lesson.bias.at(K=5),
        32,
        40,
        estimates.mean(),
        truth,
        100 * (estimates.mean() / truth - 1),
        200 * estimates.std() / 1000**0.5 / truth,
    )
    assert_reads(lesson.spread.at(K=5), folds[:, 0].std(), estimates.std())
    assert_reads(lesson.subsampling.at(alpha=0.2, repeats=3), drawn.mean(), drawn.std(), truth)
    assert lesson.truths.mean() == approx(truth, rel=0.015) and truth == approx(lesson.exact(40, 1), rel=0.015)


@pytest.fixture(params=range(4))
def simulate(request, lesson):
    """Fold errors in the lesson's own 1,000 data sets, and in three other thousands."""
    rng = np.random.default_rng(request.param)
    X, jolts, (x, coins) = (rng.normal(size=(1000, 160, 5)), rng.normal(size=(1000, 160)), rng.random((2, 1000, 160)))
    assert (lesson.features == X).all() == (request.param == 0)

    def simulate(learner, noise, splits):
        features, y = (
            (X, X.sum(axis=2) + noise * jolts) if learner == LS else (x[..., None], (x > 0.5) ^ (coins < noise))
        )
        return cvlab.cross_validate_many(lesson.learners[learner], features, y, list(splits))

    return simulate


def folds(K, n=40):
    return cvlab.kfold(n, K, shuffle=False)


def test_bias_follows_the_learning_curve(lesson, simulate):
    for n, K in (40, 2), (40, 5), (40, 10), (60, 2):
        estimates = simulate(LS, 1, folds(K, n)).mean(axis=1)
        assert estimates.mean() == approx(lesson.exact(n - n / K, 1), abs=4 * estimates.std() / 1000**0.5)
    assert lesson.exact(30, 1) / lesson.exact(60, 1) < lesson.exact(20, 1) / lesson.exact(40, 1)
    assert [simulate("stump", 0.5, folds(K)).mean() for K in (2, 10, 40)] == approx([0.5] * 3, abs=0.02)


def test_the_readout_agrees_with_the_formula_within_its_margin(lesson):
    for K in 2, 5, 10:
        bias, margin = map(float, re.findall(r"([\d.]+)%", lesson.bias.at(K=K)))
        assert bias == approx(100 * (lesson.exact(40 - 40 / K, 1) / lesson.exact(40, 1) - 1), abs=margin)


def test_spread_depends_on_the_learner(simulate):
    def sd(learner, noise):
        errors = [simulate(learner, noise, folds(K)) for K in (2, 5, 10, 40)]
        assert (np.diff([each[:, 0].std() for each in errors[1:]]) > 0).all()
        return np.array([each.mean(axis=1).std() for each in errors])

    assert (np.diff(sd(LS, 1)) < 0).all() and (np.diff(sd("stump", 0.5)) > 0).all()
    for noise in 0.1, 0.25, 0.5:
        assert np.ptp(flat := sd("1-NN", noise)) < 0.15 * flat.mean()


def test_repeats_cut_spread_but_not_bias(lesson, simulate):
    tenths, halves = (simulate(LS, 1, cvlab.subsample(40, alpha, repeats=30)) for alpha in (0.1, 0.5))
    one, ten, thirty = (tenths[:, :repeats].mean(axis=1).std() for repeats in (1, 10, 30))
    assert one > 2 * ten and ten > thirty > simulate(LS, 1, folds(10)).mean(axis=1).std()
    assert halves.mean() > 1.15 * lesson.exact(40, 1)


def test_what_cv_does_not_tell(simulate):
    for learner, noise, K, (least, most) in (LS, 1, 10, (1.05, 1.35)), ("stump", 0.5, 40, (1.8, 2.5)):
        errors = simulate(learner, noise, folds(K))
        assert least < errors.mean(axis=1).std() / (errors.std(axis=1, ddof=1).mean() / K**0.5) < most
    fresh = simulate(LS, 1, [(np.arange(40), np.arange(60, 160))])[:, 0]
    assert abs(np.corrcoef(simulate(LS, 1, folds(10)).mean(axis=1), fresh)[0, 1]) < 0.1


def test_which_k_wins_the_last_exercise(lesson, simulate):
    for learner, noise, target, winner in (LS, 1, lesson.exact(40, 1), 40), ("stump", 0.5, 0.5, 2):
        miss = {K: np.mean((simulate(learner, noise, folds(K)).mean(axis=1) - target) ** 2) for K in (2, 5, 40)}
        assert min(miss, key=miss.get) == winner


def test_why_the_stump_swings_under_leave_one_out(lesson):
    kept, estimates, training = [], lesson.k_fold("stump", 0.5, 40, 40)[1][:150], []
    for X, y in zip(*(part[:150] for part in lesson.world("stump", 0.5, 40))):
        fit = cvlab.Stump().fit(X, y)
        kept.append(np.mean([cvlab.Stump().fit(X[t], y[t]).threshold_ == fit.threshold_ for t, _ in folds(40)]))
        training.append(np.mean(fit.predict(X) != y))
    clear = np.array(kept) >= 0.9
    assert estimates[clear] == approx(np.array(training)[clear], abs=0.1001)
    assert estimates[clear].mean() < 0.45 and estimates[~clear].mean() > 0.55
