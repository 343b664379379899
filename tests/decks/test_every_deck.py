"""What must hold of every lesson's deck. docs/contributing.md says how a deck's claims are tied to tests."""

import re
from itertools import pairwise

import numpy as np

from ..lessons import claims
from .deck import prose_of

FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


def own_phrases(deck):
    tests = [test for name, test in vars(deck.tests).items() if name.startswith("test_")]
    return [phrase for test in tests for phrase in getattr(test, "phrases", ())]


def promises(deck):
    return [move["see"] for slide in deck.slides for move in slide["moves"]]


def test_each_slide_has_a_name_its_minutes_and_notes(each_deck):
    assert len(each_deck.slides) == len(each_deck.written), "show each poll and picture, or list it under `skip`"
    names = [slide["name"] for slide in each_deck.slides]
    assert all(names) and len(set(names)) == len(names)
    assert all(slide["minutes"] and slide["notes"] for slide in each_deck.slides)
    assert all(slide["moves"] for slide in each_deck.slides if slide["stops"] and not slide["poll"])


def test_the_warnings_about_the_lectures_slides_are_kept(each_deck):
    assert prose_of(each_deck.written).count("On the slides") >= each_deck.lesson.prose().count("On the slides")


def test_every_formula_number_and_verdict_has_evidence(each_deck):
    """A passage that is quoted from the lesson has the lesson's evidence."""
    prose = prose_of(each_deck.written)
    own = [*own_phrases(each_deck), *each_deck.tests.GIVEN]
    assert not [phrase for phrase in own if phrase not in "\n".join([prose, *promises(each_deck)])]
    assert not list(filter(claims.is_bare, own)), "quote a few words around it"
    shown = [*claims.shown(each_deck.lesson), *own_phrases(each_deck)]
    unbacked = claims.unbacked(prose, shown, [*each_deck.lesson.tests.GIVEN, *each_deck.tests.GIVEN])
    assert not unbacked, "No test vouches for:\n" + "\n".join(unbacked)


def test_each_move_shows_what_it_promises(each_deck):
    """The picture changes. The promise's figures are on the screen after the move, and its other claims have tests."""
    own = own_phrases(each_deck)
    for slide in filter(lambda slide: slide["moves"], each_deck.slides):
        screens = []
        for explorer in each_deck.stops(slide["name"]):
            setting = explorer.setting
            texts = [setting.options[name][position].text for name, position in setting.positions.items()]
            screens.append((np.asarray(explorer.picture(), int), " ".join([explorer.readout, *texts])))
        for move, ((before, _), (after, text)) in zip(slide["moves"], pairwise(screens), strict=True):
            assert np.mean(abs(after - before).max(axis=2) > 30) > 0.001, f"{move['words']} changes nothing visible"
            untested = claims.without(move["see"], own)
            assert set(FIGURE.findall(untested)) <= set(FIGURE.findall(text)), f"{move['see']}\n{text}"
            assert not claims.unbacked(FIGURE.sub("", untested), [], each_deck.tests.GIVEN), move["see"]
            assert untested != move["see"] or FIGURE.search(untested), f"Nothing tests: {move['see']}"
