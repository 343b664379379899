import pytest

from cvlab.publish import course

from .lesson import load


@pytest.fixture(scope="module")
def lesson(request):
    """In test_04.py, lesson 04."""
    return load(request.module.__name__[-2:])


@pytest.fixture(params=[path.name[:2] for path in course.lessons()])
def each_lesson(request):
    return load(request.param)
