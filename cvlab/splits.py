"""Ways to split n rows into training and validation rows."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, encode, whole_number
from .progress import progress

Pair = tuple[Array, Array]


@dataclass(frozen=True, repr=False)
class Splits(Sequence[Pair]):
    """A lazy sequence of (train, validation) index arrays, each in ascending order."""

    name: str
    n: int
    size: int
    pair: Callable[[int], Pair]
    left_out: Array | None = None  # for leave-one-out, the row that each split holds out

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice):
            return [self.pair(k) for k in range(self.size)[i]]
        if not -self.size <= i < self.size:
            raise IndexError(f"There is no split {i}: use 0 to {self.size - 1}.")
        return self.pair(i % self.size)

    def __iter__(self) -> Iterator[Pair]:
        return map(self.pair, range(self.size))

    def __repr__(self) -> str:
        return f"{self.name}: {self.size} split{'s' * (self.size > 1)} of {self.n} rows"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a plain list, so that a fitted scikit-learn search can be saved."""
        return list, (list(self),)


def _pair(held_out: Array) -> Pair:
    return (~held_out).nonzero()[0], held_out.nonzero()[0]


def _codes(name: str, given: ArrayLike | None, n: int) -> Array:
    if given is None:
        return np.zeros(n, dtype=np.uint8)
    distinct, codes = encode(given, name)
    if len(codes) != n:
        raise ValueError(f"{name} has {len(codes)} entries but n = {n}. Pass one for each row.")
    return codes.astype(np.min_scalar_type(len(distinct)))  # small integers sort much faster


def _by_class(order: Array, classes: Array) -> Array:
    return order[np.argsort(classes[order], kind="stable")] if classes.any() else order


def _apportion(total: int, weights: Array, rng: np.random.Generator) -> Array:
    """Whole shares of `total` in proportion to `weights`. Spare units go to the largest remainders."""
    shares, remainders = np.divmod(total * weights, weights.sum())
    shares[np.lexsort((rng.random(len(weights)), -remainders))[: int(total - shares.sum())]] += 1
    return shares.astype(np.intp)


def _draw(size: int, classes: Array, rng: np.random.Generator) -> Array:
    """A mask of `size` random rows in which each class has its share."""
    chosen = np.zeros(len(classes), dtype=bool)
    if not classes.any():
        chosen[rng.choice(len(classes), size, replace=False, shuffle=False)] = True
    else:
        order, counts = rng.permutation(len(classes)), np.bincount(classes)
        stops = np.cumsum(counts) - counts + _apportion(size, counts, rng)
        chosen[_by_class(order, classes)] = np.arange(len(classes)) < np.repeat(stops, counts)
    return chosen


def _seed(seed: int | None) -> Any:
    """None means fresh randomness, drawn once so that a second pass gives the same splits."""
    return np.random.SeedSequence().entropy if seed is None else whole_number("seed", seed, 0)


def subsample(
    n: int, alpha: float = 0.1, *, repeats: int = 10, stratify: ArrayLike | None = None, seed: int | None = 0
) -> Splits:
    """`repeats` independent random splits, each validating on ⌈alpha·n⌉ rows."""
    n, repeats, entropy = whole_number("n", n, 2), whole_number("repeats", repeats, 1), _seed(seed)
    if not isinstance(alpha, Real) or not 0 < alpha < 1:
        raise ValueError(f"alpha = {alpha}, but the validation fraction must lie between 0 and 1, such as 0.25.")
    size = math.ceil(float(str(alpha) if isinstance(alpha, np.floating) else alpha) * n * (1 - 1e-12))
    if size >= n:  # the factor above stops 0.07 * 100 = 7.000000000000001 from rounding up to 8
        raise ValueError(f"alpha = {alpha} leaves none of the {n} rows for training. Use a smaller alpha.")
    classes = _codes("stratify", stratify, n)
    return Splits(
        f"{'hold-out' if repeats == 1 else 'random subsampling'}, α = {float(alpha):g}",
        n,
        repeats,
        lambda i: _pair(_draw(size, classes, np.random.default_rng([entropy, i]))),
    )


def holdout(n: int, alpha: float = 0.5, *, stratify: ArrayLike | None = None, seed: int | None = 0) -> Splits:
    """One random split that validates on ⌈alpha·n⌉ rows: `train, validation = holdout(n)[0]`."""
    return subsample(n, alpha, repeats=1, stratify=stratify, seed=seed)


def _deal_groups(groups: Array, classes: Array, K: int, order: Array) -> Array:
    """Each group's fold. Largest first, a group joins the fold that has least of the classes it holds."""
    sizes = np.bincount(groups)
    order = order[np.argsort(-sizes[order], kind="stable")]
    fold = np.empty(len(sizes), dtype=np.intp)
    if not classes.any():
        heap = [(0, k) for k in range(K)]
        for group, size in zip(order.tolist(), sizes[order].tolist()):
            rows, fold[group] = smallest = heap[0]
            heapq.heapreplace(heap, (rows + size, smallest[1]))
        return fold
    shares = np.zeros((len(sizes), classes.max() + 1))
    np.add.at(shares, (groups, classes), 1 / np.bincount(classes)[classes])
    filled = np.zeros((K, shares.shape[1]))
    for group in order:
        fold[group] = np.lexsort((filled.sum(axis=1), filled @ shares[group]))[0]
        filled[fold[group]] += shares[group]
    return fold


def kfold(
    n: int,
    K: int = 10,
    *,
    stratify: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    shuffle: bool = True,
    seed: int | None = 0,
) -> Splits:
    """K folds, each validated once. Their sizes differ by at most one row, unless `groups` forbids it.

    `stratify` spreads each label evenly over the folds. `groups` keeps rows that share a value together.
    """
    n, K = whole_number("n", n, 2), whole_number("K", K, 2)
    if n < K:
        raise ValueError(f"K = {K} folds need at least {K} rows, but n = {n}. Use K ≤ {n}.")
    arrange: Any = np.random.default_rng(_seed(seed)).permutation if shuffle else np.arange
    classes = _codes("stratify", stratify, n)
    if groups is not None:
        codes = _codes("groups", groups, n)
        count = int(codes.max()) + 1
        if count < K:
            raise ValueError(f"K = {K} folds need at least {K} groups, but there are {count}. Use a smaller K.")
        fold = _deal_groups(codes, classes, K, arrange(count))[codes]
    else:
        dealt = np.tile(np.arange(K, dtype=np.min_scalar_type(K)), n // K + 1)[:n]
        fold = np.empty_like(dealt)
        fold[_by_class(arrange(n), classes)] = np.sort(dealt, kind="stable") if stratify is None else dealt
    return Splits(f"{K}-fold", n, K, lambda k: _pair(fold == k), np.argsort(fold) if n == K else None)


def leave_one_out(n: int) -> Splits:
    """n splits: split i validates on row i alone."""
    rows = np.arange(whole_number("n", n, 2))
    return Splits("leave-one-out", len(rows), len(rows), lambda i: _pair(rows == i), rows)


def forward_chain(n: int, K: int = 5) -> Splits:
    """For rows in time order: the last K blocks of n // (K + 1) rows, each predicted from all before it."""
    n, K = whole_number("n", n, 2), whole_number("K", K, 1)
    if n <= K:
        raise ValueError(f"K = {K} forward splits need at least {K + 1} rows, but n = {n}. Use K ≤ {n - 1}.")
    size = n // (K + 1)
    starts = range(n - K * size, n, size)
    return Splits("forward chain", n, K, lambda k: (np.arange(starts[k]), starts[k] + np.arange(size)))


def three_way(
    n: int, fractions: Sequence[float] = (0.5, 0.25, 0.25), *, stratify: ArrayLike | None = None, seed: int | None = 0
) -> tuple[Array, Array, Array]:
    """Random training, validation and test rows."""
    n, shares = whole_number("n", n, 3), np.asarray(fractions, dtype=float)
    if shares.shape != (3,) or not (shares > 0).all() or not math.isclose(shares.sum(), 1):
        raise ValueError(f"fractions = {fractions}, but they must be three positive numbers that add up to 1.")
    sizes = np.diff(np.floor(n * np.cumsum([0, *shares]) + 0.5 + 1e-9)).astype(int)
    if not sizes.all():
        raise ValueError(f"fractions = {fractions} leave a part of the {n} rows empty. Use more even fractions.")
    classes, rng = _codes("stratify", stratify, n), np.random.default_rng(_seed(seed))
    rest, test = _pair(_draw(sizes[2], classes, rng))
    train, validation = _pair(_draw(sizes[1], classes[rest], rng))
    return rest[train], rest[validation], test


def checked(splits: Any, n: int) -> Iterator[Pair]:
    """Splits from anywhere, as index arrays that suit a table of n rows."""
    if isinstance(splits, Splits):
        if splits.n != n:
            raise ValueError(f"The splits were made for n = {splits.n}, but X has {n} rows. Make them with n = {n}.")
        return progress(splits, "split")
    if not isinstance(splits, Iterable):
        example = "its .split(X, y)" if hasattr(splits, "split") else f"kfold({n}, 5)"
        raise TypeError(f"splits is {splits!r:.60}. Pass (train, validation) index pairs, such as {example}.")
    return (_checked_pair(pair, i, n) for i, pair in enumerate(progress(splits, "split")))


def _checked_pair(pair: Any, i: int, n: int) -> Pair:
    parts = [np.asarray(part) for part in pair] if isinstance(pair, Iterable) else []
    if len(parts) != 2 or any(part.ndim != 1 for part in parts):
        raise ValueError(
            f"Split {i} is not a (train, validation) pair. For a single split, write [(train, validation)]."
        )
    for name, part in zip(("training", "validation"), parts):
        if not part.size:
            raise ValueError(f"Split {i} has no {name} rows. Each side needs at least one.")
        if part.dtype.kind not in "iu":
            raise ValueError(
                f"Split {i} holds {part.dtype} values. Pass row numbers; for a mask, np.flatnonzero(mask)."
            )
        if part.min() < 0 or part.max() >= n:
            row = part.min() if part.min() < 0 else part.max()
            raise ValueError(f"Split {i} uses row {row}, but X has rows 0 to {n - 1}. Make the splits with n = {n}.")
    return parts[0], parts[1]
