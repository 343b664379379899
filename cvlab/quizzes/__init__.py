"""The lessons' polls and exercise checks. They live here so that a notebook gives no answer away.

The key "01.holdout_mse" names `holdout_mse` in `lesson01.py`. Keys are permanent: students' notebooks hold them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Poll:
    """A question, each option with its feedback, and the right option."""

    question: str
    options: dict[str, str]
    answer: str

    def __post_init__(self) -> None:
        if self.answer not in self.options:
            raise ValueError(f"The answer {self.answer!r} is not an option. Choose from {list(self.options)}.")


@dataclass(frozen=True)
class Exercise:
    """With `cases`, the answer is a function and is called on each. Without, it is a number.

    `right` and each of `mistakes`, which are keyed by their hints, have the same form as an answer.
    Where many outputs are right, `summarise(output, *case)` picks out what they must share.
    """

    right: Any
    mistakes: dict[str, Any]
    cases: Sequence[tuple[Any, ...]] | None = None
    tolerance: float = 1e-6
    summarise: Callable[..., Any] = field(default=lambda output, *case: output)


def find(key: str, kind: type[T]) -> T:
    lesson, _, name = key.partition(".")
    try:
        found = getattr(import_module(f"{__name__}.lesson{lesson}"), name, None)
    except ModuleNotFoundError:
        found = None
    if not isinstance(found, kind):
        raise ValueError(f"The course has no {kind.__name__.lower()} {key!r}. Keep the key that the lesson gave.")
    return found
