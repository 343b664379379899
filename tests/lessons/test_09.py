from functools import cache

import numpy as np
import pytest
from pytest import approx
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GroupKFold, TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import cvlab

from .claims import assert_reads, says

MISTAKES = {
    "twin_in_training": ["4 / 5", "9 / 10", "1 / 9", "88.9"],
    "scaled_validation": [
        ("X[train]", "X"),
        ("[train]", "[validation]"),
        ("X[train].mean", "X.mean"),
        ("X[train].std", "X.std"),
        ("axis=0", ""),
        ("mean(axis=0)", "mean()"),
        ("std(axis=0)", "std()"),
        (".std", ".var"),
        ("std(axis=0)", "std(axis=0, ddof=1)"),
        ("X[validation]", "X[train]"),
        ("X[train]", "np.delete(X, validation, axis=0)"),
    ],
    "safe_rows": [
        (" & is_earlier", ""),
        ("is_someone_else & ", ""),
        ("&", "|"),
        ("<", "<="),
        ("~", ""),
        ("~np.isin(person, held_people)", "person != held_people[0]"),
        ("is_someone_else & is_earlier", "1 * is_someone_else * is_earlier"),
    ],
    "doses_so_far": [
        (" & (when < needed[j])", ""),
        ("<", "<="),
        ("<", ">"),
        ("(who == j) & ", ""),
        (".sum()", ".any()"),
        ("    return", "        return"),
    ],
}
OTHER_ANSWERS = {
    "twin_in_training": ["0.889", "1 - 1 / 9"],
    "scaled_validation": ["lambda X, t, v: ((X - X[t].mean(0)) / np.sqrt(X[t].var(0)))[v].tolist()"],
    "safe_rows": [
        "lambda p, d, held, cut: ~np.isin(p, held) & (d < cut)",
        "lambda p, d, held, cut: [a not in held and int(b) < cut for a, b in zip(p, d)]",
        "lambda p, d, held, cut: np.flatnonzero(~np.isin(p, held) & (d < cut))",
        "lambda p, d, held, cut: np.where(~np.isin(p, held) & (d < cut))",
        "lambda p, d, held, cut: {i for i in range(len(p)) if d[i] < cut and p[i] not in held}",
        "lambda p, d, held, cut: [i for i in range(len(p))[::-1] if d[i] < cut and p[i] not in held]",
    ],
    "doses_so_far": [
        "lambda who, when, needed: [sum(when[who == j] < hour) for j, hour in enumerate(needed)]",
        "lambda who, when, needed: np.bincount(who, when < needed[who], len(needed))",
    ],
}


def fresh_split(rng):
    n = rng.integers(8, 30)
    rows = rng.permutation(n)
    return rng.normal(size=(n, rng.integers(1, 5))), rows[3:], rows[:3]


def fresh_visits(rng):
    person, day = rng.integers(9, size=(2, rng.integers(5, 50)))
    return person, day, rng.permutation(9)[: rng.integers(1, 4)], int(rng.integers(1, 9))


def fresh_log(rng):
    doses, patients = rng.integers(2, 30, size=2)
    return rng.integers(patients, size=doses), rng.integers(9, size=doses), rng.integers(9, size=patients)


FRESH_CASES = {"scaled_validation": fresh_split, "safe_rows": fresh_visits, "doses_so_far": fresh_log}
OTHER_DATA = []
GIVEN = [
    # Settings.
    *("50 patients", "Half are ill (label 1), and half are well (label 0)", "half of them ill", "5,000 measurements"),
    *("5,000 features", "keeps the 100", "5-fold CV", "into 5 folds", "lower p to 100", "All 100 features"),
    *("20 people", "5 times each", "on 5 visits", "two measurements", "between 0 and 10", "sd 0.2", "make 50 of them"),
    *("1 for ill, and 0 for well", "100 rows", "120 days", "the next 20", "mean 0 and variance 1", "1,000 such walks"),
    *("days from 0", "on day 2", "for 3 to 7 days", "400 past stays", "400 later stays", "two features", "by 1 °C"),
    *("in 3% of stays", "n day 0", "0 is the temperature, and 1 is the doses", "numbered from 0", "`ddof=0`"),
    *("Each of 5 people has 2 rows. The 10 rows are dealt at random into 5 folds of 2", "three places"),
    # Wording.
    *("four studies", "two columns", "The two prices", "thousands of noise features"),
    # The polls' options.
    *("\nAbout 35%\nAbout 50%\n", "\nAbove 50%\nAbout 50%\nFar below 50%\n", "About twice as", "About a tenth as"),
]
NEAREST = cvlab.KNN(1)
STUMP = cvlab.Stump()


def error(model, X, y, splits):
    return cvlab.cross_validate(model, X, y, splits).error


def scikit_error(X, y, splits, *steps):
    return 1 - cross_val_score(make_pipeline(*steps, KNeighborsClassifier(1)), X, y, cv=splits).mean()


@cache
def noise_studies(lesson, p=5000):
    """For many fresh tables of noise: the CV error choosing first, choosing inside, and on new patients."""
    errors = []
    for seed in range(1, 41):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(50, p))
        kept = X[:, lesson.strongest(X, lesson.ill)]
        predictions = cvlab.KNN(1).fit(kept, lesson.ill).predict(rng.normal(size=(100, 100)))
        first = error(NEAREST, kept, lesson.ill, lesson.folds)
        inside = error(lesson.ChooseThenClassify(), X, lesson.ill, lesson.folds)
        errors.append([first, inside, np.mean(predictions != rng.integers(2, size=100))])
    return np.transpose(errors)


@cache
def clinics(visits, people=20):
    """Many fresh clinics, with each person's visits side by side."""
    rng = np.random.default_rng(visits)
    person = np.repeat(np.arange(people), visits)
    X = rng.uniform(0, 10, (400, people, 2))[:, person] + rng.normal(0, 0.2, (400, len(person), 2))
    return X, rng.integers(2, size=(400, people))[:, person], person


def clinic_error(visits, grouped):
    X, y, person = clinics(visits)
    splits = cvlab.kfold(len(person), 5, groups=person if grouped else None)
    return cvlab.cross_validate_many(NEAREST, X, y, splits).mean()


def gaps(splits):
    return np.array([min(abs(day - train)) for train, held_out in splits for day in held_out])


def copying_mse(walks, splits):
    pairs = [(day, min(train, key=lambda known: abs(known - day))) for train, held in splits for day in held]
    return np.mean([(walks[:, day] - walks[:, known]) ** 2 for day, known in pairs])


@cache
def hospitals(lesson):
    """Fresh hospitals: with and without the doses, the estimate from each kind of split and then the true error."""
    errors = []
    for seed in range(1, 31):
        rng = np.random.default_rng(seed)
        y = rng.integers(2, size=800)
        is_treated = np.where(rng.random(800) < 0.03, 1 - y, y)
        X = np.column_stack([rng.normal(37 + y, 0.7), is_treated * rng.choice([3, 4, 5, 6, 7], 800)])
        on_arrival = X[400:] * [1, 0]
        for columns in [0, 1], [0]:
            table = X[:400, columns]
            errors += [error(STUMP, table, y[:400], splits) for splits in lesson.hospital_splits.values()]
            errors.append(np.mean(cvlab.Stump().fit(table, y[:400]).predict(on_arrival[:, columns]) != y[400:]))
    return np.reshape(errors, (30, 2, 5)).transpose(1, 2, 0)


def results(lesson):
    ahead = gaps([(lesson.past, lesson.future)])
    blocks = [lesson.forward[0][0], *(held_out for _, held_out in lesson.forward)]
    [size] = set(map(len, blocks))
    days = range(10)
    first_dose = next(day for day in days if lesson.records(day)[:, 1].any())
    finished = next(day for day in days if (lesson.records(day)[:, 1] == lesson.course).all())
    crossing = next(day for day in days if lesson.error_in_use(day, [0, 1]) < 0.1)
    return [
        f"d runs from {ahead.min()} to {ahead.max()}, and its average is {ahead.mean()}",
        f"about {gaps(lesson.shuffled).mean():.0f} with shuffled folds, and about {gaps(lesson.forward).mean()} with",
        f"into {len(blocks)} blocks of {size} days",
        f"the first dose is on day {first_dose}, and every course is over by day {finished}",
        f"On day {crossing}, when the treated patients cross the cut",
    ]


def closest(options, value):
    return min(options, key=lambda option: abs(options[option] - value))


def poll_answers(lesson):
    rates = {"A few percent": 0.03, "About 35%": 0.35, "About 50%": 0.5}
    sides = {"Above 50%": 0.7, "About 50%": 0.5, "Far below 50%": 0.1}
    ratios = {"About twice as large": 2, "About the same": 1}
    ratios |= {"About a tenth as large": 0.1, "About a hundredth as large": 0.01}
    ratio = copying_mse(lesson.walks, lesson.shuffled) / copying_mse(lesson.walks, [(lesson.past, lesson.future)])
    _, by_patient, forward, _, truth = hospitals(lesson)[0].mean(axis=1)
    good = {(1, 1): "Both", (0, 0): "Neither", (1, 0): "Only folds by patient", (0, 1): "Only forward splits"}
    return {
        "chosen_first": closest(rates, noise_studies(lesson)[0].mean()),
        "repeated_visits": closest(sides, clinic_error(5, grouped=False)),
        "shuffled_days": closest({option: np.log(value) for option, value in ratios.items()}, np.log(ratio)),
        "which_split": good[abs(by_patient - truth) < 0.1, abs(forward - truth) < 0.1],
    }


def test_only_the_title_names_the_trouble_before_the_first_poll_or_in_a_heading(lesson):
    sources = [cell["source"] for cell in lesson.cells]
    title, opening = "\n".join(sources[: sources.index('cvlab.poll("09.chosen_first")')]).split("\n", 1)
    assert title == "# 09 · Leakage"  # as every link calls it
    headings = [line for line in lesson.prose().partition("## Exercises")[0].split("\n") if line.startswith("##")]
    for text in opening, *headings:
        assert not [word for word in ("leak", "went wrong", "both sides", "before cv") if word in text.lower()]


# Study 1.


@says(
    "a number between −1 and 1",
    "It is positive if the feature tends to be higher in ill patients, and negative if it tends to be lower",
    "the average product of their standardised values",
    "`SelectKBest` keeps the same features as our `strongest`",
    "The error is the same as our loop found",
)
def test_the_teams_steps(lesson):
    X = np.column_stack([lesson.noise[:, :20], lesson.ill, -lesson.ill])
    assert lesson.correlations(X, lesson.ill) == approx(np.corrcoef(X.T, lesson.ill)[-1, :-1])
    assert lesson.correlations(X, lesson.ill)[-2:] == approx([1, -1])
    assert set(SelectKBest(k=100).fit(lesson.noise, lesson.ill).get_support(indices=True)) == set(lesson.team_features)
    assert [np.mean(lesson.mistakes), 1 - lesson.accuracies.mean()] == approx([lesson.inside.error] * 2)
    assert {lesson.ill[held_out].mean() for _, held_out in lesson.folds} == {0.5}


@says(
    "the true error of any classifier is 50%",
    "can land well to either side of the truth. But on average it is right",
    "Every step that learns from data belongs inside the fold, above all a step that looks at the labels.",
    "standardising usually leaks little",
    "a held-out patient therefore tends to be a little closer to the training patients with the same label",
)
def test_choosing_features_first_leaks_for_any_noise(lesson):
    first, inside, truth = noise_studies(lesson)
    assert first.max() <= 0.1 and 0.005 < first.mean() < 0.05
    assert [inside.mean(), truth.mean()] == approx([0.5, 0.5], abs=0.04) and inside.min() < 0.4 < 0.6 < inside.max()

    train, held_out = lesson.folds[0]
    kept = lesson.noise[:, lesson.team_features]
    squares = (kept[held_out, None] - kept[train]) ** 2
    is_alike = lesson.ill[held_out, None] == lesson.ill[train]
    assert np.mean(squares[is_alike].mean(axis=0) < squares[~is_alike].mean(axis=0)) > 0.85

    changes = []
    for seed in range(40):
        X = np.random.default_rng(seed).normal(size=(50, 5)) + 0.7 * lesson.ill[:, None]
        within = error(cvlab.KNN(1, standardize=True), X, lesson.ill, lesson.folds)
        changes.append(error(NEAREST, X / X.std(axis=0), lesson.ill, lesson.folds) - within)
    assert abs(np.mean(changes)) < 0.01


@says("The more features there are to choose from, the further the team's CV error tends to fall below the truth")
def test_more_features_leak_more(lesson):
    none, some, many = (noise_studies(lesson, p)[0].mean() for p in (100, 500, 5000))
    assert none == approx(0.5, abs=0.04) and none > some + 0.1 > many + 0.15
    assert lesson.selection.at(choose_first=True, p=100) == lesson.selection.at(choose_first=False, p=100)


@says("Most of the kept features start in the shaded corners", "only about half are now in the shaded corners")
@pytest.mark.parametrize(("choose_first", "low", "high"), [(True, 85, 100), (False, 40, 60)])
def test_selection_readout(lesson, choose_first, low, high):
    X, y, (train, held_out) = lesson.noise, lesson.ill, lesson.folds[0]
    seen = np.arange(50) if choose_first else train
    kept = SelectKBest(k=100).fit(X[seen], y[seen]).transform(X)
    leanings = [np.corrcoef(kept[rows].T, y[rows])[-1, :-1] for rows in (train, held_out)]
    agreeing = np.sum(np.sign(leanings[0]) == np.sign(leanings[1]))
    if choose_first:
        cv_error = scikit_error(kept, y, lesson.folds)
    else:
        cv_error = scikit_error(X, y, lesson.folds, SelectKBest(k=100))
    assert_reads(lesson.selection.at(choose_first=choose_first, p=5000), agreeing, 100, 100 * cv_error)
    assert low <= agreeing <= high and abs(leanings[0]).mean() > 0.3


# Study 2.


@says(
    "the true error is again 50%",
    "The CV error returns to about 50%",
    "Two are enough",
    "both give about 50%",
    "If the model will meet new groups, hold out whole groups.",
)
def test_grouped_folds_close_the_leak(lesson):
    X, y, person = clinics(5, people=25)
    new_people = [(np.flatnonzero(person < 20), np.flatnonzero(person >= 20))]
    assert cvlab.cross_validate_many(NEAREST, X, y, new_people).mean() == approx(0.5, abs=0.03)
    for average in clinic_error, lesson.clinic_error:
        assert [average(5, True), average(1, True), average(1, False)] == approx([0.5] * 3, abs=0.03)
        assert average(5, False) < 0.06 and average(2, False) < 0.25


@says("further visits by the same people, and they do not change over time, then folds by row are suitable")
def test_folds_by_row_suit_further_visits():
    X, y, _ = clinics(6)
    is_last = np.arange(120) % 6 == 5
    further = cvlab.cross_validate_many(NEAREST, X, y, [(np.flatnonzero(~is_last), np.flatnonzero(is_last))])
    assert further.mean() == approx(clinic_error(5, grouped=False), abs=0.015)


@says("They get longer", "each validation row must copy from someone else")
def test_subjects_readout(lesson):
    lengths = []
    for grouped in False, True:
        splits = cvlab.kfold(100, 5, groups=lesson.person if grouped else None)
        train, held_out = splits[0]
        whose = KNeighborsClassifier(1).fit(lesson.readings[0, train], lesson.person[train])
        same = np.sum(whose.predict(lesson.readings[0, held_out]) == lesson.person[held_out])
        average = np.mean([error(NEAREST, X, y, splits) for X, y in zip(lesson.readings, lesson.diagnoses)])
        assert_reads(lesson.subjects.at(grouped=grouped, visits=5), same, 20, 100 * average)
        assert same == 0 if grouped else same > 15
        lengths.append(whose.kneighbors(lesson.readings[0, held_out])[0].mean())
    assert lengths[1] > 3 * lengths[0]


# Study 3.


@says(
    r"\text{average squared residual} = d.",
    "That sum has mean 0",
    "independent steps add, and each is 1",
    "a shorter block is usually easier to predict",
)
def test_the_squared_residual_is_the_distance_in_days():
    walks = np.random.default_rng(1).normal(size=(40_000, 21)).cumsum(axis=1)
    misses = walks[:, 1:] - walks[:, :1]
    assert np.mean(misses**2, axis=0) == approx(np.arange(1, 21), rel=0.03)
    assert misses.mean(axis=0) == approx(0, abs=0.06)


@says(
    "The estimate is about a tenth of the true error",
    "nearly always a training day just before or just after, so d is usually 1",
    "If the model will predict the future, validate on days that come after the training days.",
    "The forward splits have those same distances",
    "Every validation day has the same nearest training day",
)
def test_forward_splits_close_the_leak(lesson):
    real = [(lesson.past, lesson.future)]
    for walks in lesson.walks, np.random.default_rng(1).normal(size=(2000, 140)).cumsum(axis=1):
        assert copying_mse(walks, lesson.shuffled) / copying_mse(walks, real) == approx(0.1, abs=0.015)
        assert copying_mse(walks, lesson.forward) == approx(copying_mse(walks, real), rel=0.1)
    assert np.mean([gaps(cvlab.kfold(120, 5, seed=seed)) == 1 for seed in range(20)]) > 0.95
    for train, held_out in lesson.forward:
        assert list(gaps([(train, held_out)])) == list(gaps(real))
        assert set(lesson.nearest_day(train, held_out)) == {held_out[0] - 1}


@says("the last known price may be many days old")
def test_the_distance_matters_and_not_the_side(lesson):
    """Shuffled folds are still far too kind if each day may copy only from an earlier one."""
    earlier = [
        (train[train < day], [day]) for train, held_out in lesson.shuffled for day in held_out if day > train.min()
    ]
    assert copying_mse(lesson.walks, earlier) < copying_mse(lesson.walks, lesson.forward) / 5


@says("They are nearly equal")
def test_time_series_readout(lesson):
    for scheme, splits in lesson.schemes.items():
        for number, split in enumerate(splits, start=1):
            gap, mse = gaps([split]).mean(), copying_mse(lesson.walks, [split])
            assert_reads(lesson.time_series.at(scheme=scheme, split=number), gap, mse)
            assert mse == approx(gap, rel=0.1)


# Study 4.


@says("Each patient appears twice, and about half the stays were infections")
def test_the_hospitals_table(lesson):
    assert set(np.bincount(lesson.patient)) == {2} and set(lesson.table[:, 1]) == {0, 3, 4, 5, 6, 7}
    assert lesson.infected[lesson.old].mean() == approx(0.5, abs=0.05)


@says(
    "every split reports an error of a few percent. In real use, the stump is wrong about half the time",
    "they are near the truth, and the model in real use is much better",
    "Leakage is information that the model gets during CV, but not in real use. It can make the CV error far too low.",
    "A feature that is recorded after the moment of the prediction can give the target away. "
    "No split catches that, so ask when each value becomes known.",
)
def test_no_split_catches_the_doses(lesson):
    def estimates_and_truth(columns):
        estimates = [lesson.hospital_estimate(splits, columns) for splits in lesson.hospital_splits.values()]
        return [*estimates, lesson.error_in_use(0, columns)]

    ours = [estimates_and_truth([0, 1]), estimates_and_truth([0])]
    for with_doses, without in np.array(ours), hospitals(lesson).mean(axis=2):
        assert with_doses[:4] == approx(0.035, abs=0.015) and with_doses[4] == approx(0.5, abs=0.02)
        assert without[:4] == approx(without[4], abs=0.045) and without[4] < 0.3
    assert hospitals(lesson)[0, :4].max() < 0.1
    for splits in cvlab.leave_one_out(400), cvlab.subsample(400, 0.9), cvlab.kfold(400, 2, shuffle=False):
        assert lesson.hospital_estimate(splits, [0, 1]) < 0.06


@says("In every study, the validation rows were easier to predict than the cases in real use")
def test_every_study_is_optimistic(lesson):
    assert max(lesson.team.error, lesson.by_row.mean()) < 0.5
    assert lesson.walk_mse(lesson.shuffled) < lesson.walk_mse([(lesson.past, lesson.future)])
    assert lesson.hospital_estimate(lesson.hospital_splits["folds by row"], [0, 1]) < lesson.error_in_use(0, [0, 1])


@says(
    "That none of them is infected",
    "every record is below the cut",
    "its error is the same on every day",
    "cuts on them and ignores the temperature",
)
def test_hospital_readout(lesson):
    y, y_new = lesson.infected[:400], lesson.infected[400:]
    is_wrong = lesson.tested_positive != lesson.infected
    stump = cvlab.Stump().fit(lesson.table, y)
    assert stump.feature_ == 1 and not stump.predict(lesson.records(0)[400:]).any()
    assert lesson.records(0)[:, 1].max() < stump.threshold_
    for day, in_use in (0, y_new.mean()), (3, y_new.mean()), (4, is_wrong[400:].mean()):
        readout = lesson.hospital.at(features="temperature and doses", day=day)
        assert_reads(readout, 100 * is_wrong[:400].mean(), day, 100 * in_use)

    warm = lesson.temperature[400:] > cvlab.Stump().fit(lesson.temperature[:400], y).threshold_
    estimate = error(STUMP, lesson.temperature[:400], y, cvlab.kfold(400, 5, groups=lesson.patient))
    for day in range(10):
        readout = lesson.hospital.at(features="temperature alone", day=day)
        assert_reads(readout, 100 * estimate, day, 100 * np.mean(warm != y_new))


# The rest.


@says("any of the 9 other places, and 8 of them are in other folds")
def test_the_twin(lesson):
    folds = np.repeat(range(5), 2)
    is_apart = [folds[row] != folds[twin] for row in range(10) for twin in range(10) if row != twin]
    assert np.mean(is_apart) == approx(8 / 9) == lesson.quiz["twin_in_training"].right


@says("`TimeSeriesSplit` makes the same splits as `cvlab.forward_chain`", "`cv=GroupKFold(5)` and `groups=person`")
def test_scikit_learns_splitters(lesson):
    for theirs, ours in zip(TimeSeriesSplit(5).split(lesson.past), lesson.forward, strict=True):
        assert all(map(np.array_equal, theirs, ours))
    identities = cross_val_score(
        NEAREST, lesson.readings[0], lesson.person.astype(str), cv=GroupKFold(5), groups=lesson.person
    )
    assert not identities.any()  # nobody can be recognised


@says(
    "guessing is wrong about half the time", "still beats guessing by far", "The hospital's procedure passes the check"
)
def test_shuffling_the_labels_exposes_only_the_teams_leak(lesson):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        team, hospital = rng.permutation(lesson.ill), rng.permutation(lesson.infected[:400])
        assert lesson.with_shuffled_labels(lesson.team_procedure, team) < 0.08
        assert lesson.with_shuffled_labels(lesson.hospital_procedure, hospital) == approx(0.5, abs=0.05)
