"""Ways to split n rows into training and validation rows."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .checks.inputs import Array, whole_number
from .dealing import class_by_class, deal_groups, draw, numbered

Pair = tuple[Array, Array]


@dataclass(frozen=True, repr=False)
class Splits(Sequence[Pair]):
    """A sequence of (train, validation) row numbers, each in ascending order. A split is made when it is asked for."""

    name: str
    n: int
    size: int
    make_split: Callable[[int], Pair]
    left_out: Array | None = None  # for leave-one-out, the row that each split holds out

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice):
            return [self.make_split(k) for k in range(self.size)[i]]
        if not -self.size <= i < self.size:
            raise IndexError(f"There is no split {i}: use 0 to {self.size - 1}.")
        return self.make_split(i % self.size)

    def __iter__(self) -> Iterator[Pair]:
        return map(self.make_split, range(self.size))

    def __repr__(self) -> str:
        splits = "1 split" if self.size == 1 else f"{self.size} splits"
        return f"{self.name}: {splits} of {self.n} rows"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a plain list, so that a fitted scikit-learn search can be saved."""
        return list, (list(self),)


def _holding_out(mask: Array) -> Pair:
    return (~mask).nonzero()[0], mask.nonzero()[0]


def _fixed(seed: int | None) -> Any:
    """None means fresh randomness, drawn once so that a second pass gives the same splits."""
    return np.random.SeedSequence().entropy if seed is None else whole_number("seed", seed, 0)


def _validation_size(n: int, alpha: float) -> int:
    if not isinstance(alpha, Real) or not 0 < alpha < 1:
        raise ValueError(f"alpha = {alpha}, but the validation fraction must lie between 0 and 1, such as 0.25.")
    as_typed = float(str(alpha)) if isinstance(alpha, np.floating) else float(alpha)  # a float32 0.3 is 0.30000001
    size = math.ceil(as_typed * n * (1 - 1e-12))  # shrunk a little, as 0.07 * 100 gives 7.000000000000001
    if size >= n:
        raise ValueError(f"alpha = {alpha} leaves none of the {n} rows for training. Use a smaller alpha.")
    return size


def subsample(
    n: int, alpha: float = 0.1, *, repeats: int = 10, stratify: ArrayLike | None = None, seed: int | None = 0
) -> Splits:
    """`repeats` independent random splits, each validating on ⌈alpha·n⌉ rows."""
    n = whole_number("n", n, 2)
    repeats = whole_number("repeats", repeats, 1)
    seed = _fixed(seed)
    size = _validation_size(n, alpha)
    classes = numbered("stratify", stratify, n)

    def make_split(repeat: int) -> Pair:
        rng = np.random.default_rng([seed, repeat])
        return _holding_out(draw(size, classes, rng))

    method = "hold-out" if repeats == 1 else "random subsampling"
    return Splits(f"{method}, α = {float(alpha):g}", n, repeats, make_split)


def holdout(n: int, alpha: float = 0.5, *, stratify: ArrayLike | None = None, seed: int | None = 0) -> Splits:
    """One random split that validates on ⌈alpha·n⌉ rows: `train, validation = holdout(n)[0]`."""
    return subsample(n, alpha, repeats=1, stratify=stratify, seed=seed)


def _fold_of_each_row(order: Array, K: int, classes: Array | None) -> Array:
    """Each row's fold number, when the rows are taken in this order."""
    n = len(order)
    in_turn = np.resize(np.arange(K, dtype=np.min_scalar_type(K)), n)  # 0, 1, ..., K − 1, 0, 1, ...
    fold = np.empty_like(in_turn)
    if classes is None:
        fold[order] = np.sort(in_turn, kind="stable")  # K blocks: 0, 0, ..., 1, 1, ...
    else:
        fold[class_by_class(order, classes)] = in_turn  # deal out one class after another, like cards
    return fold


def kfold(
    n: int,
    K: int = 10,
    *,
    repeats: int = 1,
    stratify: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    shuffle: bool = True,
    seed: int | None = 0,
) -> Splits:
    """K folds, each validated once. Their sizes differ by at most one row, unless `groups` forbids it.

    `stratify` spreads each label evenly over the folds. `groups` keeps rows that share a value together.
    Each of the `repeats` shuffles afresh, and adds K more splits.
    """
    n = whole_number("n", n, 2)
    K = whole_number("K", K, 2)
    repeats = whole_number("repeats", repeats, 1)
    seed = _fixed(seed)
    classes = numbered("stratify", stratify, n)
    group = None if groups is None else numbered("groups", groups, n)
    count = n if group is None else int(group.max()) + 1  # how many things there are to deal
    if n < K:
        raise ValueError(f"K = {K} folds need at least {K} rows, but n = {n}. Use K ≤ {n}.")
    if count < K:
        raise ValueError(f"K = {K} folds need at least {K} groups, but there are {count}. Use a smaller K.")
    if repeats > 1 and not shuffle:
        raise ValueError(f"repeats = {repeats} with shuffle=False would give the same folds each time. Drop one.")

    @lru_cache(maxsize=1)
    def folds(repeat: int) -> Array:
        rng = np.random.default_rng([seed, repeat] if repeat else seed)  # the first repeat is plain K-fold
        order = rng.permutation(count) if shuffle else np.arange(count)
        if group is None:
            return _fold_of_each_row(order, K, None if stratify is None else classes)
        if repeat == 0:  # largest first gives the most even folds, but would make every repeat alike
            sizes = np.bincount(group)
            order = order[np.argsort(-sizes[order], kind="stable")]
        fold_of_group = deal_groups(group, classes, K, order)
        return fold_of_group[group]

    def make_split(number: int) -> Pair:
        repeat, k = divmod(number, K)
        return _holding_out(folds(repeat) == k)

    if repeats > 1:
        return Splits(f"{K}-fold, repeated {repeats} times", n, K * repeats, make_split)
    return Splits(f"{K}-fold", n, K, make_split, left_out=np.argsort(folds(0)) if n == K else None)


def leave_one_out(n: int) -> Splits:
    """n splits: split i validates on row i alone."""
    n = whole_number("n", n, 2)
    rows = np.arange(n)
    return Splits("leave-one-out", n, n, lambda i: _holding_out(rows == i), left_out=rows)


def forward_chain(n: int, K: int = 5) -> Splits:
    """For rows in time order: the last K blocks of n // (K + 1) rows, each predicted from all before it."""
    n = whole_number("n", n, 2)
    K = whole_number("K", K, 1)
    if n <= K:
        raise ValueError(f"K = {K} forward splits need at least {K + 1} rows, but n = {n}. Use K ≤ {n - 1}.")
    size = n // (K + 1)

    def make_split(k: int) -> Pair:
        start = n - (K - k) * size
        return np.arange(start), np.arange(start, start + size)

    return Splits("forward chain", n, K, make_split)


def three_way(
    n: int, fractions: Sequence[float] = (0.5, 0.25, 0.25), *, stratify: ArrayLike | None = None, seed: int | None = 0
) -> tuple[Array, Array, Array]:
    """Random training, validation and test rows."""
    n = whole_number("n", n, 3)
    shares = np.asarray(fractions, dtype=float)
    if shares.shape != (3,) or not (shares > 0).all() or not math.isclose(shares.sum(), 1):
        raise ValueError(f"fractions = {fractions}, but they must be three positive numbers that add up to 1.")
    boundaries = np.floor(n * np.cumsum([0, *shares]) + 0.5 + 1e-9)  # to the nearest row, with halves going up
    sizes = np.diff(boundaries).astype(int)
    if not sizes.all():
        raise ValueError(f"fractions = {fractions} leave a part of the {n} rows empty. Use more even fractions.")
    classes = numbered("stratify", stratify, n)
    rng = np.random.default_rng(_fixed(seed))
    rest, test = _holding_out(draw(sizes[2], classes, rng))
    train, validation = _holding_out(draw(sizes[1], classes[rest], rng))
    return rest[train], rest[validation], test
