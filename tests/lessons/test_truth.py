"""Nothing that a lesson claims goes untested."""

from . import claims


def test_every_quoted_passage_is_in_the_lesson(each_lesson):
    phrases = [*claims.shown(each_lesson), *each_lesson.tests.GIVEN]
    missing = [phrase for phrase in phrases if phrase not in each_lesson.prose()]
    assert not missing, "The lesson does not say:\n" + "\n".join(missing)
    assert not [phrase for phrase in phrases if claims.is_bare(phrase)], "quote a few words around it"


def test_every_formula_recap_claim_and_number_has_evidence(each_lesson):
    unbacked = claims.unbacked(each_lesson.prose(), claims.shown(each_lesson), each_lesson.tests.GIVEN)
    assert not unbacked, "No test vouches for:\n" + "\n".join(unbacked)


def test_every_polls_answer_is_what_a_computation_gives(each_lesson):
    marked = {key: each_lesson.quiz[key].answer for key in each_lesson.keys("poll")}
    assert marked == each_lesson.tests.poll_answers(each_lesson)
