"""Record every frame of a notebook's explorers. This runs inside its kernel, and `recorded.js` plays the result."""

import gzip
import json
import os
import re
import sys
import sysconfig
from base64 import b64decode
from pathlib import Path
from time import process_time
from typing import Any

from ..live import widgets
from ..live.explorer import Explorer
from ..live.frames import Json
from ..live.images import png, png_url
from .files import digest
from .thinning import Thinning

WIDTHS = [860, 350]  # for a laptop and for a phone
MOST_FRAMES = 10_000
MOST_SECONDS = 120  # for one explorer at one width
CHUNK = 1_500_000  # characters in one file of frames, before it is compressed to about a sixth

COORDINATES = re.compile(r'( (?:d|points|x|y)="[^"]*"|translate\([^)]*\))')
DECIMAL = re.compile(r"-?\d+\.\d\d+")
SPACES = re.compile(r"\s+")
LONG_ATTRIBUTE = re.compile(r'( (?:d|points)="[^"]{60,}")')

_opened: set[str] = set()


def watch_files() -> None:
    """Note the files and folders that the notebook opens, so that a change to its data makes it run again."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "sqlite3.connect", "os.scandir", "os.listdir") and isinstance(
            arguments[0], str | os.PathLike
        ):
            _opened.add(os.path.abspath(arguments[0]))

    sys.addaudithook(note)


def _own_files() -> list[str]:
    """Our own modules and the files that were opened, bar Python's, the libraries' and the system's."""
    package = Path(__file__).parents[1]
    others = [*map(sysconfig.get_path, ["stdlib", "purelib", "platlib"]), "/proc", "/sys", "/dev", "/usr"]
    names = {re.sub(r"__pycache__.(\w+)\..*", r"\1.py", name) for name in list(_opened)}
    names |= {str(module.__file__) for name, module in list(sys.modules.items()) if name.split(".")[0] == "cvlab"}
    # Python itself lists many folders, this one included, so only those inside this one count.
    paths = [path for path in map(Path, sorted(names)) if path.is_file() or Path.cwd() in path.parents]
    ours = [path for path in paths if path.is_relative_to(package) and path.is_file()]
    theirs = [path for path in paths if not any(map(path.is_relative_to, [str(package), *others])) and path.exists()]
    return list(map(str, ours + theirs))


def _store(folder: Path, content: bytes, suffix: str) -> str:
    """A file is named after its content, so a browser never mixes an old one with a new one."""
    name = digest(content) + suffix
    (folder / name).write_bytes(content)
    return name


def _store_json(folder: Path, value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"))
    return _store(folder, gzip.compress(text.encode(), 6, mtime=0), ".bin")  # some hosts would unpack a .gz


class _Chunk:
    """Some frames, with each distinct piece of their SVG stored once, to a tenth of a point."""

    def __init__(self) -> None:
        self.frames: Json = {}
        self.pieces: list[str] = []
        self.size = 0
        self._numbers: dict[str, int] = {}

    def add(self, positions: list[int], frame: Json) -> None:
        numbers = [self._number(piece) for piece in LONG_ATTRIBUTE.split(frame["svg"])]
        self.frames[",".join(map(str, positions))] = [frame["readout"], numbers, frame["failed"]]

    def _number(self, piece: str) -> int:
        if piece not in self._numbers:
            self._numbers[piece] = len(self.pieces)
            self.pieces.append(COORDINATES.sub(self._rounded, SPACES.sub(" ", piece)))
            self.size += len(self.pieces[-1])
        return self._numbers[piece]

    @staticmethod
    def _rounded(found: re.Match[str]) -> str:
        return DECIMAL.sub(lambda number: f"{float(number[0]):.1f}", found[0])


def _record_width(explorer: Explorer, thinning: Thinning, width: int, folder: Path, failures: list[str]) -> list[str]:
    """Store the frames for one width. Returns the names of the files, with their index first."""
    index: Json = {"frames": [], "options": [], "backgrounds": {}, "chunks": []}
    chunks = [_Chunk()]
    for real, kept in thinning.settings:
        made: Json = {}
        frame = explorer.frames.frame_or_failure(list(real), width, made, png_url)
        for name in made.keys() - index["backgrounds"].keys():
            file = _store(folder, b64decode(made[name]["url"].partition(",")[2]), ".png")
            index["backgrounds"][name] = made[name] | {"url": file, "places": thinning.places(made[name]["places"])}
        if frame["failed"]:
            failures.append(frame["readout"])
        options = {place: [texts[i] for i in kept[int(place)]] for place, texts in frame["options"].items()}
        if options not in index["options"]:
            index["options"].append(options)
        if chunks[-1].size > CHUNK:
            chunks.append(_Chunk())
        positions = [each.index(position) for each, position in zip(kept, real)]
        chunks[-1].add(positions, frame)
        index["frames"].append([positions, index["options"].index(options), frame["background"], len(chunks) - 1])
    index["chunks"] = [_store_json(folder, {"frames": chunk.frames, "pieces": chunk.pieces}) for chunk in chunks]
    backgrounds = [background["url"] for background in index["backgrounds"].values()]
    return [_store_json(folder, index), *index["chunks"], *backgrounds]


def _most_frames(explorer: Explorer) -> int:
    seconds = []
    for _ in range(3):
        start = process_time()
        explorer.frames.frame(explorer.frames.start, WIDTHS[0], {}, png_url)
        seconds.append(process_time() - start)
    return max(30, min(MOST_FRAMES, int(MOST_SECONDS / max(min(seconds), 1e-6))))


def _record(explorer: Explorer, folder: Path, notes: list[str]) -> Json:
    frames = explorer.frames
    widths = [width for width in WIDTHS if width in frames.canvas.widths]
    with frames.drawing(frames.start) as (_, readout):
        described: Json = {"kind": "picture", "name": explorer.name, "readout": readout, "stills": []}
    thinning = Thinning(frames, _most_frames(explorer)) if explorer.controls else None
    indexes = {}
    failures: list[str] = []
    for width in widths:
        picture = frames.picture(frames.start, width)
        still = {
            "url": _store(folder, png(picture), ".png"),
            "width": picture.width // 2,
            "height": picture.height // 2,
        }
        described["stills"].append(still)
        recorded = _record_width(explorer, thinning, width, folder, failures) if thinning else []
        indexes[width] = recorded[0] if recorded else None
        described.setdefault("files", [still["url"], *recorded])  # those of the widest, which a deck needs
    if thinning:
        described |= {"kind": "explorer", "spec": thinning.spec() | {"widths": widths}, "indexes": indexes}
        if thinning.is_thinned:
            notes.append(
                f"{explorer.name} has too many positions to record, and is thinned to {len(thinning.settings):,}."
            )
        if failures:
            notes.append(f"{explorer.name} fails at {len(failures) // len(widths):,} of its settings. {failures[0]}")
    return described


def record(folder_name: str, ids: list[str]) -> None:
    """Write the widgets with these ids into the folder: their files, and `widgets.json`, which describes them."""
    folder = Path(folder_name)
    described = {}
    notes: list[str] = []
    for model_id in dict.fromkeys(ids):
        source = widgets.published.get(model_id)
        if isinstance(source, widgets.PollWidget):
            name = f"poll-{digest(json.dumps(source.spec).encode())[:8]}"
            described[model_id] = {"kind": "poll", "name": name, "key": source.key, "spec": source.spec}
        elif isinstance(source, Explorer) and vars(source):
            described[model_id] = _record(source, folder, notes)
    opened = [name for name in _own_files() if not Path(name).is_relative_to(folder)]
    summary = {"widgets": described, "notes": notes, "opened": opened}
    (folder / "widgets.json").write_text(json.dumps(summary), encoding="utf-8")
