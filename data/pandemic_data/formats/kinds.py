"""What kind of game a log holds. A real game says nothing; any other has one comment line that does."""

import json
import re
from dataclasses import asdict, dataclass

from pandemic_data.errors import Reason
from pandemic_data.formats.json_reader import Reader, parse_json
from pandemic_data.model.ruleset import MAX_PLAYERS

MAX_SEED = 2**64
_MOST_TURNS = 10**6
_LINE = re.compile(r"\s*#\s*(practice|retry)\s*:\s*(\{.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Real:
    """Played on a table, and typed in."""


@dataclass(frozen=True)
class Practice:
    """Dealt by the program."""

    seed: int
    advisor: tuple[int, ...] = ()  # the seats that the advisor plays


@dataclass(frozen=True)
class Retry:
    """Another try at a game, from the start of one of its turns."""

    source: str  # that game's log
    turn: int
    seed: int = 0  # for the cards that the source never turned up


Kind = Real | Practice | Retry


def names_kind(line: str) -> bool:
    return bool(_LINE.match(line))


def parse_kind(line: str) -> Kind:
    if not (match := _LINE.match(line)):
        return Real()
    data = Reader(parse_json(match[2]), Reason("the-kind"))
    if match[1].lower() == "practice":
        return Practice(data.number("seed", MAX_SEED), data.numbers("advisor", MAX_PLAYERS - 1))
    return Retry(
        data.get("source", str), data.number("turn", _MOST_TURNS, least=1), data.number("seed", MAX_SEED, 0)
    )


def format_kind(kind: Practice | Retry) -> str:
    # A file's name may hold what UTF-8 cannot write, or a line's end.
    escaped = isinstance(kind, Retry) and not kind.source.isprintable()
    return f"# {type(kind).__name__.lower()}: {json.dumps(asdict(kind), ensure_ascii=escaped)}"
