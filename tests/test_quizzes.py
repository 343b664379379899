import re

import numpy as np
import pytest

import cvlab

KEY = "00.mean_squared_error"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda y, guess: 1 / 0, "stopped on line .* with ZeroDivisionError"),
        (lambda y: 0, "TypeError"),
        (lambda y, guess: None, "returns nothing"),
        (lambda y, guess: "<b>", "another kind of result"),
        (lambda y, guess: (y - guess) ** 2, r"calls for a single number, but .* shape \(3,\)"),
        (lambda y, guess: np.nan, "right on 0 of 2"),
        (3.0, "wants the function itself"),
    ],
)
def test_a_broken_answer_is_explained_and_raises_nothing(answer, words):
    verdict = cvlab.check(KEY, answer)
    assert verdict.right is False and re.search(words, verdict.message)
    assert "<b>" not in verdict._repr_html_()


def test_an_answer_may_change_its_inputs():
    def in_place(y, guess):
        y -= guess
        return np.mean(y**2)

    assert cvlab.check(KEY, in_place).right and cvlab.check(KEY, in_place).right


def test_an_unknown_key_or_answer():
    with pytest.raises(ValueError, match="no exercise '99.x'"):
        cvlab.check("99.x", 1)
    with pytest.raises(ValueError, match="'c' is not an option"):
        cvlab.Poll("?", {"a": ""}, "c")
