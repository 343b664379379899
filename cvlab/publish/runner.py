"""Run a notebook as Jupyter does, in an IPython kernel of its own."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# Jupyter's libraries are imported only once a notebook has to run, so that a recorded deck opens quickly.
lazy import nbformat
lazy from jupyter_client.kernelspec import KernelSpecManager
lazy from jupyter_client.manager import AsyncKernelManager
lazy from nbclient import NotebookClient
lazy from nbclient.exceptions import CellExecutionError, DeadKernelError
lazy from nbformat.v4 import new_code_cell

from . import course

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def tags(cell: dict[str, Any]) -> list[str]:
    return cell["metadata"].get("tags", [])


def is_collapsed(cell: dict[str, Any]) -> bool:
    return bool(cell["metadata"].get("jupyter", {}).get("source_hidden"))


def widget_id(output: dict[str, Any]) -> str | None:
    """The id of the widget that this output shows, if it shows one."""
    return output.get("data", {}).get(WIDGET_VIEW, {}).get("model_id")


def cells(notebook: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each cell, with the heading of the section that it ends up in."""
    heading = ""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            prose = re.sub(r"(?s)```.*?```", "", cell["source"])
            heading = [heading, *re.findall(r"^##? +(.*)", prose, re.MULTILINE)][-1]
        yield cell, heading


class Kernel:
    """The kernel of one notebook."""

    def __init__(self, path: Path, client: NotebookClient) -> None:
        self.path = path
        self.notebook = client.nb
        self._client = client

    def run_all(self) -> None:
        """Run the cells in order, and put their outputs into `notebook`."""
        for index, cell in enumerate(self.notebook.cells):
            self._execute(cell, index, f"{self.path.name}, cell {index + 1}", store_history=True)

    def call(self, function: Callable[..., None], *arguments: Any) -> None:
        """Call one of our functions inside the kernel, where the explorers are. The arguments are plain values."""
        module = f"__import__('importlib').import_module({function.__module__!r})"
        self.notebook.cells.append(new_code_cell(f"{module}.{function.__name__}(*{arguments!a})"))
        self._execute(self.notebook.cells[-1], len(self.notebook.cells) - 1, self.path.name, store_history=False)
        self.notebook.cells.pop()

    def kill(self) -> None:
        """From any thread. The cell that is running then fails."""
        provisioner: Any = self._client.km and self._client.km.provisioner
        if provisioner and provisioner.process:
            provisioner.process.kill()

    def _execute(self, cell: Any, index: int, where: str, store_history: bool) -> None:
        code = "".join(f"\n    {line}" for line in cell.source.splitlines()[:20]) if store_history else ""
        try:
            self._client.execute_cell(cell, index, store_history=store_history)
        except CellExecutionError as error:
            raise ValueError(f"{where} failed with {error.ename}: {error.evalue}{code}") from None
        except DeadKernelError:
            raise ValueError(f"{where} stopped its kernel.{code}") from None


@contextmanager
def kernel(path: Path) -> Iterator[Kernel]:
    """It runs this Python, whatever kernel the notebook names, in the notebook's folder."""
    notebook = nbformat.from_dict(course.read(path))
    with tempfile.TemporaryDirectory() as sockets:
        private = {"transport": "ipc", "ip": f"{sockets}/kernel"} if os.name == "posix" else {}
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **private)
        client = NotebookClient(notebook, manager, record_timing=False, coalesce_streams=True)
        client.shutdown_kernel = "immediate"
        client.reset_execution_trackers()
        with client.setup_kernel(cwd=path.resolve().parent, stdout=subprocess.DEVNULL, cleanup_kc=True):
            yield Kernel(path, client)
