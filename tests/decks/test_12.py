import numpy as np
from pytest import approx

from ..lessons.claims import says
from ..lessons.test_12 import covered, exact_coverage

GIVEN = ["loss is 1 for a mistake and 0 otherwise", "We run 5-fold cross-validation", "$z = 1.96$ standard errors"]


@says("aims to contain the true error for 95% of test sets", "the test error $e$ and its standard error are both 0")
def test_the_normal_interval(deck):
    assert exact_coverage(deck.lesson.normal_interval, 0.3, 1000) == approx(0.95, abs=0.005)
    assert deck.lesson.standard_error(np.zeros(50)) == 0


@says("The bare dots become intervals that contain the truth")
def test_wilson_with_no_mistakes(deck):
    lesson = deck.lesson
    normal, wilson, _ = deck.values("coverage")
    assert wilson == normal | {"method": "Wilson"}
    n, truth = wilson["n"], wilson["truth"] / 100
    assert 0 in lesson.measured_errors(truth, n)[: lesson.SHOWN]
    assert lesson.normal_interval(0, n) == (0, 0)
    assert lesson.contains(lesson.wilson_interval(0, n), truth)


@says("The dots have hardly moved, and the intervals have shrunk around them")
def test_repeating(deck):
    lesson = deck.lesson
    first, _, last = (lesson.after(values["repeats"], lesson.fold_errors) for values in deck.values("luck"))
    assert np.std(last.mean(axis=1) - first.mean(axis=1)) < 0.3 * first.mean(axis=1).std()
    assert lesson.standard_error(last).mean() < lesson.standard_error(first).mean() / 4


@says("The same dots get wider intervals", "With a single repeat, the coverage is still close to its promise")
def test_correcting(deck):
    lesson = deck.lesson
    naive, corrected, single = deck.values("corrected")
    assert naive["repeats"] == corrected["repeats"]
    errors = lesson.after(naive["repeats"], lesson.fold_errors)
    narrow, wide = (np.ptp(lesson.cv_interval(errors, values["formula"]), axis=0) for values in (naive, corrected))
    assert (wide > 3 * narrow).all()
    assert single == {"formula": "corrected", "repeats": 1}
    assert covered(lesson.fold_errors, lesson.true_mse, 1, 1 / 4) == approx(0.95, abs=0.01)


@says("for a stump on coin-flip labels, the corrected interval covers only 88%")
def test_the_correction_is_no_guarantee(deck):
    assert covered(deck.lesson.stump_errors, 0.5, 10, 1 / 4) == approx(0.88, abs=0.005)


@says("False alarms fall", "Rare false alarms come at a price in power")
def test_false_alarms_and_power(deck):
    rate = deck.lesson.winner_rate
    naive, corrected, real = deck.values("power")
    assert naive["true_lead"] == corrected["true_lead"] == 0
    assert rate(**corrected) < 0.1 < 0.5 < rate(**naive)
    assert rate(**real) < rate(**real | {"formula": "naive"}) - 0.3
