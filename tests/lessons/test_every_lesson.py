"""What must hold of every notebook."""

from importlib import import_module
from unittest.mock import patch

import pytest

import cvlab
from cvlab.publish import course, runner
from cvlab.quizzes import Exercise, Poll

from .lesson import frame, load
from .sweep import sweep


@pytest.fixture(params=[path.name[:2] for path in course.lessons()])
def lesson(request):
    return load(request.param)


def test_every_control_works(lesson):
    assert lesson.explorers
    for name, explorer in lesson.explorers.items():
        sweep(explorer)
        assert frame(explorer) == lesson.first_frames[name], "a later cell or an earlier frame changed it"


def test_an_explorers_cell_can_be_run_again_after_all_the_others(lesson):
    for name, first in lesson.first_frames.items():
        [source] = [cell["source"] for cell in lesson.cells if f"\ndef {name}(" in cell["source"]]
        with patch.dict(lesson.names) as names:
            exec(source, names)
            assert frame(names[name]) == first, name


def test_form(lesson):
    polls, exercises = lesson.keys("poll"), lesson.keys("check")
    assert {*polls, *exercises} == {name for name, value in lesson.quiz.items() if isinstance(value, Poll | Exercise)}
    assert sum("main" in runner.tags(cell) for cell in lesson.cells) == 1
    assert sum("exercise" in runner.tags(cell) for cell in lesson.cells) == len(exercises)
    if lesson.number != "00":
        assert len(polls) >= 2 and len(exercises) >= 3


def test_stored_outputs(lesson):
    text = lesson.path.read_text(encoding="utf-8")
    assert "vnd.jupyter.widget" not in text and len(text) < 500_000
    pictures = [o["data"] for cell in lesson.cells for o in cell.get("outputs", []) if "image/png" in o.get("data", {})]
    assert pictures and all(len("".join(picture["text/plain"])) > 20 for picture in pictures)
    assert not [reply for key in lesson.keys("poll") for reply in lesson.quiz[key].options.values() if reply in text]


def test_untouched_exercises_are_calm_and_solutions_pass(lesson):
    for key in lesson.keys("check"):
        assert cvlab.check(f"{lesson.number}.{key}", lesson.names[key]).right is None
        assert lesson.check(key, lesson.solution(key)).right, key


def test_each_listed_mistake_gets_its_own_hint(lesson):
    """MISTAKES spoils each printed solution as a student might, in the order of the exercise's hints."""
    mistakes = import_module(f"{__package__}.test_{lesson.number}").MISTAKES
    for key in lesson.keys("check"):
        for hint, mistake in zip(lesson.quiz[key].mistakes, mistakes[key], strict=True):
            code = lesson.solution(key) if isinstance(mistake, tuple) else f"{key} = {mistake}"
            for old, new in zip(mistake[::2], mistake[1::2]) if isinstance(mistake, tuple) else ():
                assert old in code
                code = code.replace(old, new)
            verdict = lesson.check(key, code)
            assert (verdict.right, verdict.message) == (False, f"Not yet. {hint}")


def test_other_correct_answers_pass(lesson):
    for key, code in import_module(f"{__package__}.test_{lesson.number}").OTHER_ANSWERS.items():
        assert lesson.check(key, f"{key} = {code}").right, key
