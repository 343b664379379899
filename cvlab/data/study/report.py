"""The result of lesson 10, as numbers and as a paragraph for a lab report."""

import textwrap
from typing import Any

import numpy as np

from ...core.checks.inputs import Array
from .likeness import as_codes
from .study import Study
from .target import balancing_weights


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _clusters(study: Study, rows: Array) -> Array:
    """Sets of test rows whose losses are more or less independent of the other sets'."""
    if study.times is not None:
        in_time_order = np.argsort(np.argsort(study.times[rows], kind="stable"))
        return in_time_order * min(5, len(rows)) // len(rows)  # five stretches of time
    return np.arange(len(rows)) if study.groups is None else as_codes(study.groups[rows])


def _wilson(rate: float, n: float, z: float) -> tuple[float, float]:
    """Wilson's interval for a rate on n independent rows. It stays sensible when there are no mistakes."""
    middle = (rate + z**2 / (2 * n)) / (1 + z**2 / n)
    margin = z * np.sqrt(rate * (1 - rate) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return abs(round(float(middle - margin), 12)), round(float(middle + margin), 12)


def _interval(study: Study, rows: Array, losses: Array, weights: Array) -> tuple[float, float]:
    """A 95% interval for the weighted mean of the losses."""
    from scipy.special import stdtrit

    error = float(np.average(losses, weights=weights))
    shares = weights / weights.sum()
    clusters = _clusters(study, rows)
    count = clusters.max() + 1
    if count < 2:
        return 0.0, 1.0 if study.has_labels else np.inf
    variance = np.sum(np.bincount(clusters, shares * (losses - error)) ** 2) * count / (count - 1)
    # The folds of nested CV share their training rows. Nadeau and Bengio's correction about doubles the variance.
    inflation = 2 if study.is_small else 1
    t = float(stdtrit(count - 1, 0.975))
    if study.has_labels:
        # How many independent rows would be as informative as these.
        if 0 < error < 1 and variance > 0:
            worth = min(error * (1 - error) / variance, 1 / (shares @ shares))
        else:
            worth = 1 / np.sum(np.bincount(clusters, shares) ** 2)
        return _wilson(error, worth / inflation, t)
    factor = np.exp(t * np.sqrt(inflation * variance) / error) if error else 1  # squared errors are skewed
    return float(error / factor), float(error * factor)


class Report:
    """`predicted` and `baseline_predicted` are for the test rows of `study.test_splits()`, split after split.

    `model` is the winner, refitted on all the rows. `without_suspects` holds the predictions that were made without
    the features that may give the target away.
    """

    def __init__(
        self,
        study: Study,
        name: str,
        model: Any,
        predicted: Array,
        baseline_predicted: Array,
        without_suspects: Array | None = None,
    ) -> None:
        rows = np.concatenate([test for _, test in study.test_splits()])
        actual = study.y[rows]
        weights = balancing_weights(actual) if study.is_balanced else np.ones(len(rows))

        def losses(predictions: Array) -> Array:
            return (actual != predictions) * 1.0 if study.has_labels else study.loss(actual, predictions)

        def error(predictions: Array) -> float:
            return float(np.average(losses(predictions), weights=weights))

        self.name = name
        self.model = model
        self.predicted = predicted
        self.loss = study.loss_name
        self.error = error(predicted)
        self.baseline = error(baseline_predicted)
        self.interval = _interval(study, rows, losses(predicted), weights)
        self.error_without_suspects = None if without_suspects is None else error(without_suspects)
        self.test_rows: list[int] = [] if study.is_small else study.rows[rows].tolist()
        self._text = " ".join([study.description, study.method, *self._findings(study, actual)])

    def _findings(self, study: Study, actual: Array) -> list[str]:
        low, high = map(_short, self.interval)
        where = f"By nested CV on {len(actual):,} rows" if study.is_small else f"On the {len(actual):,} test rows"
        sentences = [
            f"Cross-validation chose the model {self.name!r}.",
            f"{where}, the {self.loss} is {_short(self.error)} (95% interval {low} to {high}), "
            f"against {_short(self.baseline)} for a baseline that ignores the features.",
        ]
        if not study.has_labels:
            sentences.append(
                f"Its square root, a typical miss in the target's own units, is {_short(self.error**0.5)}."
            )
        if study.times is not None:
            sentences.append("This describes one stretch of time, and the next may be quite different.")
        if self.interval[1] >= self.baseline:
            sentences.append("This test does not show that the model beats the baseline.")
        if study.has_labels and (unseen := np.setdiff1d(study.y, actual).tolist()):
            sentences.append(
                f"The test says nothing about {', '.join(map(repr, unseen[:10]))}: no test row has that label."
            )
        if study.left_out_giveaways:
            names = ", ".join(map(repr, study.left_out_giveaways))
            sentences.append(f"This is the score without {names}, which would give the target away.")
        if self.error_without_suspects is not None:
            sentences.append(
                f"But {', '.join(map(repr, study.suspects))} may give the target away. Unless it is known before the "
                f"target, the {self.loss} to report is the one without it: {_short(self.error_without_suspects)}."
            )
        return [*sentences, "The model was then refitted on all the rows."]

    def __repr__(self) -> str:
        return textwrap.fill(self._text, 100, break_long_words=False, break_on_hyphens=False)

    def __str__(self) -> str:
        return self._text
