import sys

from . import lessons, numerics, shortcuts, sliders

PARTS = {"numerics": numerics, "shortcuts": shortcuts, "sliders": sliders, "lessons": lessons}
for name in sys.argv[1:] or PARTS:
    if name not in PARTS:
        sys.exit(f"There is no benchmark {name!r}. Choose from {', '.join(PARTS)}.")
    PARTS[name].report()
    print()
