"""Polls about a puzzle that a student may edit. When its points change, so do the options and the answer."""

import zlib
from dataclasses import replace
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from ..core.checks.inputs import Array
from ..core.model import Model
from ..core.splits import leave_one_out
from ..core.stump import Stump
from ..fast.validation import cross_validate
from . import Poll

OPTIONS = 4


def following_the_data(written: Poll, model: Model, our_points: ArrayLike, our_labels: ArrayLike) -> Poll:
    """`written` asks for the model's LOO mistakes on our puzzle. Given other data, its `rebuild` works them out."""

    def rebuild(points: ArrayLike, labels: ArrayLike) -> Poll:
        if np.array_equal(points, our_points) and np.array_equal(labels, our_labels):
            return poll
        return replace(_worked_out(model, np.asarray(points), np.asarray(labels)), rebuild=rebuild)

    poll = replace(written, rebuild=rebuild)
    return poll


def _worked_out(model: Model, points: Array, labels: Array) -> Poll:
    n = len(points)
    if not 2 <= n <= len(ascii_uppercase):
        raise ValueError(f"A puzzle needs 2 to {len(ascii_uppercase)} points, one for each letter. This one has {n}.")
    wrong = np.flatnonzero(cross_validate(model, points, labels, leave_one_out(n)).fold_errors)
    every_row = np.arange(n)
    training_mistakes = round(n * cross_validate(model, points, labels, [(every_row, every_row)]).error)

    if isinstance(model, Stump):
        name = "the stump"
        advice = "Cover each point in turn, and choose the best cut again without it."
    else:
        name = "1-NN"
        advice = "Cover each point in turn, and compare its label with that of the nearest other point."

    options = {}
    for count in _counts_to_offer(len(wrong), training_mistakes, n, seed=zlib.crc32(points.astype(float).tobytes())):
        if count == len(wrong):
            options[str(count)] = _naming(wrong)
        elif count == training_mistakes:
            options[str(count)] = f"That is its number of training mistakes, with no point held out. {advice}"
        else:
            options[str(count)] = f"It makes {'more' if count < len(wrong) else 'fewer'} mistakes than that. {advice}"
    question = f"In your puzzle of {n} points, how many leave-one-out mistakes does {name} make?"
    return Poll(question, options, answer=str(len(wrong)))


def _counts_to_offer(answer: int, training_mistakes: int, n: int, seed: int) -> list[int]:
    """The answer, the usual slip, and others at random, so that the answer has no fixed place in the list."""
    others = np.random.default_rng(seed).permutation(n + 1).tolist()
    distinct = list(dict.fromkeys([answer, training_mistakes, *others]))
    return sorted(distinct[:OPTIONS])


def _naming(wrong: Array) -> str:
    if not len(wrong):
        return "Each point gets its own label when it is held out."
    *most, last = [ascii_uppercase[row] for row in wrong]
    letters = f"{', '.join(most)} and {last}" if most else last
    return f"It is wrong about {letters}."
