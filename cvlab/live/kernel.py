"""Keep widgets well behaved in a live kernel, where cells are run again and messages may come on another thread."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from IPython.core.getipython import get_ipython

MOST_TWINS = 5

_drawing = threading.RLock()
_threads_in_cells: set[int] = set()
_runs: dict[str, dict[str, list[Callable[[], None]]]] = {}  # for each cell and each run of it, what to close


@cache
def watch_cells() -> None:
    """Keep track of when a cell is running. One that starts during a frame waits for that frame alone."""

    def start(*_: Any) -> None:
        with _drawing:
            _threads_in_cells.add(threading.get_ident())

    def finish(*_: Any) -> None:
        _threads_in_cells.discard(threading.get_ident())

    shell = get_ipython()
    if shell is not None and hasattr(shell, "kernel"):
        shell.events.register("pre_run_cell", start)
        shell.events.register("post_run_cell", finish)
        if threading.current_thread() is threading.main_thread():
            start()  # for the cell that is running now


@contextmanager
def turn_to_draw() -> Iterator[bool]:
    """Yields False while a cell is running on another thread, since matplotlib is not thread-safe."""
    with _drawing:
        yield _threads_in_cells <= {threading.get_ident()}


def _request() -> dict[str, Any]:
    return getattr(get_ipython(), "parent_header", None) or {}


def cell_id() -> str | None:
    """The running cell's id, if the front end has sent one."""
    return _request().get("metadata", {}).get("cellId")


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` once this cell has been run again, since ipywidgets would keep every widget for ever.

    Without an id, a cell that is run again looks just like a twin with the same code. So the last few are kept.
    """
    cell = cell_id() or _request().get("content", {}).get("code")
    if not cell:
        return
    runs = _runs.setdefault(cell, {})
    runs.setdefault(_request()["header"]["msg_id"], []).append(close)
    if len(runs) > (1 if cell_id() else MOST_TWINS):
        closers = runs.pop(next(iter(runs)))
        while closers:
            closers.pop()()
        gc.collect()  # a dead figure is megabytes of pixels in a reference cycle
