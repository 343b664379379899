"""What a study asks about, and what it lets pass."""

import numpy as np
import pandas as pd
import pytest

import cvlab
from cvlab.data.study.questions import Question

from .lessons import own_tables as tables


def with_value(table, value, row=7):
    table = table.astype({"y": type(value)})
    table.loc[row, "y"] = value
    return table


def with_gap(table):
    table.iloc[10, :-1] = np.nan
    return table


QUESTIONS = [
    (tables.visits, {}, "same 'subject' belong together"),
    (lambda rng: tables.visits(rng, "Maus", lambda who: who + 1), {}, "same 'Maus' belong"),
    (lambda rng: tables.visits(rng, "patient_id", lambda who: 37 * who), {}, "same 'patient_id' belong"),
    (lambda rng: tables.visits(rng, "被験者"), {}, "same '被験者' belong"),
    (lambda rng: tables.tripled(rng).assign(code=range(300)), {"group": "code"}, "'code'.* groups nothing"),
    (lambda rng: tables.visits(rng).drop(columns="subject"), {}, "nearly identical to another"),
    (lambda rng: tables.walks(rng).assign(date=lambda t: t.date.dt.strftime("%a %d %b %Y")), {}, "TIME = 'date'"),
    (lambda rng: with_gap(tables.walks(rng).drop(columns="date")), {}, "Are the rows in time order"),
    (lambda rng: with_value(tables.amounts(rng).assign(y=rng.integers(1, 6, 300)), 55), {}, "'y' is 55 in row 7"),
    (lambda rng: tables.amounts(rng).assign(y=rng.choice(["1:30", "2:15", "0:45"], 300)), {}, "is a date"),
    (lambda rng: tables.amounts(rng).assign(y=rng.choice(["USD 5", "USD 9", "USD 20"], 300)), {}, "amounts. If so"),
    (lambda rng: tables.amounts(rng).assign(x1=[-999, *rng.random(299)]), {}, "'x1' is -999 in row 0"),
    (tables.walks, {}, "set TIME = 'date'"),
    (lambda rng: tables.walks(rng).sample(frac=1, random_state=0), {}, "set TIME = 'date'"),
    (lambda rng: tables.walks(rng).assign(date=lambda t: t.date.dt.strftime("%d/%m/%Y")), {}, "set TIME = 'date'"),
    (lambda rng: tables.walks(rng).drop(columns="date").assign(day=range(500)), {}, "set TIME = 'day'"),
    (lambda rng: tables.walks(rng).drop(columns="date"), {}, "Are the rows in time order"),
    (tables.walks, {"time": "date", "group": "x0"}, "not both"),
    (lambda rng: with_value(tables.coin_flips(rng, 40), 9), {}, "'y' is 9 in row 7"),
    (lambda rng: with_value(tables.coin_flips(rng, 40), "maybe"), {"kind": None}, "row 7, column 'y'"),
    (lambda rng: with_value(tables.amounts(rng), -999.0), {}, "'y' is -999 in row 7"),
    (lambda rng: tables.amounts(rng).assign(y=np.arange(300) % 3), {}, "0, 1, 2 in 'y' the names of classes"),
    (lambda rng: tables.amounts(rng).assign(y=np.arange(300) < 3), {}, "only 3 separate cases"),
    (lambda rng: tables.amounts(rng, 14), {}, "only 14 usable rows"),
    (lambda rng: tables.amounts(rng).assign(y=5), {}, "always 5"),
    (lambda rng: tables.amounts(rng).assign(x0="1,234"), {"features": ["x0"]}, 'DECIMAL = "."'),
]


@pytest.mark.parametrize(("make", "settings", "words"), QUESTIONS)
def test_a_doubt_is_a_question(make, settings, words):
    for seed in range(5):
        study = cvlab.Study(make(np.random.default_rng(seed)), "y", **settings)
        with pytest.raises(Question, match=words):
            study.test_splits()


def test_a_question_can_be_answered_with_no():
    rng = np.random.default_rng(0)
    assert cvlab.Study(tables.visits(rng), "y", group=False).groups is None
    assert cvlab.Study(tables.walks(rng), "y", time=False).times is None
    assert cvlab.Study(with_value(tables.coin_flips(rng, 40), 9), "y", kind="amount").loss_name == "MSE"


@pytest.mark.parametrize(
    "make",
    [
        tables.passengers,
        tables.amounts,
        lambda rng: tables.amounts(rng).assign(
            x0=(age := rng.integers(40, size=300)), x1=age - rng.integers(3, size=300), x2=1
        ),
        lambda rng: tables.frame(rng.integers(3, size=(400, 3)), rng.integers(2, size=400)),
        lambda rng: tables.frame(np.eye(8)[rng.integers(8, size=400)], rng.integers(2, size=400)),
        lambda rng: tables.amounts(rng).sort_values("y"),
        lambda rng: tables.amounts(rng).assign(age=lambda table: (4 * table.y).round()),
        lambda rng: tables.amounts(rng).assign(born=rng.choice(pd.date_range("1980", "2000"), 300)),
    ],
)
def test_an_ordinary_table_raises_no_doubt(make):
    for seed in range(10):
        study = cvlab.Study(make(np.random.default_rng(seed)), "y")
        assert study.groups is None and study.times is None and not study.left_out_giveaways


@pytest.mark.parametrize(("file", "target"), [("auto", "mpg"), ("penguins", "sex"), ("breast_cancer", "diagnosis")])
def test_the_bundled_tables_raise_no_doubt(file, target):
    study = cvlab.Study(cvlab.datasets.FOLDER / f"{file}.csv", target)
    assert not study.suspects and not study.is_small


def test_no_split_divides_copies_or_trains_on_the_future():
    rng = np.random.default_rng(0)
    copied = cvlab.Study(tables.tripled(rng), "y", ["x0", "x1"])
    series = cvlab.Study(tables.walks(rng).sample(frac=1, random_state=0), "y", time="date")
    for study in copied, series:
        outer = study.test_splits()
        for train, held in [*outer, *study.folds(outer[0][0], 5)]:
            assert not set(map(tuple, study.X[train])) & set(map(tuple, study.X[held]))
            assert study is copied or study.times[train].max() < study.times[held].min()


def test_another_name_for_the_label_is_left_out():
    table = tables.coin_flips(np.random.default_rng(0), 200)
    study = cvlab.Study(table.assign(outcome=np.where(table.y, "lived", "died"), score=table.y + table.x0 / 99), "y")
    assert study.left_out_giveaways == ["outcome", "score"]


@pytest.mark.parametrize(
    "make",
    [
        lambda a, b: {"y": a + b > 10},
        lambda a, b: {"y": a + np.where(b > 5, b, 0), "b": np.where(b > 5, b, np.nan)},
        lambda a, b: {"y": a * b.round(), "b": b.round()},
        lambda a, b: {"y": a > 5, "a": 0, "b": np.where(a > 5, b, np.nan)},
    ],
)
def test_other_giveaways_are_named(make):
    rng = np.random.default_rng(0)
    a, b = rng.uniform(0, 10, (2, 300))
    study = cvlab.Study(tables.amounts(rng).assign(**{"a": a, "b": b} | make(a, b)), "y")
    assert "b" in study.suspects + study.left_out_giveaways
