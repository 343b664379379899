"""Check a student's answer, and name the mistake when it is a known one."""

import copy
import reprlib
import traceback
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np

from ..quizzes import Exercise, find
from .text import callout


@dataclass(frozen=True, repr=False)
class Verdict:
    right: bool | None  # None until the exercise is started
    message: str

    def __repr__(self) -> str:
        return {True: "✓ ", False: "✗ ", None: ""}[self.right] + self.message

    def _repr_html_(self) -> str:
        return callout(repr(self), self.right)


def _outputs(exercise: Exercise, answer: Any) -> list[Any]:
    """Each call gets its own copy of the inputs, so an answer that changes them harms nothing."""
    return [answer] if exercise.cases is None else [answer(*copy.deepcopy(case)) for case in exercise.cases]


def _summaries(exercise: Exercise, outputs: list[Any]) -> list[Any]:
    cases = exercise.cases or [()]
    return [np.squeeze(np.asarray(exercise.summarise(out, *case), dtype=float)) for out, case in zip(outputs, cases)]


def _matches(exercise: Exercise, got: list[Any], answer: Any) -> list[bool]:
    return [
        a.shape == b.shape and np.allclose(a, b, rtol=exercise.tolerance, atol=1e-9)
        for a, b in zip(got, _summaries(exercise, _outputs(exercise, answer)))
    ]


def check(key: str, answer: Any) -> Verdict:
    """Check the answer to one of the course's exercises. A wrong or broken answer never stops the notebook."""
    exercise = find(key, Exercise)
    not_started = Verdict(None, "Not started. Replace the ... with your answer and run this cell again.")
    if answer is ...:
        return not_started
    if exercise.cases is None and not isinstance(answer, Number | np.ndarray):
        return Verdict(False, f"This exercise wants a number, but got {answer!r:.60}.")
    if exercise.cases is not None and not callable(answer):
        return Verdict(False, "This exercise wants the function itself. Pass its name, with no brackets after it.")
    try:
        outputs = _outputs(exercise, answer)
    except Exception as error:
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
        where = f" on line {own[0].lineno}" if own else ""
        return Verdict(False, f"Your function stopped{where} with {type(error).__name__}: {error}")
    if all(output is ... for output in outputs):
        return not_started
    if any(output is None for output in outputs):
        return Verdict(False, "Your function returns nothing. End it with a return statement.")
    try:
        got = _summaries(exercise, outputs)
    except (TypeError, ValueError, IndexError):
        return Verdict(
            False,
            f"Your function gave this {type(outputs[0]).__name__}: {reprlib.repr(outputs[0])}. "
            "The exercise asks for another kind of result.",
        )
    return _judge(exercise, got)


def _judge(exercise: Exercise, got: list[Any]) -> Verdict:
    passed = _matches(exercise, got, exercise.right)
    if all(passed):
        return Verdict(True, "Correct." if exercise.cases is None else f"Correct on all {len(passed)} test cases.")
    for hint, mistake in exercise.mistakes.items():
        if all(_matches(exercise, got, mistake)):
            return Verdict(False, f"Not yet. {hint}")
    if exercise.cases is None:
        return Verdict(False, "Not yet, and it is none of the usual slips. Work it through one step at a time.")
    first = passed.index(False)
    shape = _summaries(exercise, _outputs(exercise, exercise.right))[first].shape
    if got[first].shape != shape:
        wanted, given = (f"an array of shape {s}" if s else "a single number" for s in (shape, got[first].shape))
        return Verdict(False, f"Not yet. A test case calls for {wanted}, but your function gave {given}.")
    return Verdict(
        False,
        f"Not yet: right on {sum(passed)} of {len(passed)} test cases, and it is none of the usual slips. "
        "Try your function on a few rows that you can work by hand.",
    )
