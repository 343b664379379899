"""A lesson's deck, beside the lesson itself."""

from functools import cache
from importlib import import_module

from cvlab.publish import course
from cvlab.publish.decks import source
from cvlab.publish.decks.deck import assemble

from ..lessons.lesson import load


class Deck:
    def __init__(self, number):
        self.lesson = load(number)
        self.path = course.SHIPPED_DECKS / f"{self.lesson.path.stem}.md"
        self.written = source.read(self.path)
        self.slides = assemble([self.path]).slides
        self.tests = import_module(f"{__package__}.test_{number}")

    def stops(self, name):
        """Yields the slide's explorer as the slide opens, and after each of its moves."""
        [slide] = [slide for slide in self.slides if slide["name"] == name]
        explorer = self.lesson.explorers[slide["picture"]["name"]]
        for positions in slide["stops"]:
            explorer.move(dict(zip(explorer.controls, positions)))
            yield explorer
        explorer.at()

    def values(self, name):
        """The controls' values at each of the slide's stops."""
        return [dict(explorer.values) for explorer in self.stops(name)]

    def readouts(self, name):
        return [explorer.readout for explorer in self.stops(name)]


load_deck = cache(Deck)


def prose_of(slides):
    """All that the room reads or is told, but for the promises of the moves."""
    return "\n".join(f"{slide.title}\n{slide.body}\n{slide.settings.get('notes', '')}" for slide in slides)
