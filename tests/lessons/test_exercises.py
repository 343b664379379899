"""Every exercise passes what is right, rejects what is not, and says something true and useful about it."""

import ast
import copy
import warnings

import numpy as np
import pytest

import cvlab

from .mutants import mutants


def functions(lesson):
    return [key for key in lesson.keys("check") if lesson.quiz[key].cases is not None]


def defined(lesson, key, code):
    """An answer may use the lesson's imports of numpy and cvlab, and nothing else of the notebook's."""
    names = {}
    for node in ast.parse(lesson.source("code")).body:
        if isinstance(node, ast.Import | ast.ImportFrom) and ast.unparse(node).split()[1] in ("numpy", "cvlab"):
            exec(ast.unparse(node), names)
    exec(code, names)
    return names[key]


def test_untouched_exercises_are_calm_and_pasted_solutions_pass(each_lesson):
    for key in each_lesson.keys("check"):
        full_key = f"{each_lesson.number}.{key}"
        solution = each_lesson.solution(key)
        assert cvlab.check(full_key, each_lesson.names[key]).right is None
        assert solution.endswith(f'cvlab.check("{full_key}", {key})\n'), "pasting this would lose the check"
        assert cvlab.check(full_key, defined(each_lesson, key, solution)).right, key


def test_each_listed_mistake_gets_its_own_hint(each_lesson):
    """MISTAKES spoils each printed solution as a student might, in the order of the exercise's hints."""
    for key in each_lesson.keys("check"):
        for hint, mistake in zip(each_lesson.quiz[key].mistakes, each_lesson.tests.MISTAKES[key], strict=True):
            code = each_lesson.solution(key) if isinstance(mistake, tuple) else f"{key} = {mistake}"
            for old, new in zip(mistake[::2], mistake[1::2]) if isinstance(mistake, tuple) else ():
                assert old in code
                code = code.replace(old, new)
            verdict = each_lesson.check(key, code)
            assert (verdict.right, verdict.message.split("\n")[0]) == (False, f"Not yet. {hint}")


def test_other_correct_answers_pass(each_lesson):
    for key, answers in each_lesson.tests.OTHER_ANSWERS.items():
        for code in answers:
            verdict = each_lesson.check(key, f"{key} = {code}")
            assert verdict.right, f"{code}\n{verdict}"


def agree(exercise, one, other, cases):
    def summary(function, case):
        return np.squeeze(np.asarray(exercise.summarise(function(*copy.deepcopy(case)), *case), dtype=float))

    try:
        pairs = ((summary(one, case), summary(other, case)) for case in cases)
        return all(a.shape == b.shape and np.allclose(a, b, exercise.tolerance, 1e-9, equal_nan=True) for a, b in pairs)
    except Exception:
        return False


@pytest.fixture
def quietly():
    with warnings.catch_warnings(action="ignore"):
        yield


def test_every_mutant_that_really_differs_is_rejected_with_true_help(each_lesson, quietly):
    """Whether two functions really differ is settled on 60 fresh cases, which the check has never seen."""
    faults = []
    for key in functions(each_lesson):
        exercise = each_lesson.quiz[key]
        fresh = [each_lesson.tests.FRESH_CASES[key](np.random.default_rng(seed)) for seed in range(1000, 1060)]
        solution = each_lesson.solution(key)
        assert agree(exercise, defined(each_lesson, key, solution), exercise.right, fresh), key
        imports = defined(each_lesson, key, solution).__globals__
        wrong = []
        for code in mutants(solution, key):
            names = dict(imports)
            exec(code, names)
            verdict = cvlab.check(exercise, names[key])
            if verdict.right and not agree(exercise, names[key], exercise.right, fresh):
                faults.append(f"This passes, but is wrong:\n{code}")
            for hint, mistake in exercise.mistakes.items():
                if hint in verdict.message and not agree(exercise, names[key], mistake, fresh):
                    faults.append(f"This is told {hint!r}, but does something else:\n{code}")
            if "Expected:" in verdict.message:
                wrong.append(verdict.message)
        by_hand = sum("by hand" in message for message in wrong)
        if by_hand < 0.9 * len(wrong):
            faults.append(
                f"{key}: only {by_hand} of {len(wrong)} wrong results fail a case that is small enough to show"
            )
    assert not faults, "\n\n".join(faults)
