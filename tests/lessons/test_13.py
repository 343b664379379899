from functools import cache
from types import SimpleNamespace

import numpy as np
from pytest import approx
from scipy.stats import norm
from sklearn import metrics
from sklearn.model_selection import cross_val_score

import cvlab

from .claims import assert_reads, says

MISTAKES = {
    "balanced_error": [
        "lambda y, p: np.mean(y != p)",
        ("np.mean(shares_wrong)", "np.sum(shares_wrong)"),
        ("!= label", "== label"),
        ("    return", "        return"),
        ("unique(y)", "unique(predicted)", "predicted[y == label]", "y[predicted == label]"),
        ("np.mean(shares_wrong)", "sum(shares_wrong) / 2"),
        "lambda y, p: sum(np.mean(p[y == c] != c) if c in y else np.nan for c in (0, 1)) / 2",
    ],
    "fraud_threshold": ["120 / 150", "30 / 120", "1 / 2", "20"],
    "best_threshold": [
        ("thresholds[np.argmin(totals)]", "min(totals)"),
        ("thresholds[np.argmin(totals)]", "np.argmin(totals)"),
        ("miss_cost * misses", "misses"),
        ("miss_cost * misses + false_alarms", "misses + miss_cost * false_alarms"),
        ("< t", "<= t", ">= t", "> t"),
        ("    return", "        return"),
        "lambda y, q, thresholds, cost: 1 / (cost + 1)",
    ],
    "auc": [
        (" + np.mean(ill == healthy) / 2", ""),
        (" / 2", ""),
        ("ill > healthy", "ill < healthy"),
        ("np.mean", "np.sum"),
        (
            "np.mean(ill > healthy) + np.mean(ill == healthy) / 2",
            "np.sum((ill > healthy) + (ill == healthy) / 2) / len(y) ** 2",
        ),
    ],
}
OTHER_ANSWERS = {
    "balanced_error": ["lambda y, p: sum((y != p) / [list(y).count(each) for each in y]) / len(set(y))"],
    "fraud_threshold": ["1 / (1 + 120 / 30)"],
    "best_threshold": ["lambda y, q, ts, c: min(ts, key=lambda t: sum(((q >= t) != y) * np.where(y, c, 1)) / len(y))"],
    "auc": ["roc_auc_score", "lambda y, q: np.mean([np.sign(a - b) for a in q[y == 1] for b in q[y == 0]]) / 2 + 0.5"],
}


def fresh_labels(rng):
    classes = rng.choice(np.arange(-2, 9), rng.integers(2, 6), replace=False)
    y = rng.permutation(np.repeat(classes, rng.integers(1, 12, len(classes))))
    return y, np.where(rng.random(len(y)) < 0.5, y, rng.choice([*classes, 20], len(y)))


def fresh_probabilities(rng):
    y = rng.permutation([1] * rng.integers(1, 12) + [0] * rng.integers(1, 30))
    return y, np.clip(rng.normal(0.4 + rng.uniform(-0.2, 0.4) * y, 0.2), 0, 1).round(rng.integers(1, 3))


def fresh_costs(rng):
    thresholds = rng.permutation(11)[: rng.integers(2, 12)] / 10
    return *fresh_probabilities(rng), thresholds, rng.integers(1, 20) / 2


FRESH_CASES = {"balanced_error": fresh_labels, "best_threshold": fresh_costs, "auc": fresh_probabilities}
OTHER_DATA = [
    """
tumours = cvlab.datasets.breast_cancer()
kept = (tumours.y == "benign") | (np.arange(len(tumours.y)) % 5 == 0)
y = (tumours.y[kept] == "malignant").astype(int)
x = tumours.column("worst area")[kept]
x_name = "worst area"
row_name = "tumour"
rare = "malignant"
common = "benign"
"""
]
GIVEN = [
    *["two kinds of mistake", "Two kinds of mistake", "two classifiers", "in two ways", "the two thresholds"],
    *["two expected costs", "two losses", "the two curves", "the two terms", "tune $k$ twice", "in three ways"],
    *["is 1 for an ill patient and 0 for a healthy one", "when it predicts 1", "1 for ill and 0 for healthy"],
    *["is 1 for a wrong label and 0 for a right one", "We take $k = 50$", "along the left panel to 0.5"],
    *["as bad as 9 false alarms", "a false alarm costs 1", "cost of a miss to 19", "with a threshold of 0.05"],
    *["$q$ | $c_\\text{miss}$ | 0 |", "$1 - q$ | 0 | $c_\\text{alarm}$", "$1 - q$ for a healthy one"],
    *["With a true probability of 0.8", "pay to state 0.98", "between 0.001 and 0.999", "At a threshold of 0.1 the"],
    *["every probability by 10", "clinic's threshold of 0.1", "the bank £30", "costs it £120", "counts as half"],
    *["costs 9 times as much", "From 0.01", "From 0.1", "From 0.5", "From 0.9", "is divided by 10"],
]

KS = np.array([1, 3, 5, 9, 15, 25, 51, 101])
THRESHOLDS = np.arange(51) / 50
GRID = np.arange(1, 1000) / 1000


def patients(rng):
    y = rng.permutation([1] * 100 + [0] * 1900)
    return rng.normal(10 + 3 * y, 2), y


def shares(x_train, y_train, x_new):
    """Column k − 1 is the share of ill patients among the k nearest. Those lie close by in sorted order."""
    order = np.argsort(x_train)
    first = np.clip(np.searchsorted(x_train[order], x_new) - 101, 0, len(order) - 202)
    nearby = order[first[:, None] + np.arange(202)]
    ranked = np.take_along_axis(nearby, np.argsort(abs(x_train[nearby] - x_new[:, None])), axis=1)
    return y_train[ranked[:, :101]].cumsum(axis=1) / np.arange(1, 102)


def balanced(y, flagged):
    """For a column of flags from each classifier."""
    return (1 - flagged[y == 1].mean(axis=0) + flagged[y == 0].mean(axis=0)) / 2


def cost(y, flagged, miss_cost):
    return np.where(y == 1, miss_cost, 1) @ (flagged != y[:, None]) / len(y)


@cache
def clinic(seed):
    """The lesson's computations by another route. Seed 0 gives the lesson's own patients."""
    x, y = patients(np.random.default_rng(seed))
    folds = cvlab.kfold(len(y), 5, stratify=y)
    held_out = np.empty((len(y), 101))
    for train, validation in folds:
        held_out[validation] = shares(x[train], y[train], x[validation])
    votes = held_out[:, KS - 1] > 0.5
    q = held_out[:, 49]
    errors = {"zero_one": cost(y, votes, 1), "balanced": balanced(y, votes)}
    return SimpleNamespace(x=x, y=y, folds=folds, q=q, votes=votes, flags=q[:, None] >= THRESHOLDS, **errors)


def clinics():
    return [clinic(seed) for seed in range(40)]


def confusion(y, flagged):
    """Healthy and not flagged, false alarms, misses, hits."""
    return metrics.confusion_matrix(y, flagged).ravel()


def chosen_threshold(each, miss_cost):
    return THRESHOLDS[cost(each.y, each.flags, miss_cost).argmin()]


def expected_log_loss(true, stated):
    return metrics.log_loss([1, 0], [stated, stated], sample_weight=[true, 1 - true])


def results(lesson):
    ours = clinic(0)
    y = ours.y
    _, alarms, _, hits = confusion(y, ours.votes[:, 0])
    best = balanced(y, ours.flags).argmin()
    flags = ours.flags[:, best]
    smaller = sum(each.balanced.argmin() < each.zero_one.argmin() for each in clinics())
    [ill_in_a_fold] = {y[validation].sum() for _, validation in lesson.folds}
    losses = {k: metrics.log_loss(y, lesson.held_out_probabilities(k).clip(0.001, 0.999)) for k in (1, 5, 50, 1000)}
    return [
        f"screens {len(y):,} patients for an illness that {y.mean():.0%} of them have",
        f"{y.mean():.0%} of patients are ill",
        f"standard deviation of {ours.x[y == 0].std():.0f}",
        f"is {ours.x[y == 0].mean():.0f} for the healthy and {ours.x[y == 1].mean():.0f} for the ill",
        f"We use {len(lesson.folds)} folds",
        f"each fold gets {ill_in_a_fold} ill patients",
        f"right about {np.mean(lesson.nobody == y):.0%} of the patients",
        f"misses all {confusion(y, lesson.nobody)[2]} ill patients",
        f"1-NN finds {hits} of them, but raises {alarms} false alarms",
        f"moves in steps of {np.diff(np.unique(ours.q)).min():.2f}",
        f"All {confusion(y, ours.q >= 0.5)[2]}. The illness",
        f"At a threshold of {THRESHOLDS[best]}, where it is {balanced(y, flags):.0%}",
        f"There {np.mean(flags != y):.0%} of all labels are wrong",
        f"But {y[flags].sum()} of the ill are found",
        f"formula gives {lesson.formula_threshold(19)}, and cross-validation chooses {chosen_threshold(ours, 19)}",
        f"The 0-1 error chooses $k = {KS[ours.zero_one.argmin()]}$",
        f"The balanced error chooses $k = {KS[ours.balanced.argmin()]}$",
        f"in {len(clinics())} simulated clinics, the balanced error chose the smaller $k$ in {smaller}.",
        f"whose balanced error is {balanced(y, ours.q >= 0.05):.0%}",
        f"rises from {expected_log_loss(0.8, 0.8):.2f} to {expected_log_loss(0.8, 0.98):.2f}",
        f"loses {expected_log_loss(0, 0.98):.2f} if they are healthy",
        f"Of these, $k = {min(losses, key=losses.get)}$ is best",
        f"With $k = {len(y) // 2}$ it averages",
        f"Of the {np.sum(ours.q >= 0.1)} who are flagged, only {y[ours.q >= 0.1].sum()} are ill",
        f"Ours has an AUC of {metrics.roc_auc_score(y, ours.q):.2f}",
        f"to the right by 1/{np.sum(y == 0):,}",
    ]


def poll_answers(lesson):
    gap = np.sign(np.sum(lesson.nearest != lesson.y) - np.sum(lesson.nobody != lesson.y))
    costs = {t: np.mean(np.where(t <= GRID, 1 - GRID, 9 * GRID)) for t in (0.01, 0.1, 0.5, 0.9)}
    move = np.sign(lesson.by_balanced.best - lesson.by_zero_one.best)
    ratio = metrics.roc_auc_score(lesson.y, lesson.q / 10) / metrics.roc_auc_score(lesson.y, lesson.q)
    areas = {
        "It is divided by 10": ratio == approx(0.1),
        "It falls, but by less": 0.101 < ratio < 0.999,
        "It stays the same": ratio == approx(1),
        "It rises": ratio > 1.001,
    }
    return {
        "nobody_or_neighbour": {1: "Flag nobody", -1: "1-NN", 0: "They tie"}[gap],
        "costly_miss": f"From {min(costs, key=costs.get)}",
        "two_losses": {0: "The same k", 1: "A larger k", -1: "A smaller k"}[move],
        "divided_by_ten": max(areas, key=areas.get),
    }


def test_the_lesson_computes_what_the_other_route_does(lesson):
    ours = clinic(0)
    assert lesson.x == approx(ours.x) and lesson.q == approx(ours.q)
    assert (lesson.nearest == ours.votes[:, 0]).all() and not lesson.nobody.any()
    assert lesson.by_zero_one.errors == approx(ours.zero_one)
    assert lesson.by_balanced.errors == approx(ours.balanced)
    assert lesson.lowered == approx(balanced(ours.y, ours.q >= 0.05))


@says(
    "When a class is rare, flagging nobody has a low 0-1 error. Count misses and false alarms separately.",
    "1-NN misses most of them too",
    "for each one that it finds, it flags several healthy patients",
    "1-NN does a little better than that",
)
def test_doing_nothing_beats_the_nearest_neighbour_in_every_clinic():
    for each in clinics():
        _, alarms, misses, hits = confusion(each.y, each.votes[:, 0])
        assert each.y.mean() < each.zero_one[0]
        assert misses > hits and alarms > hits
        assert 0.3 < each.balanced[0] < 0.5
    _, alarms, _, hits = sum(confusion(each.y, each.votes[:, 0]) for each in clinics())
    assert alarms > 3 * hits


@says(
    r"\text{0-1 error} = 0.05 \times \text{miss rate} + 0.95 \times \text{false-alarm rate}",
    r"\text{balanced error} = 0.5 \times \text{miss rate} + 0.5 \times \text{false-alarm rate}",
    "count each miss 0.5 / 0.05 = 10 times, and each false alarm 0.5 / 0.95 ≈ 0.53 times",
    "which is 1 minus the miss rate",
)
def test_both_errors_are_mixtures_of_the_rates(lesson):
    y = lesson.y
    for flagged in lesson.nearest, lesson.q >= 0.1:
        miss_rate, alarm_rate = lesson.rates(flagged)
        assert 1 - miss_rate == approx(metrics.recall_score(y, flagged))
        assert 0.05 * miss_rate + 0.95 * alarm_rate == approx(metrics.zero_one_loss(y, flagged))
        assert 0.5 * miss_rate + 0.5 * alarm_rate == approx(1 - metrics.balanced_accuracy_score(y, flagged))
        assert lesson.balanced_loss(y, flagged).mean() == approx(balanced(y, flagged))
    assert lesson.balanced_loss(np.array([1, 0]), np.array([0, 1])) == approx([10, 0.53], abs=0.005)


@says(
    "a miss rate of 100% and a false-alarm rate of 0%, so its balanced error is 50%, however rare the illness is",
    "Tossing a coin also scores 50% on average",
    "The balanced error averages the miss rate and the false-alarm rate. Flagging nobody scores 50%.",
)
def test_useless_classifiers_have_a_balanced_error_of_a_half(lesson):
    assert lesson.rates(lesson.nobody) == (1, 0)
    for ill in 1, 30, 500:
        assert metrics.balanced_accuracy_score(np.arange(1000) < ill, np.zeros(1000, dtype=bool)) == 0.5
    coins = np.random.default_rng(0).random((lesson.n, 500)) < 0.5
    assert balanced(lesson.y, coins).mean() == approx(0.5, abs=0.005)


@says("no patient has 25 ill neighbours out of 50", "A lower threshold gives fewer misses and more false alarms")
def test_the_threshold_explorer(lesson):
    y = lesson.y
    assert lesson.q.max() < 25 / 50
    assert (np.diff(lesson.miss_rates) >= 0).all() and (np.diff(lesson.alarm_rates) <= 0).all()
    for t in 0, 0.06, 0.14, 0.5:
        flagged = clinic(0).q >= t
        _, alarms, misses, _ = confusion(y, flagged)
        errors = 100 * balanced(y, flagged), 100 * np.mean(flagged != y)
        assert_reads(lesson.threshold.at(t=t).replace("0-1", ""), misses, alarms / 19, *errors)
        assert lesson.ill_bars[lesson.starts < t].sum() == approx(misses)
        assert lesson.healthy_bars[lesson.starts >= t].sum() == approx(alarms / 19)


@says(
    r"\text{expected cost of not flagging} = q \, c_\text{miss}",
    r"\text{expected cost of flagging} = (1 - q) \, c_\text{alarm}",
    "Of 100 such patients, 1 is ill. Flagging them all costs 99, and flagging none costs only 9.",
    "Of 10 such patients, 1 is ill. Flagging them all costs 9, and so does flagging none.",
)
def test_expected_costs_are_averages_over_like_patients():
    for count, totals in (100, [9, 99]), (10, [9, 9]):
        y = np.arange(count) < 1
        q = 1 / count
        averages = cost(y, np.tile([False, True], (count, 1)), 9)
        assert averages == approx([q * 9, (1 - q) * 1])
        assert count * averages == approx(totals)


@says(
    r"q \, c_\text{miss} \ge (1 - q) \, c_\text{alarm}",
    r"q \, (c_\text{miss} + c_\text{alarm}) \ge c_\text{alarm}",
    r"q \ge t^* = \frac{c_\text{alarm}}{c_\text{alarm} + c_\text{miss}}",
    r"For true probabilities, the cheapest threshold is $c_\text{alarm} / (c_\text{alarm} + c_\text{miss})$.",
    "Only the ratio of the costs matters",
)
def test_each_step_of_the_derivation_flags_the_same_patients(lesson):
    q, miss, alarm = np.random.default_rng(0).random((3, 1000))
    is_cheaper = q * miss >= (1 - q) * alarm
    assert (is_cheaper == (q * (miss + alarm) >= alarm)).all()
    assert (is_cheaper == (q >= alarm / (alarm + miss))).all()
    assert lesson.formula_threshold(miss / alarm) == approx(alarm / (alarm + miss))


@says(
    "$t^* = 1 / (1 + 9) = 0.1$",
    "They cross at 0.5. Every mistake now costs 1, so this is the 0-1 loss.",
    "The 0-1 loss has equal costs, so its best threshold is 0.5",
    "counts a miss 0.95 / 0.05 = 19 times as much as a false alarm, so its best threshold is 1 / (1 + 19) = 0.05",
    "A majority vote is a threshold of 0.5, and the balanced loss calls for 0.05",
)
def test_the_formula_is_best_in_the_clinics_true_world(lesson):
    markers = np.linspace(0, 25, 50_001)
    ill = 0.05 * norm.pdf(markers, 13, 2)
    healthy = 0.95 * norm.pdf(markers, 10, 2)
    for miss_cost, best in (9, 0.1), (1, 0.5), (19, 0.05):
        cost_of_each_cut = miss_cost * ill.cumsum() - healthy.cumsum()  # but for a constant
        assert (ill / (ill + healthy))[cost_of_each_cut.argmin()] == approx(best, abs=0.001)
        assert lesson.formula_threshold(miss_cost) == best
    miss, alarm = lesson.balanced_loss(np.array([1, 0]), np.array([0, 1]))
    assert miss / alarm == approx(19)
    assert lesson.cv_costs(1) == approx(np.mean(clinic(0).flags != lesson.y[:, None], axis=0))


@says(
    "Both fall.",
    "To the left of the crossing it is cheaper not to flag, and to the right it is cheaper to flag",
    "makes the line for not flagging steeper, which moves the crossing to the left",
    "The threshold that cross-validation chooses moves the same way",
)
def test_the_cost_explorer(lesson):
    ours = clinic(0)
    for miss_cost in 1, 9, 19:
        lowest = cost(ours.y, ours.flags, miss_cost).min()
        readout = lesson.costs.at(miss_cost=miss_cost)
        assert_reads(readout, miss_cost, 1 / (1 + miss_cost), chosen_threshold(ours, miss_cost), lowest)
        crossing = lesson.formula_threshold(miss_cost)
        assert (np.sign(GRID * miss_cost - (1 - GRID)) == np.sign(GRID - crossing))[crossing != GRID].all()
        assert lesson.formula_threshold(miss_cost + 1) < crossing
    assert chosen_threshold(ours, 19) < chosen_threshold(ours, 9)
    for each in clinics():
        assert chosen_threshold(each, 19) <= chosen_threshold(each, 9) <= chosen_threshold(each, 1)


@says(
    "With $k = 1$ it equals the label, and every threshold above 0 would seem to cost nothing",
    "The lowest point of a CV curve is optimistic on average",
    "A threshold is a tuning parameter. Choose it on held-out predictions, and assess it on other data.",
)
def test_a_threshold_looks_better_on_the_rows_that_chose_it(lesson):
    own = lesson.probability(lesson.x, lesson.y, lesson.x, 1)
    assert not cost(lesson.y, own[:, None] >= THRESHOLDS[1:], 9).any()

    # The true cost of the first fold's model, from evenly spaced quantiles of each group.
    quantiles = norm.ppf((np.arange(400) + 0.5) / 400)
    gaps = []
    for each in clinics():
        train, _ = next(iter(each.folds))
        new = shares(each.x[train], each.y[train], np.r_[13 + 2 * quantiles, 10 + 2 * quantiles])[:, 49]
        ill, healthy = np.split(new >= chosen_threshold(each, 9), 2)
        gaps.append(9 * 0.05 * np.mean(~ill) + 0.95 * np.mean(healthy) - cost(each.y, each.flags, 9).min())
    assert np.mean(gaps) > 2 * np.std(gaps) / np.sqrt(len(gaps))


@says(
    "which is the worst of all under the 0-1 loss",
    "In a wide neighbourhood the ill are nearly always outvoted, so a large $k$ flags almost nobody",
    "A small $k$ flags more patients and finds more of the ill",
    "no majority vote comes near the probability model",
    "Here the threshold matters much more than $k$",
    "Different losses can choose different models on the same folds, so cross-validate with the loss that you care "
    "about.",
)
def test_the_losses_disagree_in_nearly_every_clinic():
    assert np.mean([each.balanced.argmin() < each.zero_one.argmin() for each in clinics()]) > 0.85
    for each in clinics():
        assert each.zero_one.argmax() == 0
        assert each.votes[:, -1].mean() < 0.01 < each.votes[:, 0].mean()
        assert each.y @ each.votes[:, 0] > each.y @ each.votes[:, -1]
        assert each.balanced.min() - balanced(each.y, each.q >= 0.05) > 0.08
    ours = clinic(0)
    assert ours.balanced.min() - balanced(ours.y, ours.q >= 0.05) > 3 * np.ptp(ours.balanced)


@says(
    r"\ell(1, q) = -\ln q, \qquad \ell(0, q) = -\ln(1 - q)",
    r"\text{expected log loss} = -q^* \ln q - (1 - q^*) \ln(1 - q)",
    r"-\frac{q^*}{q} + \frac{1 - q^*}{1 - q} = \frac{q - q^*}{q \, (1 - q)}",
    "the slope is negative for $q < q^*$ and positive for $q > q^*$",
)
def test_the_log_loss_and_its_slope(lesson):
    for true, q in np.random.default_rng(0).uniform(0.02, 0.98, (10, 2)):
        assert [expected_log_loss(1, q), expected_log_loss(0, q)] == approx([-np.log(q), -np.log(1 - q)])
        assert lesson.log_loss_of(np.array([1, 0]), q) == approx([-np.log(q), -np.log(1 - q)])
        assert expected_log_loss(true, q) == approx(-true * np.log(q) - (1 - true) * np.log(1 - q))
        slope = (expected_log_loss(true, q + 1e-6) - expected_log_loss(true, q - 1e-6)) / 2e-6
        assert slope == approx(-true / q + (1 - true) / (1 - q), abs=1e-5)
        assert slope == approx((q - true) / (q * (1 - q)), abs=1e-5)
        assert np.sign(slope) == np.sign(q - true)


@says("The true one, each time.", "The expected log loss is lowest at the true probability.")
def test_the_log_loss_explorer(lesson):
    for true in 0.1, 0.3, 0.8:
        assert GRID[lesson.expected_log_loss(true, GRID).argmin()] == true
        for stated in true, 0.98:
            losses = [expected_log_loss(chance, stated) for chance in (1, 0, true)]
            assert_reads(lesson.honest.at(true=true, stated=stated), stated, *losses)


@says("If the model states $q = 0$ for a patient who is ill, the loss is infinite", "With $k = 1$ the model is sure")
def test_certainty(lesson):
    with np.errstate(divide="ignore"):
        assert lesson.log_loss_of(1, 0) == np.inf
    assert set(lesson.held_out_probabilities(1)) == {0, 1}


@says(
    "At the top right everyone is flagged. At the bottom left nobody is.",
    "Lowering the threshold moves the point up and to the right",
    "at $t = 0.1$, most flags are false",
)
def test_the_roc_explorer(lesson):
    across, up, _ = metrics.roc_curve(lesson.y, lesson.q, drop_intermediate=False)
    assert lesson.roc_across == approx(across) and lesson.roc_up == approx(up)
    assert (np.diff([lesson.roc_across, lesson.roc_up]) >= 0).all()
    assert_reads(lesson.roc_point.at(t=0), 100, 100, 100, 1900)
    assert_reads(lesson.roc_point.at(t=0.5), 0, 0, 0, 0)
    _, alarms, _, hits = confusion(lesson.y, lesson.q >= 0.1)
    assert_reads(lesson.roc_point.at(t=0.1), hits, alarms / 19, hits, alarms)
    assert alarms > hits


@says("An ill patient moves the curve up. That adds no area", "A healthy patient moves the curve to the right")
def test_each_patient_moves_the_curve_one_step(lesson):
    is_ill = lesson.y[np.argsort(-lesson.x)]
    across, up = np.diff(lesson.roc(lesson.x))
    assert up == approx(is_ill / 100) and across == approx((1 - is_ill) / 1900)


@says(
    "Unlike an error, it is better when it is higher",
    "top left corner, and have an AUC of 1",
    "follows the diagonal, with an AUC of 0.5",
)
def test_perfect_and_guessing_models(lesson):
    assert lesson.area_under_roc(lesson.y) == 1
    guesses = np.random.default_rng(0).integers(0, 10, (200, lesson.n))
    assert np.mean([lesson.area_under_roc(guess) for guess in guesses]) == approx(0.5, abs=0.01)


@says(
    r"\text{AUC} = \text{the share of pairs in which the ill patient has the higher } q",
    "counts each tied pair as half",
    "The clinic now misses every ill patient, and the log loss is worse",
    "Dividing by 10 leaves the queue in the same order, so it leaves the AUC alone",
    "The ROC curve shows every threshold. Its area depends only on how the rows are ranked.",
)
def test_the_area_is_about_ranks(lesson):
    y = lesson.y
    q = lesson.q
    for scores in q, lesson.x:  # with ties, and without
        leads = np.subtract.outer(scores[y == 1], scores[y == 0])
        assert lesson.area_under_roc(scores) == approx(np.mean(leads > 0) + np.mean(leads == 0) / 2)
    for changed in q / 10, q**2, np.exp(q):
        assert lesson.area_under_roc(changed) == approx(lesson.area_under_roc(q))
    assert (q / 10 < 0.1).all()
    assert metrics.log_loss(y, (q / 10).clip(0.001)) > metrics.log_loss(y, q.clip(0.001))


@says(
    "The AUC is the same as ours",
    "an error is negated, or subtracted from 1",
    "1 − the 0-1 error",
    "1 − the balanced error",
    "minus the mean log loss",
    "picks the likelier class, which is a threshold of 0.5",
    "With our costs it picks the threshold that we picked",
)
def test_scikit_learn(lesson):
    assert lesson.their_q == approx(lesson.q)
    assert lesson.tuned.best_threshold_ == approx(lesson.thresholds[lesson.cheapest])

    model = lesson.KNeighborsClassifier(5)
    q = lesson.held_out_probabilities(5)
    expected = {
        None: 1 - lesson.by_zero_one.errors[2],
        "accuracy": np.mean((q > 0.5) == lesson.y),
        "balanced_accuracy": 1 - lesson.by_balanced.errors[2],
        "neg_log_loss": -metrics.log_loss(lesson.y, q),
    }
    for scoring, score in expected.items():
        assert cross_val_score(model, lesson.X, lesson.y, cv=lesson.folds, scoring=scoring).mean() == approx(score)
