import numpy as np
from pytest import approx
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import cvlab

from .lesson import assert_quotes, assert_reads

MISTAKES = {
    "twin_in_training": ["4 / 5", "1 / 9"],
    "scaled_validation": [("X[train]", "X"), ("[train]", "[validation]"), ("axis=0", "")],
    "safe_rows": [(" & (day < cutoff)", ""), ("~np.isin(person, held_people) & ", ""), ("&", "|"), ("<", "<=")],
}
OTHER_ANSWERS = {
    "twin_in_training": "0.889",
    "safe_rows": "lambda p, d, held, cut: [i for i in range(len(p))[::-1] if d[i] < cut and p[i] not in held]",
}


def test_quotes(lesson):
    rows, features = lesson.noise.shape
    assert_quotes(
        lesson.prose(),
        f"{features:,}",
        f"{rows} patients",
        f"over {30} simulated clinics",
        f"from 1 to 20 is {np.mean(range(1, 21))}",
        given="50 50% 35% 100 20 120",
    )


def test_readouts(lesson):
    def error(model, X, y, splits):
        return 100 - 100 * cross_val_score(model, X, y, cv=splits).mean()

    X, y, nearest = lesson.noise[:, :1000], lesson.ill, KNeighborsClassifier(1)
    before = error(nearest, SelectKBest(k=20).fit_transform(X, y), y, lesson.folds)
    inside = error(make_pipeline(SelectKBest(k=20), nearest), X, y, lesson.folds)
    assert_reads(lesson.selection.at(p=1000, count=20), before, inside)
    assert_reads(lesson.selection.at(p=100, count=100), *[error(nearest, X[:, :100], y, lesson.folds)] * 2)

    clinics = [lesson.clinic(3, seed) for seed in range(30)]
    grouped = np.mean([error(nearest, X, y, cvlab.kfold(60, 5, groups=person)) for X, y, person in clinics])
    assert_reads(lesson.subjects.at(grouped=True, visits=3), 0, 12, grouped)
    assert_reads(lesson.subjects.at(), 20, 20, lesson.averages[False][3])

    blocks = np.array([(lesson.walks[:, t : t + 20] - lesson.walks[:, [t - 1]]) ** 2 for t in range(20, 140, 20)])
    assert_reads(
        lesson.time_series.at(scheme="forward", fold=2), blocks[1, 0].mean(), blocks[:5].mean(), blocks[5].mean()
    )


def test_choosing_features_first_leaks_for_any_noise(lesson):
    leaky, honest, y = [], [], lesson.ill
    for seed in range(60):
        X = np.random.default_rng(seed).normal(size=(50, 5000))
        kept = lesson.strongest(lesson.correlations(X, y), 100)
        leaky.append(cvlab.cross_validate(cvlab.KNN(1), X[:, kept], y, lesson.folds).error)
        honest.append(cvlab.cross_validate(lesson.ChooseThenClassify(100), X, y, lesson.folds).error)
    assert max(leaky) <= 0.1 and 0.005 < np.mean(leaky) < 0.05
    assert np.mean(honest) == approx(0.5, abs=0.04) and min(honest) < 0.4 and max(honest) > 0.6


def test_the_scores_separate_only_when_leaked(lesson):
    for rs, separated in ([lesson.r_everyone] * 5, True), (lesson.r_by_fold, False):
        scores = np.concatenate([lesson.held_out_view(r, 5000, 100, split)[0] for r, split in zip(rs, lesson.folds)])
        ill = lesson.ill[lesson.patients] == 1
        assert (scores[ill].min() > 0 > scores[~ill].max()) == separated
        assert separated or all(part.min() < 0 < part.max() for part in (scores[ill], scores[~ill]))


def test_grouped_folds_close_the_leak(lesson):
    def mean(visits, grouped):
        return 100 * np.mean([lesson.clinic_error(visits, grouped, seed) for seed in range(30, 230)])

    for by_row, by_person, one_visit in (
        (lesson.averages[False][3], lesson.averages[True][3], lesson.averages[False][0]),
        (mean(5, False), mean(5, True), mean(1, False)),
    ):
        assert by_row < 5 and [by_person, one_visit] == approx([50, 50], abs=4)


def test_forward_splits_close_the_leak(lesson):
    errors = lesson.mean_errors
    assert [errors["forward"], errors["the real future"]] == approx([10.5, 10.5], rel=0.1)
    assert errors["shuffled"] < errors["the real future"] / 10
