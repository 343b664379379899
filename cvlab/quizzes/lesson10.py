import numpy as np

from ..core.checks.inputs import Array
from . import Exercise, Poll

what_comes_first = Poll(
    "You have loaded a table and checked it. You want a model, and an honest figure for its error on new cases. "
    "What should you do next?",
    {
        "Standardise the features": "Not yet: the scale would be learnt from rows that are later used to test.",
        "Set the test rows aside": "This comes before anything is learnt from the data, by a model or by you.",
        "Keep the features that correlate best with the target": (
            "Not yet: rows that are later used to test would help to choose them. That is the first leak of lesson 09."
        ),
    },
    answer="Set the test rows aside",
)

what_to_report = Poll(
    "Several models were compared by CV, and the one with the lowest CV error won. The test rows are still unused. "
    "Which number should you report as the winner's error on new cases?",
    {
        "Its error on the test rows": "They took no part in fitting it or in choosing it.",
        "Its CV error, which rests on more rows": "It won because that number was low, and luck may have helped.",
        "Whichever of the two is lower": "That picks a number for being low once more, so luck helps it even more.",
    },
    answer="Its error on the test rows",
)

baseline_rate = Exercise(
    right=0.15,
    mistakes={
        "That is its accuracy: the fraction that it gets right.": 0.85,
        "That is its balanced error rate, or the error rate of a coin. The exercise asks for the plain one.": 0.5,
        "That is a percentage. Give a fraction between 0 and 1.": 15,
        "That is the number of mistakes. Divide by the number of patients.": 30,
        "This divides by the healthy patients only. Divide by all the patients.": 30 / 170,
    },
)

_rng = np.random.default_rng(0)


def _mse(y: Array, prediction: float) -> float:
    """The MSE of one prediction for every row, from the spread of y and the distance to its mean."""
    return float(y.var() + (y.mean() - prediction) ** 2)


def _baseline_mse(development: Array, test: Array) -> float:
    return _mse(test, development.mean())


def _with_the_mean_of_all_rows(development: Array, test: Array) -> float:
    return _mse(test, np.concatenate([development, test]).mean())


baseline_mse = Exercise(
    cases=[
        (np.array([0.0, 1, 5]), np.array([1.0, 6])),
        (np.array([1.0, 1, 2, 8]), np.array([0.0, 2, 5])),
        (np.array([-7.0, -1, -1]), np.array([-4.0, 1, 1])),
        (_rng.exponential(size=30), _rng.exponential(size=10)),
        (_rng.normal(-5, 2, size=12), _rng.normal(-7, 3, size=12)),
    ],
    right=_baseline_mse,
    mistakes={
        "This predicts the test rows' own mean. Fit the baseline to the development rows.": lambda _, test: test.var(),
        "This mean includes the test rows. Fit the baseline to the development rows alone.": _with_the_mean_of_all_rows,
        "This is the error on the development rows. Score the test rows.": lambda development, _: development.var(),
        "The two sets of rows have changed places.": lambda development, test: _baseline_mse(test, development),
        "It looks as if the squares are summed, not averaged.": (
            lambda development, test: len(test) * _baseline_mse(development, test)
        ),
        "This squares the average miss. Square each miss, and then average.": (
            lambda development, test: (test.mean() - development.mean()) ** 2
        ),
        "This is the square root of the MSE.": lambda development, test: np.sqrt(_baseline_mse(development, test)),
    },
)


def _standard_error(values: Array) -> float:
    return float(np.sqrt(values.var() / (len(values) - 1)))


standard_error = Exercise(
    cases=[
        (np.array([0.0, 0, 0, 1]),),
        (np.array([1.0, 1, 7]),),
        (np.array([0.0, 2, 2, 8]),),
        (_rng.exponential(size=8),),
        (_rng.exponential(40, size=50),),
        (1.0 * (_rng.random(60) < 0.3),),
    ],
    right=_standard_error,
    mistakes={
        "This is the spread of single losses, not of their mean.": lambda losses: losses.std(ddof=1),
        "This divides by the number of rows. Divide by its square root.": (
            lambda losses: losses.std(ddof=1) / len(losses)
        ),
        "It looks as if ddof=1 is missing.": lambda losses: losses.std() / np.sqrt(len(losses)),
        "This starts from the variance of the losses. Start from their standard deviation.": (
            lambda losses: losses.var(ddof=1) / np.sqrt(len(losses))
        ),
        "This is the variance of the mean. Take its square root.": lambda losses: _standard_error(losses) ** 2,
    },
)


def _lead(ours: Array, baseline: Array) -> float:
    return float(baseline.mean() - ours.mean())


def _lead_in_standard_errors(ours: Array, baseline: Array) -> float:
    return _lead(ours, baseline) / _standard_error(baseline - ours)


def _as_if_independent(ours: Array, baseline: Array) -> float:
    return float(_lead(ours, baseline) / np.hypot(_standard_error(ours), _standard_error(baseline)))


def _with_unsigned_gains(ours: Array, baseline: Array) -> float:
    sizes = abs(baseline - ours)
    return float(sizes.mean() / _standard_error(sizes))


def _losses_on_shared_rows(n: int, advantage: float) -> tuple[Array, Array]:
    """A hard row is hard for both models."""
    hardness = _rng.exponential(size=n)
    return hardness + _rng.random(n), hardness + advantage * _rng.random(n)


# Our model leads in some cases and trails in others, and most have rows that go each way.
lead_in_standard_errors = Exercise(
    cases=[
        (np.array([1.0, 2]), np.array([2.0, 7])),
        (np.array([2.0, 5]), np.array([3.0, 1])),
        (np.array([3.0, 1, 0]), np.array([2.0, 3, 8])),
        (np.array([1.0, 1, 0, 1]), np.array([0.0, 1, 0, 1])),
        _losses_on_shared_rows(10, 1.5),
        _losses_on_shared_rows(40, 2),
        _losses_on_shared_rows(25, 0.4),
    ],
    right=_lead_in_standard_errors,
    mistakes={
        "This treats the two sets of losses as independent, but they share their rows.": _as_if_independent,
        "The sign is reversed. A lower loss is a lead.": lambda ours, other: _lead_in_standard_errors(other, ours),
        "This drops the sign, so a model that trails would seem to lead.": (
            lambda ours, other: abs(_lead_in_standard_errors(ours, other))
        ),
        "This drops each row's sign, so a row where our model is worse counts in its favour.": _with_unsigned_gains,
        "This divides by the spread of single rows, not by the standard error.": (
            lambda ours, other: _lead(ours, other) / np.std(other - ours, ddof=1)
        ),
        "It looks as if ddof=1 is missing.": (
            lambda ours, other: _lead(ours, other) * np.sqrt(len(ours)) / np.std(other - ours)
        ),
        "It looks as if the differences in loss are summed, not averaged.": (
            lambda ours, other: len(ours) * _lead_in_standard_errors(ours, other)
        ),
        "This uses the standard error of one model's losses. Use that of the row-by-row differences.": (
            lambda ours, other: _lead(ours, other) / _standard_error(ours)
        ),
        "This is the lead itself. Divide it by its standard error.": _lead,
    },
)
