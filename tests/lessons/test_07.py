import numpy as np
from numpy.polynomial import Polynomial as Plain
from pytest import approx

from .lesson import assert_quotes, assert_reads

MISTAKES = {
    "lowest_risk": ["0.3 * 10", "0.3 * 10**2", "5**2"],
    "conditional_means": [
        ("y[x == value].mean()", "np.median(y[x == value])"),
        (".mean()", ".sum() / len(y)"),
        "lambda x, y: y.mean()",
    ],
    "fair_bias2": [
        ("- fits.var", "- 0 * fits.var"),
        "lambda fits, f: np.mean((fits - f) ** 2)",
        (" / len(fits)", ""),
        (", ddof=1", ""),
    ],
}
OTHER_ANSWERS = {"conditional_means": "lambda x, y: [sum(y * (x == v)) / sum(x == v) for v in sorted(set(x))]"}


def best_degree(lesson, n, sigma):
    """With the exact bias² and variance of a linear smoother."""
    S = lesson.smoothers[n]
    bias2 = np.mean((S @ lesson.truth(np.linspace(0, 1, n)) - lesson.truth(lesson.grid)) ** 2, axis=1)
    exact = np.argmin(bias2 + sigma**2 * np.sum(S**2, axis=2).mean(axis=1))
    assert lesson.trade_off.at(n=n, sigma=sigma).endswith(f"best degree is {exact}.")
    return exact


def test_quotes(lesson):
    assert_quotes(
        lesson.prose(),
        f"{len(lesson.x_many):,} pairs",
        *(f"{words} {lesson.to_beat:.2f}" for words in ("with a risk of", "stays near", "*below*")),
        f"shift by {np.median(lesson.y_many - lesson.wave):.2f}",
        f"in between, at degree {best_degree(lesson, 20, 0.5)}",
        f"rises to {best_degree(lesson, 20, 0.1)}",
        f"draw {lesson.real.shape[1]} data sets",
        f"noise {lesson.jolts.shape[1]} times",
        given="80 0.5 20 200 11 0.1 0.7 0.3",
    )


def test_readouts(lesson):
    x, y = lesson.x_many, lesson.y_many
    risk = np.mean((y - 1.2 * np.sin(2 * np.pi * x) + 0.15) ** 2)
    assert_reads(lesson.challenge.at(shift=-0.15, stretch=1.2), risk, np.mean((y - np.sin(2 * np.pi * x)) ** 2))

    samples = [(x[start:][:530], y[start:][:530]) for start in range(0, 70_000, 700)]
    fixed = np.array([np.mean((b - lesson.truth(a))[:30] ** 2) for a, b in samples])
    losses = np.array([(b - Plain.fit(a[:30], b[:30], 4)(a)) ** 2 for a, b in samples])
    real = np.median(losses[:, 30:].mean(axis=1))
    assert_reads(lesson.large_numbers.at(n=30, degree=4), fixed.mean(), fixed.std(), losses[:, :30].mean(), real)

    x = np.linspace(0, 1, 30)
    fits = np.array([Plain.fit(x, lesson.truth(x) + 0.4 * jolt, 2)(lesson.grid) for jolt in lesson.jolts[:30].T])
    miss, variance = np.mean((fits - lesson.truth(lesson.grid)) ** 2), fits.var(axis=0).mean()
    assert_reads(lesson.trade_off.at(degree=2, n=30, sigma=0.4), 2, miss - variance, variance, 0.16, miss + 0.16, 3)


def test_nothing_on_the_sliders_beats_the_mean(lesson):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        wave = lesson.truth(rng.random(100_000))
        y = wave + lesson.noise(rng, 100_000)
        risks = {(a, b): np.mean((y - a * wave - b) ** 2) for a in (0.95, 1, 1.05) for b in (-0.15, -0.05, 0, 0.05)}
        assert min(risks, key=risks.get) == (1, 0)


def test_the_law_holds_for_the_truth_and_fails_for_the_fit(lesson):
    assert lesson.fixed.mean(axis=1) == approx([0.25] * 6, abs=0.03)
    assert (np.diff(lesson.fixed.std(axis=1)) < 0).all()
    seen, real = lesson.empirical.mean(axis=1), np.median(lesson.real, axis=1)
    assert (seen < real).all() and seen[1, 6] < 0.2 and real[1, 6] > 0.4 and real[-1, 6] - seen[-1, 6] < 0.04


def test_joining_the_dots_never_learns(lesson):
    for n in 40, 4000, 40_000:
        order = np.argsort(lesson.x_many[:n])
        guesses = np.interp(lesson.x_many[n:], lesson.x_many[order], lesson.y_many[order])
        assert np.mean((guesses - lesson.y_many[n:]) ** 2) > 0.3


def test_the_trade_off(lesson):
    assert (best_degree(lesson, 20, 0.3), best_degree(lesson, 80, 0.3)) == (3, 5)
    (_, bias2, variance), (_, bias2_80, variance_80) = lesson.decompose(20, 0.5), lesson.decompose(80, 0.5)
    assert bias2[1] > 5 * variance[1] and variance[11] > 50 * bias2[11] and (np.diff(variance) > 0).all()
    assert (variance_80 < variance / 3).all() and bias2_80 == approx(bias2, abs=0.012)
