import numpy as np
from pytest import approx

from ..lessons.claims import says
from ..lessons.test_07 import exact_terms, first_rows, polynomial_risks, wave_risks

GIVEN = []


@says("We start at the most likely value", "The median does better", "The mean has the lowest risk of all")
def test_the_candidates(deck):
    lesson = deck.lesson
    stops = [values["prediction"] for values in deck.values("mean")]
    assert stops == approx([lesson.candidates[name] for name in ("most likely", "median", "mean")], abs=0.01)
    likely, median, mean = map(lesson.risk_at_top, stops)
    assert likely > median > mean == min(map(lesson.risk_at_top, lesson.predictions))


@says(
    "Proof: the cross term is zero",
    r"the noise $\varepsilon = Y - f^*(x)$ averages zero",
    r"\mathbb E[\varepsilon\,g(X) \mid X = x] = g(x)\;\mathbb E[\varepsilon \mid X = x] = 0.",
    "So the cross term, its average over $x$, is zero",
)
def test_the_cross_term_in_small_worlds_with_exact_expectations():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        chances = rng.dirichlet(np.ones(24)).reshape(4, 6)  # of each x and y
        given_x = chances / chances.sum(axis=1, keepdims=True)
        y = rng.normal(size=6)
        f_star = given_x @ y[:, None]
        noise, gap = y - f_star, f_star - rng.normal(size=(4, 1))
        assert np.sum(given_x * noise, axis=1) == approx(0)
        assert np.sum(given_x * noise * gap, axis=1) == approx(0)
        assert np.sum(chances * noise * gap) == approx(0)


@says(
    "A fitted function's empirical risk is optimistic",
    "the lines all but coincide",
    "the bars close in on the real risk",
    "the optimism nearly vanishes",
)
def test_large_numbers(deck):
    few, many = (first_rows(deck.lesson, values["n"]) for values in deck.values("numbers"))
    assert wave_risks(*few).mean() == approx(0.25, abs=0.01)
    assert abs(wave_risks(*many) - 0.25).mean() < 0.4 * abs(wave_risks(*few) - 0.25).mean()
    before, after = (np.mean(real - empirical) for empirical, real in (polynomial_risks(*r, 3) for r in (few, many)))
    assert 0 < after < 0.1 * before


@says(
    "A curve through every row has zero empirical risk",
    "More rows do not help",
    "The risks nearly meet, but at a high level, because no line is close to the wave",
    "close to that of the wave itself",
)
def test_the_classes(deck):
    few, many, lines, cubics = (np.mean(deck.lesson.both_risks(**values), axis=1) for values in deck.values("classes"))
    assert few == approx(many, abs=0.005) and many[0] == approx(0)
    assert lines[0] == approx(lines[1], abs=0.015) and lines[1] > 0.25 + exact_terms(1, 200)[0] > 0.4
    assert cubics[1] == approx(0.25, abs=0.015)


@says(
    "The average fit is almost the wave, but single fits swing widely: little bias, much variance",
    "The total is lowest here, in between",
    "the line's variance almost disappears, but its bias stays. The best degree rises",
)
def test_the_trade_off(deck):
    stops = deck.values("tradeoff")
    line, flexible, best, more_rows = (np.array(deck.lesson.three_terms(**values)) for values in stops)
    assert flexible[0] < 0.02 * line[0] and flexible[1] > 10 * line[1]
    assert best.sum() < min(line.sum(), flexible.sum())
    assert more_rows[1] < 0.1 * line[1] and more_rows[0] == approx(line[0], rel=0.07)
    before, after = (int(readout.split()[-1].rstrip(".")) for readout in deck.readouts("tradeoff")[2:])
    assert stops[0]["degree"] < stops[2]["degree"] == before < after < stops[1]["degree"]
