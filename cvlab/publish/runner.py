"""Run a notebook's code in this process, to get at its explorers."""

import io
import re
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Any

from ..live.explorer import Explorer
from . import course


def cells(notebook: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each cell, with the heading of the section that it ends up in."""
    heading = ""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            heading = [heading, *re.findall(r"^##? +(.*)", cell["source"], re.MULTILINE)][-1]
        yield cell, heading


def tags(cell: dict[str, Any]) -> list[str]:
    return cell["metadata"].get("tags", [])


def explorers(path: Path, names: dict[str, Any]) -> Iterator[tuple[str, Explorer, dict[str, Any], str]]:
    """Run the cells in `names`. Yields each explorer as it is made: its name, itself, its cell and heading."""
    for number, (cell, heading) in enumerate(cells(course.read(path)), 1):
        if cell["cell_type"] == "code":
            before = dict(names)
            try:
                with chdir(path.parent), redirect_stdout(io.StringIO()):
                    exec(compile(cell["source"], f"{path.name}, cell {number}", "exec"), names)
            except Exception as error:
                raise ValueError(f"{path.name}, cell {number} failed with {error!r}") from error
            for name, value in list(names.items()):
                if isinstance(value, Explorer) and value is not before.get(name):
                    yield name, value, cell, heading
