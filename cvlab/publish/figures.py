"""Export the lessons' explorers as pictures, by running the notebooks themselves."""

import hashlib
import io
from html import escape
from pathlib import Path
from urllib.parse import quote

import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from ..live import widgets
from ..live.explorer import Explorer
from ..live.images import png
from . import files, runner

INDEX = """# Figures

`cvlab figures` writes this folder from the notebooks. An explorer's still shows its starting values.
Each animation moves the first slider of a lesson's main explorer.
"""


def _animate(explorer: Explorer, file: Path) -> None:
    sliders = [item for item in explorer.controls.items() if item[1].kind == "slider"]
    name, control = [*sliders, *explorer.controls.items()][0]
    options = explorer.setting.options[name]
    count = len(options)
    font = ImageFont.truetype(findfont("DejaVu Sans"), 17)
    frames = []
    for position in np.linspace(0, count - 1, min(count, 23)).round().astype(int):
        explorer.move({name: position})
        picture = explorer.picture().reduce(2)
        frames.append(Image.new("RGB", (picture.width, picture.height + 38), "white"))
        frames[-1].paste(picture, (0, 38))
        pen, x = ImageDraw.Draw(frames[-1]), 300 + 300 * position / max(1, count - 1)
        pen.line([(300, 17), (600, 17)], "#BBBBBB", 4)
        pen.ellipse([x - 8, 9, x + 8, 25], "#1565C0")
        pen.text((282, 17), control.label, "black", font, anchor="rm")
        pen.text((618, 17), options[position].text, "black", font, anchor="lm")
    explorer.at()
    sample = Image.fromarray(np.vstack([np.asarray(frame) for frame in frames[:: max(1, len(frames) // 4)]]))
    palette = sample.quantize(96, Image.Quantize.MAXCOVERAGE)  # one for all frames, so that only changes are stored
    first, *rest = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    gif = io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=min(900, 6000 // len(frames)), loop=0)
    files.write(file, gif.getvalue())


def _index(folder: Path) -> str:
    """From the titles stored in the stills, so that exporting one lesson keeps the others listed."""
    entries = []
    for still in sorted(folder.glob("*.png")):
        with Image.open(still) as image:
            info = image.info
        if info.get("Software") == "cvlab":
            text = escape(" ".join(info["Description"].split()))
            entries += [
                f"## {escape(info['Title'])}",
                f'<img src="{quote(still.name)}" alt="{text}">',
                f"<p>{text}</p>",
            ]
            if still.with_suffix(".gif").exists():
                entries.append(f"[As an animation]({quote(still.stem)}.gif)")
    return "\n\n".join([INDEX.strip(), *entries]) + "\n"


def _with_checksum(text: str) -> str:
    """The last line lets a later run see whether anyone has changed the lines above it."""
    return f"{text}\n<!-- {hashlib.sha256(text.encode()).hexdigest()[:16]} -->\n"


def _is_untouched(index: Path) -> bool:
    text = index.read_text(encoding="utf-8", errors="replace")
    return text == _with_checksum(text.rpartition("\n<!--")[0])


def save(folder: str, stem: str, shown: list[tuple[str, str, bool]]) -> None:
    """Runs in the kernel. Each of `shown` is a widget's id, its heading, and whether it is the main one."""
    counts = {True: 0, False: 0}  # explorers and plain pictures are numbered apart
    for model_id, heading, is_main in shown:
        explorer = widgets.published.get(model_id)
        if not isinstance(explorer, Explorer):
            continue
        has_controls = bool(explorer.controls)
        counts[has_controls] += 1
        name = f"{counts[True]}_{explorer.name}" if has_controls else f"still_{counts[False]}"
        still = Path(folder) / f"{stem}_{name}.png"
        info = PngInfo()
        info.add_text("Software", "cvlab")
        info.add_text("Title", f"{stem}: {heading}")
        info.add_text("Description", explorer.at())
        files.write(still, png(explorer.picture(), pnginfo=info))
        if is_main and has_controls:
            _animate(explorer, still.with_suffix(".gif"))


def export(notebooks: list[Path], folder: Path) -> None:
    index = folder / "README.md"
    if index.exists() and b"`cvlab figures` writes this folder" not in index.read_bytes()[:100]:
        raise ValueError(f"{index} is not an index of figures, and would be overwritten. Choose another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    for path in notebooks:
        with runner.kernel(path) as kernel:
            kernel.run_all()
            shown = [
                (runner.widget_id(output), heading, "main" in runner.tags(cell))
                for cell, heading in runner.cells(kernel.notebook)
                for output in cell.get("outputs", [])
            ]
            kernel.call(save, str(folder.resolve()), path.stem, shown)
        print(f"ran {path}", flush=True)
    print(f"The pictures are in {folder.resolve()}")
    if index.exists() and not _is_untouched(index):
        print(f"kept your {index}, which may hold notes. For a fresh index, rename yours and run this again.")
    else:
        files.write(index, _with_checksum(_index(folder)).encode())
