"""The player's script and stylesheet, for whichever host shows it."""

import re
from pathlib import Path

PLAYER = Path(__file__).parent / "player"
STYLE = (PLAYER / "player.css").read_text(encoding="utf-8")


def bundled(*host_modules: Path) -> str:
    """The player's modules and then the host's, as one module."""
    modules = [PLAYER / f"{name}.js" for name in ("dom", "frames", "controls", "picture", "explorer", "poll")]
    source = "\n".join(module.read_text(encoding="utf-8") for module in [*modules, *host_modules])
    return re.sub(r'(?m)^import .* from "[./\w]+\.js";$', "", source)
