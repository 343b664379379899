"""Notebooks with their outputs and recorded frames, kept in the user's cache until something changes."""

import json
import os
import shutil
import tempfile
from base64 import b64encode
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import Any

from . import course, runner
from .files import cache_folder, digest
lazy from . import recording  # it brings matplotlib, which is not needed when all is in the cache

Json = dict[str, Any]


def _stands_in(output: Json, kind: str) -> bool:
    """Whether this output is for a reader who has no kernel. A picture's still comes just before it."""
    return output.get("data", {}).get("text/html", "").startswith(f'<div class="cvlab-still-{kind}"')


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
        outputs: list[Json] = [*cell.get("outputs", []), {}]
        for output, following in pairwise(outputs):
            data = output.get("data", {})
            if _stands_in(output, "poll") or _stands_in(output, "picture") or _stands_in(following, "picture"):
                continue
            if widget := self._widgets.get(runner.widget_id(output) or ""):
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
    stamps = [(os.stat(name).st_mtime_ns, os.stat(name).st_size) for name in opened if os.path.exists(name)]
    return digest(ascii((_versions(), code, stamps)).encode())


class _Kernels:
    """Those of one build, which must all stop if one fails or Ctrl+C is pressed."""

    def __init__(self) -> None:
        self._all: list[runner.Kernel] = []
        self._is_stopped = False

    def add(self, kernel: runner.Kernel) -> None:
        self._all.append(kernel)
        if self._is_stopped:
            kernel.kill()

    def stop(self) -> None:
        self._is_stopped = True
        for kernel in self._all:
            kernel.kill()


def _run(path: Path, folder: Path, kernels: _Kernels) -> Json:
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / "draft"
        draft.mkdir()
        with runner.kernel(path) as kernel:
            kernels.add(kernel)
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


def _say(text: str) -> None:
    print(text + "\n", end="", flush=True)  # in one piece, since several threads print


def _recorded(path: Path, afresh: bool, kernels: _Kernels) -> Recorded:
    notebook = course.read(path)
    folder = cache_folder() / f"notebook-{digest(os.fsencode(path.resolve()))}"
    summary = json.loads((folder / "summary.json").read_bytes()) if (folder / "summary.json").exists() else None
    if afresh or summary is None or summary["key"] != _key(notebook, summary["opened"]):
        _say(f"running {path}")
        summary = _run(path, folder, kernels)
    else:
        _say(f"unchanged {path}")
    for note in summary["notes"]:
        _say(f"  In {path.name}, {note}")
    for count, (cell, outputs) in enumerate(zip(_code_cells(notebook), summary["outputs"]), 1):
        # Warnings and progress bars go to stderr. They are no part of a lesson, and they name the author's folders.
        cell["outputs"] = [output for output in outputs if output.get("name") != "stderr"]
        cell["execution_count"] = count
    return Recorded(path, notebook, summary["widgets"], folder)


def recorded(paths: list[Path], afresh: bool = False) -> list[Recorded]:
    """Run those that have changed, one to a core."""
    kernels = _Kernels()
    pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
    try:
        jobs = [pool.submit(_recorded, path, afresh, kernels) for path in paths]
        for job in as_completed(jobs):
            job.result()  # raises as soon as any has failed
        return [job.result() for job in jobs]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        kernels.stop()
        pool.shutdown()
