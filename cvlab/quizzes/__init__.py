"""The lessons' polls and exercise checks. They live here so that a notebook gives no answer away.

The key "01.holdout_mse" names `holdout_mse` in `lesson01.py`. Keys are permanent: students' notebooks hold them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Poll:
    """A question, each option with its feedback, and the right option.

    If it is about data that a student may edit, `rebuild(*data)` returns the poll for the data as they now are.
    """

    question: str
    options: dict[str, str]
    answer: str
    rebuild: Callable[..., Poll] | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.answer not in self.options:
            raise ValueError(f"The answer {self.answer!r} is not an option. Choose from {list(self.options)}.")


@dataclass(frozen=True)
class Exercise:
    """With `cases`, the answer is a function and is called on each. Without, it is a number.

    `right` and each of `mistakes`, which are keyed by their hints, have the same form as an answer.
    Where many outputs are right, `summarise(output, *case)` picks out what they must share.
    `further_test(answer)` is for what no single call can show. It returns a hint, or None if all is well.
    A student is shown the shortest case that fails, so let some cases be small enough to work by hand.
    """

    right: Any
    mistakes: dict[str, Any] = field(default_factory=dict)
    cases: Sequence[tuple[Any, ...]] | None = None
    tolerance: float = 1e-6
    summarise: Callable[..., Any] = field(default=lambda output, *case: output)
    further_test: Callable[[Any], str | None] = field(default=lambda answer: None)

    def __post_init__(self) -> None:
        for answer in [self.right, *self.mistakes.values()]:
            if callable(answer) != (self.cases is not None):
                raise TypeError("With cases, `right` and each mistake are functions. Without, they are numbers.")
        if self.cases is not None and not (self.cases and all(isinstance(case, tuple) for case in self.cases)):
            raise TypeError("`cases` is a list with one tuple of arguments for each call, such as [(x, y)] or [(x,)].")


def find[T](key: str, kind: type[T]) -> T:
    lesson, _, name = key.partition(".")
    try:
        found = getattr(import_module(f"{__name__}.lesson{lesson}"), name, None)
    except ModuleNotFoundError:
        found = None
    if not isinstance(found, kind):
        raise ValueError(f"The course has no {kind.__name__.lower()} {key!r}. Keep the key that the lesson gave.")
    return found
