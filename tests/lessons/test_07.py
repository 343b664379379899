import re
from decimal import Decimal
from functools import cache
from itertools import product

import numpy as np
from numpy.polynomial.legendre import legvander
from pytest import approx
from scipy.optimize import curve_fit

import cvlab

from .claims import assert_reads, says

MISTAKES = {
    "lowest_risk": [
        "0.3 * 10",
        "0.3 * 10**2",
        "5**2",
        "(3**2 + 7**2) / 2",
        "3**2 + 7**2",
        "0.7 * 3 + 0.3 * 7",
        "21**0.5",
    ],
    "conditional_means": [
        ("y[x == value].mean()", "np.median(y[x == value])"),
        (".mean()", ".sum()"),
        (".mean()", ".sum() / len(y)"),
        "lambda x, y: y.mean()",
        ("    return", "        return"),
        ("np.unique(x)", "dict.fromkeys(x)"),
        ("np.unique(x)", "x"),
    ],
    "fair_bias2": [
        (" - excess", ""),
        ("fits.mean(axis=0)", "fits", " - excess", ""),
        (" / len(fits)", ""),
        (", ddof=1", ""),
        ("axis=0, ddof", "ddof"),
        ("len(fits)", "len(f_star)"),
        ("- excess", "+ excess"),
        ("np.mean(", "np.sum("),
        ("np.mean(measured - excess)", "max(0, np.mean(measured - excess))"),
    ],
}
OTHER_ANSWERS = {
    "lowest_risk": ["np.var([0] * 7 + [10] * 3)"],
    "conditional_means": ["lambda x, y: [sum(y * (x == v)) / sum(x == v) for v in sorted(set(x))]"],
    "fair_bias2": ["lambda fits, f: np.mean((fits - f) ** 2) - fits.var(axis=0, ddof=1).mean()"],
}


def fresh_table(rng):
    n = rng.integers(8, 40)
    return rng.choice(rng.normal(size=rng.integers(2, 6)), n), rng.normal(size=n)


def fresh_fits(rng):
    sets, points = rng.integers(2, 9, size=2)
    return rng.normal(size=(sets, points)), rng.normal(size=points)


FRESH_CASES = {"conditional_means": fresh_table, "fair_bias2": fresh_fits}
OTHER_DATA = [
    """
from sklearn.datasets import load_diabetes, load_iris

flowers = load_iris()
patients = load_diabetes()
with_labels = (flowers.data[:, 0], flowers.target_names[flowers.target])
with_amounts = (patients.data[:, 2], patients.target)
label_names = ("sepal length (cm)", "species")
amount_names = ("body mass index", "progress of the disease")
"""
]
GIVEN = [
    # Settings.
    *("uniform between 0 and 1", "polynomials of degree 3", "Move 0.3 below the mean, and then 0.3 above it"),
    *("curve down by 0.2", "n from 20 to 200", "n = 20", "raise n to 200", "Keep n = 200", "noise to 0.2"),
    *("degree 1 with degree 11", "back to degree 1", "first 50 rows", "the noise has mean 0 and variance"),
    "$Y$ is 0 with probability 0.7 and 10 with probability 0.3",
    # Wording.
    *("07 · What", "Two cars", "Two kinds", "few hundred rows", "three terms", "the two risks", "two squares"),
    *(f"Step {step}." for step in range(1, 8)),
    *("step 3", "step 4"),
]
GRID = (np.arange(100) + 0.5) / 100
SEEDS = range(1, 6)


def wave(x):
    return np.sin(5 * x)


def draw(seed, size):
    """Rows from the lesson's world, made in another way."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=size)
    return x, wave(x) + rng.exponential(0.5, size) - 0.5


def polynomial_risks(x, y, degree):
    """The empirical and real risks of a polynomial, for each data set."""
    columns = legvander(2 * x - 1, degree)
    weights = np.linalg.pinv(columns) @ y[..., None]
    gaps = (legvander(2 * GRID - 1, degree) @ weights)[..., 0] - wave(GRID)
    return np.mean((y - (columns @ weights)[..., 0]) ** 2, axis=1), 0.25 + np.mean(gaps**2, axis=1)


def wave_risks(x, y):
    return np.mean((y - wave(x)) ** 2, axis=1)


def first_rows(lesson, n):
    return lesson.x_sets[:, :n], lesson.y_sets[:, :n]


@cache
def smoother(degree, n):
    """The matrix that turns n evenly spaced targets into the fitted curve."""
    return legvander(2 * GRID - 1, degree) @ np.linalg.pinv(legvander(np.linspace(-1, 1, n), degree))


def exact_terms(degree, n, sigma=0.5):
    """Bias², variance and noise, with no simulation."""
    weights = smoother(degree, n)
    bias2 = np.mean((weights @ wave(np.linspace(0, 1, n)) - wave(GRID)) ** 2)
    return np.array([bias2, sigma**2 * np.sum(weights**2, axis=1).mean(), sigma**2])


def best_degree(lesson, n, sigma):
    exact = np.argmin([exact_terms(degree, n, sigma).sum() for degree in range(12)])
    assert lesson.trade_off.at(n=n, noise_sd=sigma).endswith(f"lowest at degree {exact}.")
    return exact


def numbers(readout):
    return re.findall(r"\d\.\d+", readout)


def results(lesson):
    at_top = [numbers(lesson.one_x.at(prediction=value))[1] for value in (0.5, 0.85, 1, 0.7, 1.3)]
    assert [round(20 * value) / 20 for value in lesson.candidates.values()] == [0.5, 0.85, 1]
    assert at_top[3] == at_top[4]
    places = product(lesson.stretches, lesson.shifts)
    stretch, shift = min(places, key=lambda place: lesson.challenger_risk(*place))
    lowest = numbers(lesson.challenge.at(place=(stretch, shift)))[0]
    few, many = (numbers(lesson.large_numbers.at(n=n)) for n in (20, 200))
    learners = (lesson.fit_line, lesson.fit_cubic, lesson.join_the_dots)
    lines, cubics, joined = (numbers(lesson.classes.at(learner=learner, n=200))[1] for learner in learners)
    variances = [numbers(lesson.trade_off.at(degree=1, n=n, noise_sd=0.5))[1] for n in (15, 200)]
    assert best_degree(lesson, 200, 0.5) == best_degree(lesson, 15, 0.2)
    on_fifty = wave_risks(*first_rows(lesson, 50))
    cv = cvlab.cross_validate(cvlab.Polynomial(3), lesson.x_first, lesson.y_first, cvlab.kfold(50, 5)).error
    assert cv == approx(-lesson.cv_scores[1].mean()) and cv < lesson.sigma**2
    outcomes = np.array([0] * 7 + [10] * 3)
    return [
        f"We draw {len(lesson.x_many):,} rows",
        "into {} data sets, with {} rows in each".format(*lesson.x_sets.shape),
        f"the wave's height is {wave(GRID).max():.3g}. The targets there are {wave(GRID).max():.3g} plus noise",
        "The risks are {}, {} and {}, in that order".format(*at_top),
        f"both have risk {at_top[3]}. Each adds 0.3² = {float(at_top[3]) - float(at_top[2]):.2f} to the lowest risk",
        f"The lowest is {lowest}, at stretch {stretch:g} and shift {shift:g}",
        f"We measured {lowest}",
        f"it rises to {numbers(lesson.challenge.at(place=(1, -0.2)))[0]}",
        f"σ² = {lesson.sigma**2}",
        f"The centre stays near {many[0]}, and the sd falls from {few[1]} to {many[1]}",
        f"The cubic looks better, at {few[3]}. But its real risk averages {few[5]}",
        f"It stays near {joined}",
        f"the real risk is {lines} for the lines and {cubics} for the cubics",
        "The variance falls from {} to {}".format(*variances),
        f"It goes up from {best_degree(lesson, 15, 0.5)} to {best_degree(lesson, 200, 0.5)}, both times",
        f"the mean, {outcomes.mean():g}, although $Y$ never takes that value. Its risk is {outcomes.var():g}",
        f"the CV error at degree {lesson.degrees_tried[1]} is {cv:.2f}",
        f"no real risk is under {lesson.sigma**2}",
        f"real risk is exactly {lesson.real_risk(wave)}",
        f"scores only {on_fifty[0]:.2f} on them. With an sd of {on_fifty.std():.2f}",
    ]


def poll_answers(lesson):
    y = lesson.y_at_top
    counts, edges = np.histogram(y, 100)
    guesses = {"most likely value": edges[counts.argmax()], "mean": y.mean(), "median": np.median(y)}
    best = min(guesses, key=lambda name: np.mean((y - guesses[name]) ** 2))

    empirical, real = polynomial_risks(*draw(0, (2000, 30)), 3)
    ratio = empirical.mean() / real.mean()
    relation = "Equal to" if ratio == approx(1, abs=0.03) else "Below" if ratio < 1 else "Above"

    vanishes = tuple(exact_terms(1, 1500) < 0.05 * exact_terms(1, 15))
    parts = {
        (True, False, False): "The bias²",
        (False, True, False): "The variance",
        (False, False, True): "The noise",
        (True, True, False): "Both the bias² and the variance",
    }
    return {
        "best_summary": f"The {best} of Y",
        "fitted_risk": f"{relation} its real risk",
        "more_rows": parts[vanishes],
    }


# The story and the world.


def test_nothing_before_the_first_poll_and_no_heading_names_its_answer(lesson):
    sources = [cell["source"] for cell in lesson.cells]
    poll = sources.index('cvlab.poll("07.best_summary")')
    headings = re.findall(r"^#+ .*", lesson.source("markdown"), re.MULTILINE)
    in_view = [*sources[: poll + 7], *headings, lesson.pictures[0].readout]
    assert not [text for text in in_view if re.search(r"\bmeans?\b|conditional|\\mid", text, re.IGNORECASE)]


def test_r_is_only_ever_a_risk(lesson):
    assert not re.findall(r"\bR\b(?!\(f)", lesson.prose() + lesson.source("code"))


@says("Classification predicts a label, and regression predicts an amount.")
def test_in_both_tables_one_x_has_several_y(lesson):
    assert (lesson.with_labels[1].dtype.kind, lesson.with_amounts[1].dtype.kind) == ("U", "f")
    for feature, target in lesson.with_labels, lesson.with_amounts:
        assert len(set(zip(feature, target))) > len(set(feature))


@says(
    r"Y = \sin(5X) + \varepsilon.",
    r"f^*(x) = \mathbb E[Y \mid X = x].",
    "(sd) σ = 0.5",
    "Its lowest possible value, −0.5, is also its most likely value",
    "Our noise has mean 0",
    "scaled to have an sd of 1",
    "the value with half of the targets on each side",
    "It now runs closer to most of the dots",
)
def test_the_world(lesson):
    noise = lesson.y_many - wave(lesson.x_many)
    assert (noise.mean(), noise.std(), noise.min()) == approx((0, 0.5, -0.5), abs=0.005)
    assert (np.diff(np.histogram(noise, 10, (-0.5, 2))[0]) < 0).all()
    assert np.mean(lesson.y_at_top > lesson.candidates["median"]) == 0.5
    assert lesson.unit_noise.std() == approx(1, abs=0.01)
    assert np.mean(abs(noise + 0.2) < abs(noise)) > 0.5
    for x in 0.1, 0.5, 0.8:
        assert lesson.y_many[abs(lesson.x_many - x) < 0.01].mean() == approx(wave(x), abs=0.04)


# The proof.


@says(
    r"R(f) = \mathbb E\big[(Y - f(X))^2\big].",
    r"Y - f(X) = \underbrace{Y - f^*(X)}_{\varepsilon} + \underbrace{f^*(X) - f(X)}_{g(X)}.",
    r"(Y - f(X))^2 = \varepsilon^2 + g(X)^2 + 2\,\varepsilon\,g(X).",
    r"R(f) = \mathbb E[\varepsilon^2] + \mathbb E[g(X)^2] + 2\,\mathbb E[\varepsilon\,g(X)].",
    r"\mathbb E[\varepsilon\,g(X) \mid X = x] = g(x)\;\mathbb E[\varepsilon \mid X = x].",
    r"\mathbb E[\varepsilon \mid X = x] = \mathbb E[Y \mid X = x] - f^*(x) = 0.",
    r"\mathbb E[\varepsilon\,g(X)] = 0.",
    r"R(f) = R(f^*) + \mathbb E\big[(f^*(X) - f(X))^2\big].",
    *("The next steps show that it is zero", "averages zero at this $x$"),
    "The first stage gives zero at every $x$, and an average of zeros is zero",
    "A square is never negative, so no function has a lower risk than $f^*$",
    "The risk of a function is its expected loss on a new row.",
    "Under squared error, the conditional mean has the lowest risk. Any other function adds its average squared gap.",
)
def test_each_step_of_the_proof_in_small_worlds_with_exact_expectations():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        chances = rng.dirichlet(np.ones(24)).reshape(4, 6)  # of each x and y
        given_x = chances / chances.sum(axis=1, keepdims=True)
        y = rng.normal(size=6)
        f = rng.normal(size=(4, 1))
        f_star = given_x @ y[:, None]
        noise = y - f_star
        gap = f_star - f

        assert y - f == approx(noise + gap)
        assert (y - f) ** 2 == approx(noise**2 + gap**2 + 2 * noise * gap)
        risk, best, gap2, cross = (np.sum(chances * term) for term in [(y - f) ** 2, noise**2, gap**2, noise * gap])
        assert risk == approx(best + gap2 + 2 * cross)
        noise_given_x = np.sum(given_x * noise, axis=1)
        assert np.sum(given_x * noise * gap, axis=1) == approx(gap[:, 0] * noise_given_x)
        assert noise_given_x == approx(np.zeros(4)) and cross == approx(0)
        assert risk == approx(best + gap2) and risk > best


@says("the risk of any function is σ² plus its average squared gap")
def test_the_quick_risk_is_the_loss_on_new_rows_and_the_printed_terms_add_up(lesson):
    x, y = draw(1, 400_000)
    for learner in lesson.keep_wave, lesson.fit_line, lesson.fit_cubic, lesson.join_the_dots:
        f = learner(lesson.x_first, lesson.y_first)
        assert lesson.real_risk(f) == approx(np.mean((y - f(x)) ** 2), abs=0.01)
    [cell] = [cell for cell in lesson.cells if 'print(f"cross term' in cell["source"]]
    *terms, risk = map(Decimal, numbers("".join(cell["outputs"][0]["text"])))
    assert sum(terms) == risk and terms[2] == 0
    assert lesson.challenge.frames.start.values == {"place": (0.6, 0.4)}


def test_no_challenger_beats_the_wave_with_other_seeds():
    for seed in SEEDS:
        x, y = draw(seed, 100_000)
        assert np.polyfit(wave(x), y, 1) == approx([1, 0], abs=0.01)


# Empirical risk.


@says(r"\hat R(f) = \frac1n\sum_{i=1}^n \big(y_i - f(x_i)\big)^2.")
def test_empirical_risk(lesson):
    assert lesson.empirical_risk(np.square, np.array([1, 2, 3]), np.array([2, 2, 9])) == approx((1 + 4 + 0) / 3)


@says(
    "The empirical risk is right on average for a fixed function, and optimistic for a fitted one.",
    "For a fitted function, the empirical risk is too low on average. We say that it is **optimistic**",
    *("so the wave is better", "It nearly vanishes"),
    "The resulting optimism is what we see as overfitting",
    "an *estimate* of a risk can be under 0.25, although no real risk is",
    "No real risk is below the variance of the noise, but an estimate from a small sample can be.",
)
def test_the_law_of_large_numbers_holds_for_the_wave_and_not_for_the_fit():
    for seed in SEEDS:
        spreads = []
        optimism = []
        for n in 20, 50, 200:
            x, y = draw(seed, (500, n))
            fixed = wave_risks(x, y)
            empirical, real = polynomial_risks(x, y, 3)
            assert fixed.mean() == approx(0.25, abs=0.02) and np.mean(fixed < 0.25) > 0.4 and real.min() > 0.25
            spreads.append(fixed.std())
            optimism.append(real.mean() - empirical.mean())
        assert spreads == approx(0.25 * np.sqrt(8 / np.array([20, 50, 200])), rel=0.3)
        assert optimism[0] > optimism[1] > optimism[2] > 0 and optimism[2] < 0.02


@says(
    "the empirical risk is zero at every n",
    "Joining the dots gives an empirical risk of zero, however large n is",
    "If every function is allowed, the empirical risk can be zero while the real risk stays high. "
    "So we restrict the class.",
)
def test_joining_the_dots_never_learns(lesson):
    new_x, new_y = draw(0, 50_000)
    for seed, n in product(SEEDS, [400, 40_000]):
        x, y = draw(seed, n)
        f = lesson.join_the_dots(x, y)
        assert np.allclose(f(x), y)
        assert np.mean((new_y - f(new_x)) ** 2) > 0.34


@says("So with enough rows, a low empirical risk does point to a low real risk", "They nearly meet for both")
def test_the_risks_meet_in_each_restricted_class(lesson):
    for degree in 1, 2, 3:
        empirical, real = polynomial_risks(*first_rows(lesson, 200), degree)
        assert empirical.mean() == approx(real.mean(), abs=0.015)

    def nonlinear(x, scale, rate):
        return scale * np.exp(rate * x)

    x, y = draw(1, 20_000)
    fitted, _ = curve_fit(nonlinear, x, y, [1, -1])
    real = lesson.real_risk(lambda x: nonlinear(x, *fitted))
    assert np.mean((y - nonlinear(x, *fitted)) ** 2) == approx(real, abs=0.02)


# Bias, variance and noise.


@says(
    r"\mathbb E\big[(Y - \hat f(x))^2\big] = \sigma^2 + \mathbb E\big[(\hat f(x) - f^*(x))^2\big].",
    r"\hat f(x) - f^*(x) = \big(\hat f(x) - \bar f(x)\big) + \big(\bar f(x) - f^*(x)\big).",
    r"\mathbb E\big[(Y - \hat f(x))^2\big] = \underbrace{\big(\bar f(x) - f^*(x)\big)^2}_{\text{bias}^2} + "
    r"\underbrace{\mathbb E\big[(\hat f(x) - \bar f(x))^2\big]}_{\text{variance}} + "
    r"\underbrace{\sigma^2}_{\text{noise}}.",
    *("The first bracket averages zero", "So the cross term is zero"),
    *("It need not be Gaussian", "the result is about new rows, and not about the training error"),
    "On new rows, the expected squared error is bias² + variance + noise.",
)
def test_the_decomposition_over_every_possible_training_set():
    values = [-1, -1, 2]  # of the noise: equally likely, lopsided, and with mean 0
    noises = np.array(list(product(values, repeat=5)))  # four training rows and a new row
    x = np.linspace(0, 1, 4)
    f_star = wave(x[1])
    fits = np.array([np.polyval(np.polyfit(x, wave(x) + noise[:4], 1), x[1]) for noise in noises])
    average = fits.mean()
    error = np.mean((f_star + noises[:, 4] - fits) ** 2)

    assert error == approx(np.var(values) + np.mean((fits - f_star) ** 2))
    assert fits - f_star == approx((fits - average) + (average - f_star))
    assert np.mean((fits - average) * (average - f_star)) == approx(0)
    assert error == approx((average - f_star) ** 2 + np.mean((fits - average) ** 2) + np.var(values))
    assert np.mean((f_star + noises[:, 1] - fits) ** 2) < 0.7 * error


@says("The 0-1 loss, for example, does not split in this way")
def test_under_the_0_1_loss_variance_can_lower_the_error():
    labels = np.array([1, 1, 1, 1, 0])
    steady = np.array([0, 0, 0, 0])
    varying = np.array([0, 0, 0, 1])  # with the same usual prediction
    assert np.mean(labels != varying[:, None]) < np.mean(labels != steady[:, None])


@says(
    "A larger class tends to have less bias and more variance.",
    "On its left side the class is too small to follow the wave, so the bias is large",
    "At degree 11 the average fit is almost $f^*$, but single fits swing widely: little bias, much variance",
    "At degree 1 the fits are alike, and are all wrong in the same way: much bias, little variance",
    "The bias² hardly moves, and the noise does not move at all",
    "On its right side the fits follow the noise, so the variance is large",
    "More rows shrink the variance, because their noise averages out. They do not remove the bias",
    "with more rows, or with less noise, the right side of the U flattens, and the best degree tends to rise",
    "Degree 0 is a level line",
)
def test_the_trade_off(lesson):
    terms = np.array([exact_terms(degree, 15) for degree in range(12)])
    assert np.array([lesson.three_terms(degree, 15, 0.5) for degree in range(12)]) == approx(terms, rel=0.15, abs=0.003)
    bias2, variance, _ = terms.T
    assert (np.diff(bias2) < 1e-6).all() and (np.diff(variance) > 0).all()
    assert bias2[1] > 5 * variance[1] and variance[11] > 50 * bias2[11]
    assert lesson.three_terms(1, 200, 0.5)[::2] == approx((bias2[1], 0.25), rel=0.07)
    for n, sigma in (200, 0.5), (15, 0.2):
        eased = np.array([exact_terms(degree, n, sigma) for degree in range(12)])
        assert (eased[:, 1] < variance).all() and eased.sum(axis=1).argmin() > terms.sum(axis=1).argmin()
        assert np.ptp(eased[4:].sum(axis=1)) < np.ptp(terms[4:].sum(axis=1)) / 2
    assert np.ptp(lesson.many_fits(0, 15, 0.5), axis=1).max() == 0


@says("Random values sometimes leave a wide stretch with no rows")
def test_random_x_would_let_one_data_set_decide_the_average():
    _, real = polynomial_risks(*draw(1, (500, 15)), 9)
    assert real.max() > 0.3 * real.sum()


def test_on_every_frame_the_shown_terms_add_up_and_the_curves_stay_on_the_axes(lesson):
    frames = lesson.trade_off.frames
    for setting in frames.settings():
        with frames.drawing(setting) as ((_, right), readout):
            *terms, total = map(Decimal, numbers(readout))
            assert len(terms) == 3 and sum(terms) == total, readout
            assert float(total) == approx(sum(lesson.three_terms(**setting.values)), abs=0.001)
            low, high = right.get_ylim()
            curves = np.array([line.get_ydata() for line in right.lines if len(line.get_ydata()) == 12])
            assert len(curves) == 4 and low < curves.min() and curves.max() < high


@says("With few rows and much noise, the total is shaped like a U")
def test_the_picture_opens_on_a_u_with_its_minimum_marked(lesson):
    frames = lesson.trade_off.frames
    with frames.drawing(frames.start) as ((_, right), _):
        total = max((line.get_ydata() for line in right.lines if len(line.get_ydata()) == 12), key=sum)
        [ring] = [line for line in right.lines if line.get_marker() == "o"]
        best = total.argmin()
        assert ring.get_xydata().tolist() == [[best, total[best]]]
        assert (np.diff(total[: best + 1]) < 0).all() and (np.diff(total[best:]) > 0).all()
        assert min(total[0], total[-1]) - total[best] > 0.35 * np.ptp(right.get_ylim())


def test_readouts(lesson):
    x, y = lesson.x_many, lesson.y_many
    assert_reads(lesson.one_x.at(prediction=0.6), 0.6, np.mean((1 + y - wave(x) - 0.6) ** 2))
    risks = np.mean((y - 1.2 * wave(x) + 0.1) ** 2), np.mean((y - wave(x)) ** 2)
    assert_reads(lesson.challenge.at(place=(1.2, -0.1)), *risks)

    fixed = wave_risks(*first_rows(lesson, 30))
    empirical, real = polynomial_risks(*first_rows(lesson, 30), 3)
    fitted = empirical.mean(), empirical.std(), real.mean()
    assert_reads(lesson.large_numbers.at(n=30), fixed.mean(), fixed.std(), 0.25, *fitted)
    empirical, real = polynomial_risks(*first_rows(lesson, 50), 1)
    assert_reads(lesson.classes.at(learner=lesson.fit_line, n=50), 50, empirical.mean(), real.mean())

    fits = smoother(2, 30) @ (wave(np.linspace(0, 1, 30))[:, None] + 0.4 * lesson.unit_noise[:30])
    variance = fits.var(axis=1).mean()
    terms = np.round([np.mean((fits.T - wave(GRID)) ** 2) - variance, variance, 0.16], 3)
    best = best_degree(lesson, 30, 0.4)
    assert_reads(lesson.trade_off.at(degree=2, n=30, noise_sd=0.4), 2, *terms, terms.sum(), best)


# The exercises, and what follows them.


@says(
    "Our measured bias² tends to be slightly too large",
    "the average of S independent fits still has 1/S of the variance of one fit",
    "Use `ddof=1` for the variance of the fits, so that it divides by S − 1",
)
def test_the_excess_in_a_measured_bias(lesson):
    values = [0, 1, 5]  # the equally likely values of a fit, where f* is 0
    every_triple = np.array(list(product(values, repeat=3))).T
    assert np.mean(every_triple.mean(axis=0) ** 2) == approx(np.mean(values) ** 2 + np.var(values) / 3)
    assert lesson.quiz["fair_bias2"].right(every_triple, np.zeros(27)) == approx(np.mean(values) ** 2)


@says("The training error keeps falling, while the CV error falls and then rises", "an ordinary amount of luck")
def test_scikit_learn(lesson):
    assert np.sign(np.diff(-lesson.training_scores.mean(axis=1))).tolist() == [-1, -1]
    assert np.sign(np.diff(-lesson.cv_scores.mean(axis=1))).tolist() == [-1, 1]
    assert 0.25 - lesson.wave_scores.std() < lesson.wave_scores[0] < 0.25


@says(
    "your risk there is 1 minus the probability of that label",
    "raising it helps as long as more than half of the targets are above",
    "The best prediction is therefore the median",
)
def test_other_losses(lesson):
    labels = np.array([0, 1, 1, 1, 2, 2])
    assert [np.mean(labels != label) for label in range(3)] == approx(1 - np.bincount(labels) / 6)

    def risk(prediction):
        return np.mean(abs(lesson.y_at_top - prediction))

    for prediction in lesson.predictions:
        assert (risk(prediction + 1e-6) < risk(prediction)) == (np.mean(lesson.y_at_top > prediction) > 0.5)
    assert min(lesson.candidates, key=lambda name: risk(lesson.candidates[name])) == "median"
