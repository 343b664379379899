import numpy as np
from pytest import approx

from ..lessons.claims import says
from ..lessons.test_09 import gaps

GIVEN = ["steps of variance 1"]


@says(
    "only about half of the kept features are in the shaded corners",
    "All 100 features are kept, so there is no choice to leak through, and the curves meet",
)
def test_choosing_features(deck):
    lesson = deck.lesson
    _, inside, few = deck.values("selection")
    assert not inside["choose_first"]
    train = lesson.first_train
    kept = lesson.strongest(lesson.noise[train, : inside["p"]], lesson.ill[train])
    assert np.mean(lesson.in_training[kept] * lesson.in_validation[kept] > 0) == approx(0.5, abs=0.1)
    assert sorted(lesson.strongest(lesson.noise[:, : few["p"]], lesson.ill)) == list(range(few["p"]))
    assert lesson.selection_error(few["p"], True) == lesson.selection_error(few["p"], False)


@says(
    "The lines get longer, as every validation row copies from someone else",
    "With folds by row, a second visit is enough to open the leak",
)
def test_grouping_the_visits(deck):
    lesson = deck.lesson
    by_row, by_person, second = deck.values("groups")
    lengths = []
    for values in by_row, by_person:
        train, held_out = lesson.clinic_folds(**values)[0]
        distances = np.linalg.norm(lesson.readings[0][held_out, None] - lesson.readings[0][train], axis=2)
        lengths.append(distances.min(axis=1).mean())
    assert lengths[1] > 3 * lengths[0]
    assert not np.isin(lesson.person[held_out], lesson.person[train]).any()
    assert second == {"grouped": False, "visits": 2}
    assert lesson.clinic_error(**second) < lesson.clinic_error(1, False) / 2


@says(
    "The predictions are level: each copies the last day before the block",
    "The last block has more training days, but its MSE is still near the real forecast's",
)
def test_forward_splits(deck):
    lesson = deck.lesson
    _, middle, last = (lesson.schemes[values["scheme"]][values["split"] - 1] for values in deck.values("forward"))
    assert set(lesson.nearest_day(*middle)) == {middle[1][0] - 1}
    assert len(last[0]) > len(middle[0]) and last[1][-1] == lesson.past[-1]
    assert lesson.walk_mse([last]) == approx(lesson.walk_mse([(lesson.past, lesson.future)]), rel=0.1)


@says("Shuffled folds: $d$ is usually 1", "Forecasting the next 20 days: $d$ averages 10.5")
def test_the_distances(deck):
    lesson = deck.lesson
    assert np.mean(gaps(lesson.shuffled) == 1) > 0.9
    ahead = gaps([(lesson.past, lesson.future)])
    assert (len(ahead), ahead.mean()) == (20, 10.5)


@says("the stump is at least as good as CV said", "The cut moves to the temperature")
def test_the_doses(deck):
    lesson = deck.lesson
    _, late, alone = deck.values("target")
    columns = lesson.feature_sets[late["features"]]
    estimate = lesson.hospital_estimate(lesson.hospital_splits["folds by patient"], columns)
    assert lesson.error_in_use(late["day"], columns) <= estimate
    assert lesson.records(late["day"] - 1)[:, 1].any()  # treatment has begun, so the result is known
    assert alone["day"] == 0
    assert (lesson.temperature[lesson.old] == lesson.table[:, lesson.feature_sets[alone["features"]]].T).all()
