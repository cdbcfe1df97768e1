import pytest

from pandemic_data.errors import UnreadableError
from pandemic_data.formats import files
from pandemic_data.formats.log import replay
from pandemic_data.formats.names import Names, fold
from pandemic_data.model.board import City, Event, Role
from support import OPENING

TRANSLATED = """\
[cities]
Chicago = "Чикаго"
"São Paulo" = "サンパウロ"
mexico-city = "Ciudad de México"
cairo = "القاهرة"
tokyo = "東京"
lima = "Λίμα"

[roles]
medic = "Sanitäter"

[Events]
airlift = "Pont aérien"
"""


def test_folding():
    assert {fold(text) for text in ("São Paulo", "SAO-PAULO", " sao,paulo ", "Sa\u0303o_Paulo")} == {
        "saopaulo"
    }
    assert fold("STRASSE") == fold("Straße")


def test_translated_names_are_read_and_standard_ones_saved(tmp_path):
    (tmp_path / "names.toml").write_bytes(TRANSLATED.replace("\n", "\r\n").encode("utf-8-sig"))
    names = files.load_names(tmp_path / "names.toml")
    assert (names.local[Role.MEDIC], names.local[Event.AIRLIFT]) == ("Sanitäter", "Pont aérien")
    game = replay(OPENING, names)
    for line in ("drive ЧИКАГО", "drive ciudad de mexico", "airlift sanitater サンパウロ"):
        game = game.then(line)
    game = game.then("draw 東京、القاهرة").then("force infect ΛΙΜΑ")
    assert game.lines[-5:] == (
        "drive chicago",
        "drive mexico-city",
        "airlift medic sao-paulo",
        "draw tokyo cairo",
        "force infect lima",
    )
    assert names.find("Chicago", (City,)) is City.CHICAGO


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[cities\n", "not valid TOML"),
        ('paris = "Parigi"', "not one of the tables"),
        ('[cities]\npariss = "Parigi"', "Did you mean paris"),
        ("[cities]\nparis = 3", "your name"),
        ('[cities]\nparis = "Lima"', "both Lima and Paris"),
        ('[cities]\nparis = "Pè"\nlima = "pe"', "both Paris and Lima"),
        ('[cities]\nparis = "--"', "with a letter"),
        ('[cities]\nparis = "a\\u001b[2J"', "printable"),
    ],
)
def test_a_faulty_list_of_names_says_why(text, words):
    with pytest.raises(UnreadableError, match=words):
        Names.from_toml(text)
