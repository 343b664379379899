"""Let a function go on seeing the notebook's names as they were when it was defined.

Without this, a later cell that rebinds `X` would put other data on an earlier explorer's axes. The notebook's own
names are never touched. Instead we copy the function, and the notebook's functions and classes that it can reach,
and point the copies at a private set of names. Data is not copied.
"""

import copy
import inspect
from collections.abc import Iterator
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

LONGEST_SEARCHED = 1000  # a longer list or dict is taken to be data


class _Names(dict[str, Any]):
    """A name that was not defined at the time is looked up in the notebook."""

    def __init__(self, live: dict[str, Any]) -> None:
        super().__init__({name: live[name] for name in ("__builtins__", "__name__") if name in live})
        self.live = live

    def __missing__(self, name: str) -> Any:
        return self.live[name]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):  # an inner function or a comprehension
            yield from _names_in(constant)


class Snapshot:
    """Call this in place of the function."""

    def __init__(self, function: Any) -> None:
        inner = inspect.unwrap(function.func if isinstance(function, partial) else function)
        self._live: dict[str, Any] = getattr(inner, "__globals__", {})
        self._then: dict[str, Any] = {}  # the names that it can reach, with their values at the time
        self._names = _Names(self._live)
        self._copies: dict[int, Any] = {}
        self._original = function
        self._copy = self._copied(function)
        self._copies.clear()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # While nothing has been rebound, the original does as well, and shares its caches with the notebook.
        is_unchanged = all(name in self._live and self._live[name] is value for name, value in self._then.items())
        return (self._original if is_unchanged else self._copy)(*args, **kwargs)

    def _is_from_notebook(self, value: Any) -> bool:
        return isinstance(value, FunctionType) and value.__globals__ is self._live

    def _copied(self, value: Any) -> Any:
        """The value itself, unless it holds code from the notebook."""
        if id(value) not in self._copies:
            self._copies[id(value)] = value  # what refers back to it meanwhile gets the original
            self._copies[id(value)] = self._make_copy(value)
        return self._copies[id(value)]

    def _make_copy(self, value: Any) -> Any:
        if self._is_from_notebook(value):
            return self._copy_function(value)
        if isinstance(value, type):
            return self._copy_class(value)
        if isinstance(value, MethodType):
            return MethodType(self._copied(value.__func__), self._copied(value.__self__))
        if isinstance(value, partial):
            return partial(self._copied(value.func), *self._copied(value.args), **self._copied(value.keywords))
        if isinstance(value, staticmethod | classmethod):
            return type(value)(self._copied(value.__func__))
        if isinstance(value, property):
            return property(self._copied(value.fget), value.fset, value.fdel)
        if hasattr(type(value), "cache_info"):  # made by functools.cache
            inner = self._copied(value.__wrapped__)
            return value if inner is value.__wrapped__ else lru_cache(**value.cache_parameters())(inner)
        if type(value) in (list, tuple, dict) and len(value) <= LONGEST_SEARCHED:
            return self._copy_container(value)
        if self._copied(type(value)) is not type(value) and hasattr(value, "__dict__"):
            duplicate = copy.copy(value)
            object.__setattr__(duplicate, "__class__", self._copied(type(value)))
            vars(duplicate).update({name: self._copied(item) for name, item in vars(value).items()})
            return duplicate
        return value

    def _copy_function(self, function: FunctionType) -> FunctionType:
        originals = function.__closure__ or ()
        cells = tuple(CellType() for _ in originals)
        duplicate = FunctionType(function.__code__, self._names, function.__name__, None, cells)
        self._copies[id(function)] = duplicate
        duplicate.__defaults__ = self._copied(function.__defaults__)
        duplicate.__kwdefaults__ = self._copied(function.__kwdefaults__)
        vars(duplicate).update(vars(function))
        for name, cell, original in zip(function.__code__.co_freevars, cells, originals):
            if original != CellType():  # it has a value
                contents = original.cell_contents
                cell.cell_contents = contents if name == "__class__" else self._copied(contents)
        for name in _names_in(function.__code__):
            if name in self._live and name not in self._then:
                self._then[name] = self._live[name]
                self._names[name] = self._copied(self._live[name])
        return duplicate

    def _copy_class(self, cls: type) -> type:
        """A subclass whose methods are copies. One with a metaclass of its own, such as an Enum, stays as it is."""
        members = {name: member for parent in cls.__mro__[::-1] for name, member in vars(parent).items()}
        if type(cls) is not type or not any(map(self._is_from_notebook, members.values())):
            return cls
        kinds = FunctionType | staticmethod | classmethod | property
        methods = {name: self._copied(member) for name, member in members.items() if isinstance(member, kinds)}
        return type(cls.__name__, (cls,), {**methods, "__module__": cls.__module__, "__slots__": ()})

    def _copy_container(self, container: Any) -> Any:
        items = list(container.values() if isinstance(container, dict) else container)
        copies = [self._copied(item) for item in items]
        if all(duplicate is item for duplicate, item in zip(copies, items)):
            return container
        return dict(zip(container, copies)) if isinstance(container, dict) else type(container)(copies)
