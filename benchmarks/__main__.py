import sys

from . import hall, lessons, numerics, release, shortcuts, site, sliders

PARTS = {
    "numerics": numerics,
    "shortcuts": shortcuts,
    "sliders": sliders,
    "lessons": lessons,
    "release": release,
    "site": site,
    "hall": hall,
}
for name in sys.argv[1:] or PARTS:
    if name not in PARTS:
        sys.exit(f"There is no benchmark {name!r}. Choose from {', '.join(PARTS)}.")
    PARTS[name].report()
    print()
