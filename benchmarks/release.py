"""Run All against the first release: on the same notebooks, and on the lessons as they are now."""

import compileall
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from cvlab.publish import course
from tests import browser
from tests.test_released import RELEASE

from .lessons import seconds

FOLDERS = ["release", "same_notebooks", "present_lessons"]


def prepare(home):
    """Three folders of notebooks. Each holds a copy of the package, which is the one that its kernels import."""
    archive = home / "release.zip"
    subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=course.PACKAGE.parent, check=True)
    released = home / "source"
    shutil.unpack_archive(archive, released)
    present = course.PACKAGE.parent
    sources = [(released, released), (released, present), (present, present)]
    for folder, (notebooks_from, package_from) in zip(FOLDERS, sources):
        shutil.copytree(notebooks_from / "notebooks", home / folder)
        shutil.copytree(package_from / "cvlab", home / folder / "cvlab")
        compileall.compile_dir(home / folder / "cvlab", quiet=1)


def report(runs=5):
    with tempfile.TemporaryDirectory() as home:
        prepare(Path(home))
        names = sorted(path.name for path in Path(home, "release").glob("*.ipynb"))
        times = np.zeros((runs, len(names), len(FOLDERS), 2))
        with browser.jupyterlab(home) as url, browser.chromium() as chromium:
            for run, lesson in np.ndindex(runs, len(names)):
                for place in np.roll(range(len(FOLDERS)), run):  # the folders take turns at going first
                    times[run, lesson, place] = seconds(chromium, url(f"{FOLDERS[place]}/{names[lesson]}"))

    with_start, cells_alone = np.moveaxis(np.median(times, axis=0), -1, 0)
    rows = dict(zip((Path(name).stem for name in names), cells_alone))
    rows["All together"] = cells_alone.sum(axis=0)
    rows["All, with the kernel's start"] = with_start.sum(axis=0)
    print("| Notebook | The release, s | Its notebook on this package | The present lesson |\n|---|--:|--:|--:|")
    for name, (release, same, present) in rows.items():
        print(f"| {name} | {release:.2f} | {same / release:.2f}x | {present / release:.2f}x |")
    totals = times[..., 1].sum(axis=1)
    ratios = totals[:, 1:] / totals[:, :1]
    print("| All together, over the runs | |", *(f"{min(each):.2f}x to {max(each):.2f}x |" for each in ratios.T))
