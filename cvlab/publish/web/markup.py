"""Markdown, formulas and code, as HTML."""

import html
import io
import mimetypes
import re
from base64 import b64encode
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markupsafe import Markup
from math_core import LatexToMathML
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from .. import files

IMAGE_SOURCE = re.compile(r"""(<img\b[^>]*?\ssrc=)(["'])(.*?)\2""")
# A browser sets a formula's letters in these italic forms.
ITALICS = [*range(0x1D434, 0x1D468), 0x210E, *range(0x1D6E2, 0x1D71C)]

_formulas = LatexToMathML(continue_on_error=True, allow_unreliable_rendering=True, fancy_error=False)


def highlighted(source: str, language: str = "python", _attributes: str = "") -> Markup:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = get_lexer_by_name("text")
    coloured = highlight(source, lexer, HtmlFormatter(nowrap=True)).rstrip("\n")
    return Markup(f'<pre class="code" tabindex="0"><code>{coloured}</code></pre>')


def _formula(latex: str, options: dict[str, Any]) -> str:
    mathml = _formulas.convert_with_local_state(latex, displaystyle=options["display_mode"])
    # Chromium lets a big bracket sink when it has a power, and cuts the ends off a wide brace. So CSS draws the brace.
    mathml = re.sub(r"(<msu[bp]>|<msubsup>)(<mo minsize=[^>]*>[^<]*</mo>)", r"\1<mrow>\2<mi></mi></mrow>", mathml)
    return mathml.replace("<mo>⏟</mo>", '<mspace class="brace" height="0.25em"></mspace>')


_markdown = MarkdownIt("commonmark", {"highlight": highlighted}).enable(["table", "strikethrough"])
_markdown.use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False, allow_space=False)
_markdown.use(anchors_plugin, max_level=6, slug_func=lambda title: title.replace(" ", "-"))  # as Jupyter names them


def rendered(markdown: str) -> str:
    return _markdown.render(markdown)


def inline(markdown: str) -> Markup:
    return Markup(_markdown.renderInline(markdown))


def with_images(text: str, folder: Path, attachments: dict[str, Any], where: str) -> Markup:
    """The HTML, with each picture that is attached to its cell, or that is in a file, put into the text itself."""

    def inlined(found: re.Match[str]) -> str:
        source = html.unescape(found[3])
        for kind, content in attachments.get(unquote(source).removeprefix("attachment:"), {}).items():
            return f'{found[1]}"data:{html.escape(kind)};base64,{html.escape("".join(content))}"'
        if urlsplit(source).scheme or urlsplit(source).netloc:
            return found[0]
        file = folder / unquote(source)
        kind = mimetypes.guess_type(file)[0] or ""
        if not (kind.startswith("image/") and file.is_file()):
            raise ValueError(f"{where} shows the picture {source}, but there is no such image file.")
        return f'{found[1]}"data:{kind};base64,{b64encode(file.read_bytes()).decode()}"'

    return Markup(IMAGE_SOURCE.sub(inlined, text))


def formula_font(characters: set[str]) -> bytes:
    """STIX Two Math, cut down to these characters. Many phones have no font that can stretch a bracket."""
    kept = files.cache_folder() / f"font-{files.digest(ascii(sorted(characters)).encode())}.woff"
    if not kept.exists():
        files.write(kept, _cut_font(characters))
    return kept.read_bytes()


def _cut_font(characters: set[str]) -> bytes:
    from fontTools import subset, ttLib

    source = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    font = ttLib.TTFont(str(source), recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(layout_features=["ssty", "dtls", "flac"], hinting=False, name_IDs=["*"]))
    cutter.populate(unicodes=[*map(ord, characters | set("√")), *ITALICS])
    cutter.subset(font)
    font.flavor = "woff"
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()
