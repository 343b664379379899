"""Put the player into a notebook, with a stand-in for readers who have no kernel."""

from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from anywidget import AnyWidget
from IPython.display import display
from traitlets import Dict, List, Unicode

from . import kernel, script
from .text import paragraph

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

published: WeakValueDictionary[str, Any] = WeakValueDictionary()  # each displayed poll and explorer, by its id

# A saved notebook keeps a widget's output but not its state, and reopens it as an error. So the stand-in is an
# output of its own, after the widget's. These rules show the widget while it is live, and otherwise the stand-in.
# Each rule names a class for what it hides, or the browser would restyle the whole page for every output.
ONE_OR_THE_OTHER = """<style>
OUTPUT:has(> .lm-Panel):not(:has(.cvlab)):has(+ OUTPUT .cvlab-still-poll, + OUTPUT + OUTPUT .cvlab-still-picture),
OUTPUT:has(.cvlab) + OUTPUT:has(.cvlab-still-poll, + OUTPUT .cvlab-still-picture),
OUTPUT:has(.cvlab) + OUTPUT + OUTPUT:has(.cvlab-still-picture) { display: none !important; }
</style>""".replace("OUTPUT", ".jp-OutputArea-child")


class _Player(AnyWidget):
    _esm = script.bundled(script.PLAYER / "jupyter.js")
    _css = script.STYLE
    spec: Any = Dict().tag(sync=True)

    def close(self) -> None:
        if self.comm is not None:
            self.layout.close()
        super().close()


class PollWidget(_Player):
    kind = Unicode("poll").tag(sync=True)
    state: Any = Dict().tag(sync=True)
    key: str | None = None  # by which a deck names it


class ExplorerWidget(_Player):
    kind = Unicode("explorer").tag(sync=True)
    positions: Any = List().tag(sync=True)
    shown: Any = Dict().tag(sync=True)  # the frame that Python has last asked for

    def answer_with(self, reply: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        """Answer the player's requests for frames."""

        def answer(widget: AnyWidget, request: dict[str, Any], _buffers: Any) -> None:
            with kernel.turn_to_draw() as is_free:
                content = reply(request) if is_free else {"busy": True}
            widget.send(content | {"id": request["id"]})

        kernel.watch_cells()
        self.on_msg(answer)


def publish(widget: _Player, owner: Any = None) -> None:
    published[widget.model_id] = owner or widget
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    _, metadata = widget._repr_mimebundle_() or (None, None)
    display({WIDGET_VIEW: view}, raw=True, metadata=metadata)


def publish_stand_in(kind: str, html: str, text: str, how_to_wake: str) -> None:
    """The last output of a poll or a picture."""
    note = paragraph(how_to_wake, "font-style:italic") if how_to_wake else ""
    markup = f'<div class="cvlab-still-{kind}" style="max-width:860px">{html}{note}{ONE_OR_THE_OTHER}</div>'
    display({"text/html": markup, "text/plain": text}, raw=True)
