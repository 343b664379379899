import pytest


@pytest.fixture(scope="module")
def lesson(request):
    """In test_04.py, lesson 04."""
    from .lesson import load

    return load(request.module.__name__[-2:])
