"""Run notebooks and store their outputs: `uv run python tools/refresh.py [notebook ...]`.

The same source gives the same bytes. Widgets are stored as their stand-ins. A cell tagged
"nbval-ignore-output" measures time, so it keeps its old output until its source changes.
"""

import hashlib
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from cvlab.live.widgets import WIDGET_VIEW
from cvlab.publish import course

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}


def refreshed(path: Path) -> str:
    notebook = nbformat.read(path, as_version=4)
    old = [cell.get("outputs") for cell in notebook.cells]
    client = NotebookClient(notebook, kernel_name="python3", record_timing=False, coalesce_streams=True)
    client.execute(cwd=path.parent)
    for cell, outputs in zip(notebook.cells, old):
        tags, measured = cell.metadata.get("tags", []), cell.metadata.get("measured")
        is_collapsed = cell.metadata.get("jupyter", {}).get("source_hidden")
        cell.metadata = {"tags": tags} if tags else {}
        if is_collapsed:
            cell.metadata["jupyter"] = {"source_hidden": True}
        if "nbval-ignore-output" in tags:
            cell.metadata["measured"] = digest = hashlib.sha256(cell.source.encode()).hexdigest()[:8]
            if outputs and measured == digest:
                cell.outputs = outputs
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if WIDGET_VIEW not in output.get("data", {})]
    notebook.metadata = nbformat.from_dict(METADATA)
    return nbformat.writes(notebook) + "\n"


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or course.lessons()):
        content = refreshed(path).encode()
        print(path.name, "unchanged" if content == path.read_bytes() else "refreshed")
        path.write_bytes(content)
