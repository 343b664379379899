import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.lessons.claims", "tests.lessons.sweep")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=5000)
settings.load_profile("seeded")
