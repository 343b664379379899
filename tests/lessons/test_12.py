from functools import cache
from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import cvlab

from .claims import assert_reads, says

MISTAKES = {
    "rows_needed": [
        "0.09 / 0.01**2",
        "1.96 * 0.09 / 0.01**2",
        "4 * 0.09 / 0.01**2",
        "np.ceil(1.96**2 * 0.09 / 0.005**2)",
        "np.ceil(1.96**2 * 0.1 / 0.01**2)",
        "round(1.96**2 * 0.09 / 0.01**2)",
        "1.96**2 * 0.09 / 0.01**2",
    ],
    "coverage": [
        ("mean", "sum"),
        ("<=", ">"),
        ("np.abs(estimates - truth)", "estimates - truth"),
        ("np.abs(estimates - truth)", "truth - estimates"),
        ("<=", "<"),
        ("z * ", ""),
        ("z * ", "1.96 * "),
    ],
    "bootstrap_standard_error": [
        ("ddof=1", ""),
        (".std", ".var"),
        (".mean", ".sum"),
        ("axis=1", "axis=0"),
        ("ddof=1)", "ddof=1) / np.sqrt(len(means))"),
        ("ddof=1)", "ddof=1) / np.sqrt(len(losses))"),
        (".mean(axis=1)", ""),
        ("losses[picks]", "picks"),
    ],
    "corrected_lead": [
        (" + 1 / (K - 1)", ""),
        ("second - first", "first - second"),
        ("leads.mean()", "abs(leads.mean())"),
        ("(K - 1)", "K"),
        ("len(leads)", "K"),
        ("ddof=1", ""),
        ("leads.std(ddof=1)", "np.hypot(first.std(ddof=1), second.std(ddof=1))"),
        ("(K - 1)", "4"),
    ],
}
OTHER_ANSWERS = {
    "rows_needed": ["3458", "int(1.96**2 * 0.09 / 0.01**2) + 1"],
    "coverage": ["lambda es, ses, t, z: sum(e - z * se <= t <= e + z * se for e, se in zip(es, ses)) / len(es)"],
    "bootstrap_standard_error": ["lambda losses, picks: np.std([sum(losses[p]) / len(p) for p in picks], ddof=1)"],
    "corrected_lead": [
        "lambda a, b, K: (b.mean() - a.mean()) / np.sqrt(np.var(a - b, ddof=1) * (1 / a.size + 1 / K / (1 - 1 / K)))"
    ],
}


def fresh_intervals(rng):
    """Whole numbers, so that the truth is sometimes exactly at an end."""
    count = rng.integers(3, 40)
    return 1.0 * rng.integers(-9, 10, count), 1.0 * rng.integers(1, 4, count), rng.integers(-3, 4), rng.integers(1, 4)


def fresh_resamples(rng):
    n = rng.integers(3, 30)
    return rng.random(n), rng.integers(n, size=(rng.integers(3, 30), n))


def fresh_fold_errors(rng):
    K = int(rng.integers(2, 11))
    return *rng.random((2, K * rng.integers(2, 6))), K


FRESH_CASES = {
    "coverage": fresh_intervals,
    "bootstrap_standard_error": fresh_resamples,
    "corrected_lead": fresh_fold_errors,
}
OTHER_DATA = [
    """
from sklearn.datasets import load_wine

X, y = load_wine(return_X_y=True)
"""
]
GIVEN = [
    # Names and definitions.
    "A 95% interval\n", "The 95% describes", "coverage is 95% gives a **95% confidence interval**",
    "Writing $z$ for 1.96", "1 if the stump gets it wrong, and 0 if", "losses that are 0 or 1", "keep the middle 95%",
    "plus or minus 1.96 times", "luck of two kinds", "wrong in two ways", "does not contain zero",
    "does not contain **zero**", "Two least squares models", "Where the true lead is zero",
    "The multiplier 1.96", "Bengio (2003)", "Grandvalet (2004)", "`ddof=1`",
    # Settings.
    "comes out at 6%", "a quarter of the rows", "2,000 test sets", "number between 0 and 1",
    "1,000 data sets of 100 rows", "five independent", "noise with sd 1", "5 folds and 20 repeats",
    "noise of variance 1, lesson", "300 of the data sets", "from two features", "models, and 10 repeats",
    "two classifiers", "the first with $k = 5$ and the second with $k = 1$", "error rate of 0.1",
    "reach 0.01 to each side", "Use 1.96,",
    # Questions, and the options of polls.
    "coverage close to 95%?", "from 1 repeat to 20", "the 20 repeats gained, for 20 times", "At 10 repeats, switch",
    "a true lead of 0.", "with 10 repeats. How often is a true lead of 1 found?", "measured on 100 test rows",
    "?\n150\n200\n400\n10,000\n", "true error is 2%, and we test it on 50 rows", "error ± 1.96 standard errors",
    "errors ± 1.96 sd/√S", "on 100 rows, with 10 repeats of 5-fold CV",
    *(f"About {share}% of the time" for share in (5, 20, 35, 50, 65, 95)),
]  # fmt: skip

K = 5
TRUTH = (1 + 1 / 80) * 78 / 73
SEEDS = range(1, 4)


def exact_coverage(make_interval, truth, n):
    """From the binomial distribution, with no simulation."""
    mistakes = np.arange(n + 1)
    low, high = make_interval(mistakes / n, n)
    return stats.binom.pmf(mistakes, n, truth) @ ((low <= truth) & (truth <= high))


def claimed(errors, repeats, ratio=0):
    """Each data set's standard error. The ratio is 0 for the naive one, and 1/4 for the corrected."""
    return np.sqrt(errors[:, : K * repeats].var(axis=1, ddof=1) * (1 / (K * repeats) + ratio))


def estimates(errors, repeats):
    return errors[:, : K * repeats].mean(axis=1)


def covered(errors, truth, repeats, ratio=0, z=1.96):
    return np.mean(abs(estimates(errors, repeats) - truth) <= z * claimed(errors, repeats, ratio))


def declared(leads, repeats, ratio=0):
    return 1 - covered(leads, 0, repeats, ratio)


@cache
def other_errors(seed):
    """The lesson's least squares world, with other data and other folds."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(2000, 100, 5))
    y = X.sum(axis=2) + rng.normal(size=(2000, 100))
    return cvlab.cross_validate_many(cvlab.LeastSquares(), X, y, cvlab.kfold(100, K, repeats=20, seed=seed))


@cache
def other_contest(seed, true_lead):
    """Both models' fold errors, with other data and other folds."""
    x1, x2, noise = np.random.default_rng(seed).normal(size=(3, 2000, 100))
    y = np.sqrt(1 + true_lead / (81 / 80 * 78 / 77)) * x1 + x2 + noise
    splits = cvlab.kfold(100, K, repeats=10, seed=seed)
    return [cvlab.cross_validate_many(cvlab.LeastSquares(), x[:, :, None], y, splits) for x in (x1, x2)]


def other_leads(seed, true_lead):
    first, second = other_contest(seed, true_lead)
    return second - first


@cache
def coin_flip_errors(seed):
    x, coins = np.random.default_rng(seed).random((2, 1000, 100))
    splits = cvlab.kfold(100, K, repeats=10, seed=seed)
    return cvlab.cross_validate_many(cvlab.Stump(), x[:, :, None], coins < 0.5, splits)


def results(lesson):
    errors = lesson.fold_errors
    real = {repeats: estimates(errors, repeats).std() for repeats in (1, 20)}
    folds = np.sqrt(np.mean([np.var([row[i : i + K].mean() for i in range(0, 100, K)], ddof=1) for row in errors]))
    corrected = [covered(errors, TRUTH, repeats, 1 / 4) for repeats in range(1, 21)]
    at_one = np.sqrt(np.mean(claimed(errors, 1, 1 / 4) ** 2))
    power = {repeats: declared(lesson.simulated_leads(1), repeats, 1 / 4) for repeats in (1, 10)}
    widening = np.mean(claimed(errors, 10, 1 / 4) / claimed(errors, 10))
    plenty = exact_coverage(lesson.normal_interval, 0.1, 500)
    t = stats.t.ppf(0.975, [5 - 1, 50 - 1])
    rows = next(n for n in range(1, 9999) if 1.96 * np.sqrt(0.09 / n) <= 0.01)
    return [
        f"no mistake in 50 rows is $0.98^{{50}} = {stats.binom.pmf(0, 50, 0.02):.2f}$",
        f"reach up to {stats.binomtest(0, 50).proportion_ci(method='wilson').high:.1%}",
        f"With 500 rows and a true error of 10%, its coverage is {plenty:.0%}",
        f"With {lesson.losses.sum():.0f} mistakes",
        f"trained on $m = {len(lesson.splits[0][0])}$ rows",
        f"coverage falls from {covered(errors, TRUTH, 1):.0%} to {covered(errors, TRUTH, 20):.0%}",
        f"luck of the folds falls from {folds:.3f} to {folds / 20**0.5:.3f}",
        f"only falls from {real[1]:.3f} to {real[20]:.3f}",
        rf"$\sqrt{{1 + 50/4}} = {widening:.1f}$ times as wide",
        f"coverage goes from {covered(errors, TRUTH, 10):.0%} to {corrected[9]:.0%}",
        f"stays between {min(corrected):.0%} and {max(corrected):.0%}",
        f"standard error of {at_one:.2f} here, against the real {real[1]:.2f}",
        f"false alarm in {declared(lesson.simulated_leads(0), 1):.0%} of",
        f"power is {power[10]:.0%}, and with a single repeat it is {power[1]:.0%}",
        rf"$1.96\sqrt{{e(1 - e)/n}}$, equal to 0.01, and solve for $n$. It takes {rows:,} rows",
        f"$S - 1$, which is called the degrees of freedom. It is {t[0]:.2f} for 5 splits and {t[1]:.2f} for 50",
    ]


def nearest(options, value):
    return min(options, key=lambda option: abs(options[option] - value))


def poll_answers(lesson):
    shrinkage = {f"{n:,}": stats.binom.std(n, 0.1) / n / 0.03 for n in (150, 200, 400, 10_000)}
    rare = {f"About {share}% of the time": share / 100 for share in (35, 65, 95)} | {"Every time": 1}
    trends = {"Less and less often": -0.1, "About as often as before": 0, "More and more often": 0.1}
    powers = {f"About {share}% of the time": share / 100 for share in (5, 20, 50)} | {"Nearly every time": 0.97}
    change = covered(lesson.fold_errors, TRUTH, 20) - covered(lesson.fold_errors, TRUTH, 1)
    return {
        "more_test_rows": nearest(shrinkage, 0.5),
        "rare_mistakes": nearest(rare, exact_coverage(lesson.normal_interval, 0.02, 50)),
        "more_repeats": nearest(trends, change),
        "real_difference": nearest(powers, declared(lesson.simulated_leads(1), 10, 1 / 4)),
    }


@says(
    r"\text{SE} = \frac{\text{sd(losses)}}{\sqrt n}",
    "four times the rows to halve the standard error",
    "That halves the variance",
    "cut the distance to a tenth",
    "A standard error is the sd of an estimate over new samples. For a mean of independent losses it is sd(losses)/√n",
)
def test_the_standard_error_is_the_sd_of_the_mean(lesson):
    losses = np.random.default_rng(1).exponential(size=(10_000, 400))
    sd = {n: losses[:, :n].mean(axis=1).std() for n in (4, 100, 200, 400)}
    assert lesson.standard_error(losses[:, :100]).mean() == approx(sd[100], rel=0.03)
    assert lesson.standard_error(lesson.losses) == approx(stats.sem(lesson.losses))
    assert [sd[400] / sd[100], (sd[200] / sd[100]) ** 2, sd[400] / sd[4]] == approx([0.5, 0.5, 0.1], rel=0.05)


@says(
    "within 1.96 sd of its mean 95% of the time",
    r"within 1.96 standard errors of $\theta$ for about 95% of test sets",
    r"e \pm 1.96 \times \text{SE}",
)
def test_the_normal_interval_covers_when_there_are_plenty_of_mistakes(lesson):
    assert lesson.interval(3, 2) == approx(stats.norm.interval(0.95, 3, 2), abs=1e-3)
    assert exact_coverage(lesson.normal_interval, 0.3, 1000) == approx(0.95, abs=0.005)


@says("A loss that is 0 or 1 equals its own square", "$e - e^2 = e(1 - e)$", "divides by $n - 1$, which matters little")
def test_the_variance_of_right_and_wrong(lesson):
    e = lesson.losses.mean()
    assert lesson.losses.var() == approx(e - e**2) == e * (1 - e)
    assert lesson.normal_interval(e, len(lesson.losses)) == approx(lesson.normal, abs=2e-4)


@says(
    "That is far below 95%",
    "Then $e = 0$, the standard error is 0, and the interval runs from 0 to 0",
    "it can even reach below zero",
    "More mistakes to count, which come from more rows or from a higher true error",
    "Wilson's coverage stays above 90% at every setting here",
    "A 95% interval should contain the truth in 95% of samples. When mistakes are few, the normal interval falls far "
    "short of that, and Wilson's comes much closer",
)
def test_few_mistakes(lesson):
    assert lesson.normal_interval(0, 50) == (0, 0)
    assert lesson.normal_interval(1 / 50, 50)[0] < 0
    assert exact_coverage(lesson.normal_interval, 0.02, 50) < 0.7
    assert min(exact_coverage(lesson.normal_interval, *setting) for setting in [(0.02, 500), (0.1, 50)]) > 0.85
    for n in 50, 150, 500:
        exact = [100 * exact_coverage(lesson.wilson_interval, truth / 100, n) for truth in lesson.true_errors]
        assert lesson.coverages("Wilson", n) == approx(exact, abs=2)
        assert min(*exact, *lesson.coverages("Wilson", n)) > 90


@says(
    "within 1.96 standard errors of it?",
    r"|e - \theta| \le z \sqrt{\theta(1 - \theta)/n}",
    r"(n + z^2)\,\theta^2 - (2ne + z^2)\,\theta + ne^2 = 0",
    r"\theta = \frac{ne + z^2/2 \pm z\sqrt{ne(1 - e) + z^2/4}}{n + z^2}",
)
@pytest.mark.parametrize(("mistakes", "n"), [(0, 50), (3, 20), (9, 143), (10, 10)])
def test_each_step_to_wilsons_interval(lesson, mistakes, n):
    e = mistakes / n
    z = 1.96
    theta = np.linspace(0, 1, 100_001)
    kept = theta[abs(e - theta) <= z * np.sqrt(theta * (1 - theta) / n)]
    roots = np.sort(np.roots([n + z**2, -(2 * n * e + z**2), n * e**2]))
    formula = (n * e + z**2 / 2 + np.array([-1, 1]) * z * np.sqrt(n * e * (1 - e) + z**2 / 4)) / (n + z**2)
    for ends in kept[[0, -1]], roots, formula, stats.binomtest(mistakes, n).proportion_ci(method="wilson"):
        assert lesson.wilson_interval(e, n) == approx(tuple(ends), abs=2e-5)


@says(
    "the methods roughly agree",
    "its bootstrap interval tends to be too narrow",
    "The bootstrap resamples the test losses. It can be used with any loss, but fails on a test set with no mistakes",
)
def test_the_bootstrap(lesson):
    n = len(lesson.losses)
    assert lesson.bootstrap == approx(stats.binom.ppf([0.025, 0.975], n, lesson.losses.mean()) / n, abs=1.01 / n)
    assert np.ptp([lesson.bootstrap, lesson.normal, lesson.wilson], axis=0).max() < 0.015

    rng = np.random.default_rng(1)

    def coverage(test_sets, truth):
        rows = test_sets.shape[1]
        weights = rng.multinomial(rows, np.full(rows, 1 / rows), size=1000) / rows
        low, high = np.quantile(weights @ test_sets.T, [0.025, 0.975], axis=0)
        return np.mean((low <= truth) & (truth <= high))

    assert coverage(rng.normal(size=(2000, 300)) ** 2, 1) == approx(0.95, abs=0.02)
    assert coverage(rng.normal(size=(2000, 20)) ** 2, 1) < 0.9
    assert coverage(np.zeros((1, 50)), 0.02) == 0


@says("the true error of least squares fitted to 80 rows, averaged over all possible training sets")
def test_the_truth_that_is_aimed_at(lesson):
    rng = np.random.default_rng(1)
    A = np.dstack([np.ones((4000, 80)), rng.normal(size=(4000, 80, 5))])
    slips = np.linalg.solve(A.mT @ A, A.mT @ rng.normal(size=(4000, 80, 1)))  # fitted minus true coefficients
    assert lesson.true_mse == approx(TRUTH) == approx(1 + np.sum(slips**2) / 4000, abs=0.003)
    assert np.mean([other_errors(seed) for seed in SEEDS]) == approx(TRUTH, abs=0.006)


@says(
    r"\text{naive SE} = \frac{\text{sd(fold errors)}}{\sqrt S}",
    r"\text{variance of the estimate} = \text{variance from the data} + "
    r"\frac{\text{variance from the folds}}{\text{repeats}}",
    "it shrinks towards zero",
    "The dots hardly move, while the intervals shrink around them",
    "Repeating K-fold averages out the luck of the folds, and leaves the luck of the data. The naive interval shrinks "
    "regardless, and misses more and more often",
)
@pytest.mark.parametrize("seed", SEEDS)
def test_what_repeats_buy(lesson, seed):
    errors = other_errors(seed)
    assert lesson.standard_error(errors) == approx(stats.sem(errors, axis=1))
    assert np.corrcoef(estimates(errors, 1), estimates(errors, 20))[0, 1] > 0.95
    assert claimed(errors, 20).mean() == approx(claimed(errors, 5).mean() / 2, rel=0.05)
    assert (np.diff([covered(errors, TRUTH, repeats) for repeats in (1, 2, 5, 10, 20)]) < -0.05).all()

    # The stump's folds matter more, so its errors put the formula to a harder test.
    for each in errors, coin_flip_errors(seed):
        runs = each.reshape(len(each), -1, K).mean(axis=2)
        from_data = np.cov(runs.T)[np.triu_indices(runs.shape[1], 1)].mean()
        from_folds = runs.var(axis=1, ddof=1).mean()
        for repeats in 1, 2, 10:
            assert estimates(each, repeats).var() == approx(from_data + from_folds / repeats, rel=0.08)


@says(
    "$S(S - 1)$ covariances",
    r"The covariance of a pair is their correlation times $V$",
    r"What remains is $V - \rho V$",
    r"\text{variance of the estimate} = \frac{SV + S(S - 1)\rho V}{S^2} = \frac{(1 - \rho)V}{S} + \rho V",
    r"$\text{sd}^2$ is only $(1 - \rho)V$. Put $\text{sd}^2/(1 - \rho)$ in place of $V$",
    r"\text{variance of the estimate} \approx \text{sd}^2 \left(\frac1S + \frac{\rho}{1 - \rho}\right)",
    r"The naive formula is the case $\rho = 0$",
)
def test_the_variance_of_a_mean_of_correlated_errors(lesson):
    errors = lesson.fold_errors[:, :15]
    S = 15
    covariances = np.cov(errors.T)
    V = covariances.diagonal().mean()
    rho = covariances[np.triu_indices(S, 1)].mean() / V
    variance = errors.mean(axis=1).var(ddof=1)
    sd_squared = errors.var(axis=1, ddof=1).mean()
    assert rho > 0.1
    assert variance == approx((S * V + S * (S - 1) * rho * V) / S**2) == (1 - rho) * V / S + rho * V
    assert sd_squared == approx((1 - rho) * V, rel=0.01)
    assert variance == approx(sd_squared * (1 / S + rho / (1 - rho)), rel=0.01)


@says(r"which gives $\rho = \alpha$. And $\alpha/(1 - \alpha)$ is the number of validation rows divided by")
def test_shared_rows_alone_give_a_correlation_of_alpha():
    """Over all the ways to validate on 2 of 8 rows, whose losses are independent and have variance 1."""
    weights = np.array([np.isin(range(8), rows) / 2 for rows in combinations(range(8), 2)])
    covariances = weights @ weights.T
    rho = covariances.mean() / covariances[0, 0]
    assert [rho, rho / (1 - rho)] == approx([2 / 8, 2 / 6])


@says(
    r"\text{corrected SE} = \text{sd(fold errors)} \times "
    r"\sqrt{\frac1S + \frac{\text{validation rows}}{\text{training rows}}}",
    "that ratio is $1/(K - 1)$. Repeats shrink $1/S$",
    "a penalty of zero, which is just least squares",
    "For a single run of K-fold it reports the naive value",
)
def test_the_correction_is_cvlabs(lesson):
    train, validation = lesson.splits[0]
    errors = lesson.fold_errors[0]
    formula = errors.std(ddof=1) * np.sqrt(1 / len(lesson.splits) + len(validation) / len(train))
    assert lesson.tuned.fold_errors[0] == approx(errors)
    assert lesson.corrected_standard_error(errors) == approx(formula) == lesson.tuned.standard_errors[0]
    once = cvlab.tune(cvlab.Ridge, [0], lesson.features[0], lesson.targets[0], cvlab.kfold(100, K))
    assert once.standard_errors[0] == approx(stats.sem(errors[:K]))


@says(
    "the true error of any classifier is 0.5",
    "here it is too narrow",
    "No estimator of K-fold's variance is unbiased for every distribution. Replacing 1/S by 1/S + validation "
    "rows/training rows is a useful approximation",
)
@pytest.mark.parametrize("seed", SEEDS)
def test_the_correction_is_useful_but_approximate(lesson, seed):
    """The theorem is Bengio and Grandvalet's. This shows an instance: no multiple of sd² suits both worlds."""
    smooth = other_errors(seed)
    jumpy = coin_flip_errors(seed)
    multiples = [estimates(each, 1).var() / np.mean(claimed(each, 1) ** 2) for each in (smooth, jumpy)]
    assert multiples[1] > 1.5 * multiples[0]
    assert jumpy.mean() == approx(0.5, abs=0.01)
    assert covered(smooth, TRUTH, 10, 1 / 4) == approx(0.94, abs=0.02)
    for errors in jumpy, lesson.stump_errors:
        assert covered(errors, 0.5, 10) + 0.4 < covered(errors, 0.5, 10, 1 / 4) < 0.92


@says(
    r"$y = \beta_1 x_1 + x_2 + \text{noise}$",
    r"When $\beta_1 = 1$ the features play the same part",
    r"noise of variance $1 + 1$. The second lacks $\beta_1 x_1$, so it faces $\beta_1^2 + 1$",
    r"that variance times `expected_error(m, p=1)`. The true lead is therefore $\beta_1^2 - 1$ times that factor",
    "its errors are the same whatever that slope is",
    "true MSE is about 2, and the other's is about 3",
)
def test_the_true_lead(lesson):
    factor = lesson.expected_error(80, p=1)
    for true_lead in 0, 1:
        first, second = np.mean([other_contest(seed, true_lead) for seed in SEEDS], axis=(0, 2, 3))
        assert [first, second] == approx([2 * factor, 2 * factor + true_lead], abs=0.02)
        assert [first, second] == approx([2, 2 + true_lead], abs=0.1)
        assert lesson.simulated_leads(true_lead).mean() == approx(true_lead, abs=0.05)
    assert np.allclose(lesson.errors_using(0, 1.5), lesson.first_errors)


@says(
    "With a 95% interval, it should happen 5% of the time",
    "finds a winner in more than half of the data sets",
    "close to the promised 5%",
    "With 100 rows, it finds a true lead of 1 only about half the time",
    "mainly because they shrink the $1/S$",
    "To compare models, put a corrected interval around their differences on the same splits. If it contains zero, "
    "the models may still differ",
)
@pytest.mark.parametrize("seed", SEEDS)
def test_false_alarms_and_power(seed):
    equal = other_leads(seed, 0)
    unequal = other_leads(seed, 1)
    assert declared(equal, 10) > 0.5
    assert declared(equal, 10, 1 / 4) == approx(0.05, abs=0.025)
    assert declared(unequal, 10, 1 / 4) == approx(0.5, abs=0.08)
    gain = declared(unequal, 10, 1 / 4) - declared(unequal, 1, 1 / 4)
    gain_with_the_old_factor = declared(unequal, 10, 1 / 4 + 1 / 5 - 1 / 50) - declared(unequal, 1, 1 / 4)
    assert gain > 0.1 and gain_with_the_old_factor < gain / 2


@says(
    "it is positive when the first model did better",
    "A bold interval above zero names the first model as the winner",
    "A bold interval below zero names the second",
    "this ratio is above 1.96 or below −1.96",
    "The naive curve is higher everywhere",
    "when the true lead is small it sometimes names the wrong one",
)
def test_which_winner_is_named(lesson):
    leads = lesson.simulated_leads(0.25)
    is_first_better = lesson.first_errors.mean(axis=1) < lesson.errors_using(1, 0.25).mean(axis=1)
    low, high = lesson.cv_interval(leads, "naive")
    assert is_first_better[low > 0].all() and not is_first_better[high < 0].any()
    assert 0.03 < np.mean(high < 0) < np.mean(low > 0)
    ratios = estimates(leads, 10) / claimed(leads, 10, 1 / 4)
    assert (lesson.declares_a_winner(leads, "corrected") == (abs(ratios) > 1.96)).all()
    for lead in lesson.true_leads:
        assert lesson.winner_rate(lead, 10, "naive") > lesson.winner_rate(lead, 10, "corrected")


@says(
    "the subtraction cancels what they share",
    "The naive interval would declare $k = 5$ the winner. The corrected one contains zero. If you must choose, "
    "take $k = 5$",
    "the interval differs a little",
)
def test_the_real_comparison(lesson):
    leads = lesson.table_leads[None]
    assert lesson.contest.best == 5 and leads.mean() > 0
    assert (declared(leads, 10), declared(leads, 10, 1 / 4)) == (1, 0)
    assert leads.var() < lesson.contest.fold_errors.var(axis=1).sum()
    assert (lesson.low, lesson.high) == approx(lesson.cv_interval(lesson.table_leads, "corrected"), abs=0.005)
    assert tuple(lesson.from_scipy) == approx(lesson.wilson, abs=1e-5)


@says(
    "the coverage is short of 95%. That is mostly for another reason: an sd from only 5 numbers is itself uncertain",
    "this extra width makes up for the uncertain sd",
    "the larger multiplier repairs most of the shortfall. With repeats it makes almost no difference",
)
@pytest.mark.parametrize("seed", SEEDS)
def test_students_multiplier(seed):
    errors = other_errors(seed)
    assert 0 < 0.95 - covered(errors, TRUTH, 1, z=2.776) < (0.95 - covered(errors, TRUTH, 1)) / 2
    assert covered(errors, TRUTH, 1, 1 / 4) == approx(covered(errors, TRUTH, 1, z=2.776), abs=0.02)
    assert covered(errors, TRUTH, 10, z=2.01) == approx(covered(errors, TRUTH, 10), abs=0.02)


def test_readouts(lesson):
    errors = lesson.fold_errors
    for method, make_interval in [("normal", lesson.normal_interval), ("Wilson", lesson.wilson_interval)]:
        for n, truth in (50, 2), (500, 10):
            low, high = make_interval(np.mean(lesson.draws[:, :n] < truth / 100, axis=1), n)
            share = np.mean((low <= truth / 100) & (truth / 100 <= high))
            assert_reads(lesson.test_set_intervals.at(method=method, n=n, truth=truth), n, truth, 100 * share)
    for repeats in 1, 10, 20:
        sds = estimates(errors, repeats).std(), np.sqrt(np.mean(claimed(errors, repeats) ** 2))
        assert_reads(lesson.repeating.at(repeats=repeats), *sds, 100 * covered(errors, TRUTH, repeats))
    for formula, ratio in ("naive", 0), ("corrected", 1 / 4):
        for repeats in 1, 10:
            setting = {"formula": formula, "repeats": repeats}
            assert_reads(lesson.correcting.at(**setting), K * repeats, 100 * covered(errors, TRUTH, repeats, ratio))
            alarms, power = (100 * declared(lesson.simulated_leads(lead), repeats, ratio) for lead in (0, 1))
            assert_reads(lesson.comparing.at(**setting, true_lead=0), alarms)
            assert_reads(lesson.comparing.at(**setting, true_lead=1), 1, power)
