import numpy as np

from ..core.checks.inputs import Array
from . import Exercise, Poll

more_test_rows = Poll(
    "An error rate measured on 100 test rows is typically some distance from the true error rate. "
    "How many test rows would halve that distance?",
    {
        "150": "More rows help, but much more slowly than that.",
        "200": "That halves the variance. The typical distance is the square root of the variance.",
        "400": "The typical distance falls with the square root of the number of rows.",
        "10,000": "That is more than you need: it would cut the distance to a tenth.",
    },
    answer="400",
)

rare_mistakes = Poll(
    "A classifier's true error is 2%, and we test it on 50 rows. "
    "How often does the measured error ± 1.96 standard errors contain the true error?",
    {
        "About 35% of the time": "That is about how often it misses.",
        "About 65% of the time": "Many test sets have no mistake at all, and then the interval has no width.",
        "About 95% of the time": "That is the promise, but it needs more mistakes than these test sets hold.",
        "Every time": "Think of a test set on which the classifier makes no mistake. What is its standard error?",
    },
    answer="About 65% of the time",
)

more_repeats = Poll(
    "We repeat K-fold on the same rows, and take the mean of all S fold errors ± 1.96 sd/√S. "
    "As the repeats increase, how often does this interval contain the true error?",
    {
        "Less and less often": "The interval shrinks, but the estimate comes hardly any closer to the truth.",
        "About as often as before": "That would need the estimate to improve as fast as the interval shrinks.",
        "More and more often": "That sounds natural, but the repeats bring no new rows, and the interval shrinks.",
    },
    answer="Less and less often",
)

real_difference = Poll(
    "Two least squares models each use a different feature. One's true MSE is about 2, and the other's is about 3. "
    "We compare them on 100 rows, with 10 repeats of 5-fold CV. How often does the corrected test declare a winner?",
    {
        "About 5% of the time": "That is its rate when the models are equally good. A real lead raises it.",
        "About 20% of the time": "It does better than that, though it still misses this lead very often.",
        "About 50% of the time": "Even a lead this large is often hidden by the luck of so few rows.",
        "Nearly every time": "The lead is large, but so is its standard error with so few rows.",
    },
    answer="About 50% of the time",
)

rows_needed = Exercise(
    right=3458,
    mistakes={
        "That makes one standard error 0.01. The interval reaches 1.96 standard errors to each side.": 900,
        "When you square both sides to free n, the 1.96 is squared too.": 1764,
        "That uses 2 as the multiplier. Use 1.96.": 3600,
        "That makes the whole interval 0.01 wide. It should reach 0.01 to each side.": 13830,
        "The variance of one loss is e(1 − e), not e.": 3842,
        "Nearly. With that many rows the reach is still just over 0.01, so round up.": 3457,
        "Nearly. Rows come in whole numbers, so round up.": 3457.44,
    },
)


def _coverage(estimates: Array, standard_errors: Array, truth: float, z: float) -> float:
    reach = z * standard_errors
    return float(np.mean((estimates - reach <= truth) & (truth <= estimates + reach)))


def _number_covering(estimates: Array, standard_errors: Array, truth: float, z: float) -> float:
    return len(estimates) * _coverage(estimates, standard_errors, truth, z)


def _fraction_missing(estimates: Array, standard_errors: Array, truth: float, z: float) -> float:
    return 1 - _coverage(estimates, standard_errors, truth, z)


def _lower_end_only(estimates: Array, standard_errors: Array, truth: float, z: float) -> float:
    return float(np.mean(estimates - z * standard_errors <= truth))


def _upper_end_only(estimates: Array, standard_errors: Array, truth: float, z: float) -> float:
    return float(np.mean(truth <= estimates + z * standard_errors))


def _without_the_ends(estimates: Array, standard_errors: Array, truth: float, z: float) -> float:
    return float(np.mean(abs(estimates - truth) < z * standard_errors))


def _without_z(estimates: Array, standard_errors: Array, truth: float, z: float) -> float:
    return _coverage(estimates, standard_errors, truth, 1)


def _usual_z(estimates: Array, standard_errors: Array, truth: float, z: float) -> float:
    return _coverage(estimates, standard_errors, truth, 1.96)


_rng = np.random.default_rng(12)

coverage = Exercise(
    cases=[
        (np.array([1.0, 4, 9]), np.array([1.0, 1, 1]), 5, 2),
        (np.array([1.0, 3, 7, 8, 9]), np.array([1.0, 1, 1, 3, 1]), 5, 2),
        (np.array([-4.0, 0, 6, 7]), np.array([1.0, 2, 2, 1]), -1, 3),
        *[(_rng.normal(1, 1, 200), _rng.uniform(0.1, 1, 200), 0.8, z) for z in (1, 1.96, 2.5)],
    ],
    right=_coverage,
    mistakes={
        "This counts the intervals. Return their fraction.": _number_covering,
        "This is the fraction that miss the truth.": _fraction_missing,
        "This tests only the lower end. An interval can also lie wholly below the truth.": _lower_end_only,
        "This tests only the upper end. An interval can also lie wholly above the truth.": _upper_end_only,
        "An interval includes its ends, so use <= and not <.": _without_the_ends,
        "These intervals reach one standard error to each side. They should reach z of them.": _without_z,
        "Use the z that is given, which need not be 1.96.": _usual_z,
    },
)


def _sd_of_means(losses: Array, picks: Array) -> float:
    return float(np.std([np.mean(losses[positions]) for positions in picks], ddof=1))


def _sd_without_ddof(losses: Array, picks: Array) -> float:
    return float(losses[picks].mean(axis=1).std())


def _variance_of_means(losses: Array, picks: Array) -> float:
    return _sd_of_means(losses, picks) ** 2


def _sd_of_sums(losses: Array, picks: Array) -> float:
    return len(losses) * _sd_of_means(losses, picks)


def _sd_of_column_means(losses: Array, picks: Array) -> float:
    return _sd_of_means(losses, picks.T)


def _divided_by_root_resamples(losses: Array, picks: Array) -> float:
    return float(_sd_of_means(losses, picks) / np.sqrt(len(picks)))


def _divided_by_root_rows(losses: Array, picks: Array) -> float:
    return float(_sd_of_means(losses, picks) / np.sqrt(len(losses)))


def _sd_of_all_losses(losses: Array, picks: Array) -> float:
    return float(losses[picks].std(ddof=1))


def _sd_of_mean_positions(losses: Array, picks: Array) -> float:
    return float(picks.mean(axis=1).std(ddof=1))


bootstrap_standard_error = Exercise(
    cases=[
        (np.array([0.0, 4]), np.array([[0, 0], [0, 1], [1, 1]])),
        (np.array([0.0, 3, 9]), np.array([[0, 0, 1], [1, 2, 2], [2, 0, 1], [1, 1, 0]])),
        *[(_rng.normal(size=n) ** 2, _rng.integers(n, size=(count, n))) for n, count in [(20, 50), (30, 30)]],
    ],
    right=_sd_of_means,
    mistakes={
        "Pass ddof=1 to std.": _sd_without_ddof,
        "This is the variance of the means. Take its square root.": _variance_of_means,
        "This uses each resample's total. Use its mean.": _sd_of_sums,
        "This averages down the columns. Each row of picks is a resample, so use axis=1.": _sd_of_column_means,
        "More resamples bring no new data, so do not divide by the root of their number.": _divided_by_root_resamples,
        "The sd of the means is already a standard error. Do not divide it by √n.": _divided_by_root_rows,
        "This is the sd of single losses. Take each resample's mean first.": _sd_of_all_losses,
        "This averages the positions. Look up their losses first, with losses[picks].": _sd_of_mean_positions,
    },
)


def _lead_over(first: Array, second: Array, factor: float, ddof: int = 1) -> float:
    """The mean lead, over the root of `factor` times the leads' variance."""
    leads = second - first
    return float(np.mean(leads) / np.sqrt(factor * np.var(leads, ddof=ddof)))


def _corrected_lead(first: Array, second: Array, K: int) -> float:
    return _lead_over(first, second, 1 / len(first) + 1 / (K - 1))


def _naive_lead(first: Array, second: Array, K: int) -> float:
    return _lead_over(first, second, 1 / len(first))


def _lead_of_the_second(first: Array, second: Array, K: int) -> float:
    return -_corrected_lead(first, second, K)


def _size_of_the_lead(first: Array, second: Array, K: int) -> float:
    return abs(_corrected_lead(first, second, K))


def _over_all_rows(first: Array, second: Array, K: int) -> float:
    return _lead_over(first, second, 1 / len(first) + 1 / K)


def _folds_for_splits(first: Array, second: Array, K: int) -> float:
    return _lead_over(first, second, 1 / K + 1 / (K - 1))


def _always_five_folds(first: Array, second: Array, K: int) -> float:
    return _corrected_lead(first, second, 5)


def _lead_without_ddof(first: Array, second: Array, K: int) -> float:
    return _lead_over(first, second, 1 / len(first) + 1 / (K - 1), ddof=0)


def _unpaired_lead(first: Array, second: Array, K: int) -> float:
    variance = np.var(first, ddof=1) + np.var(second, ddof=1)
    return float(np.mean(second - first) / np.sqrt(variance * (1 / len(first) + 1 / (K - 1))))


corrected_lead = Exercise(
    cases=[
        (np.array([1.0, 2, 3, 4]), np.array([2.0, 3, 4, 9]), 2),
        (np.array([5.0, 3, 6, 4, 8, 7]), np.array([4.0, 4, 3, 3, 2, 5]), 3),
        *[(_rng.random(K * repeats), _rng.random(K * repeats), K) for K, repeats in [(5, 10), (10, 3), (4, 2)]],
    ],
    right=_corrected_lead,
    mistakes={
        "This uses the naive standard error. Add validation rows / training rows to 1/S.": _naive_lead,
        "The sign is reversed. The first model leads when its error is the lower.": _lead_of_the_second,
        "Keep the sign: it says which model is ahead.": _size_of_the_lead,
        "One fold validates and K − 1 folds train, so the ratio is 1/(K − 1), not 1/K.": _over_all_rows,
        "S counts the splits of all the repeats, so it is the length of the arrays, not K.": _folds_for_splits,
        "Pass ddof=1 to std.": _lead_without_ddof,
        "This ignores the pairing. Subtract split by split, and take the sd of the differences.": _unpaired_lead,
        "Use the K that is given, which need not be 5.": _always_five_folds,
    },
)
