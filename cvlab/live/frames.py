"""An explorer as a function from its controls' positions to a frame. Nothing here knows about Jupyter."""

import hashlib
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL.Image import Image

from ..plot.edges import mark_exits
from . import overlay
from .canvas import Canvas
from .controls import Control, Option
from .images import jpeg_url
from .layout import WIDTHS
from .snapshot import Snapshot

Json = dict[str, Any]
Encoder = Callable[[Image], str]  # from pixels to a data URL
Chooser = Callable[[str, list[Option]], int]  # from a control's name and its options to a position


class Setting(NamedTuple):
    """Where every control stands. Each field goes by the controls' names."""

    positions: dict[str, int]
    options: dict[str, list[Option]]
    values: dict[str, Any]


class FrameMaker:
    """Makes what the player shows. `player/frames.js` describes the requests and the replies."""

    def __init__(self, fig: Figure, draw: Callable[..., str | None], controls: dict[str, Control]) -> None:
        self.controls = controls
        self.canvas = Canvas(fig)
        self._check_controls()
        self._draw = Snapshot(draw)
        self._followers = {
            name: Snapshot(control.values) for name, control in controls.items() if callable(control.values)
        }
        self._fixed_options = {
            name: control.options(control.values) for name, control in controls.items() if name not in self._followers
        }
        self._background: tuple[Image | None, str, Json] = (None, "", {})  # the last one: its pixels, id and form
        self.start = self.setting(self._starting_position)

    def _check_controls(self) -> None:
        for place, (name, control) in enumerate(self.controls.items()):
            if not isinstance(control, Control):
                kinds = "cvlab.slider, cvlab.log_slider, cvlab.choice or cvlab.point"
                raise TypeError(f"{name} is {control!r:.40}. Use {kinds}.")
            for other in set(control.follows) - set(list(self.controls)[:place]):
                raise ValueError(f"{name} follows {other!r}, which is not a control before it.")
            if control.panel is not None and control.panel.figure is not self.canvas.fig:
                raise ValueError(f"{name} is dragged on a panel of another figure. Use one of this figure's axes.")

    def _starting_position(self, name: str, options: list[Option]) -> int:
        control = self.controls[name]
        return 0 if control.start is None else control.position(options, control.start)

    def setting(self, choose: Chooser) -> Setting:
        """Go through the controls in order, as each may follow those before. A position past the end is the last."""
        setting = Setting({}, {}, {})
        for name, control in self.controls.items():
            if name in self._followers:
                earlier = [setting.values[other] for other in control.follows]
                options = control.options(self._followers[name](*earlier))
            else:
                options = self._fixed_options[name]
            position = min(choose(name, options), len(options) - 1)
            setting.positions[name] = position
            setting.options[name] = options
            setting.values[name] = options[position].value
        return setting

    def setting_at(self, positions: Sequence[int]) -> Setting:
        by_name = dict(zip(self.controls, positions, strict=True))
        return self.setting(lambda name, _: by_name[name])

    def settings(self) -> Iterator[Setting]:
        """Every setting, counted up as on an odometer: the last control moves fastest."""
        positions = [0] * len(self.controls)
        while True:
            setting = self.setting_at(positions)
            yield setting
            counts = [len(options) for options in setting.options.values()]
            movable = [place for place, count in enumerate(counts) if positions[place] < count - 1]
            if not movable:
                return
            place = movable[-1]
            positions[place:] = [positions[place] + 1] + [0] * (len(counts) - place - 1)

    def spec(self) -> Json:
        """What the player needs in order to make the controls."""
        controls = [
            {
                "name": name,
                "kind": control.kind,
                "label": str(control.label),
                "options": [option.text for option in self.start.options[name]],
                "start": self.start.positions[name],
                "columns": len(control.xs or ()),
            }
            for name, control in self.controls.items()
        ]
        return {"controls": controls, "widths": self.canvas.widths}

    @contextmanager
    def drawing(self, setting: Setting, width: int = WIDTHS[0]) -> Iterator[tuple[list[Axes], str]]:
        """Inside this block, the panels hold the setting's artists. Gives the panels and the readout."""
        with self.canvas.frame(width):
            readout = str(self._draw(*self.canvas.axes, **setting.values) or "")
            for ax in self.canvas.axes:
                mark_exits(ax)
            yield self.canvas.axes, readout

    def picture(self, setting: Setting, width: int = WIDTHS[0]) -> Image:
        """A whole frame, in pixels."""
        with self.drawing(setting, width):
            return self.canvas.picture().convert("RGB")

    def frame(
        self, setting: Setting, width: int, backgrounds: Json, as_url: Encoder = jpeg_url, *, in_one_layer: bool = False
    ) -> Json:
        """One frame, whose background is put into `backgrounds`. In one layer, that is the whole picture."""
        with self.drawing(setting, width) as (_, readout):
            layers = self.canvas.layers()
            if not in_one_layer and all(map(overlay.is_light, layers.added)):
                background_id, background = self._as_background(layers.background, as_url)
                svg = overlay.svg(self.canvas.fig, layers.added)
            else:
                whole = self.canvas.picture(layers)
                background_id, background = self._as_background(whole, as_url)
                svg = ""
        backgrounds[background_id] = background
        return self._described(setting) | {"background": background_id, "svg": svg, "readout": readout, "failed": False}

    def _described(self, setting: Setting) -> Json:
        positions = list(setting.positions.values())
        options = {
            str(place): [option.text for option in setting.options[name]]
            for place, name in enumerate(self.controls)
            if name in self._followers
        }
        return {"asked": positions, "positions": positions, "options": options}

    def _as_background(self, pixels: Image, as_url: Encoder) -> tuple[str, Json]:
        if pixels is not self._background[0]:
            url = as_url(pixels)
            places = {
                str(place): self._places(control)
                for place, control in enumerate(self.controls.values())
                if control.panel is not None
            }
            name = hashlib.sha256(url.encode()).hexdigest()[:16]
            self._background = pixels, name, {"url": url, "width": self.canvas.width, "places": places}
        return self._background[1:]

    def _places(self, control: Control) -> Json:
        """Where a control's panel and positions are, as fractions of the picture from its top left."""
        ax = control.panel
        to_picture = ax.transData + self.canvas.fig.transFigure.inverted()
        left, bottom, width, height = ax.get_position().bounds
        places = {"box": np.round([left, 1 - bottom - height, width, height], 4).tolist()}
        if control.xs:
            points = [(x, ax.get_ylim()[0]) for x in control.xs]
            places["x"] = np.nan_to_num(to_picture.transform(points)[:, 0]).round(4).tolist()
        if control.ys:
            points = [(ax.get_xlim()[0], y) for y in control.ys]
            places["y"] = np.nan_to_num(1 - to_picture.transform(points)[:, 1]).round(4).tolist()
        return places

    def reply(self, request: Json) -> Json:
        """The wanted frames, as many as fit in the time allowed, and the backgrounds that the player lacks."""
        start = perf_counter()
        frames = []
        backgrounds: Json = {}
        for positions in request["wanted"]:
            frames.append(self.frame_or_failure(positions, request["width"], backgrounds) | {"asked": positions})
            if 1000 * (perf_counter() - start) >= request["budget"]:
                break
        lacking = {name: background for name, background in backgrounds.items() if name not in request["have"]}
        return {"frames": frames, "backgrounds": lacking, "ms": 1000 * (perf_counter() - start)}

    def frame_or_failure(self, positions: list[int], width: int, backgrounds: Json, as_url: Encoder = jpeg_url) -> Json:
        """An exception would vanish into the kernel's log, so it is shown in place of the readout."""
        described = {"positions": positions, "options": {}}
        try:
            setting = self.setting_at(positions)
            described = self._described(setting)
            return self.frame(setting, width, backgrounds, as_url)
        except Exception as error:
            readout = f"This setting failed with {traceback.format_exception_only(error)[-1].strip()}"
            return described | {"background": None, "svg": "", "readout": readout, "failed": True}
