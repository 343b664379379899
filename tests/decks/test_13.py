import numpy as np

from ..lessons.claims import says

GIVEN = ["| healthy | $1 - q$ |"]


@says(
    "and nobody is flagged",
    "The miss rate falls",
    "the false-alarm rate rises",
    "The balanced error is at its lowest",
)
def test_lowering_the_threshold(deck):
    lesson = deck.lesson
    high, middle, low = (lesson.rates(lesson.q >= values["t"]) for values in deck.values("threshold"))
    assert high == (1, 0)
    assert middle[0] < high[0] and middle[1] > high[1]
    assert np.mean(low) == lesson.balanced_errors.min()


@says("The line for not flagging gets steeper, and the crossing moves left", "Both thresholds fall")
def test_raising_the_cost_of_a_miss(deck):
    lesson = deck.lesson
    costs = [values["miss_cost"] for values in deck.values("costs")]
    assert costs[0] == 1 and costs == sorted(costs)
    assert (np.diff([lesson.formula_threshold(cost) for cost in costs]) < 0).all()
    assert lesson.cv_costs(costs[2]).argmin() < lesson.cv_costs(costs[1]).argmin()


@says(r"| ill | $q$ | $-\ln q$ |", r"| $-\ln(1 - q)$ |")
def test_the_log_loss_of_each_outcome(deck):
    q = deck.lesson.statements
    assert np.allclose(deck.lesson.log_loss_of(1, q), -np.log(q))
    assert np.allclose(deck.lesson.log_loss_of(0, q), -np.log(1 - q))


@says("Stating the truth gives the lowest expected loss", "the expected loss rises")
def test_stating_a_probability(deck):
    expected = deck.lesson.expected_log_loss
    _, honest, sure = deck.values("honest")
    assert honest["stated"] == honest["true"]
    assert expected(**honest) == expected(honest["true"], deck.lesson.statements).min() < expected(**sure)


@says(
    "the bottom left, where nobody is flagged",
    "The point moves up and to the right, but most flags are false alarms",
    "Everyone is flagged, and the point reaches the top right corner",
)
def test_along_the_roc_curve(deck):
    lesson = deck.lesson
    nobody, some, everyone = (lesson.q >= values["t"] for values in deck.values("roc"))
    assert not nobody.any() and everyone.all()
    assert 0 < lesson.y[some].mean() < 0.5
