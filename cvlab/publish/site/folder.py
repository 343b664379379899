"""Bring a folder up to date with a set of files, touching only those that an earlier build wrote."""

import json
import os
from pathlib import Path

from .. import files
from ..files import digest

MANIFEST = ".cvlab-site.json"  # each file that we wrote, with the digests of what we may have left in it


def _written_before(folder: Path) -> dict[str, list[str]]:
    if not (folder / MANIFEST).exists():
        return {}
    try:
        listed = json.loads((folder / MANIFEST).read_bytes())["files"]
        return {name: list(digests) for name, digests in listed.items() if ".." not in Path(name).parts}
    except ValueError, KeyError, TypeError, AttributeError:
        raise ValueError(
            f"{folder / MANIFEST} is damaged, so it is unclear which files are ours. Choose another --out."
        ) from None


def _is_ours(folder: Path, name: str, digests: list[str]) -> bool:
    path = folder / name
    is_inside = path.resolve().is_relative_to(folder.resolve()) and not path.is_symlink()
    return is_inside and path.is_file() and digest(path.read_bytes()) in digests


def refuse_to_overwrite(folder: Path, names: list[str]) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the site.")
    before = _written_before(folder)
    for name in names:
        blocked = [folder / parent for parent in Path(name).parents if (folder / parent).is_file()]
        if os.path.lexists(folder / name) and not _is_ours(folder, name, before.get(name, [])):
            blocked.append(folder / name)
        if blocked:
            raise ValueError(
                f"{blocked[0]} is in the way, and it is not as `cvlab site` left it. Move it, or choose another --out."
            )


def _note(folder: Path, digests: dict[str, list[str]]) -> None:
    files.write(folder / MANIFEST, json.dumps({"version": 1, "files": digests}, indent=0).encode())


def update(folder: Path, contents: dict[str, bytes]) -> None:
    refuse_to_overwrite(folder, list(contents))
    before = _written_before(folder)
    after = {name: [digest(content)] for name, content in contents.items()}
    folder.mkdir(parents=True, exist_ok=True)
    # Noted first, so that a build which is cut short still knows its own files.
    _note(folder, {name: before.get(name, []) + after.get(name, []) for name in before | after})
    for name in sorted(contents, key=lambda name: name.endswith(".html")):  # a page comes after what it needs
        if not _is_ours(folder, name, after[name]):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            files.write(folder / name, contents[name])
    for name in before.keys() - after.keys():
        if _is_ours(folder, name, before[name]):
            (folder / name).unlink()
    _note(folder, after)
