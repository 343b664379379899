import json

import numpy as np
import pytest
from pytest import approx
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cvlab.data import sheets
from cvlab.publish import course, runner

from ..numerics import oracles
from .lesson import assert_quotes, assert_reads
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
        "With 100 test rows, an error rate of 10% has a standard error "
        f"of {100 * (0.1 * 0.9 / 100) ** 0.5:.0f} percentage",
        f'"{1 - 30 / 200:.0%} accurate"',
        given="200 30",
    )


def test_readout_and_ranking(lesson):
    X, y, splits = lesson.X, lesson.y, lesson.deal(lesson.development, 2)
    models = {k: make_pipeline(StandardScaler(), KNeighborsClassifier(k)) for k in lesson.values}
    errors = {k: np.mean(cross_val_predict(model, X, y, cv=splits) != y) for k, model in models.items()}
    stump = sum(np.sum(oracles.stump(X[train], y[train], X[held]) != y[held]) for train, held in splits) / len(y)
    assert_reads(
        lesson.contest.at(K=2), 2, np.mean(y != "Adelie"), stump, min(errors.values()), min(errors, key=errors.get)
    )
    assert all(curve.errors.min() < e["stump"] < e["baseline"] for e, curve in lesson.comparisons.values())


def run_with(tmp_path, **settings):
    """The lesson, with these values typed into its first cell."""
    notebook = course.read(course.find("10"))
    cell = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    typed = "".join(f"{name} = {value!r}\n" for name, value in settings.items())
    cell["source"] = cell["source"].replace("data = ", f"{typed}data = ")
    (tmp_path / "own.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    names = {}
    list(runner.explorers(tmp_path / "own.ipynb", names))
    sweep(names["contest"])
    assert not set(names["test"]) & set(names["development"])
    return names


def test_the_suggested_regression(tmp_path):
    plain = run_with(tmp_path, TARGET="body_mass_g")
    with_text = run_with(tmp_path, TARGET="body_mass_g", FEATURES=["flipper_length_mm", "species", "sex"])
    assert with_text["test_losses"].mean() < plain["test_losses"].mean() < plain["baseline_error"] / 2
    assert plain["final"].predict(plain["X"]).mean() == approx(plain["y"].mean())


@pytest.mark.parametrize("labels", [True, False])
def test_groups_and_awkward_names(tmp_path, labels):
    rng, name = np.random.default_rng(0), "_cost $<b>$ \\frac{"
    rows = [
        f"p{i // 6};{x:.2f};{('_a$', '$^<b>$')[int(x > 0)] if labels else round(x + rng.normal(), 2)}"
        for i, x in enumerate(rng.normal(size=60))
    ]
    (tmp_path / "own.csv").write_text("\n".join([f"who;x;{name}", *rows]), encoding="utf-8")
    names = run_with(tmp_path, FILE="own.csv", TARGET=name, GROUP="who")
    groups = names["data"].groups
    assert names["has_labels"] == labels and not set(groups[names["test"]]) & set(groups[names["development"]])
    assert "_cost <span>$</span>&lt;b&gt;" in names["contest"].caption.value
