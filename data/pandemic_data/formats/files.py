"""Reading a log, a JSON position or a list of names."""

import re
from pathlib import Path

from pandemic_data.errors import PandemicError, UnreadableError
from pandemic_data.formats.jsonio import parse_json as parse_json
from pandemic_data.formats.jsonio import position_from_json
from pandemic_data.formats.log import Game, replay
from pandemic_data.formats.names import STANDARD, Names
from pandemic_data.model.position import Position

MAX_BYTES = 1_000_000

# JSON has no comments, but a position pasted beneath one should be told so, not be read as a log.
_JSON_START = re.compile(r"(?:\s*+(?:#|//|```).*+)*+\s*+[{\[]")
_TOO_LARGE = "is over 1 MB, the limit. A whole game takes about 5 kB."


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PandemicError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise UnreadableError(f"{path} {_TOO_LARGE}")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableError(f"{path} is not UTF-8 text. Save it as UTF-8.", line=line) from None


def loads(text: str, names: Names = STANDARD) -> Game | Position:
    """A JSON position if the text starts as JSON does, and otherwise a log."""
    if len(text) > MAX_BYTES:
        raise UnreadableError(f"The text {_TOO_LARGE}")
    text = text.removeprefix("\ufeff")
    if not _JSON_START.match(text):
        return replay(text, names)
    return position_from_json(parse_json(text), names)


def load(path: Path, names: Names = STANDARD) -> Game | Position:
    return loads(read_text(path), names)


def load_names(path: Path) -> Names:
    return Names.from_toml(read_text(path))


def position_of(loaded: Game | Position) -> Position:
    return loaded.position if isinstance(loaded, Game) else loaded


def decision_of(loaded: Game | Position) -> Position:
    return loaded.decision if isinstance(loaded, Game) else loaded
