"""A progress bar that appears only when the work turns out to be slow."""

from collections.abc import Iterable, Iterator, Sized
from time import monotonic

PATIENCE = 1.5  # seconds


def progress[T](items: Iterable[T], unit: str) -> Iterator[T]:
    # tqdm's own delay= would import it and build a bar on every call, which a slider can feel.
    deadline = monotonic() + PATIENCE
    remaining = iter(items)
    for done, item in enumerate(remaining, 1):
        yield item
        if monotonic() > deadline:
            from tqdm import tqdm

            total = len(items) if isinstance(items, Sized) else None
            yield from tqdm(remaining, initial=done, total=total, unit=unit, leave=False)
            return


def blocks(n: int, width: int, cells: int = 1 << 17) -> Iterator[slice]:
    """Slices of n rows, each small enough that `width` numbers a row stay in the processor's cache."""
    size = max(1, cells // max(1, width))
    for start in progress(range(0, n, size), "block"):
        yield slice(start, min(start + size, n))
