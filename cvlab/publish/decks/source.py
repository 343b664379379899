"""Read a deck's Markdown. docs/decks.md describes the format."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

SETTINGS: dict[str, Any] = {
    "name": str,
    "picture": str,
    "poll": str | int,
    "at": dict,
    "moves": list,
    "minutes": int | float,
    "notes": str,
    "skip": list,
}


class DeckError(ValueError):
    """The deck cannot be shown as it is written."""


@dataclass
class Slide:
    where: str  # the file and line, for messages
    title: str
    is_title_slide: bool
    body: str = ""
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass
class Reuse:
    """Slides from a lesson's deck, by their names."""

    where: str
    lesson: str
    names: list[str]


def _settings(text: str, where: str) -> dict[str, Any]:
    try:
        settings = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise DeckError(f"{where}: the settings are not TOML. Within them: {error}.") from None
    for name, value in settings.items():
        if name not in SETTINGS:
            raise DeckError(f"{where}: there is no setting {name!r}. Choose from {', '.join(SETTINGS)}.")
        if not isinstance(value, SETTINGS[name]):
            raise DeckError(f"{where}: {name} cannot be {value!r}.")
    for move in settings.get("moves", []):
        if not (isinstance(move, dict) and set(move) == {"to", "see"} and isinstance(move["to"], dict)):
            raise DeckError(f'{where}: write each move as {{ to = {{ K = 10 }}, see = "What to point out." }}.')
    if settings.keys() & {"at", "moves"} and "picture" not in settings:
        raise DeckError(f"{where}: `at` and `moves` need a `picture` to move.")
    return settings


def _reuses(text: str, where: str) -> list[Reuse]:
    lines = [re.fullmatch(r"\s*([^:\s]+)\s*:(.+)", line) for line in text.splitlines() if line.strip()]
    if not all(lines):
        raise DeckError(f"{where}: write each line as a lesson and its slides' names, such as `04: penalty dial`.")
    return [Reuse(where, line[1], line[2].replace(",", " ").split()) for line in lines if line]


def read(path: Path) -> list[Slide | Reuse]:
    """Each heading of the first or second level starts a slide."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise DeckError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    lines = text.split("\n")
    tokens = MarkdownIt().disable("lheading").parse(text)
    parts: list[Slide | Reuse] = []
    for token, following in zip(tokens, [*tokens[1:], None]):
        if token.level or not token.map:
            continue
        where = f"{path.name}, line {token.map[0] + 1}"
        if token.type == "heading_open" and token.tag in ("h1", "h2") and following:
            parts.append(Slide(where, following.content, is_title_slide=token.tag == "h1"))
        elif token.type == "fence" and token.info.strip() == "reuse":
            parts += _reuses(token.content, where)
        elif not parts or isinstance(parts[-1], Reuse):
            raise DeckError(f"{where}: this belongs to no slide. Start one with a heading, such as `## Title`.")
        elif token.type == "fence" and token.info.strip() == "toml":
            parts[-1].settings |= _settings(token.content, where)
        elif token.type != "hr":
            parts[-1].body += "\n".join(lines[slice(*token.map)]) + "\n\n"
    if not parts:
        raise DeckError(f"{path} has no slides. Start one with a heading, such as `## Title`.")
    return parts
