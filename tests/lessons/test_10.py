import warnings

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from pytest import approx
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cvlab
from cvlab.data.reading import sheets
from cvlab.data.study import study as limits
from cvlab.data.study.report import _wilson
from cvlab.data.study.target import RARE
from cvlab.publish import runner

from . import own_tables as tables
from .lesson import assert_quotes
from .sweep import sweep

MISTAKES = {
    "baseline_rate": ["170 / 200", "1 / 2", "15"],
    "standard_error": [(" / np.sqrt(len(losses))", ""), ("np.sqrt", ""), (", ddof=1", "")],
    "lead_in_standard_errors": [
        ("gains.std(ddof=1)", "np.sqrt(ours.var(ddof=1) + baseline.var(ddof=1))"),
        ("baseline - ours", "ours - baseline"),
        (" / np.sqrt(len(gains))", ""),
    ],
}
OTHER_ANSWERS = {"lead_in_standard_errors": "lambda a, b: __import__('scipy.stats').stats.ttest_rel(b, a).statistic"}


def test_quotes(lesson):
    assert_quotes(
        lesson.prose(),
        f"up to {sheets.MOST_BYTES // 10**6} MB",
        "With 100 test rows, an error rate of 10% has an interval of about {:.0%} to {:.0%}".format(
            *_wilson(0.1, 100, 1.984)
        ),
        f'"{1 - 30 / 200:.0%} accurate"',
        f"over {1 - RARE:.0%} of the rows",
        f"fewer than {limits.ENOUGH_CASES} separate",
        given="200 30 95% 5% 50%",
    )


def test_the_ranking_and_the_errors(lesson):
    for curve in lesson.comparisons.values():
        assert curve.errors[0] > curve.errors[1] > curve.errors[2:].max() and np.ptp(np.sort(curve.errors)[:3]) < 0.02
    study = lesson.study
    rows = study.development_rows
    folds = [[np.searchsorted(rows, side) for side in split] for split in study.folds(rows, 5)]
    model = make_pipeline(SimpleImputer(), StandardScaler(), KNeighborsClassifier(15))
    wanted = np.mean(cross_val_predict(model, study.X[rows], study.y[rows], cv=folds) != study.y[rows])
    assert dict(zip(lesson.comparisons[5].values, lesson.comparisons[5].errors))["k-NN, k = 15"] == approx(wanted)


def test_the_report(lesson):
    report = lesson.report
    species = pd.read_csv(lesson.FILE).species.to_numpy()[np.subtract(report.test_rows, 2)]
    assert report.error == np.mean(species != report.predicted) and report.baseline == np.mean(species != "Adelie")
    assert report.interval[0] <= report.error < report.interval[1] and report.loss == "error rate"
    for words in "penguins.csv", "'species'", "344 rows", "86 test rows", "95% interval", lesson.winner:
        assert words in str(report)


def test_the_suggested_regression(tmp_path):
    everything = tables.run(tmp_path, TARGET="body_mass_g")
    flippers = tables.run(tmp_path, TARGET="body_mass_g", FEATURES=["flipper_length_mm"])["report"]
    report = everything["report"]
    assert report.error < flippers.error < flippers.baseline / 2 and report.test_rows == flippers.test_rows
    assert report.model.predict(everything["study"].X).mean() == approx(everything["study"].y.mean())


report_on = tables.protocol()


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
    names = {}
    with warnings.catch_warnings(action="error", category=UserWarning):  # as for a missing glyph or a crushed layout
        list(runner.explorers(path, names))
    sweep(names["contest"])
    assert names["names"][-1] == "mine" and "in 10 groups" in str(names["report"])
    assert name in names["contest"].readout
