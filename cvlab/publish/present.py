"""A lesson for the projector: its polls, pictures and formulas, one to a screen, served by Voilà."""

import re
import tempfile
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from . import course, runner

# Voilà's page asks a CDN for icons that we do not use. On a poor network that would hold up the whole page.
OFFLINE = {"headers": {"Content-Security-Policy": "frame-ancestors 'self'; style-src 'self' 'unsafe-inline' blob:"}}


def _html(markup: str) -> str:
    return f"display({{'text/html': {markup!r}}}, raw=True)\n"


def slides(path: Path) -> Any:
    """The notebook without its prose and exercises. The stylesheet hides the cells that only print."""
    style = (Path(__file__).parent / "present.css").read_text(encoding="utf-8")
    setup = f"__import__('os').chdir({str(path.resolve().parent)!r})\n" + _html(f"<style>{style}</style>")
    cells = [new_code_cell(setup)]
    for cell, heading in runner.cells(course.read(path)):
        source = cell["source"]
        if heading.startswith(("Exercises", "In scikit-learn", "Recap")) or "exercise" in runner.tags(cell):
            continue
        if cell["cell_type"] == "code":
            title = "" if source.startswith("%%") else _html(f'<h2 class="cvlab-heading">{escape(heading)}</h2>')
            cells.append(new_code_cell(title + source))
            continue
        if source.startswith("# "):  # the title, with the lesson's opening question
            question = re.findall(r"\*\*([^*]+\?)\*\*", source)[:1]
            cells.append(new_markdown_cell("\n\n".join([source.splitlines()[0], *question])))
        if "<details" not in source and (formulas := re.findall(r"\$\$.*?\$\$", source, re.DOTALL)):
            cells.append(new_markdown_cell("\n\n".join([f"## {heading}", *formulas])))
    return new_notebook(cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}})


def present(path: Path, options: list[str]) -> None:
    from voila.app import Voila

    with tempfile.TemporaryDirectory() as folder:
        deck = Path(folder) / path.name
        nbformat.write(slides(path), deck)
        Voila.launch_instance(
            [str(deck), "--show_tracebacks=True", *options], auto_token=True, tornado_settings=OFFLINE
        )
