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
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_alias
from pygments.util import ClassNotFound
lazy from fontTools import subset, ttLib

from .. import files

IMAGE_SOURCE = re.compile(r"""(<img\b[^>]*?\ssrc=)(["'])(.*?)\2""")
# A browser sets a formula's letters in these italic forms.
ITALICS = [*range(0x1D434, 0x1D468), 0x210E, *range(0x1D6E2, 0x1D71C)]
# Code, which stays as it is, or else a formula in one of the forms that Jupyter takes.
CODE_OR_FORMULA = re.compile(
    r"""(?P<ticks>`+|~~~) .*? (?P=ticks)
    | \$\$ (?P<dollars>.+?) \$\$
    | \\\\\[ (?P<square>.+?) \\\\\]
    | \\\\\( (?P<round>.+?) \\\\\)
    | (?<!\\) \$ (?!\d[^$]*\s\$) (?P<single>[^$\n]+) \$  # but not a price, as in $5 or $6
    | (?P<bare> \\begin\{ (?P<name>[a-z]+\*?) \} .*? \\end\{ (?P=name) \} )""",
    re.DOTALL | re.VERBOSE,
)


def highlighted(source: str, language: str = "python", _attributes: str = "") -> Markup:
    try:
        lexer = get_lexer_by_alias(language)
    except ClassNotFound:
        lexer = get_lexer_by_alias("text")
    coloured = highlight(source, lexer, HtmlFormatter(nowrap=True)).rstrip("\n")
    return Markup(f'<pre class="code" tabindex="0"><code>{coloured}</code></pre>')


def _on_one_line(found: re.Match[str]) -> str:
    """A formula between dollars, with no line that Markdown could take for a list or a paragraph."""
    latex = found["dollars"] or found["square"] or found["bare"] or found["round"] or found["single"]
    if latex is None:
        return found[0]
    dollars = "$" if found["round"] or found["single"] else "$$"
    return dollars + " ".join(re.sub(r"(?<!\\)%.*|(?<=\n) *>", "", latex).split()) + dollars


class Markdown:
    """For one document, since a formula may use a command that an earlier one has defined."""

    def __init__(self, where: str) -> None:
        self._where = where
        self._formulas = LatexToMathML(
            macros={"mbox": r"\text{#1}"}, global_group=True, allow_unreliable_rendering=True, fancy_error=False
        )
        self._parser = MarkdownIt("commonmark", {"highlight": highlighted}).enable(["table", "strikethrough"])
        self._parser.use(dollarmath_plugin, renderer=self._formula, double_inline=True, allow_space=False)
        self._parser.use(anchors_plugin, max_level=6, slug_func=lambda title: title.replace(" ", "-"))  # as Jupyter's

    def rendered(self, text: str) -> Markup:
        return Markup(self._parser.render(CODE_OR_FORMULA.sub(_on_one_line, text)))

    def inline(self, text: str) -> Markup:
        return Markup(self._parser.renderInline(text))

    def _formula(self, latex: str, options: dict[str, Any]) -> str:
        if r"\tag" in latex and not latex.startswith(r"\begin"):
            latex = rf"\begin{{equation}}{latex}\end{{equation}}"
        latex = latex.replace(r"\newcommand", r"\providecommand")  # some, such as \R, are built in here
        try:
            mathml = self._formulas.convert_with_global_state(latex, displaystyle=options["display_mode"])
        except LatexError as error:
            print(f"{self._where}: the formula {latex} is shown as typed. {error}")
            return f'<code class="unset-formula">{html.escape(latex)}</code>'
        # Chromium lets a big bracket sink when it has a power, and cuts the ends off a wide brace, so CSS draws that.
        mathml = re.sub(r"(<msu[bp]>|<msubsup>)(<mo minsize=[^>]*>[^<]*</mo>)", r"\1<mrow>\2<mi></mi></mrow>", mathml)
        return mathml.replace("<mo>⏟</mo>", '<mspace class="brace" height="0.25em"></mspace>')


def with_images(text: str, folder: Path, attachments: dict[str, Any], where: str) -> Markup:
    """The HTML, with each picture that is attached to its cell, or that is in a file, put into the text itself."""

    def inlined(found: re.Match[str]) -> str:
        source = html.unescape(found[3])
        for kind, content in attachments.get(unquote(source).removeprefix("attachment:"), {}).items():
            return f'{found[1]}"data:{html.escape(kind)};base64,{html.escape("".join(content))}"'
        if urlsplit(source).scheme or urlsplit(source).netloc:
            return found[0]
        file = folder / unquote(urlsplit(source).path)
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
    source = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    font = ttLib.TTFont(str(source), recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(layout_features=["ssty", "dtls", "flac"], hinting=False, name_IDs=["*"]))
    cutter.populate(unicodes=[*map(ord, characters | set("√")), *ITALICS])
    cutter.subset(font)
    font.flavor = "woff"
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()
