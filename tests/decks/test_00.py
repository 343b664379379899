import numpy as np

from ..lessons.claims import says

GIVEN = []


@says("This line is too steep", "hardly better than the flat line's", "The marker reaches the ring")
def test_the_slopes(deck):
    flat, steep, best = (values["slope"] for values in deck.values("slope"))
    assert steep < np.polyfit(deck.lesson.x, deck.lesson.y, 1)[0]
    assert 0.9 < deck.lesson.mse(steep) / deck.lesson.mse(flat) < 1
    assert best == min(deck.lesson.slopes, key=deck.lesson.mse)
