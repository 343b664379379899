import numpy as np
from scipy import ndimage

import cvlab

from ..lessons.claims import says
from ..lessons.test_01 import both_errors, knn_errors, mse, parabolas, rare_counts

GIVEN = ["A common split is into halves"]


@says("The parabola lowers both errors", "the validation MSE is over a million", "the gap nearly closes")
def test_the_degrees(deck):
    line, parabola, wild, tamed = (np.array(both_errors(deck.lesson, **at)) for at in deck.values("overfitting"))
    assert (parabola < line).all()
    assert wild[0] < parabola[0] and wild[1] > 1e6
    assert 1 < tamed[1] / tamed[0] < 1.05


@says(
    "The same regions make",
    "Most of the patches go. The training error rises, but the validation error falls",
    "Now it underfits: both errors are over 30%",
)
def test_the_neighbours(deck):
    def patches(k):
        _, regions, _ = deck.lesson.regions_and_mistakes(k)
        return sum(ndimage.label(regions == side, np.ones((3, 3)))[1] for side in (0, 1)) - 2

    start, *ks = (values["k"] for values in deck.values("neighbours"))
    small, middle, large = (np.array(knn_errors(deck.lesson, k)) for k in ks)
    assert start == ks[0] and patches(ks[1]) < patches(ks[0]) / 2
    assert middle[0] > small[0] == 0 and middle[1] < small[1]
    assert (large > 0.3).all() and (large > middle).all()


@says("gives the parabola its lowest estimate", "gives the parabola its highest estimate")
def test_the_extreme_splits(deck):
    _, lowest, highest = (values["split"] - 1 for values in deck.values("lottery"))
    estimates = parabolas(deck.lesson, 0.5)
    assert (lowest, highest) == (estimates.argmin(), estimates.argmax())


@says("the band is more than three times as wide", "every degree does worse, and the flexible ones far worse")
def test_the_fractions_held_out(deck):
    halves, small, large = (deck.lesson.errors_of_splits(values["alpha"]) for values in deck.values("size"))
    wide, narrow = (np.ptp(np.percentile(errors[:, 1], [5, 95])) for errors in (small, halves))
    assert wide > 3 * narrow
    worse = np.median(large, axis=0) / np.median(halves, axis=0)
    assert (worse > 1).all() and worse[:2].max() < 1.1 and worse[6:].min() > 2


@says("Old and new cars are now on both sides, and the estimate falls")
def test_the_shuffle(deck):
    in_order, shuffled = (deck.lesson.hold_out_the_end(**values) for values in deck.values("sorted"))
    years = deck.lesson.cars.column("year")
    assert years[in_order[0]].max() <= years[in_order[1]].min()
    assert all(set(years[side]) == set(years) for side in shuffled)
    assert mse(deck.lesson, *shuffled, 2) < mse(deck.lesson, *in_order, 2)


@says(
    "No malignant tumour is held out, so calling everything benign makes no mistakes",
    "Every split now holds out 2 of the 10",
)
def test_the_rare_class(deck):
    lesson = deck.lesson
    _, plain, stratified = deck.values("rare")
    assert "holds out 0 of" in deck.readouts("rare")[1]
    split = cvlab.subsample(len(lesson.kept), plain["alpha"], repeats=500)[plain["split"] - 1]
    assert cvlab.cross_validate(cvlab.Majority(), lesson.X[lesson.kept], lesson.labels[lesson.kept], [split]).error == 0
    assert set(rare_counts(lesson, stratified["alpha"], stratified["stratified"])) == {2} and len(lesson.rare) == 10
