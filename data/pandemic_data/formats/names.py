"""Names as people type them, in the standard spelling or in that of a translated edition."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import TypeVar

from anyascii import anyascii

from pandemic_data.errors import UnreadableError
from pandemic_data.model.board import City, Color, Edition, Epidemic, Event, Role, Unknown, name_of, slug

Named = TypeVar("Named", bound=StrEnum)

MAX_NAME = 40
_NOUNS: dict[type[StrEnum], str] = {City: "city", Event: "event", Role: "role", Color: "colour"}
_TABLES: dict[str, type[StrEnum]] = {"cities": City, "roles": Role, "events": Event, "colors": Color}


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """What is left of a name when case, accents, script, spaces and punctuation are set aside."""
    plain = anyascii(unicodedata.normalize("NFKC", text).casefold())
    return "".join(filter(str.isalnum, plain)).lower()


def quoted(text: str) -> str:
    """A piece of input for a message: short, and with no character that a terminal would obey."""
    return repr(text if len(text) <= MAX_NAME else text[:MAX_NAME] + "...")


def near(text: str, options: Mapping[str, str]) -> list[str]:
    """The values whose folded keys start with `text` or are a slip away from it, best first."""
    from rapidfuzz import fuzz, process  # only a typo needs it

    key = fold(text)
    found = [known for known in options if len(key) > 1 and known.startswith(key)]
    found += [hit[0] for hit in process.extract(key, list(options), scorer=fuzz.ratio, score_cutoff=65)]
    return list(dict.fromkeys(options[known] for known in found))[:3]


def unreadable(why: str, suggestions: Sequence[str]) -> UnreadableError:
    hint = f" Did you mean {' or '.join(suggestions)}?" if suggestions else ""
    return UnreadableError(why + hint, suggestions)


def _standard_spellings() -> dict[str, StrEnum]:
    things: Iterable[StrEnum] = (*City, *Event, *Role, *Color, *Unknown, *Epidemic)
    spellings = {fold(name_of(thing, edition)): thing for thing in things for edition in Edition}
    return spellings | {"saintpetersburg": City.ST_PETERSBURG}


class Names:
    """Every spelling that is understood. `local` adds those of a translated edition."""

    def __init__(self, local: Mapping[StrEnum, str] | None = None) -> None:
        self.local = dict(local or {})
        self.spellings = _standard_spellings()
        for thing, name in self.local.items():
            if not fold(name) or len(name) > MAX_NAME or not name.isprintable() or "#" in name:
                raise UnreadableError(
                    f"The name for {name_of(thing)} must be 1 to {MAX_NAME} printable characters, "
                    "with a letter and no #."
                )
            if (other := self.spellings.setdefault(fold(name), thing)) is not thing:
                raise UnreadableError(
                    f"{quoted(name)} would name both {name_of(other)} and {name_of(thing)}."
                )

    @classmethod
    def from_toml(cls, text: str) -> "Names":
        import tomllib  # few tables need it, and every launch would pay

        try:
            tables = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise UnreadableError(f"The names are not valid TOML: {error}.") from None
        local: dict[StrEnum, str] = {}
        for title, table in tables.items():
            kind = _TABLES.get(fold(title).replace("colour", "color"))
            if kind is None or not isinstance(table, dict):
                raise UnreadableError(
                    f"{quoted(title)} is not one of the tables [cities], [roles], [events] and [colors]."
                )
            for standard, name in table.items():
                if not isinstance(name, str):
                    raise UnreadableError(f'Write {quoted(standard)} as "standard name" = "your name".')
                local[STANDARD.find(standard, (kind,))] = " ".join(name.split())
        return cls(local)

    def find(self, text: str, kinds: tuple[type[Named], ...]) -> Named:
        """The thing with exactly this name. A near miss is refused, with suggestions."""
        thing = self.spellings.get(fold(text))
        if isinstance(thing, kinds):
            return thing
        noun = "card" if len(kinds) > 1 else _NOUNS.get(kinds[0], "card")
        options = {key: slug(known) for key, known in self.spellings.items() if isinstance(known, kinds)}
        article = "an" if noun == "event" else "a"
        raise unreadable(f"{quoted(text)} is not {article} {noun}.", [] if thing else near(text, options))


STANDARD = Names()
