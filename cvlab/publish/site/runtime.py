"""Python for the browser: Pyodide, numpy and this package, with which a page checks exercises."""

import hashlib
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from .. import course
from ..files import cache_folder, digest

PYODIDE = "314.0.8"
NUMPY = "2.6.0"
PLATFORM = "pyemscripten_2026_0_wasm32"
ARCHIVE = f"pyodide-{PYODIDE}.tgz"
WHEEL = f"numpy-{NUMPY}-cp314-cp314-{PLATFORM}.whl"
CHECKSUMS = {
    ARCHIVE: "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    WHEEL: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
# npm and pip do the fetching, because they know this computer's mirrors and proxies.
COMMANDS = {
    ARCHIVE: ["npm", "pack", f"pyodide@{PYODIDE}", "--ignore-scripts", "--fetch-retries=0", "--loglevel=error"],
    WHEEL: [
        *(sys.executable, "-m", "pip", "download", f"numpy=={NUMPY}", "--no-deps", "--only-binary=:all:"),
        *(f"--platform={PLATFORM}", "--python-version=3.14", "--retries=1", "--quiet"),
    ],
}
PARTS = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"]


class Unavailable(Exception):
    """The runtime could not be fetched. The message says why."""


def _is_whole(file: Path) -> bool:
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == CHECKSUMS[file.name]


def _fetched(name: str) -> Path:
    kept = cache_folder() / name
    if _is_whole(kept):
        return kept
    program, *options = COMMANDS[name]
    found = shutil.which(program)
    if found is None:
        raise Unavailable(f"Fetching {name} needs {program}, which comes with Node.js.")
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        try:
            done = subprocess.run([found, *options], cwd=scratch, capture_output=True, errors="replace", timeout=300)
        except subprocess.TimeoutExpired:
            raise Unavailable(f"Fetching {name} took over five minutes.") from None
        if done.returncode:
            raise Unavailable(f"{name} could not be fetched: {' '.join(done.stderr.split())[:300]}")
        if not _is_whole(Path(scratch) / name):
            raise Unavailable(f"The {name} that was fetched does not have its expected checksum.")
        (Path(scratch) / name).replace(kept)
    return kept


def _package() -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for path in sorted(course.PACKAGE.rglob("*")):
            if path.suffix == ".py" or path.name in ("auto.csv", "breast_cancer.csv", "penguins.csv"):
                name = path.relative_to(course.PACKAGE.parent).as_posix()
                archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
    return file.getvalue()


def runtime() -> tuple[dict[str, bytes], dict[str, str]]:
    """The files, by their names in the site, and the names that a page needs in order to start them."""
    folder = f"python/pyodide-{PYODIDE}"
    contents = {}
    with tarfile.open(_fetched(ARCHIVE)) as archive:
        for member in archive:
            if Path(member.name).name in PARTS and (part := archive.extractfile(member)):
                contents[f"{folder}/{Path(member.name).name}"] = part.read()
    package = _package()
    names = {
        "pyodide": f"{folder}/pyodide.mjs",
        "numpy": f"python/{WHEEL}",
        "cvlab": f"python/cvlab-{digest(package)}.zip",
    }
    return contents | {names["numpy"]: _fetched(WHEEL).read_bytes(), names["cvlab"]: package}, names
