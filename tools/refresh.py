"""Run notebooks and store their outputs: `uv run python tools/refresh.py [notebook ...]`.

The same source gives the same bytes. Widgets are stored as their stand-ins. A cell tagged
"nbval-ignore-output" measures time, so it keeps its old output until its source changes.
"""

import hashlib
import sys
from pathlib import Path

import nbformat

from cvlab.publish import course, runner

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}


def refreshed(path: Path) -> str:
    old = [cell.get("outputs") for cell in nbformat.read(path, as_version=4).cells]
    with runner.kernel(path) as kernel:
        kernel.run_all()
    notebook = kernel.notebook
    for cell, outputs in zip(notebook.cells, old):
        tags = runner.tags(cell)
        measured = cell.metadata.get("measured")
        is_collapsed = runner.is_collapsed(cell)
        cell.metadata = {"tags": tags} if tags else {}
        if is_collapsed:
            cell.metadata["jupyter"] = {"source_hidden": True}
        if "nbval-ignore-output" in tags:
            cell.metadata["measured"] = digest = hashlib.sha256(cell.source.encode()).hexdigest()[:8]
            if outputs and measured == digest:
                cell.outputs = outputs
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if not runner.widget_id(output)]
    notebook.metadata = nbformat.from_dict(METADATA)
    return nbformat.writes(notebook) + "\n"


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or course.lessons()):
        content = refreshed(path).encode()
        print(path.name, "unchanged" if content == path.read_bytes() else "refreshed")
        path.write_bytes(content)
