import numpy as np

from . import Exercise, Poll

what_comes_first = Poll(
    "The table is loaded. What should happen next?",
    {
        "Standardise the features": "Not yet: the scale would be learnt from rows that are later used to test.",
        "Keep the features that correlate best with the target": "That is the first leak of lesson 09.",
        "Set the test rows aside": "Before anything learns from the data, you included.",
    },
    answer="Set the test rows aside",
)

what_to_report = Poll(
    "Which number should you report as the winner's error on new cases?",
    {
        "Its CV error": "It won because of that number, so luck may have flattered it.",
        "Its error on the test rows": "They took no part in fitting it or in choosing it.",
        "Whichever of the two is lower": "That is choosing a winner once more, and brings back the optimism.",
    },
    answer="Its error on the test rows",
)

baseline_rate = Exercise(
    right=0.15,
    mistakes={
        "That is its accuracy.": 0.85,
        "That would be a coin. The baseline always names the commoner label.": 0.5,
        "That is a percentage. Give a fraction between 0 and 1.": 15,
    },
)

_rng = np.random.default_rng(0)
standard_error = Exercise(
    cases=[(_rng.exponential(size=n),) for n in (8, 50)],
    right=lambda losses: np.sqrt(losses.var() / (len(losses) - 1)),
    mistakes={
        "This is the spread of single losses, not of their mean.": lambda losses: losses.std(ddof=1),
        "This shrinks too fast with the number of rows.": lambda losses: losses.std(ddof=1) / len(losses),
        "It looks as if ddof=1 is missing.": lambda losses: losses.std() / len(losses) ** 0.5,
    },
)

_shared = [_rng.exponential(size=n) for n in (10, 40)]
lead_in_standard_errors: Exercise = Exercise(
    cases=[(hard + _rng.random(len(hard)), hard + 1.5 * _rng.random(len(hard))) for hard in _shared],
    right=lambda ours, other: np.mean(other - ours) / standard_error.right(other - ours),
    mistakes={
        "This treats the two sets of losses as independent, but they share their rows.": lambda ours, other: (
            np.mean(other - ours) / np.hypot(standard_error.right(ours), standard_error.right(other))
        ),
        "The sign is reversed. A lower loss is a lead.": lambda ours, other: lead_in_standard_errors.right(other, ours),
        "This divides by the spread of single rows, not by the standard error.": (
            lambda ours, other: np.mean(other - ours) / np.std(other - ours, ddof=1)
        ),
    },
)
