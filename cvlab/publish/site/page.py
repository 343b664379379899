"""A notebook that has been run, as the parts of a page."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from IPython.core.inputtransformer2 import TransformerManager
from markupsafe import Markup

from .. import runner
from ..files import digest
from ..library import Json, Recorded
from ..web import markup

COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")


def _as_python(source: str) -> str:
    """Without IPython's own syntax, and without `lazy`, which the browser's Python does not know."""
    try:
        tree = ast.parse(TransformerManager().transform_cell(source))
    except SyntaxError:  # a cell that is meant to fail may not be Python at all
        return ""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.is_lazy = False
    return ast.unparse(tree)


def _check_in(source: str) -> str | None:
    """An exercise is a cell that ends on a call of `check`."""
    match ast.parse(_as_python(source)).body:
        case [*_, ast.Expr(ast.Call(func)) as last] if ast.unparse(func) in ("cvlab.check", "check"):
            return ast.unparse(last)
    return None


class Page:
    """`blocks` are dicts with a `kind`, each of which `templates/blocks.html` knows how to show."""

    def __init__(self, recorded: Recorded, stems: set[str]) -> None:
        self.recorded = recorded
        self.stem = recorded.path.stem
        self.url = f"{quote(self.stem)}.html"
        self._stems = stems
        self._markdown = markup.Markdown(recorded.path.name)
        self._ids: list[str] = []
        self.code: list[str] = []  # the cells that an exercise may build on
        self.headings: list[Json] = []
        self.title = ""
        self.question = ""
        self.blocks = [block for cell in recorded.notebook["cells"] for block in self._blocks(cell)]
        self.has_title = bool(self.title)
        self.title = self.title or self.stem

    def of_kind(self, *kinds: str) -> list[Json]:
        return [block for block in self.blocks if block["kind"] in kinds]

    def download(self) -> bytes:
        """The notebook as it has just been run. A saved widget would open as an error, so only its still is kept."""
        notebook = json.loads(json.dumps(self.recorded.notebook))
        notebook["metadata"].pop("widgets", None)
        for cell in notebook["cells"]:
            if "outputs" in cell:
                cell["outputs"] = [output for output in cell["outputs"] if not runner.widget_id(output)]
        return json.dumps(notebook, indent=1).encode()

    def _unique(self, name: str) -> str:
        self._ids.append(name)
        return name if self._ids.count(name) == 1 else f"{name}-{self._ids.count(name)}"

    def _blocks(self, cell: Json) -> Iterator[Json]:
        source = cell["source"]
        if cell["cell_type"] == "markdown" and "notebook-only" not in runner.tags(cell):
            yield {"kind": "prose", "html": self._prose(source, cell.get("attachments", {}))}
        if cell["cell_type"] != "code" or not source.strip():
            return
        outputs = list(self._outputs(cell))
        if check := _check_in(source):
            yield from (output for output in outputs if "id" in output)  # its pictures, but not its old verdict
            name = self._unique(f"exercise-{digest(check.encode())[:8]}")
            yield {"kind": "exercise", "id": name, "source": source, "check": check, "earlier": len(self.code)}
            self.code.append(_as_python(source))
            return
        self.code.append(_as_python(source))
        if runner.is_collapsed(cell) or any(output["kind"] in ("picture", "explorer") for output in outputs):
            yield from outputs
            yield {"kind": "folded", "html": markup.highlighted(source)}
            return
        if not re.fullmatch(r"cvlab\.poll\(.*\)\s*", source):
            yield {"kind": "code", "html": markup.highlighted(source)}
        yield from outputs

    def _outputs(self, cell: Json) -> Iterator[Json]:
        for output in self.recorded.shown(cell):
            if "kind" in output:
                yield output | {"id": self._unique(output["id"]), "is_main": "main" in runner.tags(cell)}
            elif runner.widget_id(output):
                yield {"kind": "text", "text": "This widget works only in the notebook."}
            elif block := self._plain_output(output):
                yield block

    def _plain_output(self, output: Json) -> Json | None:
        data = output.get("data", {})
        if "text/html" in data:
            return {"kind": "html", "html": Markup(data["text/html"])}
        for kind in "text/markdown", "text/latex":
            if kind in data:
                return {"kind": "prose", "html": self._prose(data[kind], {})}
        error = f"{output['ename']}: {output['evalue']}" if "ename" in output else ""
        text = output.get("text") or data.get("text/plain") or error
        return {"kind": "text", "text": COLOUR_CODES.sub("", text).rstrip()} if text.strip() else None

    def _prose(self, source: str, attachments: Json) -> Markup:
        soup: Any = BeautifulSoup(self._markdown.rendered(source), "html.parser")
        for heading in soup.select("h1[id], h2[id], h3[id], h4[id]"):
            heading["id"] = self._unique(heading["id"])
            if heading.name == "h1" and not self.title:
                self.title = heading.get_text()
            elif heading.name == "h2":
                self.headings.append({"id": heading["id"], "text": heading.get_text()})
        if not self.question and not self.headings:
            self.question = next((bold.get_text() for bold in soup("strong") if bold.get_text().endswith("?")), "")
        for link in soup("a", href=True):
            self._relink(link)
        for table in soup("table"):
            table.wrap(soup.new_tag("div", attrs={"class": "scrolls", "tabindex": "0"}))
        for formula in soup.select("div.math"):
            formula["tabindex"] = "0"  # a wide one scrolls
        return markup.with_images(str(soup), self.recorded.path.parent, attachments, self.recorded.path.name)

    def _relink(self, link: Any) -> None:
        """A link to another notebook leads to its page. One to a file that is not in the site becomes plain text."""
        address = urlsplit(link["href"])
        if address.scheme or address.netloc or not address.path:
            return
        stem = unquote(address.path).rpartition("/")[2].removesuffix(".ipynb")
        if stem in self._stems:
            link["href"] = address._replace(path=f"{quote(stem)}.html").geturl()
        else:
            link.unwrap()
