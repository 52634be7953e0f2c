"""Where generated programs and XLA's answers are kept between runs."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mhlo_ext" / "oracle"


def cached_directory(kind: str, inputs: Iterable[bytes], fill: Callable[[Path], None]) -> Path:
    """The directory that `fill` writes for these inputs. It appears whole or not at all."""
    key = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in inputs))
    directory = CACHE / kind / key.hexdigest()[:24]
    if directory.exists():
        return directory
    directory.parent.mkdir(parents=True, exist_ok=True)
    partial = Path(tempfile.mkdtemp(dir=directory.parent, prefix="partial-"))
    try:
        fill(partial)
        try:
            partial.rename(directory)
        except OSError:
            if not directory.exists():  # Otherwise another run got there first.
                raise
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return directory
