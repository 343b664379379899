import numpy as np
from pytest import approx

from ..lessons.claims import assert_reads, says
from ..lessons.test_11 import fit, with_ones

GIVEN = ["add up to zero"]


@says(
    "The residuals of this flat line cancel",
    "At the star J is lowest",
    "two squares are larger than for the first line",
)
def test_the_squares(deck):
    x, y = deck.lesson.x, deck.lesson.y
    lines = [values["coefficients"] for values in deck.values("squares")]
    first, flat, best = (y - intercept - slope * x for intercept, slope in lines)
    assert lines[1][1] == 0 and flat.sum() == approx(0)
    assert lines[2] == approx(fit(with_ones(x), y)[0])
    assert np.sum(best**2 > first**2) == 2


@says(
    r"\hat y = \beta_1 + \beta_2 x + \beta_3 z",
    "The plane rises with the lamp hours, and J falls from 12 to 3",
    "Seen from its edge, even the best plane misses every point",
)
def test_the_planes(deck):
    lesson = deck.lesson
    A = with_ones(lesson.x, lesson.z)
    level, tilted, edge = deck.values("plane")
    assert level["plane"][2] == 0 < tilted["plane"][2]
    assert [np.sum((A @ stop["plane"] - lesson.y) ** 2) for stop in (level, tilted)] == approx([12, 3])
    assert edge["plane"] == approx(fit(A, lesson.y)[0])
    assert abs(A @ edge["plane"] - lesson.y).min() > 0.1

    def area_on_page(stop):
        corners = lesson.on_page(lesson.floor, with_ones(lesson.floor) @ stop["plane"], stop["turn"]).T
        return abs(np.linalg.det(corners[[1, 3]] - corners[0]))

    assert area_on_page(edge) < 0.02 * area_on_page(tilted)


@says("Other features and the same β predict 2.5, which misses by 0.5", "predicts 6 for a target of 5, so it adds 1")
def test_the_rows(deck):
    lesson = deck.lesson
    A = with_ones(lesson.x, lesson.z)
    beta, _ = fit(A, lesson.y)
    rows = [values["row"] for values in deck.values("rows")]
    assert len({tuple(A[row - 1]) for row in rows}) == len(rows)
    promised = [(2.5, 2, 0.5, 0.25), (6, 5, 1, 1)]
    for row, readout, figures in zip(rows[1:], deck.readouts("rows")[1:], promised, strict=True):
        assert_reads(readout, row, *np.column_stack([A[row - 1], beta]).ravel(), *figures)


@says("The sum is a falling straight line", "The sum bends, and J falls again", "every car gets the average")
def test_the_columns(deck):
    lesson = deck.lesson
    matrices = [lesson.matrices[values["columns"]] for values in deck.values("curve")]
    (level, straight, curved), scores = zip(*(fit(A, lesson.target) for A in matrices))
    assert level == approx([lesson.target.mean()])
    assert len(straight) == 2 and straight[1] < 0 < curved[2]
    assert scores[0] > scores[1] > scores[2]
