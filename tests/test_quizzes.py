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
        (lambda y, guess: (y - guess) ** 2, r"calls for a single number, but .* shape \(2,\)"),
        (lambda y, guess: np.nan, "right on 0 of 3"),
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
    with pytest.raises(TypeError, match="key or an Exercise first"):
        cvlab.check(np.mean, KEY)
    with pytest.raises(TypeError, match="one tuple of arguments for each call"):
        cvlab.Exercise(right=np.mean, cases=[np.arange(3)])
    with pytest.raises(TypeError, match="With cases"):
        cvlab.Exercise(right=np.mean)
    with pytest.raises(TypeError, match="takes no data"):
        cvlab.poll("00.flat_line", [1, 2])
    with pytest.raises(ValueError, match="'c' is not an option"):
        cvlab.Poll("?", {"a": ""}, "c")


def test_an_unlisted_slip_gets_the_smallest_case_that_fails():
    verdict = cvlab.check(KEY, lambda truth, mine: np.max((truth - mine) ** 2))
    assert verdict.message.split("\n") == [
        "Not yet: right on 0 of 3 test cases.",
        "Work this case by hand: truth = [3, -1], mine = [0, 3].",
        "Expected: 12.5",
        "Yours: 16",
    ]


def test_an_instructors_own_exercise():
    total = cvlab.Exercise(right=np.sum, mistakes={"That is the mean.": np.mean}, cases=[(np.array([1, 2]),)])
    assert cvlab.check(total, sum).right
    assert cvlab.check(total, np.mean).message.startswith("Not yet. That is the mean.")
    assert cvlab.check(cvlab.Exercise(right=4), 2 + 2).right
    assert cvlab.check(cvlab.Exercise(right=4), 5).right is False
