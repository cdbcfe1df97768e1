"""The small words of English that every command shares. Each command's own stand in the command table."""

import re
from functools import lru_cache

# Passed over wherever they stand.
FILLERS = frozenset(
    {"the", "a", "an", "and", "&", "then", "please", "also", "just", "my", "our", "his", "her", "their"}
)
# Passed over in front of a verb or a city.
LEAD_INS = frozenset(
    {
        "i",
        "we",
        "he",
        "she",
        "they",
        "it",
        "its",
        "ill",
        "well",
        "id",
        "will",
        "would",
        "want",
        "like",
        "let",
        "lets",
    }
    | {"us", "ok", "okay", "so", "now", "next", "finally", "to", "in"}
)
QUESTION_WORDS = ("what", "whats", "where", "who", "which", "how", "when", "can", "should")
ME = ("me", "myself", "him", "himself", "herself", "self")
YES = ("y", "yes", "yeah", "yep", "ok", "okay", "sure")
NO = ("n", "no", "nope", "cancel")
NUMBERS = {word: n for n, word in enumerate(["zero", "one", "two", "three", "four", "five", "six", "seven"])}
# These begin a city's name too, and are never read as one.
NOT_CITIES = frozenset(["at", "is", "to", "me"])

_VERBS = """
    airlift airlifts airlifted; begin begins began; build builds built; charter charters chartered;
    cure cures cured; discard discards discarded; discover discovers discovered;
    dispatch dispatches dispatched;
    draw draws drew drawn; drive drives drove; drop drops dropped; end ends ended; find finds found;
    finish finishes finished; flip flips flipped; fly flies flew; get gets got; give gives gave;
    go goes went going; hand handed; have has had; head heads headed; hold holds held;
    infect infects infected; move moves moved moving; pass passes passed; pick picks picked;
    play plays played; pull pulls pulled; put puts; receive receives received; remove removes removed;
    return returns returned; reveal reveals revealed; sail sails sailed; send sends sent; share shares shared;
    shuttle shuttles shuttled; start starts started; store stores stored; take takes took;
    travel travels travelled traveled; treat treats treated; use uses used using; walk walks walked
"""
BASE_FORMS = {form: forms.split()[0] for forms in _VERBS.split(";") for form in forms.split()[1:]}

Phrase = tuple[str, ...]


def without_apostrophes(text: str) -> str:
    """ "The Medic's" is the Medic, and "I'll" is "ill"."""
    return re.sub("['\N{RIGHT SINGLE QUOTATION MARK}](s\\b)?", "", text)


@lru_cache(maxsize=1024)
def phrase(text: str) -> Phrase:
    """Words as phrases are compared: verbs in their base form, and without hyphens or fillers."""
    parts = re.split("[ -]", without_apostrophes(text.lower()).strip())
    return tuple(BASE_FORMS.get(part, part) for part in parts if part not in FILLERS)


def phrases(listed: str) -> tuple[Phrase, ...]:
    """From text such as "go to, end the turn"."""
    return tuple(phrase(each) for each in listed.split(",") if each.strip())
