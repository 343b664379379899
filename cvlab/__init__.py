"""The helper package of a course on cross-validation and least squares. docs/api.md is the reference."""

from importlib import import_module
from typing import Any

from . import datasets
from .descent import gradient_descent
from .linear import LeastSquares, Ridge
from .many import cross_validate_many
from .neighbours import KNN
from .polynomial import Polynomial
from .quizzes import Poll
from .splits import forward_chain, holdout, kfold, leave_one_out, subsample, three_way
from .stump import Majority, Stump
from .validation import cross_validate, ridge_curve, tune

# Imported on first use, so that `import cvlab` needs numpy alone.
_LAZY = {
    name: module
    for module, names in {
        "display.style": "panels line dots ring colour literal",
        "display.charts": "bins boxes bundle draw_predictions draw_splits draw_valley histogram log_axis sticks",
        "display.regions": "board describe_points draw_labelled draw_regions",
        "display.controls": "slider log_slider choice",
        "display.explorer": "explore show",
        "display.polls": "poll",
        "display.exercises": "check",
        "puzzles": "puzzle",
        "tables": "read_table",
    }.items()
    for name in names.split()
}

__all__ = [
    "KNN", "LeastSquares", "Majority", "Poll", "Polynomial", "Ridge", "Stump", "cross_validate",
    "cross_validate_many", "datasets", "forward_chain", "gradient_descent", "holdout", "kfold", "leave_one_out",
    "ridge_curve", "subsample", "three_way", "tune",
]  # fmt: skip
__all__ += list(_LAZY)


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'cvlab' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f".{_LAZY[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return __all__
