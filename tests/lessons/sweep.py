"""Move every control of an explorer, which nbval never does."""

import warnings
from itertools import product


def sweep(explorer):
    """Both ends and the middle of each control, then every corner. Fails on an exception, a warning,
    or a control that leaves the picture as it was."""
    with warnings.catch_warnings(action="error"):
        counts = {name: len(options) for name, options in explorer.frames.start.options.items()}
        for name, count in counts.items():
            explorer.at()
            pictures = set()
            for position in range(count) if count <= 3 else (0, count // 2, -1):
                assert explorer.move({name: position}), "the readout is empty"
                pictures.add(explorer.picture().tobytes())
            assert len(pictures) > 1, f"{name} changes nothing"
        ends = [range(count) if count <= 3 else (0, -1) for count in counts.values()]
        for corner in product(*ends):
            words = explorer.move(dict(zip(explorer.controls, corner))).lower().replace(".", " ").split()
            assert words and not {"nan", "inf"} & set(words)
    explorer.at()
