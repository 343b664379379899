import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.lessons.claims", "tests.lessons.sweep")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=5000)
settings.load_profile("seeded")

# Recordings are kept from one run of the tests to the next, apart from the user's own.
os.environ.setdefault("CVLAB_CACHE", str(Path(__file__).parents[1] / ".cvlab_cache"))
