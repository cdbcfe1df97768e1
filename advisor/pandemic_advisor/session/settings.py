"""What is remembered from one launch to the next."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pandemic_advisor.folders import settings_folder
from pandemic_advisor.writing import write_whole
from pandemic_search.levels import HIGHEST, LOWEST, ORDINARY


@dataclass(frozen=True)
class Settings:
    level: int = ORDINARY
    names: str = ""  # a built-in language, such as "de", or the path of a names file
    warn_events: bool = True
    warn_cures: bool = True
    tutor_in_practice: bool = True
    tutor_at_the_table: bool = False


def settings_path() -> Path:
    return settings_folder() / "settings.json"


def load_settings() -> Settings:
    """A file or a value that cannot be used is passed over, and the default stands."""
    saved = {}
    with suppress(OSError, ValueError, TypeError, RecursionError):
        saved = dict(json.loads(settings_path().read_bytes()))
    usable = {
        key: saved[key] for key, value in asdict(Settings()).items() if type(saved.get(key)) is type(value)
    }
    settings = Settings(**usable)
    return settings if LOWEST <= settings.level <= HIGHEST else replace(settings, level=ORDINARY)


def save_settings(**changes: Any) -> None:
    """Changes these alone, since another copy of the program may have changed others. Raises OSError."""
    settings = replace(load_settings(), **changes)
    settings_folder().mkdir(parents=True, exist_ok=True)
    write_whole(settings_path(), json.dumps(asdict(settings), indent=2) + "\n")
