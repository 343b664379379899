"""The templates, and the scripts, stylesheets and font that their pages need."""

import html
import re
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...live import script
from ..files import digest
from . import markup

STATIC = Path(__file__).parent / "static"
MODULES = {
    "site": ["recorded", "memory", "veils", "exercises", "site"],
    "deck": ["recorded", "room", "slide", "notes", "deck"],
}
STYLESHEETS = {"site": ["math", "code", "site"], "deck": ["math", "deck"]}

templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals["quote"] = quote


def static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def add(contents: dict[str, bytes], name: str, content: bytes) -> str:
    """Put a file among `contents`, under an address that changes whenever it does. Returns that address."""
    address = f"assets/{digest(content)[:8]}-{name}"
    contents[address] = content
    return address


def add_for(contents: dict[str, bytes], kind: str, texts: list[str]) -> dict[str, str]:
    """Add what pages of this kind need in order to show these pieces of HTML. Returns the addresses."""
    formulas = "".join(re.findall(r"<math.*?</math>", "".join(texts), re.DOTALL))
    characters = set(html.unescape(re.sub(r"<.*?>", "", formulas)))
    style = script.STYLE + "".join(static(f"{name}.css") for name in STYLESHEETS[kind])
    modules = [STATIC / f"{name}.js" for name in MODULES[kind]]
    return {
        "script": add(contents, f"{kind}.js", script.bundled(*modules).encode()),
        "style": add(contents, f"{kind}.css", style.encode()),
        "font": add(contents, "math.woff", markup.formula_font(characters)),
    }
