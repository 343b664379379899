"""Notebooks with their outputs and recorded frames, kept in the user's cache until something changes."""

import json
import os
import shutil
import tempfile
from base64 import b64encode
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from . import course, runner
from .files import cache_folder, digest

Json = dict[str, Any]
STAND_INS = {"poll": 1, "picture": 2, "explorer": 2}  # how many outputs follow a widget's, for readers with no kernel


class Recorded:
    """A notebook with fresh outputs. Its `exhibits` are its polls, explorers, pictures and plain images, in order."""

    def __init__(self, path: Path, notebook: Json, widgets: dict[str, Json], folder: Path) -> None:
        self.path = path
        self.notebook = notebook
        self.folder = folder  # of the files that the exhibits name
        self.exhibits: list[Json] = []
        self._widgets = widgets
        self._shown: dict[int, list[Json]] = {}
        for cell, heading in runner.cells(notebook):
            self._shown[id(cell)] = list(self._outputs(cell))
            for exhibit in filter(lambda output: "kind" in output, self.shown(cell)):
                twins = sum(other["name"] == exhibit["name"] for other in self.exhibits)
                exhibit |= {"id": exhibit["name"] + f"-{twins + 1}" * bool(twins), "heading": heading}
                self.exhibits.append(exhibit)

    def shown(self, cell: Json) -> list[Json]:
        """The cell's outputs, with exhibits, which have a `kind`, in place of those that make them."""
        return self._shown[id(cell)]

    def files(self) -> list[Path]:
        """The stills and the frames."""
        return [file for file in sorted(self.folder.iterdir()) if file.suffix != ".json"]

    def _outputs(self, cell: Json) -> Iterator[Json]:
        outputs = iter(cell.get("outputs", []))
        for output in outputs:
            data = output.get("data", {})
            if widget := self._widgets.get(runner.widget_id(output) or ""):
                for _ in range(STAND_INS[widget["kind"]]):
                    next(outputs, None)
                yield dict(widget)
            elif kind := next((kind for kind in ("image/png", "image/jpeg", "image/svg+xml") if kind in data), None):
                content = b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
                url = f"data:{kind};base64,{content}"
                yield {"kind": "image", "name": "image", "url": url, "readout": data.get("text/plain", "")}
            else:
                yield output


@cache
def _versions() -> list[str]:
    return [str(course.PACKAGE), *map(version, ["numpy", "scipy", "matplotlib", "scikit-learn"])]


def _code_cells(notebook: Json) -> list[Json]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def _key(notebook: Json, opened: list[str]) -> str:
    """Prose plays no part, so rewording a lesson does not run it again."""
    code = [(cell["source"], runner.tags(cell)) for cell in _code_cells(notebook)]
    stamps = [(os.stat(name).st_mtime_ns, os.stat(name).st_size) for name in opened if os.path.isfile(name)]
    return digest(ascii((_versions(), code, stamps)).encode())


def _run(path: Path, folder: Path) -> Json:
    from . import recording  # it brings matplotlib, which is not needed when all is in the cache

    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / "draft"
        draft.mkdir()
        with runner.kernel(path) as kernel:
            kernel.call(recording.watch_files)
            kernel.run_all()
            outputs = [cell["outputs"] for cell in _code_cells(kernel.notebook)]
            ids = [runner.widget_id(output) for each in outputs for output in each]
            kernel.call(recording.record, str(draft), list(filter(None, ids)))
        summary = json.loads((draft / "widgets.json").read_bytes())
        summary |= {"outputs": outputs, "key": _key(kernel.notebook, summary["opened"])}
        (draft / "summary.json").write_text(json.dumps(summary), encoding="utf-8")
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    return summary


def _recorded(path: Path) -> Recorded:
    notebook = course.read(path)
    folder = cache_folder() / f"notebook-{digest(os.fsencode(path.resolve()))}"
    summary = json.loads((folder / "summary.json").read_bytes()) if (folder / "summary.json").exists() else None
    is_fresh = summary is not None and summary["key"] == _key(notebook, summary["opened"])
    if summary is None or not is_fresh:
        summary = _run(path, folder)
    lines = [f"{'unchanged' if is_fresh else 'ran'} {path}", *(f"  {note}" for note in summary["notes"])]
    print("\n".join(lines) + "\n", end="", flush=True)
    for count, (cell, outputs) in enumerate(zip(_code_cells(notebook), summary["outputs"]), 1):
        # Warnings and progress bars go to stderr. They are no part of a lesson, and they name the author's folders.
        cell["outputs"] = [output for output in outputs if output.get("name") != "stderr"]
        cell["execution_count"] = count
    return Recorded(path, notebook, summary["widgets"], folder)


def recorded(paths: list[Path]) -> list[Recorded]:
    """Run those that have changed, one to a core."""
    pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
    try:
        return list(pool.map(_recorded, paths))
    finally:
        pool.shutdown(cancel_futures=True)
