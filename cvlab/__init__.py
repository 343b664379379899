"""The helper package of a course on cross-validation and least squares. docs/api.md is the reference.

To see how it works, start with the folder `core`.
"""

import sys
from importlib import import_module
from typing import Any

from .core.descent import gradient_descent
from .core.linear import LeastSquares, Ridge
from .core.polynomial import Polynomial
from .core.splits import forward_chain, holdout, kfold, leave_one_out, subsample, three_way
from .core.stump import Majority, Stump
from .data import datasets
from .fast.many import cross_validate_many
from .fast.neighbours import KNN
from .fast.validation import cross_validate, ridge_curve, tune
from .quizzes import Exercise, Poll

sys.modules[f"{__name__}.datasets"] = datasets  # for `from cvlab.datasets import auto`

# Imported on first use, so that `import cvlab` needs numpy alone.
_LAZY = {
    name: module
    for module, names in {
        "data.puzzles": "puzzle",
        "data.reading.dataset": "read_table",
        "data.study.study": "Study",
        "data.study.report": "Report",
        "plot.style": "panels line dots ring colour",
        "plot.labels": "label label_curve mark",
        "plot.edges": "span",
        "plot.space": "arrow seen_from",
        "plot.text": "literal tick_labels written",
        "plot.charts": "bins boxes bundle draw_predictions draw_splits draw_valley histogram log_axis sticks",
        "plot.regions": "board describe_points draw_labelled draw_regions",
        "live.controls": "slider log_slider choice point",
        "live.explorer": "explore show",
        "live.polls": "poll",
        "live.exercises": "check",
    }.items()
    for name in names.split()
}

__all__ = [
    "KNN", "Exercise", "LeastSquares", "Majority", "Poll", "Polynomial", "Ridge", "Stump", "cross_validate",
    "cross_validate_many", "datasets", "forward_chain", "gradient_descent", "holdout", "kfold", "leave_one_out",
    "ridge_curve", "subsample", "three_way", "tune",
]  # fmt: skip
__all__ += list(_LAZY)


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'cvlab' has no attribute {name!r}")
    value = getattr(import_module(f".{_LAZY[name]}", __name__), name)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return __all__
