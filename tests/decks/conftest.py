import pytest

from cvlab.publish import course

from .deck import load_deck


@pytest.fixture(scope="module")
def deck(request):
    """In test_04.py, the deck of lesson 04."""
    return load_deck(request.module.__name__[-2:])


@pytest.fixture(params=[path.name[:2] for path in course.lessons()])
def each_deck(request):
    return load_deck(request.param)
