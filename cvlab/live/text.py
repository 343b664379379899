"""A user's text as HTML."""

from html import escape


def paragraph(text: str, style: str = "") -> str:
    """Text as typed: no markup, and no mathematics between dollar signs."""
    lines = escape(text, quote=False).replace("\n", "<br>").replace("$", "<span>$</span>")
    return f'<div style="line-height:1.5;{style}">{lines}</div>'


def callout(text: str, right: bool | None) -> str:
    """A paragraph with a stripe: right, wrong or neither."""
    stripe = {True: "#009E73", False: "#D55E00", None: "#999999"}[right]
    return paragraph(text, f"border-left:4px solid {stripe};padding:2px 10px;max-width:840px")
