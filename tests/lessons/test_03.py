from functools import cache

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression

import cvlab

from .claims import assert_reads, says

MISTAKES = {
    "training_rows": ["120 / 8", "120 - 1", "120 - 8", "120"],
    "cv_bias": [
        ("return curve(n * (1 - 1 / K)) - curve(n)", "return curve(n) - curve(n - n / K)"),
        ("n * (1 - 1 / K)", "n / K"),
        ("n * (1 - 1 / K)", "n - K"),
        (" - curve(n)", ""),
        ("- curve(n)", "- 1"),
        ("m - p - 2", "m - 5 - 2"),
        ("- curve(n)", "/ curve(n) - 1"),
    ],
    "rms_miss": [
        (".mean(axis=1)", ""),
        ("axis=1", "axis=0"),
        ("errors.mean", "errors.sum"),
        ("- target", "- errors.mean()"),
        ("axis=1", ""),
        ("np.mean", "np.sum"),
        ("np.sqrt(np.mean((estimates - target) ** 2))", "np.mean(abs(estimates - target))"),
        ("np.sqrt", ""),
    ],
}
OTHER_ANSWERS = {
    "training_rows": ["7 * 15"],
    "cv_bias": ["lambda n, K, p: np.diff([(1 + 1 / m) * (1 + p / (m - p - 2)) for m in (n, n - n // K)])[0]"],
    "rms_miss": ["lambda e, t: np.linalg.norm(e.sum(axis=1) / e.shape[1] - t) / len(e) ** 0.5"],
}


def fresh_sizes(rng):
    K = int(rng.integers(2, 12))
    return K * int(rng.integers(15, 40)), K, int(rng.integers(1, 12))


FRESH_CASES = {
    "cv_bias": fresh_sizes,
    "rms_miss": lambda rng: (rng.exponential(size=rng.integers(2, 12, size=2)), rng.uniform(0, 2)),
}
OTHER_DATA = []
GIVEN = [
    # Settings.
    *("p = 5 features", "mean 0", "(sd) 1", "σ = 1", "1,000 data sets", "60 rows", "n = 40", "m = 40", "first 150"),
    *("divide 40", "between 0 and 1", "is 1 if the feature is above 0.5, and 0 otherwise", "n = 120 and K = 8"),
    *("K from 2 to 5, and then to 10", "back to K = 2, and raise n to 60", "set K = 10", "K from 2 to 40", "At K = 40"),
    *("from K = 2 to LOO, how much does the spread change at noise 0.1? And at noise 0.5?", "from 2 to n"),
    *("At α = 0.1, move the repeats from 1 to 30", "With 30 repeats, raise α to 0.5", "2-fold CV", "10-fold CV"),
    *("`fold_errors(40, K)` with target `average_error(40)`", "`stump_errors(0.5, K)` with target `0.5`"),
    # Wording.
    *("two folds, with ten", "three things", "Three kinds", "three different", "all three", "of the three"),
    *("the third", "The third", "A third learner", "one of two things", "heading for zero?"),
    # The polls' options.
    *("of that model's test error, the CV estimate is\nToo low\nJust right\nToo high", "It always rises"),
    *("It always falls", "It falls to zero"),
]
KS = [2, 5, 10, 20, 40]


def folds(K, n=40):
    return cvlab.kfold(n, K, shuffle=False)


def curve(m):
    return (1 + 1 / m) * (m - 2) / (m - 5 - 2)


def relative_bias(K, n=40):
    return curve(n - n / K) / curve(n) - 1


def with_ones(X):
    return np.insert(X, 0, 1, axis=-1)


def coefficients(X, y):
    """Least squares on every data set, without cvlab."""
    A = with_ones(X)
    return np.linalg.solve(A.mT @ A, A.mT @ y[..., None])


def refitted(X, y, splits):
    """The fold errors of least squares, data set × split, without cvlab."""
    misses = (y[:, v] - (with_ones(X[:, v]) @ coefficients(X[:, t], y[:, t]))[..., 0] for t, v in splits)
    return np.transpose([np.mean(miss**2, axis=1) for miss in misses])


def sd(errors):
    return errors.mean(axis=1).std()


def claimed_sd(errors):
    return np.sqrt(errors.var(axis=1, ddof=1).mean() / errors.shape[1])


class Worlds:
    """Both of the lesson's worlds, drawn afresh. Seed 0 gives the lesson's own data sets."""

    def __init__(self, seed):
        self.seed = seed
        rng = np.random.default_rng(seed)
        self.X = rng.normal(size=(1000, 60, 5))
        self.y = self.X.sum(axis=2) + rng.normal(size=(1000, 60))
        rng = np.random.default_rng(seed)
        self.x = rng.random((1000, 40, 1))
        self.chances = rng.random((1000, 40))
        misses = coefficients(self.X[:, :40], self.y[:, :40])[..., 0] - [0, 1, 1, 1, 1, 1]
        self.truths = 1 + np.sum(misses**2, axis=1)

    def linear(self, splits):
        return cvlab.cross_validate_many(cvlab.LeastSquares(), self.X, self.y, list(splits))

    def labels(self, noise):
        return (self.x[..., 0] > 0.5) ^ (self.chances < noise)

    def classified(self, noise, K, model=None):
        return cvlab.cross_validate_many(model or cvlab.Stump(), self.x, self.labels(noise), folds(K))


worlds = cache(Worlds)


@pytest.fixture(params=range(4))
def world(request):
    return worlds(request.param)


def results(lesson):
    own = worlds(0)
    two, ten, loo = (refitted(own.X, own.y, folds(K)) for K in (2, 10, 40))
    halves = refitted(own.X, own.y, cvlab.subsample(40, 0.5, repeats=30))
    clean, coins = ([sd(own.classified(noise, K)) for K in (2, 40)] for noise in (0.1, 0.5))
    too, mood, look = ("high", "pessimistic", "worse") if two.mean() > own.truths.mean() else ("low", "optimistic", "")
    size = "small" if claimed_sd(ten) < sd(ten) else "large"

    def change(before, after, digits):
        return f"{'falls' if after < before else 'rises'} from {before:.{digits}f} to {after:.{digits}f}"

    return [
        f"On average, the estimate is too {too}.",
        f"CV is **{mood}**: it makes the final model look {look} than it is",
        f"If it is much higher, that K will be {mood}",
        f"CV scores models trained on m = n(1 − 1/K) rows. So it is {mood} whenever more rows help, and a larger K "
        "shrinks that bias.",
        f"from {relative_bias(2):.1%} of the test error to {relative_bias(5):.1%}, and then to {relative_bias(10):.1%}",
        f"No, it falls to {relative_bias(2, n=60):.1%}",
        f"The second {change(sd(two), sd(loo), 2)}",
        f"At noise 0.1 the sd {change(*clean, 3)}",
        f"At noise 0.5 the sd {change(*coins, 3)}",
        f"In both cases sd/√K is too {size}",
        f"it claims {claimed_sd(ten):.2f} against a real {sd(ten):.2f}",
        f"average {halves.mean():.2f}, against a test error of {curve(40):.2f}",
    ]


def poll_answers(lesson):
    def by_sign(value, margin, options):
        return options[0 if value < -margin else 2 if value > margin else 1]

    bias = lesson.cv_estimates(40, 2).mean() - lesson.true_errors.mean()
    spreads = [[lesson.cv_estimates(40, K).std() for K in KS], lesson.stump_spread(0.1), lesson.stump_spread(0.5)]
    trends = {"zero" if last < 1e-9 else "rises" if last > first else "falls" for first, *_, last in spreads}
    described = {
        "It always rises": {"rises"},
        "It always falls": {"falls"},
        "It falls to zero": {"zero"},
        "It can go either way": {"rises", "falls"},
    }
    [spread_with_k] = [option for option, seen in described.items() if seen == trends]
    estimates = lesson.cv_estimates(40, 10)
    unusual = lesson.true_errors[estimates > np.quantile(estimates, 0.9)].mean() - lesson.true_errors.mean()
    return {
        "direction_of_bias": by_sign(bias, 0.05, ["Too low", "Just right", "Too high"]),
        "spread_with_k": spread_with_k,
        "own_fit": by_sign(unusual, 0.03, ["Lower", "About the same", "Higher"]),
    }


@says(r"y = x_1 + \dots + x_p + \varepsilon.")
def test_the_worlds_are_as_described(lesson):
    own = worlds(0)
    assert (lesson.X == own.X).all() and (lesson.y == own.y).all()
    assert (lesson.positions == own.x).all() and (lesson.labels(0.2) == own.labels(0.2)).all()


@says(
    r"y - \hat y = \varepsilon - \hat\beta_0 + \sum_j (1 - \hat\beta_j)\,x_j.",
    r"\text{test error} = \sigma^2 + \hat\beta_0^2 + \sum_j (1 - \hat\beta_j)^2.",
    "each product of different terms averages to 0",
    "the average of $x_j^2$ is 1",
)
def test_the_true_error_is_the_error_on_new_rows(lesson):
    fit = LinearRegression().fit(lesson.X[0, :12], lesson.y[0, :12])
    rng = np.random.default_rng(1)
    new = rng.normal(size=(200_000, 5))
    noise = rng.normal(size=200_000)
    misses = new.sum(axis=1) + noise - fit.predict(new)
    assert np.allclose(misses, noise - fit.intercept_ + new @ (1 - fit.coef_))
    assert lesson.true_error(lesson.X[0, :12], lesson.y[0, :12]) == approx(np.mean(misses**2), rel=0.01)
    assert lesson.true_errors == approx(worlds(0).truths)


@says("it gives the same number as our loop")
@pytest.mark.parametrize("K", [2, 7, 40])
def test_the_loop_agrees_with_cvlab(lesson, K):
    assert lesson.cv_by_hand(lesson.X[0, :40], lesson.y[0, :40], K) == approx(lesson.cv_estimates(40, K)[0])


@says(
    r"\text{average test error} = \sigma^2\,\Big(1 + \frac1m\Big)\,\frac{m - 2}{m - p - 2}.",
    "as long as m > p + 2",
    r"m = n - \frac nK = n\,\Big(1 - \frac1K\Big)",
    "on average, CV reports the height of the learning curve at m",
    "the curve falls, and so it is higher at m than at n",
    "A larger K brings m closer to n, and shrinks the bias",
    "The learning curve is flatter there",
    "half the rows",
    "**Go higher when rows are scarce.** The learning curve is then often steep",
    "Once the learning curve has flattened, a small K has little bias",
)
def test_cv_reports_the_learning_curve_at_m(lesson, world):
    assert world.truths.mean() == approx(curve(40), rel=0.01)
    heights = curve(np.arange(8, 200))
    assert (np.diff(heights) < 0).all() and (np.diff(heights, 2) > 0).all() and relative_bias(2, n=1000) < 0.01
    for n, K in (30, 2), (40, 2), (40, 5), (40, 10), (60, 2):
        [m] = {len(train) for train, _ in folds(K, n)}
        estimates = world.linear(folds(K, n)).mean(axis=1)
        assert m == approx(n * (1 - 1 / K)) and lesson.average_error(m) == approx(curve(m))
        assert estimates.mean() == approx(curve(m), abs=4 * estimates.std() / 1000**0.5)


@says("At noise 0.5 the labels are coin tosses", "the curve is flat, and there is no bias at any K")
def test_no_bias_when_rows_do_not_help(world):
    assert [world.classified(0.5, K).mean() for K in (2, 10, 40)] == approx([0.5] * 3, abs=0.02)


@says("The typical distance, by far.")
def test_readouts_of_the_bias(lesson):
    for n, K in (40, 2), (40, 5), (40, 10), (60, 2):
        estimates = refitted(lesson.X, lesson.y, folds(K, n)).mean(axis=1)
        m = n - n / K
        assert_reads(lesson.bias.at(n=n, K=K), m, n, curve(m), 100 * relative_bias(K, n), estimates.mean())
    assert lesson.cv_estimates(40, 10).std() > 10 * (curve(36) - curve(40))


def test_the_first_explorer_has_the_controls_that_the_browser_test_moves(lesson):
    explorer = next(iter(lesson.explorers.values()))
    assert explorer.at() == explorer.at(n=40, K=2) and list(explorer.controls) == ["n", "K"]
    assert explorer.move({"n": -1, "K": -1}) == explorer.at(n=60, K=60)


def test_readouts_of_the_spreads(lesson):
    errors = refitted(lesson.X, lesson.y, folds(5))
    reshuffled = refitted(lesson.X[0][lesson.orders], lesson.y[0][lesson.orders], folds(5))
    assert_reads(lesson.spread.at(K=5), errors[:, 0].std(), sd(errors), sd(reshuffled))
    for noise in 0.1, 0.3, 0.5:
        two, loo = (sd(worlds(0).classified(noise, K)) for K in (2, 40))
        assert_reads(lesson.second_world.at(noise=noise), noise, two, 2, loo)
    for alpha, repeats in (0.1, 1), (0.2, 3), (0.5, 30):
        drawn = refitted(lesson.X, lesson.y, cvlab.subsample(40, alpha, repeats=repeats))
        assert_reads(lesson.subsampling.at(alpha=alpha, repeats=repeats), drawn.mean(), curve(40), sd(drawn))


@says(
    "Only the first grows.",
    "The third shrinks too",
    "fits to half the rows are erratic, and fits to nearly all the rows are steadier",
    "Its error averages fewer rows, so it varies more",
    "For least squares its spread falls",
    "most of that fall is over by K = 5",
    "For LOO that spread is zero",
    "A large K makes one fold's error vary more, and LOO makes the spread from reshuffling zero. Neither is the spread "
    "of the CV estimate across data sets.",
    "is true of one fold's error, which is the first kind of spread",
)
def test_the_three_spreads_of_least_squares(lesson, world):
    errors = [world.linear(folds(K)) for K in KS]
    one_fold = [each[:, 0].std() for each in errors]
    new_data = [sd(each) for each in errors]
    X, y = (part[world.seed][lesson.orders] for part in (world.X, world.y))
    reshuffled = [sd(cvlab.cross_validate_many(cvlab.LeastSquares(), X, y, folds(K))) for K in KS]
    assert (np.diff(one_fold) > 0).all() and (np.diff(new_data) < 0).all() and (np.diff(reshuffled) < 0).all()
    assert new_data[0] - new_data[1] > 0.6 * (new_data[0] - new_data[-1])
    half, nearly_all = (coefficients(world.X[:, :m], world.y[:, :m]).std(axis=0) for m in (20, 39))
    assert (half > 1.3 * nearly_all).all()
    assert reshuffled[-1] < 1e-9 and new_data[-1] > 0.25


@says(
    "That spread can fall or rise with K. It depends on the data as well as the learner.",
    "The same stump does both",
    "At noise 0.3 the curve is nearly level",
    "It is not always true of the CV estimate",
    "Its spread changes little with K",
)
def test_the_spread_depends_on_the_data_and_on_the_learner(world):
    def spreads(noise, model=None):
        return np.array([sd(world.classified(noise, K, model)) for K in KS])

    clean = spreads(0.1)
    assert clean[-1] < 0.9 * clean[0] and (np.diff(spreads(0.5)) > 0).all()
    for level in spreads(0.3), spreads(0.1, cvlab.KNN(1)), spreads(0.5, cvlab.KNN(1)):
        assert np.ptp(level) < 0.17 * level.mean()


@says(
    r"\mathrm{Var}(\text{CV estimate}) = \frac{\mathrm{Var}(e_1)}{K} + \frac{K - 1}{K}\,\mathrm{Cov}(e_1, e_2).",
    "K(K − 1) ordered pairs",
    "is wrong with probability ½, whatever the stump predicts",
    "so its variance is K/(4n). The first term is then 1/(4n) for every K",
    "the whole rise comes from the covariance",
    "The covariance is positive under LOO",
    "Dividing the sum by K divides its variance by K²",
    "The reason is the covariance.",
)
@pytest.mark.parametrize("K", KS)
def test_the_variance_of_the_estimate(world, K):
    errors = world.classified(0.5, K)
    covariances = np.cov(errors.T, ddof=0)
    variance = np.diag(covariances).mean()
    pairs = covariances[~np.eye(K, dtype=bool)]
    assert len(pairs) == K * (K - 1)
    assert sd(errors) ** 2 == approx(variance / K + (K - 1) / K * pairs.mean())
    assert variance == approx(K / (4 * 40), rel=0.1) and errors.mean() == approx(0.5, abs=0.02)
    assert errors.sum(axis=1).var() / K**2 == approx(sd(errors) ** 2) and pairs.mean() > 0
    assert sd(errors) ** 2 - claimed_sd(errors) ** 2 == approx(pairs.mean(), rel=0.02)


@says("It is positive if they tend to be high together and low together, and it is 0 if they are independent")
def test_what_a_covariance_is():
    shared, first, second = np.random.default_rng(0).normal(size=(3, 100_000))
    assert np.cov(shared + first, shared + second)[0, 1] > 0.9 and abs(np.cov(first, second)[0, 1]) < 0.02


@says("close to the training error, which is too low", "so the estimate is too high")
def test_why_the_stump_swings_under_leave_one_out(lesson):
    estimates = lesson.stump_errors(0.5, 40).mean(axis=1)[:100]
    kept = []
    training = []
    for X, y in zip(lesson.positions[:100], lesson.labels(0.5)):
        fit = cvlab.Stump().fit(X, y)
        kept.append(np.mean([cvlab.Stump().fit(X[t], y[t]).threshold_ == fit.threshold_ for t, _ in folds(40)]))
        training.append(np.mean(fit.predict(X) != y))
    clear = np.array(kept) >= 0.9
    assert estimates[clear] == approx(np.array(training)[clear], abs=0.1001)
    assert estimates[clear].mean() < 0.45 and estimates[~clear].mean() > 0.55


@says(
    "The fold errors tend to be high or low together, and then sd/√K is too small on average.",
    "the real spread is about twice the claim",
)
def test_the_folds_claim_too_little_spread(lesson, world):
    for errors, least, most in (world.linear(folds(10)), 1.03, 1.3), (world.classified(0.5, 40), 1.8, 2.4):
        assert least < sd(errors) / claimed_sd(errors) < most
        assert_reads(lesson.real_and_claimed(errors), sd(errors), claimed_sd(errors))


@says(
    "In subsampling, α sets the bias, and repeats reduce only the spread.",
    "m = n(1 − α) rows. So it has the same bias as K-fold CV with K = 1/α",
    "Even after 30 repeats it is above the spread of 10-fold CV, which needs only 10 fits",
    "about the same bias as for K = 2",
    "take α = 0.1 or 0.2**, and well over 1/α repeats",
    "Ten repeats at α = 0.1 cost the same as 10-fold CV, but have a larger spread here",
)
def test_repeats_cut_spread_but_not_bias(world):
    for alpha, K in (0.1, 10), (0.2, 5), (0.5, 2):
        errors = world.linear(cvlab.subsample(40, alpha, repeats=30, seed=world.seed))
        k_fold = world.linear(folds(K))
        assert [errors[:, :K].mean(), errors.mean()] == approx([k_fold.mean()] * 2, rel=0.04)
        assert sd(errors[:, :1]) > sd(errors[:, :K]) > sd(errors) > 0.28
        if alpha < 0.5:
            assert sd(errors[:, :K]) > sd(k_fold) and sd(errors) > sd(world.linear(folds(10)))


@says(
    "K = 5 or 10 is a sound compromise between bias, spread and cost.",
    "Start with K = 5 or 10.** They remove most of the bias of K = 2. Beyond 10 the cost keeps growing",
)
def test_five_or_ten_folds_get_most_of_the_gain(world):
    assert relative_bias(10) < relative_bias(5) < relative_bias(2) / 4
    assert sd(world.linear(folds(40))) > 0.9 * sd(world.linear(folds(10)))
    assert sd(world.classified(0.5, 40)) > sd(world.classified(0.5, 10))


@says("bias² + spread²", "LOO is best for least squares, and K = 2 is best for the stump on coin tosses")
def test_which_k_wins_the_last_exercise(lesson, world):
    rms_miss = lesson.quiz["rms_miss"].right
    assert min(KS, key=lambda K: rms_miss(world.linear(folds(K)), curve(40))) == 40
    assert min(KS, key=lambda K: rms_miss(world.classified(0.5, K), 0.5)) == 2


@says("K = 5 trains on 48 rows, where the error has levelled off. K = 2 trains on 30, where it may still be falling")
def test_scikit_learns_curve_ends_on_five_fold_cv(lesson):
    assert [len(folds(K, 60)[0][0]) for K in (5, 2)] == [48, 30]
    error = dict(zip(lesson.rows_used, -lesson.scores.mean(axis=1)))
    assert error[40] == approx(error[48], abs=0.1) and error[20] > error[40] + 0.3
    assert -lesson.scores[-1] == approx(refitted(lesson.X[:1], lesson.y[:1], cvlab.kfold(60, 5))[0])


@says("It is 1 if they lie on a rising line, −1 if they lie on a falling line, and 0 if the best line")
def test_what_a_correlation_is():
    x = np.arange(-2, 3)
    assert np.corrcoef([x, 3 * x + 1, -x, x**2])[0, 1:] == approx([1, -1, np.polyfit(x, x**2, 1)[0]], abs=1e-9)


@says("The best line is almost level.", "CV cannot tell it from the truth")
def test_cv_does_not_know_the_error_of_the_fit_in_hand(world):
    errors = world.linear(folds(10))
    assert abs(np.corrcoef(errors.mean(axis=1), world.truths)[0, 1]) < 0.1
    assert refitted(world.X, world.y + 2 + world.X @ [3, -1, 0, 2, 5], folds(10)) == approx(errors)
