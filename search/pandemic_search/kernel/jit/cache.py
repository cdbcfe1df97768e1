"""Where the compiled kernel is kept. Imports nothing heavy, so that the prompt can ask at start-up."""

import hashlib
import os
import sys
import tempfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

CACHE_VARIABLE = "PANDEMIC_ADVISOR_CACHE"


def _fingerprint() -> str:
    """Numba checks an entry point's own file but not those it calls, so the folder's name covers them all."""
    digest = hashlib.sha256(f"{sys.version} {version('numba')} {os.getenv('NUMBA_CPU_NAME')}".encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


@cache
def cache_folder() -> Path:
    home = Path(os.getenv(CACHE_VARIABLE) or user_cache_path("pandemic-advisor"))
    folder = home / f"kernel-{_fingerprint()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # A read-only home costs a compile at each launch, and nothing else.
        return Path(tempfile.mkdtemp(prefix="pandemic-advisor-"))
    return folder


def is_compiled() -> bool:
    return (cache_folder() / "ready").exists()


def mark_compiled() -> None:
    (cache_folder() / "ready").touch()
