import re
import warnings
from functools import cache
from unittest.mock import patch

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from pytest import approx
from scipy.stats import binomtest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import cvlab
from cvlab.data.reading import sheets
from cvlab.data.study import study as limits
from cvlab.data.study.report import _wilson
from cvlab.data.study.target import RARE

from . import own_tables as tables
from . import test_pictures as pictures
from .claims import assert_reads, says
from .lesson import Lesson
from .sweep import sweep

MISTAKES = {
    "baseline_rate": ["170 / 200", "1 / 2", "15", "30", "30 / 170"],
    "baseline_mse": [
        ("np.mean(y_development)", "np.mean(y_test)"),
        ("np.mean(y_development)", "np.mean([*y_development, *y_test])"),
        ("y_test - prediction", "y_development - prediction"),
        ("(y_development, y_test)", "(y_test, y_development)"),
        ("return np.mean", "return np.sum"),
        ("((y_test - prediction) ** 2)", "(y_test - prediction) ** 2"),
        ("** 2)", "** 2) ** 0.5"),
    ],
    "standard_error": [
        (" / np.sqrt(len(losses))", ""),
        ("np.sqrt", ""),
        (", ddof=1", ""),
        ("np.std", "np.var"),
        ("np.std", "np.var", "np.sqrt", ""),
    ],
    "lead_in_standard_errors": [
        ("gains.std(ddof=1)", "np.sqrt(ours.var(ddof=1) + baseline.var(ddof=1))"),
        ("baseline - ours", "ours - baseline"),
        ("gains.mean()", "abs(gains.mean())"),
        ("baseline - ours", "abs(baseline - ours)"),
        (" / np.sqrt(len(gains))", ""),
        ("ddof=1", ""),
        ("gains.mean()", "gains.sum()"),
        ("gains.std", "ours.std"),
        (" / (gains.std(ddof=1) / np.sqrt(len(gains)))", ""),
    ],
}
OTHER_ANSWERS = {
    "baseline_rate": ["1 - 0.85"],
    "baseline_mse": ["lambda seen, new: sum((y - sum(seen) / len(seen)) ** 2 for y in new) / len(new)"],
    "standard_error": ["lambda losses: __import__('scipy.stats').stats.sem(losses)"],
    "lead_in_standard_errors": ["lambda a, b: __import__('scipy.stats').stats.ttest_rel(b, a).statistic"],
}
FRESH_CASES = {
    "baseline_mse": lambda rng: tuple(rng.normal(rng.normal(), 3, size) for size in rng.integers(2, 30, 2)),
    "standard_error": lambda rng: (rng.exponential(5, rng.integers(2, 60)),),
    "lead_in_standard_errors": lambda rng: tuple(rng.exponential(size=(2, rng.integers(3, 60)))),
}
OTHER_DATA = []  # the tests below run the lesson on the tables of own_tables.py
GIVEN = [
    # Settings and premises.
    *("with K = 5", "At K = 5", "keep to K = 5", "Of 200 patients, 30 are ill", "between 0 and 1", "`ddof=1`"),
    # Wording.
    *("two questions", "Whichever of the two"),
]


def mistakes(lesson, K):
    """How many development rows each candidate gets wrong, from the best to the worst."""
    return np.sort(lesson.comparisons[K].errors * len(lesson.development)).round().astype(int)


def results(lesson):
    report = lesson.report
    winner, runner_up = mistakes(lesson, 5)[:2]
    tested = len(report.test_rows)
    low, high = _wilson(0.1, 100, 1.984)
    return [
        f"up to {sheets.MOST_BYTES // 10**6} MB",
        f"over {1 - RARE:.0%} of the rows",
        f"fewer than {limits.ENOUGH_CASES} rows",
        f"the {len(lesson.study.y) - tested} development rows",
        f"the winner gets {winner} row wrong, and the runner-up gets {runner_up}",
        f"rests on {report.error * tested:.0f} mistake in {tested} rows",
        f"the interval reaches up to {report.interval[1]:.1%}",
        f"With 100 test rows, an error rate of 10% has an interval of about {low:.0%} to {high:.0%}",
        f'"{1 - 30 / 200:.0%} accurate"',
    ]


def what_each_first_step_learns(X, y, development):
    """What each option of the first poll would hand on to the fits."""
    return {
        "Standardise the features": (X / X.std(axis=0))[development],
        "Set the test rows aside": X[development],
        "Keep the features that correlate best with the target": (
            X[development][:, np.argsort(-abs(np.corrcoef(y, X.T)[0, 1:]))[:3]]
        ),
    }


@cache
def biases_of_what_one_might_report():
    """The lesson's own steps, on coin flips, where every model's true error is one half."""
    errors = []
    for seed in range(60):
        study = cvlab.Study(tables.coin_flips(np.random.default_rng(seed), 160), "y")
        names = steps_on(study)
        cv = names["compare"](study.X, study.development_rows).errors.min()
        errors.append([names["report"].error, cv, min(names["report"].error, cv)])
    options = ["Its error on the test rows", "Its CV error, which rests on more rows", "Whichever of the two is lower"]
    return dict(zip(options, np.mean(errors, axis=0) - 0.5))


def poll_answers(lesson):
    # A safe first step gives the fits the same input, whatever the test rows hold.
    table, other = np.random.default_rng(0).normal(size=(2, 80, 31))
    other[:60] = table[:60]
    first, second = (what_each_first_step_learns(rows[:, 1:], rows[:, 0], np.arange(60)) for rows in (table, other))
    [safe] = [step for step in first if np.array_equal(first[step], second[step])]
    [unbiased] = [option for option, bias in biases_of_what_one_might_report().items() if abs(bias) < 0.025]
    return {"what_comes_first": safe, "what_to_report": unbiased}


@says("its CV error is optimistic on average", "so luck helps it even more")
def test_a_number_that_is_picked_for_being_low_is_too_low():
    _, cv, lower = biases_of_what_one_might_report().values()
    assert lower < cv < -0.025


@says("the best result that you see will be optimistic on average")
def test_trying_features_against_the_test_rows():
    best = []
    for seed in range(8):
        table = tables.coin_flips(np.random.default_rng(seed), 160)
        best.append(min(report_on(cvlab.Study(table, "y", [name])).error for name in table.columns[:-1]))
    assert np.mean(best) < 0.46


def test_nothing_printed_before_the_first_poll_speaks_of_splitting(lesson):
    first_poll = next(i for i, cell in enumerate(lesson.cells) if "cvlab.poll(" in cell["source"])
    in_view = [cell["source"] + str(cell.get("outputs")) for cell in lesson.cells[:first_poll]]
    headings = re.findall("(?m)^##? .*", lesson.source("markdown"))
    assert not re.search(r"\b(test|aside|split|held|training)", " ".join(in_view + headings))


@says(
    "Makes a column of 0s and 1s for each value",
    "Text, or only two different values",
    "It suspects none of the penguins' features",
    "The penguins do not need this",
)
def test_what_the_study_makes_of_a_table(lesson):
    islands = cvlab.Study(lesson.FILE, "species", ["island"])
    assert np.array_equal(islands.X, pd.get_dummies(pd.read_csv(lesson.FILE).island))
    table = tables.coin_flips(np.random.default_rng(0), 60)
    assert islands.has_labels and cvlab.Study(table, "y").has_labels and not cvlab.Study(table, "x0").has_labels
    assert not lesson.study.suspects and not lesson.study.is_balanced


@says("Check the table first. Leave out identifiers, and any feature that gives the target away.")
def test_identifiers_and_giveaways_are_left_out_because_they_flatter():
    table = tables.coin_flips(np.random.default_rng(0), 200).sort_values("y")
    table = table.assign(id=range(200), code=table.y * 3)
    assert cvlab.Study(table, "y").features == ["x0", "x1", "x2", "x3"]
    for name in "id", "code":
        assert report_on(cvlab.Study(table, "y", ["x0", name])).error < 0.05


@says(
    "Set the test rows aside before anything is fitted: whole groups if rows belong together, "
    "and the latest rows in a series.",
    "The test rows are in none of them",
    "Each group goes wholly to one side. In a series, the test rows are the latest ones.",
)
def test_the_splits(lesson):
    rng = np.random.default_rng(0)
    visits = tables.visits(rng)
    for development, test in cvlab.Study(visits, "y", group="subject").test_splits():
        assert not set(visits.subject.iloc[development]) & set(visits.subject.iloc[test])
    [(development, test)] = cvlab.Study(tables.walks(rng), "y", time="date").test_splits()
    assert development.max() < test.min()
    assert not np.isin(np.concatenate([side for split in lesson.folds for side in split]), lesson.test).any()


@says("Fill gaps and scale features inside each fit, from its training rows alone.")
def test_a_prepared_model_is_scikit_learns_pipeline(lesson):
    rng = np.random.default_rng(0)
    X = np.where(rng.random((60, 3)) < 0.2, np.nan, rng.normal(size=(60, 3)) * [1, 10, 100])
    X[40:] += 5
    y = rng.normal(size=40)
    ours = lesson.Prepared(cvlab.Ridge(10, standardize=True)).fit(X[:40], y)
    theirs = make_pipeline(SimpleImputer(), StandardScaler(), Ridge(10)).fit(X[:40], y)
    assert ours.predict(X[40:]) == approx(theirs.predict(X[40:]))


@says("until all labels are equally common")
def test_evening_out(lesson):
    y = np.array(list("abaaacaab"))
    rows = lesson.evened_out(y)
    assert set(rows) == set(range(9)) and np.unique(y[rows], return_counts=True)[1].tolist() == [6, 6, 6]


@says("A large λ gives a nearly flat fit, like the baseline. A small λ gives nearly the least squares fit.")
def test_the_ends_of_the_ridge_candidates(lesson):
    table = tables.amounts(np.random.default_rng(0), 100)
    X = table.drop(columns="y").to_numpy()
    y = table.y.to_numpy()
    _, largest, *_, smallest = lesson.regressions().values()
    assert largest.fit(X, y).predict(X) == approx(y.mean(), abs=0.05)
    assert smallest.fit(X, y).predict(X) == approx(cvlab.LeastSquares().fit(X, y).predict(X), abs=0.001)


@says("its target is 1 for an Adelie and 0 for any other bird")
def test_the_linear_classifier(lesson):
    X = np.nan_to_num(lesson.study.X)
    y = lesson.study.y
    heights = make_pipeline(StandardScaler(), Ridge(10)).fit(X, pd.get_dummies(y) * 1).predict(X)
    assert (lesson.Prepared(lesson.LinearClassifier()).fit(X, y).predict(X) == np.unique(y)[heights.argmax(1)]).all()


@says(
    "it gives the same number as our loop",
    "The candidate with the lowest CV error is the **winner**",
    "a tie goes to the earlier candidate",
)
def test_the_loop_by_hand(lesson):
    assert lesson.winner == min(lesson.candidates, key=lesson.cv_by_hand)
    with patch.dict(lesson.candidates, twin=lesson.candidates[lesson.winner]):
        assert lesson.compare(lesson.study.X, lesson.development).best == lesson.winner
    assert list(map(lesson.cv_by_hand, lesson.candidates)) == approx(lesson.comparisons[5].errors)


@says(
    "At every K the baseline is last, and the stump is next to last",
    "A stump has only two sides, so it can never name all three species",
    "No, the winner changes with K",
    "The best few candidates differ by only a few rows",
    "Compare the candidates and a baseline on the same folds. Among close candidates, the winner is partly luck.",
)
def test_try_this(lesson):
    study = lesson.study
    winners = set()
    for K, result in lesson.comparisons.items():
        readout = lesson.contest.at(K=K)
        winners.add(re.search(r", by (.*)\. The baseline", readout)[1])
        assert_reads(
            readout.replace(result.best, ""), K, result.errors.min(), np.mean(study.y[lesson.development] != "Adelie")
        )
        assert lesson.places[lesson.Ks.index(K), :2].tolist() == [7, 6] and np.ptp(mistakes(lesson, K)[:3]) <= 4
    lesson.contest.at()
    assert winners == {"linear classifier", "k-NN, k = 5"}
    stump = lesson.Prepared(cvlab.Stump()).fit(study.X, study.y)
    assert len(set(stump.predict(study.X))) == 2 and len(set(study.y)) == 3

    # K stays at 5, and only the shuffle changes.
    X = lesson.filled(study.X, lesson.column_means(study.X))[lesson.development]
    y = study.y[lesson.development]
    shuffles = [cvlab.kfold(len(y), 5, stratify=y, seed=seed) for seed in range(10)]
    tuned = [cvlab.tune(lesson.candidates.get, lesson.candidates, X, y, folds, loss=study.loss) for folds in shuffles]
    assert len({result.best for result in tuned}) > 1


@says("At K = 10 the same candidates tie, and the linear classifier wins only because it comes earlier in the list")
def test_the_tie(lesson):
    errors = dict(zip(lesson.candidates, lesson.comparisons[10].errors))
    assert errors["linear classifier"] == errors["k-NN, k = 5"] == min(errors.values())
    assert set(np.array(lesson.names["names"])[lesson.places[lesson.Ks.index(5)] <= 2]) == {
        "linear classifier",
        "k-NN, k = 5",
    }
    assert lesson.comparisons[10].best == min(errors, key=errors.get) == "linear classifier"


@says(
    "the baseline and the stump get dozens more rows wrong than the winner, at every K",
    "That is far too many to be luck",
)
def test_the_large_gaps(lesson):
    for K in lesson.Ks:
        winner, *_, stump, baseline = mistakes(lesson, K)
        assert baseline > stump >= winner + 24
        # The sign test, at its weakest: no row is wrong for both.
        assert binomtest(winner, winner + stump).pvalue < 1e-9


@says("It widens the interval further for groups, for a series and for nested CV")
def test_the_interval_is_wider_when_rows_are_not_independent():
    rng = np.random.default_rng(0)
    visits = tables.coin_flips(rng, 600).assign(who=np.arange(600) // 3)
    for study in (
        cvlab.Study(visits.assign(y=np.repeat(rng.integers(2, size=200), 3)), "y", group="who"),
        cvlab.Study(tables.walks(rng), "y", time="date"),
        cvlab.Study(tables.coin_flips(rng, 60), "y"),
    ):
        report = report_on(study)
        rows = len(report.predicted)
        plain = binomtest(round(report.error * rows), rows).proportion_ci(method="wilson")
        assert np.ptp(report.interval) > 1.1 * np.ptp(plain)


@says(
    "Even a test with no mistakes does not show that the true error is zero",
    "uses the Wilson interval",
    "slightly widened",
)
def test_the_interval(lesson):
    study = lesson.study
    perfect = cvlab.Report(study, "perfect", None, study.y[lesson.test], lesson.by_baseline)
    assert perfect.error == 0 and perfect.interval[1] > 0.03
    assert _wilson(0.1, 100, 1.96) == approx(binomtest(10, 100).proportion_ci(method="wilson"), abs=1e-4)
    assert lesson.report.interval == approx(binomtest(1, 86).proportion_ci(method="wilson"), abs=0.002)
    assert np.ptp(lesson.report.interval) > np.ptp(binomtest(1, 86).proportion_ci(method="wilson"))


@says("With plenty of rows, a result above 2 is hard to put down to luck")
def test_equal_models_seldom_lead_by_two_standard_errors(lesson):
    pairs = np.random.default_rng(0).exponential(size=(2000, 2, 100))
    assert np.mean([lesson.quiz["lead_in_standard_errors"].right(*pair) > 2 for pair in pairs]) < 0.04


@says("the baseline's mean loss minus ours, so it is negative if our model is the worse one")
def test_the_sign_of_the_lead(lesson):
    assert lesson.quiz["lead_in_standard_errors"].right(np.array([3.0, 6]), np.array([1.0, 2])) == approx(-3)


@says("In scikit-learn a higher score is better")
def test_the_grid_search(lesson):
    scores = lesson.search.cv_results_["mean_test_score"]
    assert scores[lesson.search.best_index_] == scores.max() > scores.min()


@says("find the error rate among the rows of each label, and average those rates")
def test_the_balanced_error_rate():
    study = cvlab.Study(tables.rare(np.random.default_rng(0)), "y")
    names = steps_on(study)
    actual = study.y[names["test"]]
    rates = [np.mean(names["predicted"][actual == label] != label) for label in set(actual)]
    assert names["report"].error == approx(np.mean(rates))


@says("Any scikit-learn classifier or regressor can be added")
def test_a_candidate_from_scikit_learn(lesson):
    with patch.dict(lesson.candidates, tree=DecisionTreeClassifier(random_state=0)):
        assert lesson.compare(lesson.study.X, lesson.development).errors[-1] < 0.1


@pytest.mark.parametrize(
    ("make", "settings"),
    [
        (tables.walks, {"TIME": "date"}),
        (lambda rng: tables.rare(rng, 400), {}),
        (tables.with_a_suspect, {}),
        (lambda rng: tables.amounts(rng, 15).assign(y=lambda table: table.y * 1e5), {}),
    ],
)
def test_the_pictures_suit_other_tables(tmp_path, make, settings):
    make(np.random.default_rng(0)).to_csv(tmp_path / "own.csv", index=False)
    own = Lesson("10", tables.lesson_with(tmp_path, FILE="own.csv", TARGET="y", **settings))
    for picture in own.pictures:
        pictures.assert_opens_well(picture)
    pictures.test_titles_and_labels_fit_on_a_laptop_and_on_a_phone(own)
    pictures.test_every_frame_draws_and_nothing_leaves_the_axes_unmarked(own)


def test_the_ranking_and_the_errors(lesson):
    for curve in lesson.comparisons.values():
        assert curve.errors[0] > curve.errors[1] > curve.errors[2:].max() and np.ptp(np.sort(curve.errors)[:3]) < 0.02
    study = lesson.study
    rows = study.development_rows
    folds = [[np.searchsorted(rows, side) for side in split] for split in study.folds(rows, 5)]
    model = make_pipeline(SimpleImputer(), StandardScaler(), KNeighborsClassifier(15))
    wanted = np.mean(cross_val_predict(model, study.X[rows], study.y[rows], cv=folds) != study.y[rows])
    assert dict(zip(lesson.comparisons[5].values, lesson.comparisons[5].errors))["k-NN, k = 15"] == approx(wanted)


@says(
    "Report the winner's test error, with its interval and the baseline's error. Then refit the winner to all the rows."
)
def test_the_report(lesson):
    report = lesson.report
    species = pd.read_csv(lesson.FILE).species.to_numpy()[np.subtract(report.test_rows, 2)]
    assert report.error == np.mean(species != report.predicted) and report.baseline == np.mean(species != "Adelie")
    assert report.interval[0] <= report.error < report.interval[1] and report.loss == "error rate"
    for words in "penguins.csv", "'species'", "344 rows", "86 test rows", "95% interval", lesson.winner:
        assert words in str(report)
    assert report.model.means == approx(np.nanmean(lesson.study.X, axis=0))
    assert_reads(lesson.pictures[0].readout, 344 - 86, 5, 86)
    assert_reads(lesson.pictures[-1].readout, 86, report.error)


@says("see how much the CV error rises without the other columns")
def test_the_suggested_regression(tmp_path):
    everything = tables.run(tmp_path, TARGET="body_mass_g")
    fewer = tables.run(tmp_path, TARGET="body_mass_g", FEATURES=["flipper_length_mm"])
    assert fewer["comparisons"][5].errors.min() > 1.2 * everything["comparisons"][5].errors.min()
    flippers = fewer["report"]
    report = everything["report"]
    assert report.error < flippers.error < flippers.baseline / 2 and report.test_rows == flippers.test_rows
    assert report.model.predict(everything["study"].X).mean() == approx(everything["study"].y.mean())


steps_on = tables.protocol()


def report_on(study):
    return steps_on(study)["report"]


def reports(make, seeds=8, **settings):
    return [report_on(cvlab.Study(make(np.random.default_rng(seed)), "y", **settings)) for seed in range(seeds)]


@pytest.mark.parametrize(
    ("make", "settings"),
    [
        (tables.tripled, {}),
        (lambda rng: tables.tripled(rng).assign(id=range(300), name=[f"n{i}" for i in range(300)]), {}),
        (lambda rng: pd.concat([tables.coin_flips(rng, 100, p=1)] * 3), {}),
        (lambda rng: pd.concat([(tables.coin_flips(rng, 100, p=7) > 0) * 1] * 3), {}),
        (
            lambda rng: pd.concat(
                [flips.assign(run=run) for flips in [tables.coin_flips(rng, 100)] for run in range(3)]
            ),
            {},
        ),
        (lambda rng: tables.tripled(rng).assign(invoice=rng.choice(90_000, 300, replace=False)), {}),
        (lambda rng: tables.visits(rng).drop(columns="subject"), {"group": True}),
        (tables.visits, {"group": ["subject"]}),
        (tables.walks, {"time": "date"}),
        (lambda rng: tables.walks(rng)[::-1], {"time": "date"}),
        (lambda rng: tables.coin_flips(rng, 200).sort_values("y").assign(**{"ID number": np.arange(200) * 7}), {}),
        (lambda rng: tables.coin_flips(rng, 200).sort_values("y").assign(Zeile=range(200)), {}),
    ],
)
def test_nothing_to_learn_scores_like_a_coin(make, settings):
    assert np.mean([report.error for report in reports(make, **settings)]) == approx(0.52, abs=0.13)


def test_a_strong_feature_shows_under_a_rare_label():
    for report in reports(tables.rare, seeds=4):
        assert report.loss == "balanced error rate" and report.baseline == approx(0.5)
        assert report.error < 0.35 and report.interval[1] < 0.5


def test_a_small_table_of_noise_seldom_looks_good():
    made = reports(lambda rng: tables.coin_flips(rng, 16).assign(y=np.arange(16) % 2), seeds=40)
    assert np.mean([report.error <= 0.25 for report in made]) <= 0.1
    assert np.mean([report.interval[0] < 0.5 < report.interval[1] for report in made]) >= 0.9
    assert "nested CV" in str(made[0]) and not made[0].test_rows


@says("The test rows stay the same when you change `FEATURES`")
def test_text_is_used_and_gaps_are_filled():
    made = reports(tables.passengers, seeds=4)
    assert np.mean([report.error for report in made]) == approx(0.22, abs=0.03) and len(made[0].test_rows) == 200
    assert reports(tables.passengers, seeds=1, features=["sex"])[0].test_rows == made[0].test_rows


@pytest.mark.parametrize("combine", [np.add, np.multiply])
def test_a_giveaway_is_named_with_the_score_without_it(combine):
    def make(rng):
        left, right = rng.uniform(1, 9, (2, 300)).round(2)
        return tables.amounts(rng).assign(left=left, right=right, y=combine(left, right).round(2))

    [report] = reports(make, seeds=1)
    assert "without 'left', 'right'" in str(report) and report.error > 0.9 * report.baseline
    [listed] = reports(make, seeds=1, features=["left", "right", "x0"])
    assert "'left', 'right' may give" in str(listed) and listed.error_without_suspects > 5 * listed.error


def test_after_a_wrong_file_name_no_cell_gives_a_result(tmp_path):
    good = nbformat.read(tables.lesson_with(tmp_path), as_version=4).cells
    notebook = nbformat.read(tables.lesson_with(tmp_path, FILE="nowhere.csv"), as_version=4)
    notebook.cells = [nbformat.v4.new_code_cell(cell.source) for cell in good + notebook.cells if "outputs" in cell]
    NotebookClient(notebook, kernel_name="python3", allow_errors=True).execute()
    second_run = notebook.cells[len(notebook.cells) // 2 :]
    outputs = [
        out
        for cell in second_run
        for out in cell.outputs
        if "cvlab.poll" not in cell.source and "check(" not in cell.source
    ]
    assert len(outputs) >= 6 and second_run[0].outputs
    for output in outputs:
        [line] = output.traceback
        assert "There is no file" in line and "nowhere.csv" in line


@pytest.mark.parametrize("labels", [("_a$", "$^<b>$"), ("陽性", "陰性"), ("x" * 119 + "a", "x" * 119 + "b"), None])
def test_awkward_names_and_a_candidate_of_ones_own(tmp_path, labels):
    name = "_費用 $<b>$ \\frac{"
    table = tables.amounts(np.random.default_rng(0), 60).assign(who=np.arange(60) // 6).rename(columns={"y": name})
    if labels:
        table[name] = np.where(table[name] > 10, *labels)
    table.to_csv(tmp_path / "own.csv", index=False)
    path = tables.lesson_with(tmp_path, FILE="own.csv", TARGET=name, GROUP="who")
    own = "cvlab.KNN(3)" if labels else "cvlab.LeastSquares()"
    path.write_text(
        path.read_text(encoding="utf-8").replace("# To add", f"candidates['mine'] = {own}  #"), encoding="utf-8"
    )
    with warnings.catch_warnings(action="error", category=UserWarning):  # as for a missing glyph or a crushed layout
        names = Lesson("10", path).names
    sweep(names["contest"])
    assert names["names"][-1] == "mine" and "in 10 groups" in str(names["report"])
    assert name in names["contest"].readout
