import numpy as np

from .lesson import assert_quotes, assert_reads

MISTAKES = {
    "mean_squared_error": [
        ("mean(", "sum("),
        ("((y - guess) ** 2)", "(y - guess) ** 2"),
        ("(y - guess) ** 2", "abs(y - guess)"),
    ]
}
OTHER_ANSWERS = {"mean_squared_error": "lambda y, g: sum((a - b) ** 2 for a, b in zip(y, g)) / len(y)"}


def test_quotes(lesson):
    best = round(2 * np.polyfit(lesson.weight, lesson.mpg, 1)[0]) / 2
    assert_quotes(lesson.prose(), f"slider is {best}")


def test_readout(lesson):
    assert_reads(lesson.first_line.at(slope=0), 0, lesson.mpg.var())
