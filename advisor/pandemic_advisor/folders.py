"""Where the user's files live: the system's usual places, or all under `$PANDEMIC_ADVISOR_HOME`."""

import os
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path, user_config_path, user_data_path

HOME_VARIABLE = "PANDEMIC_ADVISOR_HOME"


def games_folder() -> Path:
    return _home(user_data_path) / "games"


def settings_folder() -> Path:
    return _home(user_config_path)


def cache_folder() -> Path:
    """For what can be worked out again from the logs."""
    return _home(user_cache_path) / "cache"


def _home(usual: Callable[..., Path]) -> Path:
    return Path(os.getenv(HOME_VARIABLE) or usual("pandemic-advisor", appauthor=False))
