"""Write files so that nothing is half written, and nobody's work is lost."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    folder = Path(os.environ.get("CVLAB_CACHE") or user_cache_path("cvlab", appauthor=False)).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def write(path: Path, content: bytes) -> None:
    """Write the whole file or, if that is cut short, leave things as they were."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise OSError(f"{path} could not be written: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def add(path: Path, content: bytes) -> bool:
    """Write the file unless something is there already, and say whether it was written."""
    if os.path.lexists(path):
        return False
    write(path, content)
    return True
