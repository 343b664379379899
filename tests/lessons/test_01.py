from math import comb

import numpy as np
from numpy.polynomial import Polynomial as Plain

import cvlab

from .lesson import assert_quotes, assert_reads

MISTAKES = {
    "zero_one_error": [
        ("!=", "=="),
        ("mean", "sum"),
        ("y != guess", "abs(y - guess)"),
        ("y != guess", "(y - guess) ** 2"),
    ],
    "holdout_mse": [
        ("[validation]", "[train]"),
        ("[train]", ""),
        ("[train]", "[validation]"),
        ("** 2)", "** 2) ** 0.5"),
    ],
    "stratified_rows": [
        ("False", "True"),
        "lambda labels, a, rng: [i for c in set(labels) for i in np.flatnonzero(labels == c)[: "
        "int(a * sum(labels == c))]]",
        "lambda labels, alpha, rng: rng.permutation(len(labels))[: round(alpha * len(labels))]",
        ("alpha *", "(1 - alpha) *"),
    ],
}
OTHER_ANSWERS = {
    "holdout_mse": "lambda x, y, t, v, d: np.mean((np.polyval(np.polyfit(x[t], y[t], d), x[v]) - y[v]) ** 2)",
    "stratified_rows": (
        "lambda labels, a, rng: list(train_test_split(range(len(labels)), "
        "test_size=a, stratify=labels, random_state=1)[1])"
    ),
}
DEGREES = range(1, 11)


def mse(lesson, train, scored, degree):
    fit = Plain.fit(lesson.x[train], lesson.y[train], degree)
    return np.mean((lesson.y[scored] - fit(lesson.x[scored])) ** 2)


def both_errors(lesson, m, seed):
    train, validation = cvlab.holdout(392, 1 - m / 392, seed=seed)[0]
    return cvlab.tune(
        cvlab.Polynomial, DEGREES, lesson.x, lesson.y, [(train, train), (train, validation)]
    ).fold_errors.T


def test_quotes(lesson):
    halves, tenths, years = lesson.errors[0.5][:, 1], lesson.errors[0.1][:, 1], lesson.cars.column("year")
    assert_quotes(
        lesson.prose(),
        f"{lesson.n} cars from the model years 19{years[0]:.0f} to 19{years[-1]:.0f}",
        f"from {halves.min():.1f} to {halves.max():.1f}",
        f"just {len(cvlab.holdout(392, 0.1)[0][1])} validation cars",
        f"from {halves.std():.1f} to {tenths.std():.1f}",
        f"only {len(cvlab.holdout(392, 0.9)[0][0])} cars",
        f"estimate is {mse(lesson, range(196), range(196, 392), 2):.1f}",
        f"all {np.sum(~lesson.is_rare)} Adélie penguins",
        *(f"{len(halves)} {things}" for things in ("tickets", "random splits", "students")),
        given="300 0.5 0.1 0.9 0.2",
    )


def test_readouts(lesson):
    train, validation = cvlab.holdout(392, 332 / 392)[0]
    errors = [mse(lesson, train, rows, 3) for rows in (train, validation)]
    assert_reads(lesson.overfitting.at(degree=3, m=60), 3, 60, *errors)

    splits = [cvlab.holdout(392, 0.3, seed=seed)[0] for seed in range(200)]
    all_200 = np.array([mse(lesson, *split, 2) for split in splits])
    best = min(DEGREES, key=lambda degree: mse(lesson, *splits[7], degree))
    readout = lesson.lottery.at(alpha=0.3, seed=7)
    assert_reads(readout, 7, all_200[7], 2, best, 0.3, all_200.min(), all_200.max(), all_200.mean(), all_200.std())

    misses = lesson.y[196:] - Plain.fit(lesson.x[:196], lesson.y[:196], 2)(lesson.x[196:])
    assert_reads(lesson.sorted_rows.at(), np.mean(misses**2), misses.mean())

    counts = np.array([sum(rows > 150) for _, rows in cvlab.subsample(160, 0.2, repeats=500)])
    assert_reads(lesson.rare_class.at(i=4), 4, counts[4], 9, 100 * np.mean(counts == 0))


def test_overfitting_here_and_over_many_splits(lesson):
    few, many = (np.array([both_errors(lesson, m, seed) for seed in range(200)]) for m in (40, 300))
    assert (np.diff(few[:, 0]) <= 1e-9).all()
    for (training, validation), (training_300, validation_300) in ((few[0], many[0]), np.median([few, many], axis=1)):
        assert validation[-1] > 500 and training[0] > training[1] and validation[0] > validation[1]
        assert abs(validation_300[-1] - training_300[-1]) < 5
    assert (np.median(few[:, 1] - few[:, 0], axis=0) > 0).all()


def test_the_lottery_holds_for_other_seeds_too(lesson):
    fresh = {a: np.array([lesson.errors_by_degree(a, seed) for seed in range(200, 600)]) for a in (0.1, 0.5, 0.9)}
    for errors in lesson.errors, fresh:
        assert np.bincount(errors[0.5].argmin(axis=1)).max() < len(errors[0.5]) / 2
        assert np.mean(errors[0.9].argmin(axis=1) == 1) > 0.5
        assert errors[0.9][:, 1].mean() > errors[0.5][:, 1].mean() + 1
        assert errors[0.1][:, 1].std() > 2 * errors[0.5][:, 1].std()
        worse = np.median(errors[0.9], axis=0) - np.median(errors[0.5], axis=0)
        assert 0 < worse[1] < worse[4] < worse[6]


def test_sorted_rows(lesson):
    usual = lesson.errors[0.5][:, 1]
    assert (np.diff(lesson.cars.column("year")) >= 0).all()
    assert usual.min() < mse(lesson, *np.split(lesson.shuffled, 2), 2) < usual.max() < 46


def test_rare_class(lesson):
    assert 0.1 < comb(151, 32) / comb(160, 32) < 0.15
    assert np.mean(lesson.is_rare[lesson.held[0.2, False]].sum(axis=1) == 0) > 0.1
    assert set(lesson.is_rare[lesson.held[0.2, True]].sum(axis=1)) == {2}
