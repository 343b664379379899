"""What students and instructors already hold keeps working: the first release's notebooks, and its seeds."""

import hashlib
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import cvlab

from .lessons.lesson import Lesson
from .lessons.sweep import sweep

RELEASE = "6b21735"


def git(*words):
    return subprocess.run(["git", *words], cwd=Path(__file__).parents[1], capture_output=True, check=False)


@pytest.mark.parametrize("number", [f"{number:02}" for number in range(11)])
def test_a_released_notebook_runs_with_its_controls_and_solutions(number, tmp_path):
    listing = git("ls-tree", "--name-only", f"{RELEASE}:notebooks")
    if listing.returncode and not os.environ.get("CI"):
        pytest.skip(f"commit {RELEASE} is not in this copy's git history")
    [name] = [name for name in listing.stdout.decode().split() if name.startswith(number)]
    (tmp_path / name).write_bytes(git("show", f"{RELEASE}:notebooks/{name}").stdout)
    lesson = Lesson(number, tmp_path / name)
    for explorer in lesson.explorers.values():
        sweep(explorer)
    for key in lesson.keys("check"):
        assert lesson.check(key, lesson.solution(key)).right, key


LABELS = np.arange(61) % 7 % 3
GROUPS = np.arange(61) ** 2 // 90


def sides(splits):
    return [side for pair in splits for side in pair]


# Each fingerprint was taken from the release itself.
FINGERPRINTS = {
    "18cd71e2a920": lambda seed: sides(cvlab.holdout(61, seed=seed)),
    "3e4b63d7fc97": lambda seed: sides(cvlab.subsample(61, 0.3, seed=seed)),
    "a31b03eb0e6b": lambda seed: sides(cvlab.subsample(20_000, repeats=2, seed=seed)),
    "2d38ee165c58": lambda seed: sides(cvlab.subsample(61, 0.3, stratify=LABELS, seed=seed)),
    "04a9f0f10ee6": lambda seed: sides(cvlab.kfold(61, 5, seed=seed)),
    "d1bdac609162": lambda seed: sides(cvlab.kfold(61, 5, stratify=LABELS, seed=seed)),
    "cffcff6444c2": lambda seed: sides(cvlab.kfold(61, 5, groups=GROUPS, seed=seed)),
    "5c6e941fca85": lambda seed: sides(cvlab.kfold(61, 5, groups=GROUPS, stratify=LABELS, seed=seed)),
    "2a08a0eca5a3": lambda seed: cvlab.three_way(61, seed=seed),
    "b813574a27a2": lambda seed: cvlab.three_way(61, stratify=LABELS, seed=seed),
    "679f3eb107fa": lambda seed: [part for n in (10, 12, 14) for part in vars(cvlab.puzzle(seed, n)).values()],
}


@pytest.mark.parametrize("fingerprint", FINGERPRINTS)
def test_seeds_give_what_they_gave(fingerprint):
    arrays = [array.tolist() for seed in (0, 1, 7, 2027, 2**40, 2**130) for array in FINGERPRINTS[fingerprint](seed)]
    assert hashlib.sha256(repr(arrays).encode()).hexdigest()[:12] == fingerprint
