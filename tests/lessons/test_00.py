import re

import numpy as np
from pytest import approx

from cvlab.publish import course

from .claims import assert_reads, says

MISTAKES = {
    "mean_squared_error": [
        ("mean(", "sum("),
        ("((y - guess) ** 2)", "(y - guess) ** 2"),
        ("(y - guess) ** 2", "abs(y - guess)"),
        ("** 2)", "** 2) ** 0.5"),
        ("(y - guess) ** 2", "y - guess"),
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
GIVEN = ["about two questions", "with two lectures", "At slope 0", "\nZero\n"]


def results(lesson):
    best = round(2 * np.polyfit(lesson.x, lesson.y, 1)[0]) / 2
    return [f"slider is {best}", f"for each extra 1000 lb, the line predicts {-best} mpg less"]


def poll_answers(lesson):
    values = {"Zero": 0, "The variance of mpg": lesson.y.var(), "The mean of mpg": lesson.y.mean()}
    [flat_line] = [option for option, value in values.items() if lesson.mse(0) == approx(value)]
    return {"flat_line": flat_line}


@says("Heavy cars use more fuel, so they go fewer miles per gallon")
def test_mpg_falls_with_weight(lesson):
    assert np.corrcoef(lesson.x, lesson.y)[0, 1] < -0.5


@says(
    "the real mpg minus the predicted mpg. Square each miss, and average the squares",
    "The smaller it is, the better the line fits",
    "Choosing the line with the lowest MSE is called **least squares**",
    "That line always passes through the point that we fixed",
    "pass through the point (average weight, average mpg)",
)
def test_the_best_slope_gives_the_least_squares_line(lesson):
    fit, [sum_of_squares], *_ = np.polyfit(lesson.x, lesson.y, 1, full=True)
    assert lesson.predict(lesson.x, fit[0]) == approx(np.polyval(fit, lesson.x))
    assert lesson.mse(fit[0]) == approx(sum_of_squares / len(lesson.y)) and lesson.mse(fit[0]) < min(lesson.errors)
    for x, y in np.random.default_rng(0).exponential(size=(20, 2, 9)):
        assert np.polyval(np.polyfit(x, y, 1), x.mean()) == approx(y.mean())


def test_the_lists_are_the_readmes_routes(lesson):
    readme = (lesson.path.parents[1] / "README.md").read_text(encoding="utf-8")
    lists = re.findall(r"(?m)(?:^\d\. \[\d\d .*\n)+", lesson.source("markdown"))
    routes = [re.findall(r"\[(\d\d) .*\]\((.*)\)", listed) for listed in lists]
    assert len(routes) == 3
    for route in routes:
        assert ", ".join(number for number, _ in route) in readme
        assert all(course.find(number).name == link for number, link in route)


def test_readout(lesson):
    assert_reads(lesson.first_line.at(slope=0), 0, lesson.y.var())
