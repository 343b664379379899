"""Made-up tables with the traps that students' tables have, and a way to run lesson 10 on them."""

import json
import re

import numpy as np
import pandas as pd

from cvlab.publish import course

from .lesson import Lesson


def lesson_with(folder, **settings):
    """A copy of lesson 10 with these values typed into its first cell."""
    notebook = course.read(course.find("10"))
    cell = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    for name, value in settings.items():
        cell["source"], count = re.subn(
            rf"(?m)^{name} = .*", lambda _, line=f"{name} = {value!r}": line, cell["source"]
        )
        assert count == 1
    path = folder / "own.ipynb"
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def run(folder, table=None, **settings):
    """The lesson's names, after running all of it on a DataFrame that has been saved as CSV."""
    if table is not None:
        table.to_csv(folder / "own.csv", index=False)
        settings = {"FILE": "own.csv", "TARGET": "y"} | settings
    return Lesson("10", lesson_with(folder, **settings)).names


def protocol():
    """A function from a study to the lesson's names, `report` among them. It skips the cells that only show things."""
    sources = [cell["source"] for cell in course.read(course.find("10"))["cells"] if cell["cell_type"] == "code"]
    last = next(i for i, source in enumerate(sources) if "cvlab.Report(" in source)
    for_show = re.compile(r"cvlab\.(panels|poll)|print\(|^comparisons = ")
    steps = [source for source in sources[1 : last + 1] if not for_show.search(source)]
    code = compile("\n".join(["import cvlab", *steps]), "lesson 10", "exec")

    def steps_on(study):
        names = {"study": study}
        exec(code, names)
        return names

    return steps_on


def frame(X, y, **more):
    return pd.DataFrame(np.round(X, 3)).add_prefix("x").assign(**more, y=y)


def coin_flips(rng, n, p=4):
    return frame(rng.normal(size=(n, p)), rng.integers(2, size=n))


def tripled(rng):
    return pd.concat([coin_flips(rng, 100)] * 3).sample(frac=1, random_state=rng)


def visits(rng, name="subject", code=lambda who: [f"S{i}" for i in who]):
    """Each subject looks like itself, and has a label that has nothing to do with its looks."""
    who = np.repeat(np.arange(80), rng.integers(3, 7, 80))
    X = rng.normal(size=(80, 5))[who] + 0.1 * rng.normal(size=(len(who), 5))
    return frame(X, rng.integers(2, size=80)[who], **{name: code(who)}).sample(frac=1, random_state=rng)


def walks(rng, n=500):
    steps = rng.normal(size=(n, 5)).cumsum(axis=0)
    days = pd.date_range("2025-01-01", periods=n)
    return frame(steps[:, 1:], (steps[:, 0] > np.median(steps[:, 0])) * 1, date=days)


def rare(rng, n=2000):
    """5% positives, and one feature with an AUC of 0.87."""
    y = (rng.random(n) < 0.05) * 1
    return frame(rng.normal(size=(n, 3)) + np.outer(y, [1.6, 0, 0]), y)


def passengers(rng, n=800):
    sex = rng.choice(["female", "male"], n, p=[0.35, 0.65])
    age = np.where(rng.random(n) < 0.2, np.nan, rng.integers(1, 70, n))
    survived = rng.random(n) < np.where(sex == "female", 0.75, 0.2)
    return pd.DataFrame(
        {"PassengerId": range(n), "class": rng.integers(1, 4, n), "sex": sex, "age": age, "y": survived * 1}
    )


def with_a_suspect(rng):
    table = amounts(rng)
    return table.assign(echo=(table.y + 0.1 * rng.normal(size=len(table))).round(3))


def amounts(rng, n=300):
    X = rng.normal(size=(n, 3))
    return frame(X, np.round(10 + X[:, 0] + rng.normal(size=n), 2))
