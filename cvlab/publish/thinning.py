"""Choose which of an explorer's settings to record, when it has too many."""

from collections.abc import Iterator
from itertools import islice

from ..live.frames import FrameMaker, Json

Positions = tuple[int, ...]


def _spaced(count: int, stride: int, start: int) -> list[int]:
    """Every so many of a control's positions, with both ends and the one at which it starts."""
    return sorted({0, count - 1, *range(start % stride, count, stride)})


class Thinning:
    """At most `most` settings. The player gets controls that have only the kept positions, numbered afresh."""

    def __init__(self, frames: FrameMaker, most: int) -> None:
        self._frames = frames
        self._controls = list(frames.controls.values())
        self._starts = list(frames.start.positions.values())
        self._strides = [1] * len(self._controls)
        while len(settings := list(islice(self._walk((), ()), most + 1))) > most:
            counts = [max(len(kept[place]) for _, kept in settings) for place in range(len(self._controls))]
            fewest = [9 if control.kind == "point" else 3 for control in self._controls]
            can_thin = [place for place, count in enumerate(counts) if count > fewest[place]]
            if not can_thin:
                raise ValueError(
                    f"Even three positions of each control make over {most:,} settings. Use fewer controls."
                )
            longest = max(can_thin, key=counts.__getitem__)
            self._strides[longest] += 1 + self._strides[longest] // 3
        self.settings = settings  # each has its real positions, and the kept positions of every control

    @property
    def is_thinned(self) -> bool:
        return any(stride > 1 for stride in self._strides)

    def _grid(self, place: int) -> tuple[list[int], list[int]]:
        """The kept columns and rows of a control that is dragged on a panel."""
        control = self._controls[place]
        stride = self._strides[place]
        start = self._starts[place]
        row, column = divmod(start, len(control.xs or ())) if control.kind == "point" else (start, start)
        columns = _spaced(len(control.xs), stride, column) if control.xs else []
        rows = _spaced(len(control.ys), stride, row) if control.ys else []
        return columns, rows

    def _kept(self, place: int, count: int) -> list[int]:
        control = self._controls[place]
        if control.kind != "point":
            return _spaced(count, self._strides[place], self._starts[place])
        columns, rows = self._grid(place)
        return [row * len(control.xs or ()) + column for row in rows for column in columns]

    def _walk(
        self, earlier: Positions, kept: tuple[list[int], ...]
    ) -> Iterator[tuple[Positions, tuple[list[int], ...]]]:
        place = len(earlier)
        if place == len(self._controls):
            yield earlier, kept
            return
        setting = self._frames.setting_at([*earlier, *[0] * (len(self._controls) - place)])
        positions = self._kept(place, len(list(setting.options.values())[place]))
        for position in positions:
            yield from self._walk((*earlier, position), (*kept, positions))

    def spec(self) -> Json:
        spec = self._frames.spec()
        for place, control in enumerate(spec["controls"]):
            kept = self._kept(place, len(control["options"]))
            control["options"] = [control["options"][position] for position in kept]
            control["start"] = kept.index(control["start"])
            control["columns"] = len(self._grid(place)[0])
        return spec

    def places(self, places: Json) -> Json:
        """A background's `places`, for the kept positions."""
        thinned = {place: dict(where) for place, where in places.items()}
        for place, where in thinned.items():
            for axis, kept in zip("xy", self._grid(int(place))):
                if axis in where:
                    where[axis] = [where[axis][position] for position in kept]
        return thinned
