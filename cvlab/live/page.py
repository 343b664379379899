"""Put text and widgets on the page, with a plain stand-in for readers who have no kernel."""

from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from IPython.display import display
from ipywidgets import HTML

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def paragraph(text: str, style: str = "") -> str:
    """Text as typed: no markup, and no mathematics between dollar signs."""
    lines = escape(text, quote=False).replace("\n", "<br>").replace("$", "<span>$</span>")
    return f'<div style="line-height:1.5;{style}">{lines}</div>'


def callout(text: str, right: bool | None) -> str:
    """A paragraph with a stripe: right, wrong or neither."""
    stripe = {True: "#009E73", False: "#D55E00", None: "#999999"}[right]
    return paragraph(text, f"border-left:4px solid {stripe};padding:2px 10px;max-width:840px")


@cache
def _css() -> str:
    return (Path(__file__).parent / "widgets.css").read_text(encoding="utf-8")


def stylesheet() -> HTML:
    return HTML(f"<style>{_css()}</style>", layout={"display": "none"})


def publish(widget: Any, stand_in: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    view = {WIDGET_VIEW: widget._repr_mimebundle_()[WIDGET_VIEW]} if widget else {}
    display(stand_in | view, raw=True, metadata=metadata)
