"""The parameters of a function or class that a student wrote."""

import inspect
from annotationlib import Format
from collections.abc import Callable
from typing import Any


def signature(function: Callable[..., Any]) -> inspect.Signature:
    """An annotation may name something that was never imported. Python allows that, so we do too."""
    return inspect.signature(function, annotation_format=Format.FORWARDREF)
