"""Run the notebooks, and write their pages."""

from pathlib import Path

from .. import library
from ..decks import finding
from ..decks.deck import Deck, assemble
from ..decks.source import DeckError
from ..library import Recorded
from ..web import assets
from . import folder, runtime
from .page import Page

OPENING_LESSON = "04_ridge_lambda_curve"  # whose main explorer opens the front page
ROUTES = "Which lessons go with which lecture"  # the section of a lesson that the front page repeats


def _refuse_clashes(paths: list[Path]) -> None:
    pages = {"index": "the front page"}
    for path in paths:
        if path.stem.lower() in pages:
            raise ValueError(f"{path} would have the same address as {pages[path.stem.lower()]}. Rename it.")
        pages[path.stem.lower()] = str(path)


def _decks(recorded: list[Recorded]) -> dict[str, Deck]:
    """One for each notebook, and each lecture whose notebooks are all in the site."""
    by_stem = {each.path.stem: each for each in recorded}

    def recordings(paths: list[Path]) -> list[Recorded]:
        return [by_stem[path.stem] for path in paths]

    decks = {each.path.stem: assemble([each.path], recordings) for each in recorded}
    for lecture in finding.lectures(recorded[0].path):
        try:
            decks[lecture.stem] = assemble([lecture], recordings)
            print(f"included {lecture}")
        except KeyError:
            continue
        except DeckError as error:
            if not finding.is_as_shipped(lecture):
                raise
            print(f"{lecture.name} does not fit your notebooks, and is left out. {error}")
    return decks


def _front(pages: list[Page]) -> dict[str, object]:
    explorers = [(page, block) for page in pages for block in page.of_kind("explorer")]
    opening = min(explorers, key=lambda pair: (pair[0].stem != OPENING_LESSON, not pair[1]["is_main"]), default=None)
    prose = [block["html"] for page in pages for block in page.of_kind("prose")]
    routes = next((html for html in prose if f">{ROUTES}</h2>" in html and "<a " in html), "")
    return {"opening": opening, "routes": routes[: routes.find("<h2", 1)] if "<h2" in routes[1:] else routes}


def build(paths: list[Path], out: Path, afresh: bool = False) -> None:
    """Nothing is written until every notebook has run."""
    _refuse_clashes(paths)
    folder.refuse_to_overwrite(out, ["index.html", *(f"{path.stem}.html" for path in paths)])
    recorded = library.recorded(paths, afresh)
    pages = [Page(each, {path.stem for path in paths}) for each in recorded]
    decks = _decks(recorded)

    contents: dict[str, bytes] = {}
    python = None
    if any(page.of_kind("exercise") for page in pages):
        try:
            contents, python = runtime.runtime()
        except runtime.Unavailable as reason:
            print(f"This site cannot check exercises; all else works. {reason}")

    prose = [block["html"] for page in pages for block in page.of_kind("prose")]
    shared = {
        "assets": assets.add_for(contents, "site", prose),
        "worker": assets.add(contents, "worker.js", assets.static("worker.js").encode()),
        "python": python,
        "pages": pages,
    }

    def write(name: str, template: str, **values: object) -> None:
        root = "../" * name.count("/")
        contents[name] = assets.templates.get_template(template).render(shared, root=root, **values).encode()

    lectures = [(name, deck.title) for name, deck in decks.items() if name not in {page.stem for page in pages}]
    write("index.html", "front.html", lectures=lectures, **_front(pages))
    for page in pages:
        write(f"{page.stem}.html", "lesson.html", page=page)
        contents[f"notebooks/{page.stem}.ipynb"] = page.download()
        contents |= {f"frames/{file.name}": file.read_bytes() for file in page.recorded.files()}
        for block in page.of_kind("explorer"):
            write(f"embed/{page.stem}/{block['id']}.html", "embed.html", page=page, block=block)
    addresses = assets.add_for(contents, "deck", [text for deck in decks.values() for text in deck.texts()])
    contents |= {f"slides/{name}.html": deck.page(addresses) for name, deck in decks.items()}
    folder.update(out, contents)
    print(f'The site is in {out.resolve()}\nTo see it: python -m http.server --bind 127.0.0.1 --directory "{out}"')
