"""Check a student's answer. Name the mistake when it is a known one, and show a small case that fails."""

import copy
import reprlib
import traceback
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np

from ..core.checks.signatures import signature
from ..quizzes import Exercise, find
from .text import callout

LONGEST_CASE = 220  # characters; a longer case is no use for working by hand


@dataclass(frozen=True, repr=False)
class Verdict:
    right: bool | None  # None until the exercise is started
    message: str

    def __repr__(self) -> str:
        return {True: "✓ ", False: "✗ ", None: ""}[self.right] + self.message

    def _repr_html_(self) -> str:
        return callout(repr(self), self.right)


NOT_STARTED = Verdict(None, "Not started. Replace the ... with your answer, and check it again.")


def check(exercise: str | Exercise, answer: Any) -> Verdict:
    """Check the answer to an `Exercise` of your own, or to one of the course's by its key.

    A wrong or broken answer never stops the notebook.
    """
    if isinstance(exercise, str):
        exercise = find(exercise, Exercise)
    if not isinstance(exercise, Exercise):
        raise TypeError(f"Pass a key or an Exercise first, and then the answer. The first was {exercise!r:.60}.")
    if answer is ...:
        return NOT_STARTED
    if exercise.cases is None:
        return _check_number(exercise, answer)
    if not callable(answer):
        return Verdict(False, "This exercise wants the function itself. Pass its name, with no brackets after it.")
    return _check_function(exercise, answer)


def _check_number(exercise: Exercise, answer: Any) -> Verdict:
    if not isinstance(answer, Number | np.ndarray) or np.asarray(answer).dtype.kind in "cSU":
        return Verdict(False, f"This exercise wants a number, but got {answer!r:.60}.")
    if _agree(exercise, answer, exercise.right, ()):
        return Verdict(True, "Correct.")
    for hint, mistake in exercise.mistakes.items():
        if _agree(exercise, answer, mistake, ()):
            return Verdict(False, f"Not yet. {hint}")
    return Verdict(False, f"Not yet: it is not {_written(answer):.60}. Work it through one step at a time.")


def _check_function(exercise: Exercise, answer: Any) -> Verdict:
    cases = list(exercise.cases or ())
    outputs = []
    for case in cases:
        try:
            outputs.append(_call(answer, case))
        except Exception as error:
            return _stopped(error, _arguments(answer, case))
    if all(output is ... for output in outputs):
        return NOT_STARTED
    if any(output is None for output in outputs):
        return Verdict(False, "Your function returns nothing. End it with a return statement.")

    def agreement(function: Any) -> list[bool]:
        return [_agree(exercise, output, _call(function, case), case) for output, case in zip(outputs, cases)]

    def is_like(mistake: Any) -> bool:
        try:
            return all(agreement(mistake))
        except Exception:  # that slip cannot even run on these cases, and the student's function has
            return False

    passed = agreement(exercise.right)
    if all(passed):
        try:
            hint = exercise.further_test(answer)
        except Exception as error:
            return _stopped(error, "")
        count = f"all {len(cases)} test cases" if len(cases) > 1 else "the test case"
        return Verdict(False, f"Not yet. {hint}") if hint else Verdict(True, f"Correct on {count}.")

    failures = [(case, output) for case, output, is_right in zip(cases, outputs, passed) if not is_right]
    case, output = min(failures, key=lambda failure: len(_written(failure[0])))
    hints = (hint for hint, mistake in exercise.mistakes.items() if is_like(mistake))
    hint = next(hints, None) or _about_form(exercise, output, case)
    headline = f"Not yet. {hint}" if hint else f"Not yet: right on {sum(passed)} of {len(cases)} test cases."
    return Verdict(False, f"{headline}\n{_failing_case(exercise, answer, case, output)}")


def _call(function: Any, case: tuple[Any, ...]) -> Any:
    """Each call gets its own copy of the inputs, so an answer that changes them harms nothing."""
    with np.errstate(all="ignore"):  # a NaN shows in the verdict
        return function(*copy.deepcopy(case))


def _summary(exercise: Exercise, output: Any, case: tuple[Any, ...]) -> Any:
    """The numbers that are compared, or None if the output is another kind of thing."""
    try:
        return np.squeeze(np.asarray(exercise.summarise(output, *case), dtype=float))
    except TypeError, ValueError, IndexError:
        return None


def _agree(exercise: Exercise, output: Any, other: Any, case: tuple[Any, ...]) -> bool:
    given = _summary(exercise, output, case)
    wanted = _summary(exercise, other, case)
    if given is None or wanted is None or given.shape != wanted.shape:
        return False
    return bool(np.allclose(given, wanted, rtol=exercise.tolerance, atol=1e-9, equal_nan=True))


def _stopped(error: Exception, arguments: str) -> Verdict:
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    where = f" on line {own[0].lineno}" if own else ""
    given = f"\nIt was given {arguments}." if 0 < len(arguments) <= LONGEST_CASE else ""
    return Verdict(False, f"Your function stopped{where} with {type(error).__name__}: {error}{given}")


def _about_form(exercise: Exercise, output: Any, case: tuple[Any, ...]) -> str | None:
    given = _summary(exercise, output, case)
    wanted = _summary(exercise, _call(exercise.right, case), case)
    if wanted is None:
        raise TypeError("This exercise's own right answer is not made of numbers. Give it a `summarise` that is.")
    if given is None:
        return f"Your function gave a {type(output).__name__}, but the exercise asks for another kind of result."
    if given.shape == wanted.shape:
        return None
    forms = [f"an array of shape {each.shape}" if each.shape else "a single number" for each in (wanted, given)]
    return f"A test case calls for {forms[0]}, but your function gave {forms[1]}."


def _failing_case(exercise: Exercise, answer: Any, case: tuple[Any, ...], output: Any) -> str:
    arguments = _arguments(answer, case)
    if len(arguments) > LONGEST_CASE:
        shapes = ", ".join(" × ".join(map(str, value.shape)) for value in case if isinstance(value, np.ndarray))
        opening = f"It fails only on larger cases, such as one with arrays of sizes {shapes}."
    else:
        opening = f"Work this case by hand: {arguments}."
    expected = _call(exercise.right, case)
    digits = 4 if _written(expected) != _written(output) else 9
    return f"{opening}\nExpected: {_written(expected, digits):.200}\nYours: {_written(output, digits):.200}"


def _arguments(function: Any, case: tuple[Any, ...]) -> str:
    """The case, under the names that the student's function gives to its parts."""
    try:
        named = signature(function).bind(*case).arguments
    except TypeError, ValueError:
        return ", ".join(map(_written, case))
    return ", ".join(f"{name} = {_written(value)}" for name, value in named.items())


def _written(value: Any, digits: int = 4) -> str:
    """As one would write it on paper: [1, 2.5], not array([1. , 2.5])."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return f"{round(value, 12) + 0:.{digits}g}"
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if isinstance(value, list | tuple | set | range):
        return f"[{', '.join(_written(item, digits) for item in value)}]"
    return reprlib.repr(value)
