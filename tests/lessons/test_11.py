import numpy as np
import pytest
from pytest import approx

import cvlab

from .claims import assert_reads, says
from .lesson import Lesson
from .sweep import sweep

MISTAKES = {
    "score_by_hand": ["2 - 2 + 1", "9 / 3", "9 / 2", "2 + 2 + 1", "(3 - 2) ** 2 + (1 - 3) ** 2 + (8 - 5) ** 2"],
    "balancing_intercept": [
        ("mean", "sum"),
        (" - slope * np.mean(x)", ""),
        ("- slope", "+ slope"),
        "lambda x, y, slope: np.polyfit(x, y, 1)[1]",
    ],
    "objective": [
        ("v @ v", "np.mean(v**2)"),
        ("v @ v", "np.linalg.norm(v)"),
        ("[np.ones(len(X)), X]", "[X, np.ones(len(X))]"),
        ("A @ beta", "X @ beta[1:]"),
        ("v @ v", "v * v"),
        ("v @ v", "np.sum(v) ** 2"),
        ("v @ v", "v @ v / 2"),
    ],
    "power_matrix": [
        ("range(degree", "range(1, degree"),
        ("degree + 1", "degree"),
        ("np.column_stack", "np.array"),
        "lambda x, degree: np.vander(x, degree + 1)",
    ],
}
OTHER_ANSWERS = {
    "balancing_intercept": ["lambda x, y, slope: sum(b - slope * a for a, b in zip(x, y)) / len(x)"],
    "objective": [
        "lambda X, y, beta: np.linalg.norm(np.insert(X, 0, 1, axis=1) @ beta - y) ** 2",
        "lambda X, y, beta: sum((t - beta[0] - row @ beta[1:]) ** 2 for row, t in zip(X, y))",
    ],
    "power_matrix": [
        "lambda x, degree: x[:, None] ** np.arange(degree + 1)",
        "lambda x, degree: [[value**power for power in range(degree + 1)] for value in x]",
    ],
}


def fresh_table(rng):
    n, p = rng.integers(2, 9, size=2)
    return rng.normal(size=(n, p)), rng.normal(size=n), rng.normal(size=p + 1)


FRESH_CASES = {
    "balancing_intercept": lambda rng: (*rng.normal(size=(2, rng.integers(2, 20))), rng.normal()),
    "objective": fresh_table,
    "power_matrix": lambda rng: (rng.normal(size=rng.integers(2, 12)), int(rng.integers(1, 7))),
}
OTHER_DATA = [
    """
from sklearn.datasets import load_diabetes

features, target = load_diabetes(return_X_y=True)
one_feature = features[:, 2]
feature_name = "body mass index"
target_name = "progress of the disease"
"""
]
GIVEN = [
    "# 11 · Lines",
    "add up to zero",
    "to (5.5, 0), and then to (0.5, 1)",
    "raise the slope to 0.8",
    "all three coefficients",
    "in three steps",
    "its three forms",
    "a slope of zero",
    "Python counts from zero",
    "product of two features",
    "Three rows have $x = (0, 1, 3)$ and $y = (3, 1, 8)$",
    "intercept 1 and slope 2",
]


def with_ones(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


def fit(A, y):
    """The best coefficients and their J, by a route that the lesson does not take."""
    Q, R = np.linalg.qr(A)
    beta = np.linalg.solve(R, Q.T @ y)
    return beta, np.sum((y - A @ beta) ** 2)


def line_J(lesson, intercept, slope):
    return sum((y - intercept - slope * x) ** 2 for x, y in zip(lesson.x, lesson.y))


def results(lesson):
    (intercept, slope), of_line = fit(with_ones(lesson.x), lesson.y)
    (b1, b2, b3), of_plane = fit(with_ones(lesson.x, lesson.z), lesson.y)
    first = b1 + b2 * lesson.x[0] + b3 * lesson.z[0]
    power = lesson.one_feature
    straight, curved = (np.polyfit(power, lesson.target, degree)[-2] for degree in (1, 2))
    words = {6: "six"}
    by_hand = 1 + 2 * np.array([0, 1, 3])
    return [
        f"table of {words[len(lesson.y)]} seedlings",
        f"the line $\\hat y = {lesson.guess[0]} + x$",
        f"intercept {intercept:g} and slope {slope:g}, and its $J$ is {of_line:g}",
        f"both lines have $J$ = {line_J(lesson, 5.5, 0):g}",
        f"still at {intercept:g}, $J$ is {line_J(lesson, intercept, 0.8):g}",
        f"intercept at 1.5, it is {line_J(lesson, 1.5, 0.8):g}",
        f"$J$ falls from {of_line:g} to {of_plane:g}",
        f"$\\hat y = {b1:g} + {b2:g}x + {b3:g}z$, and it brings $J$ down from {of_line:g} to {of_plane:g}",
        f"predicted to be {b3:g} cm taller",
        f"with {words[lesson.features.shape[1]]} features",
        f"We do that {len(lesson.after)} times",
        f"fell all {np.sum(lesson.after < lesson.before)} times",
        f"prediction: {lesson.y[0]} − {first:g} = {lesson.y[0] - first:g}",
        f"and holds {first - lesson.y[0]:g}",
        f"every car: {lesson.target.mean():.1f} mpg",
        f"from {straight:.3f} to {curved:.3f}",
        "predictions are {}, {} and {}".format(*by_hand),
        "residuals are {}, {} and {}".format(*([3, 1, 8] - by_hand)),
    ]


def what_a_zero_sum_implies():
    """Each property must hold for every one of many lines whose residuals add up to zero."""
    rng = np.random.default_rng(0)
    holds = []
    for _ in range(50):
        x, y = rng.normal(size=(2, 8))
        slope = rng.normal()
        intercept = np.sum(y - slope * x) / len(x)
        misses = y - intercept - slope * x
        assert misses.sum() == approx(0)
        holds.append(
            {
                "It passes through every one of the data points": np.allclose(misses, 0),
                "It passes through (average x, average y)": intercept + slope * x.mean() == approx(y.mean()),
                "It has the lowest mean squared error of any line": misses @ misses == approx(fit(with_ones(x), y)[1]),
                "It has as many points above it as below it": np.sum(misses > 0) == np.sum(misses < 0),
            }
        )
    [option] = [option for option in holds[0] if all(each[option] for each in holds)]
    return option


def what_a_random_feature_does(lesson):
    before = fit(with_ones(lesson.features), lesson.target)[1]
    columns = (np.random.default_rng(seed).normal(size=len(lesson.target)) for seed in range(200))
    ratios = np.array([fit(with_ones(lesson.features, column), lesson.target)[1] for column in columns]) / before
    outcomes = {
        "It falls a little": np.all((ratios > 0.9) & (ratios < 1)),
        "It stays exactly the same": np.all(ratios == 1),
        "It rises a little": np.all(ratios > 1),
        "It is as likely to rise as to fall": 0.3 < np.mean(ratios > 1) < 0.7,
    }
    [option] = [option for option, happens in outcomes.items() if happens]
    return option


def linear_models():
    """If a model is Aβ, the columns of A are its predictions at the unit vectors."""
    x = np.linspace(0.5, 3, 7)
    beta = np.array([0.7, 1.9, -0.4])
    models = {"a": lambda b: b[0] + b[1] * x, "b": lambda b: b[0] + b[1] * x + b[2] * x**2}
    models["c"] = lambda b: b[0] + x ** b[1]
    matrices = {name: np.column_stack([model(unit) for unit in np.eye(3)]) for name, model in models.items()}
    return "".join(name for name, model in models.items() if np.allclose(model(beta), matrices[name] @ beta))


def poll_answers(lesson):
    lists = {"a": "Only (a)", "ac": "(a) and (c)", "ab": "(a) and (b)", "abc": "All of them"}
    return {
        "zero_sum": what_a_zero_sum_implies(),
        "random_feature": what_a_random_feature_does(lesson),
        "which_are_linear": lists[linear_models()],
    }


@says(
    r"\hat y = \beta_1 + \beta_2 x.",
    "is the prediction at $x = 0$",
    "A residual is positive for a point above the line, and negative for a point below it",
    r"r_i = y_i - \hat y_i = y_i - (\beta_1 + \beta_2 x_i).",
    r"J(\beta) = \sum_{i=1}^n r_i^2 = \sum_{i=1}^n (y_i - \beta_1 - \beta_2 x_i)^2.",
    "A residual is the real value minus the prediction. Residuals can cancel, so we score a model by $J$, "
    "the sum of their squares.",
)
def test_the_line_its_residuals_and_J(lesson):
    for b1, b2 in np.random.default_rng(0).normal(size=(10, 2)):
        assert lesson.predict(0, b1, b2) == b1
        assert lesson.predict(4, b1, b2) - lesson.predict(3, b1, b2) == approx(b2)
        assert lesson.residuals(b1, b2) == approx(lesson.y - np.polyval([b2, b1], lesson.x))
        assert lesson.J(b1, b2) == approx(line_J(lesson, b1, b2))
        assert np.array_equal(lesson.residuals(b1, b2) > 0, lesson.y > b1 + b2 * lesson.x)
    assert lesson.residuals(5.5, 0).sum() == 0 < lesson.J(5.5, 0)
    assert_reads(lesson.pictures[0].readout, *(lesson.y - 1 - lesson.x))


@says(
    r"\sum_{i=1}^n (y_i - \beta_1 - \beta_2 x_i) = n\bar y - n\beta_1 - n\beta_2\bar x"
    r" = n\,\big(\bar y - (\beta_1 + \beta_2\bar x)\big).",
    r"This is zero exactly when $\beta_1 + \beta_2\bar x = \bar y$",
    "The best line's residuals do cancel",
    r"so $\beta_1 = \bar y - \beta_2\bar x$",
)
def test_the_sum_of_the_residuals():
    for seed in range(10):
        rng = np.random.default_rng(seed)
        x, y = rng.normal(size=(2, 7))
        b1, b2 = rng.normal(size=2)
        total = np.sum(y - b1 - b2 * x)
        assert total == approx(7 * y.mean() - 7 * b1 - 7 * b2 * x.mean())
        assert total == approx(7 * (y.mean() - (b1 + b2 * x.mean())))
        assert np.sum(y - np.polyval(np.polyfit(x, y, 1), x)) == approx(0)
        assert np.sum(y - (y.mean() - b2 * x.mean()) - b2 * x) == approx(0)


@says("a residual of 2 adds as much to $J$ as four residuals of 1", "such as $1/n$ or ½, does not change which line")
def test_squaring_and_scaling(lesson):
    assert np.sum(np.square([2])) == np.sum(np.square([1, 1, 1, 1]))
    scores = np.array([lesson.J(b1, b2) for b1 in lesson.intercepts for b2 in lesson.slopes])
    assert scores.argmin() == (scores / lesson.n).argmin() == (scores / 2).argmin()
    assert scores.min() == approx(fit(with_ones(lesson.x), lesson.y)[1]), "the grid holds the minimum"


@says(
    "those at $x = 2$ and $x = 8$ grow",
    "The residuals add up to 0 both times",
    "Down. With the intercept",
    "The steeper line is above most of the points, and a lower intercept brings it nearer to them",
    "good lines with a higher slope have a lower intercept",
)
def test_dragging_the_line(lesson):
    for pair in (1, 1), (3, 0.5), (5.5, 0), (0.5, 1), (3, 0.8), (1.5, 0.8):
        total = np.sum(lesson.y - pair[0] - pair[1] * lesson.x)
        assert_reads(lesson.squares.at(coefficients=pair), total, line_J(lesson, *pair))
    assert lesson.squares.frames.start.values["coefficients"] == lesson.guess
    assert list(lesson.x[lesson.residuals(3, 0.5) ** 2 > lesson.residuals(*lesson.guess) ** 2]) == [2, 8]
    assert lesson.residuals(5.5, 0).sum() == lesson.residuals(0.5, 1).sum() == 0
    assert lesson.J(5.5, 0) == lesson.J(0.5, 1)
    assert np.mean(lesson.residuals(3, 0.8) < 0) > 0.5
    best = [min(lesson.intercepts, key=lambda b1, b2=b2: line_J(lesson, b1, b2)) for b2 in (0.2, 0.5, 0.8)]
    assert best[0] > best[1] > best[2]


def assert_squares_are_square(lesson, width):
    frames = lesson.squares.frames
    with frames.drawing(frames.start, width) as ([left, _], _):
        frames.canvas.picture()
        sizes = np.array([patch.get_window_extent().size for patch in left.patches])
        pixels_per_unit = left.bbox.height / np.ptp(left.get_ylim())
    sides = abs(lesson.residuals(*frames.start.values["coefficients"])) * pixels_per_unit
    assert sizes == approx(np.column_stack([sides, sides]), abs=0.5)


@says("The square's area is the squared residual")
@pytest.mark.parametrize("width", [860, 350])
def test_the_squares_are_square(lesson, width):
    assert_squares_are_square(lesson, width)


def test_the_pictures_follow_other_seedlings(lesson, tmp_path):
    text = lesson.path.read_text(encoding="utf-8").replace("[4, 2, 6, 5, 9, 7]", "[95, 80, 84, 51, 60, 22]")
    (tmp_path / lesson.path.name).write_text(text, encoding="utf-8")
    edited = Lesson("11", tmp_path / lesson.path.name)
    best = np.polyfit(edited.x, edited.y, 1)
    assert edited.slopes[0] < best[0] < edited.slopes[-1] < 0
    assert_squares_are_square(edited, 860)
    sweep(edited.squares)


@says(
    r"\hat y = \beta_1 + \beta_2 x + \beta_3 z.",
    "Of two seedlings with the same fertiliser",
    "The plane tilts, so that it rises with the lamp hours",
    "adding $z$ left the slope of $x$ alone, because we made $x$ and $z$ uncorrelated",
    "The intercept is the prediction when both features are zero",
    "The seedlings with the most light are above, and those with no lamp are below",
)
def test_the_plane(lesson):
    beta, of_plane = fit(with_ones(lesson.x, lesson.z), lesson.y)
    assert lesson.best_plane.predict([[0, 0], [3, 1], [3, 2]]) == approx([[1, 0, 0], [1, 3, 1], [1, 3, 2]] @ beta)
    assert_reads(lesson.turning_plane.at(plane="x and z"), *beta, of_plane)

    straight, of_line = fit(with_ones(lesson.x), lesson.y)
    assert_reads(lesson.turning_plane.at(plane="x only"), *straight, 0, of_line)
    assert beta[2] > 0 and beta[1] == approx(straight[1]) and np.cov(lesson.x, lesson.z)[0, 1] == approx(0)
    misses = lesson.residuals(*straight)
    assert np.all(misses[lesson.z == lesson.z.max()] > 0) and np.all(misses[lesson.z == 0] < 0)


@says("At about −66 degrees the plane looks like a line, with three points above it and three below")
def test_the_plane_from_its_edge(lesson):
    def area_on_page(turn):
        corners = lesson.on_page(lesson.floor, lesson.best_plane.predict(lesson.floor), turn).T
        return abs(np.linalg.det(corners[[1, 3]] - corners[0]))

    turns = [option.value for option in lesson.turning_plane.frames.start.options["turn"]]
    assert min(turns, key=area_on_page) == -66 and area_on_page(-66) < 0.01 * area_on_page(0)
    misses = lesson.y - lesson.best_plane.predict(lesson.X)
    assert np.sum(misses > 0.1) == np.sum(misses < -0.1) == 3


@says(
    r"\hat y_i = \beta_1 + \beta_2 X_{i1} + \beta_3 X_{i2} + \dots + \beta_{p+1} X_{ip}.",
    "There are $p + 1$ coefficients",
    "Formulas with $p + 1$ terms",
    "with $n$ rows and $p + 1$ columns",
    "holds the $p + 1$ coefficients",
    "Least squares chooses the coefficients with the lowest $J$: a line for one feature, a plane for two, "
    "and $p + 1$ coefficients for $p$ features.",
    "The data matrix $A$ is a column of ones followed by the features, and $A\\beta$ holds all the predictions.",
)
@pytest.mark.parametrize("p", [1, 2, 5])
def test_any_number_of_features(p):
    rng = np.random.default_rng(p)
    X = rng.normal(size=(12, p))
    y = rng.normal(size=12)
    model = cvlab.LeastSquares().fit(X, y)
    A = with_ones(X)
    beta, lowest = fit(A, y)
    assert A.shape == (12, p + 1) and beta == approx([model.intercept_, *model.coef_])
    assert model.predict(X) == approx([beta[0] + sum(beta[j + 1] * row[j] for j in range(p)) for row in X])
    assert model.predict(X) == approx(A @ beta)
    assert all(np.sum((y - A @ (beta + nudge)) ** 2) > lowest for nudge in rng.normal(0, 0.01, (50, p + 1)))


@says(
    "Adding a feature cannot raise the lowest $J$, even if the feature is useless.",
    "It would if the best new slope were zero",
    "so the lowest $J$ cannot rise. In practice it falls a little",
)
def test_another_feature_cannot_raise_J(lesson):
    before = lesson.lowest_J(lesson.features)
    beta, expected = fit(with_ones(lesson.features), lesson.target)
    assert before == approx(expected)
    assert np.all((0.9 * before < lesson.after) & (lesson.after < before))
    for column in *lesson.random_columns[:3], lesson.features[:, 0], np.zeros(len(lesson.target)):
        assert lesson.lowest_J(np.column_stack([lesson.features, column])) <= before * (1 + 1e-12)
        assert np.sum((lesson.target - with_ones(lesson.features, column) @ [*beta, 0]) ** 2) == approx(before)


@says(
    r"writing $\beta_1$ as $1 \cdot \beta_1$",
    r"(A\beta)_i = 1 \cdot \beta_1 + x_i\,\beta_2 + z_i\,\beta_3 = \hat y_i.",
    r"$\beta_1$ is `beta[0]`",
    "The seedling in row 1 is above the plane",
)
def test_row_by_row(lesson):
    (b1, b2, b3), _ = fit(with_ones(lesson.x, lesson.z), lesson.y)
    assert lesson.beta[0] == approx(b1)
    for i, (x, z, y) in enumerate(zip(lesson.x, lesson.z, lesson.y)):
        predicted = 1 * b1 + x * b2 + z * b3
        assert (lesson.A @ lesson.beta)[i] == approx(predicted)
        gap = predicted - y
        assert_reads(lesson.row_by_row.at(row=i + 1), i + 1, 1, b1, x, b2, z, b3, predicted, y, gap, gap**2)
    assert lesson.y[0] > lesson.best_plane.predict(lesson.X)[0]


@says(
    r"v^\top v = v_1 v_1 + v_2 v_2 + \dots + v_n v_n = \sum_{i=1}^n v_i^2.",
    r"J(\beta) = \sum_{i=1}^n (\hat y_i - y_i)^2 = (A\beta - y)^\top (A\beta - y) = \lVert A\beta - y\rVert^2.",
    r"In matrix form, $J(\beta) = (A\beta - y)^\top (A\beta - y) = \lVert A\beta - y\rVert^2$.",
)
def test_the_sum_is_a_matrix_product():
    for seed in range(10):
        X, y, beta = fresh_table(np.random.default_rng(seed))
        J = sum((target - beta[0] - row @ beta[1:]) ** 2 for row, target in zip(X, y))
        v = with_ones(X) @ beta[:, None] - y[:, None]
        assert [np.sum(v * v), (v.T @ v).item(), np.linalg.norm(v) ** 2] == approx([J, J, J])


@says(
    '"Linear" means linear in $\\beta$. With a column of $x^2$, a linear model draws a curve.',
    r"The curve $\hat y = \beta_1 + \beta_2 x + \beta_3 x^2$ is a linear model",
    r"The model $\hat y = \beta_1 + x^{\beta_2}$ is not linear",
)
def test_a_column_of_squares(lesson):
    for degree, columns in enumerate(lesson.matrices):
        best = np.polyfit(lesson.one_feature, lesson.target, degree)
        J = np.sum((lesson.target - np.polyval(best, lesson.one_feature)) ** 2)
        assert_reads(lesson.sum_of_columns.at(columns=columns), *best[::-1], J)
    assert best[0] > 0 and linear_models() == "ab"


@says("The column of ones is $x$ to the power zero", "It finds the same plane", "pass `x.reshape(-1, 1)`")
def test_scikit_learn(lesson):
    assert [lesson.regression.intercept_, *lesson.regression.coef_] == approx(lesson.beta)
    powers = lesson.PolynomialFeatures(degree=2).fit_transform(lesson.x.reshape(-1, 1))
    assert powers == approx(with_ones(lesson.x, lesson.x**2))
    assert powers[:, 0] == approx(lesson.x**0)
    assert lesson.LinearRegression().fit(lesson.x.reshape(-1, 1), lesson.y).coef_ == approx(lesson.best_line.coef_)
    with pytest.raises(ValueError, match="2D array"):
        lesson.LinearRegression().fit(lesson.x, lesson.y)
