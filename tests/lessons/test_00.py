import numpy as np
from pytest import approx

from .claims import assert_reads, says

MISTAKES = {
    "mean_squared_error": [
        ("mean(", "sum("),
        ("((y - guess) ** 2)", "(y - guess) ** 2"),
        ("(y - guess) ** 2", "abs(y - guess)"),
    ]
}
OTHER_ANSWERS = {"mean_squared_error": ["lambda y, g: sum((a - b) ** 2 for a, b in zip(y, g)) / len(y)"]}
FRESH_CASES = {"mean_squared_error": lambda rng: tuple(rng.normal(size=(2, rng.integers(2, 30))))}
OTHER_DATA = [
    """
from sklearn.datasets import load_diabetes

X, y = load_diabetes(return_X_y=True)
x = X[:, 2]
x_name = "body mass index"
y_name = "progress of the disease"
"""
]
GIVEN = ["about two questions", "At slope 0", "\nZero\n"]


def results(lesson):
    best = round(2 * np.polyfit(lesson.x, lesson.y, 1)[0]) / 2
    return [f"slider is {best}"]


def poll_answers(lesson):
    values = {"Zero": 0, "The variance of mpg": lesson.y.var(), "The mean of mpg": lesson.y.mean()}
    [flat_line] = [option for option, value in values.items() if lesson.mse(0) == approx(value)]
    return {"flat_line": flat_line}


@says("Heavy cars use more fuel")
def test_mpg_falls_with_weight(lesson):
    assert np.corrcoef(lesson.x, lesson.y)[0, 1] < -0.5


def test_readout(lesson):
    assert_reads(lesson.first_line.at(slope=0), 0, lesson.y.var())
