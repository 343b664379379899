import numpy as np
from pytest import approx

from ..lessons.claims import assert_reads, says
from ..lessons.test_03 import KS, claimed_sd, curve, folds, refitted, relative_bias, sd

GIVEN = [
    "1,000 simulated data sets",
    "on 40 rows",
    "K = 40 is leave-one-out",
    "1. One fold",
    "2. CV, new",
    "3. CV, reshuffled",
]


def row(deck, name, start):
    """The cells after the first, in the row of the slide's table that starts with these words."""
    [slide] = [slide for slide in deck.written if slide.settings["name"] == name]
    [line] = [line for line in slide.body.splitlines() if line.startswith(f"| {start}")]
    return line.split("|", 2)[2]


@says(
    "CV is pessimistic, and less so with a larger K",
    "CV is pessimistic whenever more rows help, and a larger K shrinks that bias",
    "CV's **bias** is the curve's height at m minus its height at n",
    "with K = 2 the bias is 23.2% of the test error",
    "the bias falls to 4.8%",
    "The lines on the right almost coincide, but the histogram is still wide",
)
def test_the_bias_shrinks(deck):
    stops = deck.values("bias")
    assert stops[0] == {"n": 40, "K": 2}
    assert [f"{relative_bias(**values):.1%}" for values in stops] == ["23.2%", "4.8%", "2.1%"]
    estimates = [deck.lesson.cv_estimates(**values) for values in stops]
    gaps = [each.mean() - curve(40) for each in estimates]
    assert gaps[0] > gaps[1] > gaps[2] > 0
    assert gaps == approx([curve(40) * relative_bias(**values) for values in stops], abs=0.03)
    assert gaps[2] < 0.15 * estimates[2].std()


@says(
    "One fold gets noisier, but CV need not",
    "The top strip widens, the middle one narrows",
    "the bottom one collapses",
    "the middle strip is still wide",
)
def test_the_three_strips(deck):
    before, after = (np.std(deck.lesson.three_kinds(values["K"]), axis=1) for values in deck.values("spread"))
    assert after[0] > 2 * before[0] and 0.25 < after[1] < 0.7 * before[1]
    assert before[2] > 0.3 and after[2] < 1e-9


@says(
    "The thick curve is nearly level",
    "Now the sd rises with K",
    "A large K is not always unstable",
    "Its spread across data sets can fall or rise with K",
)
def test_the_stumps_spread_goes_either_way(deck):
    falling, level, rising = (np.array(deck.lesson.stump_spread(values["noise"])) for values in deck.values("stump"))
    assert falling[-1] < 0.9 * falling[0] and np.ptp(level) < 0.17 * level.mean() and (np.diff(rising) > 0).all()


@says(
    "Your own folds can understate the spread",
    "| Least squares, K = 10 | 0.27 | 0.31 |",
    "| Stump on random labels, leave-one-out | 0.08 | 0.17 |",
)
def test_what_the_folds_claim(deck):
    linear = refitted(deck.lesson.X, deck.lesson.y, folds(10))
    for start, errors in ("Least squares", linear), ("Stump", deck.lesson.stump_errors(0.5, 40)):
        assert_reads(row(deck, "folds", start), claimed_sd(errors), sd(errors))
        assert claimed_sd(errors) < sd(errors)


@says(
    "The histogram narrows, but the ring stays above the line for 10-fold CV",
    "The lines on the left move apart",
    "whether the spread is heading for zero. It is not",
)
def test_repeats_reduce_only_the_spread(deck):
    once, often, halves = (deck.lesson.subsampled(at["alpha"])[:, at["repeats"] - 1] for at in deck.values("repeats"))
    assert once.std() / 2 > often.std() > deck.lesson.cv_estimates(40, 10).std()
    assert often.std() > 0.9 * deck.lesson.subsampled(0.1)[:, 19].std()
    for estimates, m in (once, 36), (often, 36), (halves, 20):
        assert estimates.mean() == approx(curve(m), abs=3 * estimates.std() / len(estimates) ** 0.5)
    assert halves.mean() - curve(40) > 5 * abs(often.mean() - curve(40))


@says(
    "more folds than that gain little",
    "| Folds K, which cost a fit each | 2 | **5** | **10** | 20 | 40 |",
    "| Bias, as a share of the test error | 23.2% | **4.8%** | **2.1%** | 1.0% | 0.5% |",
    "| sd of CV across data sets | 0.49 | **0.34** | **0.31** | 0.30 | 0.29 |",
    "Start with K = 5 or 10",
)
def test_the_table_of_bias_spread_and_cost(deck):
    biases = [100 * relative_bias(K) for K in KS]
    spreads = [sd(refitted(deck.lesson.X, deck.lesson.y, folds(K))) for K in KS]
    assert_reads(row(deck, "choose", "Folds"), *(len(folds(K)) for K in KS))
    assert_reads(row(deck, "choose", "Bias"), *biases)
    assert_reads(row(deck, "choose", "sd"), *spreads)
    for two, _, ten, _, loo in biases, spreads:
        assert ten - loo < 0.1 * (two - loo)
