"""The decks for the two lectures."""

import pytest

from cvlab.publish import course
from cvlab.publish.decks import source
from cvlab.publish.decks.deck import assemble

from ..lessons import claims
from .deck import prose_of

ORDERS = {
    "lecture_cross_validation": ["01", "04", "08", "02", "03"],
    "lecture_linear_regression": ["01", "02", "06", "03", "08", "07", "11", "05"],
}


@pytest.mark.parametrize("name", ORDERS)
def test_a_lecture_has_its_order_and_about_35_minutes_of_demos_and_polls(name):
    path = course.SHIPPED_DECKS / f"{name}.md"
    parts = source.read(path)
    assert list(dict.fromkeys(part.lesson for part in parts if isinstance(part, source.Reuse))) == ORDERS[name]
    assert 32 <= sum(slide["minutes"] for slide in assemble([path]).slides if slide["poll"] or slide["stops"]) <= 38
    own = prose_of(part for part in parts if isinstance(part, source.Slide))
    assert not claims.unbacked(own, [], []), "make claims in the lessons' decks, where they are tested"
