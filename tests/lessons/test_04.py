from functools import cache

import numpy as np
from pytest import approx
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import cross_val_predict, cross_val_score

import cvlab

from .claims import assert_reads, says

NO_AXIS = ("X.mean(axis=0)", "X.mean()")
MISTAKES = {
    "slope_mse": ["16 / 8", "0.8**2 * 2", "0.6**2", "0.6 + 0.8**2 * 2", "0.36 + 0.32", "0.6**2 + 0.8 * 2"],
    "degrees_of_freedom": ["16 / 20 + 2 * 4 / 8", "1 + 4 / 8 + 2 * 2 / 6", "1 + 3", "1 + 16 / 20 + 4 / 8"],
    "ridge_predict": [
        "lambda X, y, lam, new: np.c_[np.ones(len(new)), new] @ np.linalg.solve((A := np.c_[y * 0 + 1, "
        "X]).T @ A + lam * np.eye(A.shape[1]), A.T @ y)",
        ("X.mean(axis=0)", "0", "y.mean()", "0"),
        ("(X_new - centre)", "X_new"),
        ("X_new - centre", "X_new - X_new.mean(axis=0)"),
        ("y.mean() + ", ""),
        NO_AXIS,
        (*NO_AXIS, "(y - y.mean())", "y"),
        ("Xc = X - centre", "Xc = X - X.mean()"),
        ("X.mean(", "X.sum("),
        (" * np.eye(X.shape[1])", "", "np.linalg.solve(", "np.linalg.lstsq(", "y.mean()))", "y.mean()))[0]"),
        ("lam * ", "len(y) * lam * "),
    ],
    "one_se_lambda": [
        ("<= limit", "<= errors.min()"),
        ("].max()", "].min()"),
        (" / np.sqrt(len(at_best))", ""),
        ("ddof=1", ""),
        ("at_best.std(", "fold_errors.std(axis=1, "),
        ("].max()", "][-1]"),
        ("].max()", "][0]"),
        ("<= limit", "< limit"),
        ("mean(axis=1)", "mean()"),
        ("at_best.std(", "fold_errors.std("),
        ("mean(axis=1)", "sum(axis=1)"),
    ],
}
OTHER_ANSWERS = {
    "slope_mse": ["(2**2 * 3**2 + 4**2 * 8) / (8 + 2) ** 2"],
    "ridge_predict": [
        "lambda X, y, lam, new: RidgeCV([lam]).fit(X, y).predict(new).tolist()",
        "lambda X, y, lam, new: np.c_[np.ones(len(new)), new] @ np.linalg.inv((A := np.c_[y * 0 + 1, "
        "X]).T @ A + lam * np.diag([0] + [1] * X.shape[1])) @ A.T @ y",
    ],
    "one_se_lambda": [
        "lambda lams, E: max(lam for lam, row in zip(lams, E) if row.mean() - E.mean(1).min() "
        "<= (E.var(1, ddof=1) / len(row))[E.sum(1).argmin()] ** 0.5)"
    ],
}


def fresh_ridge(rng):
    n, p = rng.integers([3, 1], [20, 8])
    X = rng.normal(rng.normal(0, 3, p), rng.uniform(0.5, 3, p), (n, p))
    return X, rng.normal(rng.normal(0, 5), 4, n), 10 ** rng.uniform(-1, 2), rng.normal(0, 3, (rng.integers(1, 6), p))


def fresh_curve(rng):
    logs = rng.uniform(-3, 3, rng.integers(3, 60))
    luck = rng.normal(0, rng.uniform(0.2, 4), (len(logs), rng.integers(2, 11)))
    return 10**logs, 20 + (logs[:, None] - rng.normal()) ** 2 + luck


FRESH_CASES = {"ridge_predict": fresh_ridge, "one_se_lambda": fresh_curve}
OTHER_DATA = [
    """
from sklearn.datasets import load_diabetes

table, y = load_diabetes(return_X_y=True)
x = table[:, 2]
x_name = "body mass index"
y_name = "progress of the disease"
measurements = table / table.std(axis=0)
"""
]
GIVEN = [
    # Settings and premises.
    "You choose λ ≥ 0",
    "a car of 4,000 lb",
    "with mean 0 and standard",
    "The noise has mean 0",
    "Least squares is the case λ = 0",
    "Move λ to 0",
    "panel near λ = 0",
    "(If β = 0",
    "With K = 10",
    "with the seeds 0 to 99",
    "a straight line with λ = 100",
    "The $x_i$ are −2, 0 and 2, the true slope is β = 3, and the noise has σ = 4",
    "of β, with λ = 2?",
    "with `ddof=1`",
    "singular values 4, 2 and 2. What is df(4)",
    "With these features and true slopes of 1 and 1",
    # Mere wording, and options.
    "# 04 · Ridge",
    "in three steps",
    "for two reasons",
    "has two problems",
    "\nλ = 0, always\n",
    "Is there a λ > 0 at",
    "\nNo, never\nYes, always\n",
]


def mse(y, guesses):
    return np.mean((y - guesses) ** 2)


def problems(count=20):
    """Random data, some with more features than rows, and a penalty."""
    return [fresh_ridge(np.random.default_rng(seed))[:3] for seed in range(count)]


def errors_in_beta(X, beta, sigma, lambdas):
    """bias² and variance along each eigenvector: λ × direction."""
    d, V = np.linalg.eigh(X.T @ X)
    lam = np.reshape(lambdas, (-1, 1))
    return (lam * (beta @ V) / (d + lam)) ** 2, sigma**2 * d / (d + lam) ** 2


def total_error(X, beta, sigma, lambdas):
    return sum(errors_in_beta(X, beta, sigma, lambdas)).sum(axis=1)


def true_linear_models(count=100):
    for seed in range(count):
        rng = np.random.default_rng(seed)
        p = rng.integers(1, 6)
        yield rng.normal(size=(20, 1)) + 0.3 * rng.normal(size=(20, p)), rng.normal(size=p), rng.uniform(0.3, 3)


def exact_noise(n, sigma):
    """Every pattern of ±σ, one to a row. A mean over them is an exact expectation, for independent noise."""
    return sigma * (2 * (np.arange(2**n)[:, None] >> np.arange(n) & 1) - 1)


def exact_slopes(x, beta, sigma, lam):
    data_sets = beta * x + exact_noise(len(x), sigma)
    return Ridge(lam, fit_intercept=False).fit(x[:, None], data_sets.T).coef_.ravel()


@cache
def many_splits(lesson):
    """Test MSE for each seed: ridge on all the features, then least squares and ridge on the measurements."""
    rows = []
    for seed in range(100):
        split = ours, _ = np.split(np.random.default_rng(seed).permutation(len(lesson.y)), [len(lesson.ours)])
        row = []
        for X, grid in (lesson.X, lesson.grid), (lesson.measurements, [0]), (lesson.measurements, lesson.grid):
            best = cvlab.ridge_curve(X[ours], lesson.y[ours], grid, cvlab.kfold(len(ours), 10)).best
            row.append(cvlab.cross_validate(cvlab.Ridge(best), X, lesson.y, [split]).error)
        rows.append(row)
    return np.transpose(rows)


def locked_error(lesson, model, X):
    return mse(lesson.y[lesson.locked], model.fit(X[lesson.ours], lesson.y[lesson.ours]).predict(X[lesson.locked]))


def results(lesson):
    n, degree = lesson.X_few.shape
    p = lesson.X.shape[1]
    [(train, validation), *_] = lesson.folds
    wild = Ridge(lesson.lambdas[0]).fit(lesson.X_few, lesson.y_few)
    wild_guesses = cross_val_predict(wild, lesson.X_few, lesson.y_few, cv=lesson.folds)

    def slope_errors(sigma):
        return total_error(lesson.x_fixed[:, None], [lesson.true_slope], sigma, lesson.penalties)

    errors = slope_errors(2)
    best = [lesson.penalties[slope_errors(sigma).argmin()] for sigma in (1, 2, 3, 4)]
    ten = lesson.ten_fold
    ridge, plain, _ = many_splits(lesson)
    twin = total_error(lesson.twins, lesson.true_slopes, lesson.twin_sigma, [0, *lesson.twin_lambdas])
    fine = np.arange(0, 20, 0.01)
    equal_slopes = sum(errors_in_beta(lesson.twins, [1, 1], lesson.twin_sigma, fine))
    in_fit = equal_slopes @ np.linalg.eigvalsh(lesson.twins.T @ lesson.twins)
    X = lesson.X[lesson.ours]
    y = lesson.y[lesson.ours]
    df = np.trace(hat_matrix(X, ten.best))
    H = hat_matrix(X, lesson.loo_curve.best)
    gcv = mse(y, H @ y) / (1 - np.trace(H) / len(y)) ** 2
    loo = mse(y, cross_val_predict(Ridge(lesson.loo_curve.best), X, y, cv=len(y)))
    return [
        f"take {len(lesson.ours)} cars at random, and set the other {len(lesson.locked)} aside",
        f"just {n} of ours",
        f"polynomial of degree {degree}",
        f"runs from {lesson.X_few[:, 0].min():g} to {lesson.X_few[:, 0].max():g}",
        f"Between {lesson.X_few[:, 0].min():g} and {lesson.X_few[:, 0].max():g}, a polynomial",
        rf"\dots, z^{{{degree}}}$",
        f"K = {len(lesson.folds)}, so each fit trains on {len(train)} cars and predicts the other {len(validation)}",
        f"predicts {wild.predict(lesson.powers(np.array([4.0])))[0]:.0f} mpg",
        f"training error is only {mse(lesson.y_few, wild.predict(lesson.X_few)):.1f},",
        f"At λ = {lesson.curve.best:.3g} the swings",
        f"The CV error is {round(mse(lesson.y_few, wild_guesses), -2):,.0f}.",
        f"simulate {len(lesson.unit_noise):,} data sets",
        f"At λ = {best[1]:g} they are",
        f"fallen from {errors[0]:.3f} to {errors.min():.3f}",
        f"From λ = {lesson.penalties[errors > errors[0]][0]:g} on, the bias² is larger than the variance",
        "It is at {:g}, {:g}, {:g} and {:g}, which is σ² each time".format(*best),
        f"for our true slope of {lesson.true_slope}. More",
        f"all {len(y)} of our cars",
        f"makes {p} features",
        f"{ten.one_se / ten.best:.0f} times as large, yet its CV error is only "
        f"{ten.errors[lesson.grid == ten.one_se][0]:.1f} against {ten.errors.min():.1f}",
        f"only {len(y) // 2} cars",
        f"all {p} features is useless, with an MSE of {locked_error(lesson, LinearRegression(), lesson.X):,.0f}",
        f"scores {locked_error(lesson, LinearRegression(), lesson.cars.X):.1f}, against ridge's "
        f"{locked_error(lesson, Ridge(ten.best), lesson.X):.1f}",
        f"| Ridge, {p} features | {np.median(ridge):.1f} | {ridge.max():.1f} |",
        f"| Least squares, six measurements | {np.median(plain):.1f} | {plain.max():.1f} |",
        f"won on {np.sum(ridge < plain)} of the {len(ridge)} splits",
        "true slopes of {} and {}, and σ = {}".format(*lesson.true_slopes, lesson.twin_sigma),
        f"At λ = {lesson.twin_lambdas[twin[1:].argmin()]:.3g} the MSE is {twin.min():.2f}, against {twin[0]:.1f}",
        f"it is {fine[equal_slopes.sum(axis=1).argmin()]:.1f} for the slopes, but {fine[in_fit.argmin()]:.1f} for the",
        f"has {p + 1} coefficients, but is only about as flexible as a least squares fit with {df:.0f}",
        f"GCV gives {gcv:.2f} where LOO gives {loo:.2f}",
    ]


def poll_answers(lesson):
    lambdas = np.r_[0, np.logspace(-5, 5, 60)]
    winners = set()
    for X, y, _ in problems():
        rows = np.arange(len(y))
        winners.add(cvlab.ridge_curve(X, y, lambdas, [(rows, rows)]).best)
    training = {"λ = 0, always": winners == {0}, "A moderate λ": 0 not in winners}
    training["It depends on the noise"] = not any(training.values())

    noises = np.array([0.03, 0.3, 3, 30])
    small_too = np.r_[0, np.logspace(-6, 5, 60)]
    errors = np.array([[total_error(X, beta, s, small_too) for s in noises] for X, beta, _ in true_linear_models()])
    ridge_can_win = errors[..., 1:].min(axis=-1) < errors[..., 0]  # model × noise
    estimating = {
        "No, never": not ridge_can_win.any(),
        "Yes, always": ridge_can_win.all(),
        "Only if the noise is large": ridge_can_win[:, -1].all() and not ridge_can_win[:, 0].all(),
    }
    [training_choice] = filter(training.get, training)
    [unbiased_is_best] = filter(estimating.get, estimating)
    return {"training_choice": training_choice, "unbiased_is_best": unbiased_is_best}


@says(
    "all six of its measurements",
    "all six measurements: cylinders, displacement, horsepower, weight, acceleration and year",
    "on the six measurements",
    "products of up to three measurements",
    "five rows and a true slope of 1",
    "two features that are nearly copies",
)
def test_the_examples_are_as_described(lesson):
    assert " ".join(lesson.cars.feature_names) == "cylinders displacement horsepower weight acceleration year"
    assert set(map(len, lesson.terms)) == {1, 2, 3} and lesson.measurements.shape[1] == 6
    assert (len(lesson.x_fixed), lesson.true_slope) == (5, 1)
    assert np.corrcoef(*lesson.twins.T)[0, 1] > 0.8


@says(
    r"\hat y_i = \beta_0 + \beta_1 x_{i1} + \dots + \beta_p x_{ip}",
    r"\underbrace{\sum_{i=1}^n (y_i - \hat y_i)^2}_{\text{training loss}} + "
    r"\underbrace{\lambda \sum_{j=1}^p \beta_j^2}_{\text{penalty}}",
    "Ridge minimises the training loss plus λ times the sum of the squared slopes",
    "the derivative with respect to each coefficient is zero",
    r"is $-2\sum_i (y_i - \hat y_i)$. So the residuals add up to zero",
    r"The first is −2 times the dot product of column $j$ of $X_c$ with the residuals. The second is $2\lambda\beta_j$",
)
def test_the_objective_and_its_derivatives(lesson):
    for X, y, lam in problems():
        A = np.c_[np.ones(len(y)), X]

        def derivatives(beta, A=A, y=y, lam=lam):
            steps = np.eye(len(beta))  # central differences are exact for a quadratic
            up, down = (
                np.sum((y - b @ A.T) ** 2, 1) + lam * np.sum(b[:, 1:] ** 2, 1) for b in (beta + steps, beta - steps)
            )
            return (up - down) / 2

        intercept, slopes = lesson.ridge_fit(X, y, lam)
        assert derivatives(np.r_[intercept, slopes]) == approx(0, abs=1e-7)
        assert np.sum(y - intercept - X @ slopes) == approx(0, abs=1e-9)
        other = slopes + 1
        assert derivatives(np.r_[0, other])[0] == approx(-2 * np.sum(y - X @ other))
        beta = np.r_[np.mean(y - X @ other), other]
        assert derivatives(beta)[1:] == approx(-2 * (X - X.mean(axis=0)).T @ (y - A @ beta) + 2 * lam * other)


@says(
    r"\beta_0 = \bar y - \beta_1 \bar x_1 - \dots - \beta_p \bar x_p",
    r"residual $i$ is $(y_i - \bar y) - \sum_j \beta_j (x_{ij} - \bar x_j)$",
    r"the vector of residuals is $y_c - X_c\beta$",
    r"-2X_c^\top(y_c - X_c\beta) + 2\lambda\beta = 0",
    r"\hat\beta(\lambda) = (X_c^\top X_c + \lambda I)^{-1}X_c^\top y_c",
    r"$(X_c^\top X_c + \lambda I)\beta = X_c^\top y_c$",
    "For any λ > 0 the inverse exists, even with more features than rows",
    "`cvlab.Ridge` gives the same numbers",
)
def test_the_ridge_formula(lesson):
    assert any(X.shape[1] > len(X) for X, _, _ in problems())
    for X, y, lam in problems():
        fit = Ridge(lam).fit(X, y)
        Xc = X - X.mean(axis=0)
        yc = y - y.mean()
        assert fit.intercept_ == approx(y.mean() - X.mean(axis=0) @ fit.coef_)
        assert y - fit.predict(X) == approx(yc - Xc @ fit.coef_)
        assert -2 * Xc.T @ (yc - Xc @ fit.coef_) + 2 * lam * fit.coef_ == approx(0, abs=1e-8)
        assert np.linalg.inv(Xc.T @ Xc + lam * np.eye(X.shape[1])) @ Xc.T @ yc == approx(fit.coef_)
    assert np.r_[lesson.intercept, lesson.slopes] == approx(np.r_[lesson.model.intercept_, lesson.model.coef_])


@says(
    "The training error is lowest at λ = 0, and that holds for any data",
    "its minimum is always at λ = 0",
    "The training loss is always lowest at λ = 0, so it cannot choose λ",
    "A larger λ makes that sum smaller",
    "A **smaller** λ is **more** flexible, so overfitting is now on the left",
)
def test_a_larger_penalty_means_more_loss_and_smaller_slopes():
    for X, y, _ in problems():
        fits = [cvlab.Ridge(lam).fit(X, y) for lam in [0, 0.01, 1, 100, 1e8]]
        assert (np.diff([mse(y, fit.predict(X)) for fit in fits]) > 0).all()
        assert (np.diff([fit.coef_ @ fit.coef_ for fit in fits]) < 0).all()
        assert fits[-1].coef_ == approx(0, abs=1e-4)


def test_dial_readout(lesson):
    X = lesson.X_few
    y = lesson.y_few
    fit = Ridge(1).fit(X, y)
    error = mse(y, cross_val_predict(Ridge(1), X, y, cv=lesson.folds))
    assert lesson.cv_error(X, y, 1, lesson.folds) == approx(error)
    assert_reads(lesson.dial.at(lam=1), 1, mse(y, fit.predict(X)), error, abs(fit.coef_).max())


@says(
    "far more than the cars near that weight get",
    "the swings have gone",
    "it follows the grey cars much better",
    "The slopes are close to zero",
    "the slopes shrink almost to zero",
    "At λ = 0.01 the curve looks smooth, yet the CV error is still high. Most of it comes from the lightest car",
    "its training error is low and its CV error is high. It **overfits**",
    "Both errors are high: it **underfits**",
)
def test_what_the_dial_promises(lesson):
    x = lesson.x
    y = lesson.y
    ends = lesson.lambdas[0], lesson.curve.best, lesson.lambdas[-1]
    wild, calm, flat = (Ridge(lam).fit(lesson.X_few, lesson.y_few) for lam in ends)
    along = lesson.powers(lesson.x_grid)
    assert y[lesson.ours][abs(x[lesson.ours] - 4) < 0.15].mean() < 17
    assert lesson.training_errors[0] < lesson.lowest < min(lesson.curve.errors[[0, -1]]) / 2
    assert lesson.lowest < lesson.training_errors[-1] and lesson.curve.errors.max() < lesson.top
    assert np.sum(np.diff(np.sign(np.diff(wild.predict(along)))) != 0) >= 6 and (np.diff(calm.predict(along)) < 0).all()
    wild_error, calm_error = (
        mse(y[lesson.others], fit.predict(lesson.powers(x[lesson.others]))) for fit in (wild, calm)
    )
    assert wild_error > 1.5 * calm_error
    assert flat.predict(along) == approx(lesson.y_few.mean(), abs=0.5) and abs(flat.coef_).max() < 0.1
    for lam in 0.001, 0.01:
        losses = (lesson.y_few - cross_val_predict(Ridge(lam), lesson.X_few, lesson.y_few, cv=lesson.folds)) ** 2
        assert losses[x[lesson.few].argmin()] > 0.75 * losses.sum() and losses.mean() > 5 * lesson.lowest
    smooth = Ridge(0.01).fit(lesson.X_few, lesson.y_few).predict(along)
    assert np.diff(smooth).clip(0).sum() < np.diff(wild.predict(along)).clip(0).sum() / 8


@says("The CV error is lowest in between", "the CV error is high at both ends")
def test_the_u_is_there_for_other_cars(lesson):
    inside = []
    for seed in range(20):
        ours = np.random.default_rng(seed).permutation(392)[:120]
        curve = cvlab.ridge_curve(lesson.X[ours], lesson.y[ours], lesson.grid, cvlab.kfold(120))
        assert min(curve.errors[[0, -1]]) > 1.5 * curve.errors.min() and curve.one_se >= curve.best
        x = lesson.x[ours[:15]]
        X = np.interp(x, [x.min(), x.max()], [-1, 1])[:, None] ** np.arange(1, 11)
        inside.append(cvlab.ridge_curve(X, lesson.y[ours[:15]], lesson.lambdas, lesson.folds).edge is None)
    assert np.mean(inside) >= 0.9


ONE_FEATURE = [(np.array([1, -2, 0.5, 3]), 1.5, 2, 3), (np.array([2.0, 1, -1]), -0.7, 0.6, 11)]  # x, β, σ, λ


@says(
    r"\mathbb E[(\hat\beta - \beta)^2] = (b - \beta)^2 + 2(b - \beta)\,\mathbb E[\hat\beta - b] + "
    r"\mathbb E[(\hat\beta - b)^2]",
    "The middle term is zero",
    r"\text{MSE} = \text{bias}^2 + \text{variance}",
    "An estimate's MSE is its bias² plus its variance. Ridge adds bias and lowers the variance",
    r"\text{variance of } \hat\beta(0) = \frac{\sigma^2 \sum_i x_i^2}{S^2} = \frac{\sigma^2}{S}",
    r"\text{MSE} = \underbrace{(1 - c)^2\beta^2}_{\text{bias}^2} + "
    r"\underbrace{c^2\,\frac{\sigma^2}{S}}_{\text{variance}}",
    r"\text{MSE}(\lambda) = \frac{\lambda^2\beta^2 + \sigma^2 S}{(S + \lambda)^2}",
    r"$1 - c = \lambda/(S + \lambda)$",
    "Least squares is unbiased here",
    r"so the bias is $c\beta - \beta$. It multiplies the variance by $c^2$",
    "closer together, but centred below the true slope: less variance, and some bias",
)
def test_bias_and_variance_of_one_slope():
    for x, beta, sigma, lam in ONE_FEATURE:
        S = x @ x
        c = S / (S + lam)
        plain = exact_slopes(x, beta, sigma, 0)
        ridge = exact_slopes(x, beta, sigma, lam)
        b = ridge.mean()
        assert (plain.mean(), plain.var()) == approx((beta, sigma**2 / S))
        assert np.mean(ridge - b) == approx(0) and 1 - c == approx(lam / (S + lam))
        assert mse(beta, ridge) == approx((b - beta) ** 2 + ridge.var())
        assert ((b - beta) ** 2, ridge.var()) == approx(((1 - c) ** 2 * beta**2, c**2 * sigma**2 / S))
        assert mse(beta, ridge) == approx((lam**2 * beta**2 + sigma**2 * S) / (S + lam) ** 2)
        assert ridge.var() < plain.var() and b == approx(c * beta) and abs(b) < abs(beta)


@says(
    r"y_i = \beta x_i + \varepsilon_i",
    r"\hat\beta(\lambda) = \frac{\sum_i x_i y_i}{S + \lambda}",
    r"\hat\beta(0) = \frac{\beta S + \sum_i x_i\varepsilon_i}{S} = \beta + \sum_i \frac{x_i}{S}\,\varepsilon_i",
    r"\hat\beta(\lambda) = c\,\hat\beta(0), \qquad c = \frac{S}{S + \lambda}",
    "a factor $c$ between 0 and 1",
    "On any one of them, least squares may happen to be closer",
)
def test_the_estimate_of_one_slope():
    for x, beta, sigma, lam in ONE_FEATURE:
        S = x @ x
        noise = exact_noise(len(x), sigma)
        plain = exact_slopes(x, beta, sigma, 0)
        ridge = exact_slopes(x, beta, sigma, lam)
        assert ridge == approx((beta * x + noise) @ x / (S + lam))
        assert plain == approx((beta * S + noise @ x) / S) and plain == approx(beta + noise @ (x / S))
        assert ridge == approx(S / (S + lam) * plain) and (abs(ridge) < abs(plain)).all()
        assert (abs(plain - beta) < abs(exact_slopes(x, beta, sigma, sigma**2 / beta**2) - beta)).any()


@says(
    r"\text{MSE}'(\lambda) = \frac{2\lambda\beta^2(S + \lambda) - 2(\lambda^2\beta^2 + \sigma^2 S)}{(S + \lambda)^3}"
    r" = \frac{2S\,(\lambda\beta^2 - \sigma^2)}{(S + \lambda)^3}",
    "At λ = 0 that is negative",
    r"\lambda^* = \frac{\sigma^2}{\beta^2}",
    "the MSE just keeps falling",
    r"The MSE keeps falling until $\lambda\beta^2 = \sigma^2$, and rises after that",
)
def test_the_best_penalty_for_one_slope():
    lambdas = np.arange(0, 20, 0.001)
    for x, beta, sigma, lam in ONE_FEATURE:
        S = x @ x
        errors = total_error(x[:, None], [beta], sigma, lambdas)
        derivative = np.gradient(errors, lambdas)
        unsimplified = 2 * lam * beta**2 * (S + lam) - 2 * (lam**2 * beta**2 + sigma**2 * S)
        assert derivative[1000 * lam] == approx(unsimplified / (S + lam) ** 3)
        assert derivative[1000 * lam] == approx(2 * S * (lam * beta**2 - sigma**2) / (S + lam) ** 3)
        assert (derivative[: errors.argmin()] < 0).all() and (derivative[errors.argmin() + 1 :] > 0).all()
        assert derivative[0] < 0 and lambdas[errors.argmin()] == approx(sigma**2 / beta**2, abs=0.001)
        assert (np.diff(total_error(x[:, None], [0], sigma, lambdas)) < 0).all()


@says(
    "shrink the estimate by 1%, so that $c = 0.99$. The variance is multiplied by $0.99^2$, so it falls by about 2%",
    r"The bias² only rises to $0.01^2\beta^2 = 0.0001\beta^2$",
    "Shrink by a tenth as much, and you save about a tenth as much variance, for a hundredth of the bias²",
)
def test_a_small_step():
    x, beta, sigma, _ = ONE_FEATURE[0]
    plain, step, tenth = (exact_slopes(x, beta, sigma, x @ x * (1 / c - 1)) for c in (1, 0.99, 0.999))
    assert step.var() / plain.var() == approx(0.99**2)
    assert 1 - step.var() / plain.var() == approx(0.02, rel=0.01)
    assert (step.mean() - beta) ** 2 == approx(0.0001 * beta**2)
    assert plain.var() - tenth.var() == approx((plain.var() - step.var()) / 10, rel=0.01)
    assert (tenth.mean() - beta) ** 2 == approx((step.mean() - beta) ** 2 / 100)


@says(
    "some λ > 0 always beats least squares",
    "Some λ > 0 beats least squares with several features too",
    "Each of them starts by falling as λ leaves 0",
    "some λ > 0 beats least squares with any number of features",
    "Even if the linear model is true, with noisy data some λ > 0 has a lower MSE than least squares",
    "More noise calls for a larger penalty",
    "Less noise calls for a smaller λ, but there is still one that helps",
)
def test_some_shrinkage_always_helps_and_more_noise_wants_more():
    lambdas = np.r_[0, np.logspace(-4, 4, 400)]
    for X, beta, sigma in true_linear_models():
        at_zero, just_after = sum(errors_in_beta(X, beta, sigma, [0, 1e-5]))
        assert (just_after < at_zero).all()
        best = [total_error(X, beta, noise, lambdas).argmin() for noise in (0.5, 1, 2)]
        assert 0 < best[0] <= best[1] <= best[2]


def test_one_slope_readout_and_simulation(lesson):
    for sigma, lam in (2, 0), (2, 4), (2, 13.5), (3, 9):
        exact = exact_slopes(lesson.x_fixed, 1, sigma, lam)
        parts = np.round([(exact.mean() - 1) ** 2, exact.var()], 3)
        plain = mse(1, exact_slopes(lesson.x_fixed, 1, sigma, 0))
        assert_reads(lesson.one_slope.at(sigma=sigma, lam=lam), lam, *parts, parts.sum(), plain)
        assert mse(1, lesson.simulated_slopes(lam, sigma)) == approx(mse(1, exact), rel=0.03)


@says(
    "Choose λ on the CV curve, at the minimum or by the one-standard-error rule. Then refit on all the rows",
    "it stays between 1 and 10",
    "The curve itself is higher with K = 2",
    "to one SE above it",
)
def test_the_two_rules(lesson):
    X = lesson.X[lesson.ours]
    y = lesson.y[lesson.ours]
    scoring = {"cv": cvlab.kfold(120, 5), "scoring": "neg_mean_squared_error"}
    folds = -np.array([cross_val_score(Ridge(lam), X, y, **scoring) for lam in lesson.grid])
    errors = folds.mean(axis=1)
    se = folds[errors.argmin()].std(ddof=1) / 5**0.5
    rule = lesson.grid[errors <= errors.min() + se].max()
    assert_reads(lesson.two_rules.at(K=5), errors.min(), lesson.grid[errors.argmin()], se, rule)
    assert lesson.grid[lesson.close_enough].max() == lesson.ten_fold.one_se
    assert all(1 <= curve.best <= 10 for curve in lesson.curves.values())
    assert (lesson.curves[2].errors > lesson.ten_fold.errors).all()
    for lam in lesson.ten_fold.best, lesson.ten_fold.one_se:
        assert lesson.locked_error(cvlab.Ridge(lam), lesson.X) == approx(locked_error(lesson, Ridge(lam), lesson.X))


@says("an SE from so few folds is itself mostly luck")
def test_the_standard_error_of_two_folds_is_luck(lesson):
    X = lesson.X[lesson.ours]
    y = lesson.y[lesson.ours]
    curves = [cvlab.ridge_curve(X, y, lesson.grid, cvlab.kfold(len(y), 2, seed=seed)) for seed in range(30)]
    low, high = np.percentile([curve.standard_errors[curve.errors.argmin()] for curve in curves], [10, 90])
    assert high > 5 * low


@says("its worst result was worse", "ridge does about the same as least squares")
def test_the_gain_comes_from_the_extra_features(lesson):
    ridge, plain, ridge_on_six = many_splits(lesson)
    assert ridge.max() > plain.max() and np.median(ridge_on_six) == approx(np.median(plain), rel=0.02)


@says(
    r"$(X^\top X + \lambda I)^{-1}X^\top Y$",
    "pull the predictions towards 0 mpg, not towards the mean",
    "A slope per 1000 lb is 1,000 times as large as the same slope per pound",
    "is a million times as large",
    "With standardising, the units no longer matter",
    "Leave the intercept out of the penalty, and put the features on similar scales",
)
def test_the_intercept_and_the_units(lesson):
    x = lesson.x[:, None]
    y = lesson.y
    A = np.c_[np.ones(len(y)), x]
    assert A @ np.linalg.inv(A.T @ A + 1e9 * np.eye(2)) @ A.T @ y == approx(0, abs=0.01)
    assert Ridge(1e9).fit(x, y).predict(x) == approx(y.mean(), abs=0.01)
    per_thousand, per_pound = (LinearRegression().fit(column, y).coef_[0] for column in (x, 1000 * x))
    assert (per_thousand / per_pound) ** 2 == approx(1e6)
    for standardize in False, True:
        one, other = (cvlab.Ridge(100, standardize=standardize).fit(z, y).predict(z) for z in (x, 1000 * x))
        assert np.allclose(one, other) == standardize


@says("Its score is minus the CV error", "That is the CV error that scikit-learn gave")
def test_scikit_learn_agrees(lesson):
    assert lesson.search.alpha_ == lesson.loo_curve.best
    assert -lesson.search.best_score_ == approx(lesson.loo_curve.errors.min())
    assert -lesson.search.best_score_ == approx(np.mean((lesson.residuals / (1 - lesson.h)) ** 2))


@says(
    r"$M = (X^\top X + \lambda I)^{-1}X^\top$",
    r"\hat\beta = MX\beta + M\varepsilon",
    "the second has mean 0",
    r"\text{MSE} = \underbrace{\sum_j (MX\beta - \beta)_j^2}_{\text{bias}^2} + "
    r"\underbrace{\sigma^2\sum_j\sum_i M_{ji}^2}_{\text{variance}}",
    r"c_j = \frac{s_j^2}{s_j^2 + \lambda}",
    "each direction therefore counts in proportion to $s_j^2$",
)
def test_several_features():
    for X, beta, sigma in true_linear_models(10):
        X = X[:8]
        noise = exact_noise(8, sigma).T
        ys = (X @ beta)[:, None] + noise
        plain, ridge = (Ridge(lam, fit_intercept=False).fit(X, ys).coef_ for lam in (0, 3))
        M = np.linalg.inv(X.T @ X + 3 * np.eye(len(beta))) @ X.T
        assert ridge == approx(M @ X @ beta + (M @ noise).T) and ridge.mean(axis=0) == approx(M @ X @ beta)
        error = np.mean(np.sum((ridge - beta) ** 2, axis=1))
        assert error == approx(np.sum((M @ X @ beta - beta) ** 2) + sigma**2 * np.sum(M**2))
        assert error == approx(total_error(X, beta, sigma, 3)[0])
        _, s, directions = np.linalg.svd(X, full_matrices=False)
        assert ridge @ directions.T == approx(s**2 / (s**2 + 3) * (plain @ directions.T))
        assert np.sum(((ridge - beta) @ X.T) ** 2, axis=1) == approx(((ridge - beta) @ directions.T) ** 2 @ s**2)


@says("The data fix the sum of the slopes well, but their difference poorly", "Its length. Ridge shrinks most")
def test_the_cloud_and_its_readout(lesson):
    plain, ridge = (np.std([[1, -1], [1, 1]] @ lesson.twin_ridge(lam)[0], axis=1) for lam in (0.01, 2))
    assert plain[0] > 3 * plain[1] and ridge[0] / plain[0] < 0.5 < 0.9 < ridge[1] / plain[1]
    lam = lesson.twin_lambdas[lesson.twin_mse.argmin()]
    parts = np.sum(errors_in_beta(lesson.twins, lesson.true_slopes, 2, lam), axis=(1, 2)).round(2)
    assert_reads(lesson.shrinkage.at(lam=lam), lam, *parts, parts.sum())
    assert parts.sum() == approx(lesson.twin_mse.min(), abs=0.005)


def hat_matrix(X, lam):
    """Column i holds the fitted values when y is 1 in row i and 0 elsewhere."""
    return Ridge(lam).fit(X, np.eye(len(X))).predict(X)


@says(
    r"\mathrm{df}(\lambda) = 1 + \sum_j \frac{s_j^2}{s_j^2 + \lambda}",
    r"H = X_c(X_c^\top X_c + \lambda I)^{-1}X_c^\top + \frac{1}{n}",
    r"$\hat y_i - \tilde y_i = h_i(y_i - \tilde y_i)$",
    "divide by $1 - h_i$",
    r"y_i - \tilde y_i = \frac{y_i - \hat y_i}{1 - h_i}",
    "The leverages add up to df(λ)",
)
def test_leverages():
    for X, y, lam in problems(8):
        Xc = X - X.mean(axis=0)
        s = np.linalg.svd(Xc, compute_uv=False)
        H = hat_matrix(X, lam)
        h = np.diag(H)
        left_out = cross_val_predict(Ridge(lam), X, y, cv=len(y))
        assert np.allclose(H, Xc @ np.linalg.inv(Xc.T @ Xc + lam * np.eye(X.shape[1])) @ Xc.T + 1 / len(y))
        assert h.sum() == approx(1 + np.sum(s**2 / (s**2 + lam)))
        assert H @ y - left_out == approx(h * (y - left_out))
        assert y - left_out == approx((y - H @ y) / (1 - h))
