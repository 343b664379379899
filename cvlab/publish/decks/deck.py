"""Put a deck together from its Markdown and its notebooks' recordings."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .. import library
from ..library import Json, Recorded
from ..web import assets, markup
from . import finding, source
from .positions import Controls
from .source import DeckError, Reuse, Slide

Recordings = Callable[[list[Path]], list[Recorded]]


@dataclass
class Deck:
    slides: list[Json]  # as `templates/deck.html` takes them

    @property
    def title(self) -> str:
        return self.slides[0]["title"].striptags()

    def files(self) -> dict[str, Path]:
        return {f"frames/{file.name}": file for slide in self.slides for file in slide["files"]}

    def texts(self) -> list[str]:
        return [slide[part] for slide in self.slides for part in ("title", "body", "notes")]

    def page(self, addresses: dict[str, str], room: Json | None = None) -> bytes:
        """It belongs one folder below the assets and the frames."""
        template = assets.templates.get_template("deck.html")
        return template.render(deck=self, assets=addresses, room=room, root="../").encode()


def _named(recorded: Recorded, kind: str, name: str | int, where: str) -> Json:
    """A picture by its name. A poll by its key, or by its number in the notebook."""
    exhibits = [exhibit for exhibit in recorded.exhibits if (exhibit["kind"] == "poll") == (kind == "poll")]
    names = [exhibit.get("key") or exhibit["id"] for exhibit in exhibits]
    if name in names:
        return exhibits[names.index(name)]
    if isinstance(name, int) and 1 <= name <= len(exhibits):
        return exhibits[name - 1]
    raise DeckError(f"{where}: {recorded.path.name} has no {kind} {name!r}. It has: {', '.join(names) or 'none'}.")


def _slide(slide: Slide, folder: Path, recorded: Recorded | None) -> Json:
    settings = slide.settings
    markdown = markup.Markdown(slide.where)
    made: Json = {
        "name": settings.get("name"),
        "is_title": slide.is_title_slide,
        "title": markdown.inline(slide.title),
        "body": markup.with_images(markdown.rendered(slide.body), folder, {}, slide.where),
        "notes": markdown.rendered(settings.get("notes", "")),
        "minutes": settings.get("minutes", 0),
        "is_beside": False,
        "poll": None,
        "picture": None,
        "stops": [],  # the controls' positions as the slide opens, and after each move
        "moves": [],
        "files": [],
    }
    for kind in settings.keys() & {"poll", "picture"}:
        if recorded is None:
            raise DeckError(f"{slide.where}: no notebook has this deck's name. Take its {kind} with a `reuse` block.")
        made[kind] = _named(recorded, kind, settings[kind], slide.where)
    picture = made["picture"]
    if recorded and picture:
        names = picture.get("files", [])
        narrow = picture.get("stills", [])[1:]
        # A still that is about square, as it is drawn for a phone, can stand beside its poll at full height.
        if made["poll"] and picture["kind"] == "picture" and narrow and narrow[0]["height"] < 1.3 * narrow[0]["width"]:
            made |= {"picture": picture | {"stills": narrow}, "is_beside": True}
            names = [narrow[0]["url"]]
        made["files"] = [recorded.folder / name for name in names]
    if recorded and picture and picture["kind"] == "explorer":
        controls = Controls(picture, recorded.folder)
        made["stops"] = [controls.moved(controls.start, settings.get("at", {}), slide.where)[0]]
        for move in settings.get("moves", []):
            positions, words = controls.moved(made["stops"][-1], move["to"], slide.where)
            made["stops"].append(positions)
            made["moves"].append({"words": words, "see": str(move["see"])})
    elif settings.keys() & {"at", "moves"}:
        raise DeckError(f"{slide.where}: {settings['picture']} is a still, so it has no controls to move.")
    return made


def _unwritten(recorded: Recorded, left_out: list[str]) -> list[Json]:
    """A slide for each poll and picture, under the heading of its section."""
    slides = []
    for exhibit in recorded.exhibits:
        name = exhibit.get("key") or exhibit["id"]
        if name not in left_out:
            settings = {"poll" if exhibit["kind"] == "poll" else "picture": name}
            slide = Slide(recorded.path.name, exhibit["heading"] or recorded.path.stem, False, settings=settings)
            slides.append(_slide(slide, recorded.path.parent, recorded))
    return slides


def _without_a_deck(recorded: Recorded) -> list[Json]:
    title = Slide(recorded.path.name, finding.title(recorded.path), is_title_slide=True)
    return [_slide(title, recorded.path.parent, None), *_unwritten(recorded, [])]


def _written(path: Path, recorded: Recorded | None, recordings: Recordings, may_reuse: bool = True) -> list[Json]:
    parts = source.read(path)
    reuses = [part for part in parts if isinstance(part, Reuse)]
    if reuses and not may_reuse:
        raise DeckError(f"{reuses[0].where}: a deck whose slides are reused cannot reuse others.")
    notebooks = {reuse.lesson: finding.lender(path, reuse.lesson) for reuse in reuses}
    lenders = dict(zip(notebooks, recordings(list(notebooks.values()))))
    lent = {}
    for lesson, lender in lenders.items():
        if not (deck := finding.deck_of(lender.path)):
            raise DeckError(f"{path.name} reuses slides of {lender.path.name}, which has no deck.")
        lent[lesson] = {slide["name"]: slide for slide in _written(deck, lender, recordings, False) if slide["name"]}

    slides = []
    for part in parts:
        if isinstance(part, Slide):
            slides.append(_slide(part, path.parent, recorded))
            continue
        for name in part.names:
            if name not in lent[part.lesson]:
                names = ", ".join(lent[part.lesson])
                raise DeckError(f"{part.where}: the deck of {part.lesson} has no slide {name!r}. It has: {names}.")
            slides.append(lent[part.lesson][name])
    if recorded is None:
        return slides
    # What has been added to the notebook since the deck was written comes at the end, and does not vanish.
    shown = [slide[kind] for slide in slides for kind in ("poll", "picture") if slide[kind]]
    skipped = [name for part in parts if isinstance(part, Slide) for name in part.settings.get("skip", [])]
    return slides + _unwritten(recorded, [*skipped, *(exhibit.get("key") or exhibit["id"] for exhibit in shown)])


def _of_notebook(recorded: Recorded, recordings: Recordings) -> list[Json]:
    path = finding.deck_of(recorded.path)
    if path is None:
        return _without_a_deck(recorded)
    try:
        return _written(path, recorded, recordings)
    except DeckError as error:
        if not finding.is_as_shipped(path):
            raise
        print(
            f"Our deck does not fit your {recorded.path.name}, so each poll and picture gets a plain slide.\n  {error}"
        )
        return _without_a_deck(recorded)


def assemble(paths: list[Path], recordings: Recordings = library.recorded) -> Deck:
    """One deck from these notebooks and Markdown files, in order."""
    notebooks = {path: finding.notebook_of(path) if path.suffix == ".md" else path for path in paths}
    needed = [notebook for notebook in notebooks.values() if notebook]
    recorded = dict(zip(needed, recordings(needed)))
    slides = []
    for path, notebook in notebooks.items():
        if path.suffix == ".md":
            slides += _written(path, recorded[notebook] if notebook else None, recordings)
        else:
            slides += _of_notebook(recorded[path], recordings)
    return Deck(slides)
