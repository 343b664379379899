"""Keep widgets well behaved in a live kernel, where cells are re-run, names rebound and threads overlap."""

import gc
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import Any

from IPython.core.getipython import get_ipython
from ipywidgets import Widget
from threadpoolctl import ThreadpoolController

_GONE = object()
_turn = threading.RLock()
_made_by: dict[str, tuple[str, list[Callable[[], None]]]] = {}


@cache
def drawing_lock() -> Any:
    """Held while any cell runs. A callback may come on a second thread, and matplotlib is not thread-safe."""

    def acquire(*_: Any) -> None:
        _turn.acquire()

    def release(*_: Any) -> None:
        with suppress(RuntimeError):
            while True:
                _turn.release()

    shell = get_ipython()
    if shell is not None and hasattr(shell, "kernel"):
        shell.events.register("pre_run_cell", acquire)
        shell.events.register("post_run_cell", release)
        acquire()  # for the rest of the cell that is running now
    return _turn


_libraries = cache(ThreadpoolController)


def one_core() -> Any:
    """After a matrix product, idle BLAS threads spin on the core that the browser needs to show the frame."""
    return _libraries().limit(limits=1, user_api="blas")


@cache
def unannounced() -> set[str]:
    """The widgets, by model id, whose messages the kernel handles without first announcing that it is busy.

    JupyterLab redraws its toolbars and icon at each change of status, which takes longer than a frame does.
    "idle", which paces a drag, is still sent. ipykernel has no setting for this, so we wrap a private method,
    and on a kernel without that method nothing changes.
    """
    ids: set[str] = set()
    kernel: Any = getattr(get_ipython(), "kernel", None)
    if publish := getattr(kernel, "_publish_status", None):

        def publish_status(status: str, *args: Any, **options: Any) -> None:
            if status != "busy" or kernel.get_parent().get("content", {}).get("comm_id") not in ids:
                publish(status, *args, **options)

        kernel._publish_status = publish_status
    return ids


def free_on_rerun(*close: Callable[[], None]) -> None:
    """Once this cell has been run again, call `close`, since ipywidgets keeps every widget for ever, and collect."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
    if not cell:
        return
    run = request["header"]["msg_id"]
    last_run, closers = _made_by.get(cell, (run, []))
    if last_run != run:
        while closers:
            closers.pop()()
        gc.collect()  # a dead figure is megabytes of pixels in a reference cycle
    _made_by[cell] = run, [*closers, *close]


def close_all(*widgets: Any) -> None:
    for widget in widgets:
        if isinstance(widget, Widget):
            close_all(*getattr(widget, "children", ()), getattr(widget, "layout", None), getattr(widget, "style", None))
            unannounced().discard(getattr(widget.comm, "comm_id", None))
            widget.close()


def snapshot(function: Callable[..., Any]) -> Callable[[], AbstractContextManager[None]]:
    """Returns a block within which the notebook's names mean what they mean now.

    Without it, a later cell that rebinds `X` would put other data on an earlier explorer's axes.
    """
    live = getattr(function, "__globals__", {})
    then = {name: value for name, value in live.items() if not re.fullmatch(r"_+|_i*\d*|_exit_code", name)}

    @contextmanager
    def as_it_was() -> Iterator[None]:
        now = {name: live.get(name, _GONE) for name, value in then.items() if live.get(name, _GONE) is not value}
        live.update(then)
        try:
            yield
        finally:
            live.update(now)
            for name in (name for name, value in now.items() if value is _GONE):
                del live[name]

    return as_it_was
