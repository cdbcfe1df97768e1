import re
from dataclasses import replace

import pytest
from rich.cells import cell_len
from rich.color import Color as Ink
from rich.style import Style

from pandemic_advisor.session.adviser import Adviser
from pandemic_advisor.terminal.views.map import Map
from pandemic_advisor.terminal.views.screen import PROMPT_ROWS, Screen, risk_view
from pandemic_advisor.wording import text as words
from pandemic_data.model.board import CITIES, COLORS, City, Edition
from pandemic_data.model.position import Position
from pandemic_search.advice import Budget
from showing import printed, said
from support import played, player, positions, table

CALM = {"top": ["cairo lima osaka essen"], "epidemics_drawn": 1, "cards_left": 38}
GAME = table(
    player("medic", "cairo", "paris essen delhi airlift"),
    player("scientist", "lima", "unknown unknown-red"),
    cubes={"cairo": 3, "lima": 1},
    outbreaks=2,
    **CALM,
)


def test_the_screen_has_the_counters_the_risk_and_the_hands():
    assert printed(Screen(GAME)).splitlines() == [
        "Turn 1: Medic, 4 actions  Outbreaks 2/8  Rate 2  Cards 38",
        "Supply 24U 23Y 21K 24R  Cured none  Epidemics 1/4, 0% this draw",
        "Outbreak risk 50%  Cairo K 50%",
        "> Medic     Cairo  2U Essen, Paris  1K Delhi  Airlift",
        "  Scientist Lima   1R ?  ?",
        "Cubes  Cairo 3K  Lima 1Y",
        "Stations  Atlanta",
    ]


@pytest.mark.parametrize("width", [40, 80])
def test_every_screen_of_a_game_fits(width):
    for position in (Position(), *positions(3)[::5], played(3).position):
        lines = printed(Screen(position), width, force_terminal=True).splitlines()
        assert len(lines) <= 24 - PROMPT_ROWS
        assert max(map(cell_len, lines)) <= width


def test_the_plans_fit_under_the_table_on_24_rows():
    position = positions(3)[0]
    plans = Adviser(Budget(nodes=3000, threads=1), background=False).advise(position)
    text = printed(Screen(position, plans), force_terminal=True)
    assert len(text.splitlines()) <= 24 - PROMPT_ROWS
    assert re.findall(r"^(\d) win ", text, re.MULTILINE) == ["1", "2", "3"]
    assert max(map(cell_len, printed(plans, 40).splitlines())) <= 40


@pytest.mark.parametrize(("width", "height", "drawn"), [(80, 24, False), (60, 50, False), (80, 40, True)])
def test_the_map_comes_only_where_there_is_room(width, height, drawn):
    text = printed(Screen(GAME), width, height, force_terminal=True)
    assert ("⌂ station" in text) is drawn
    assert len(text.splitlines()) <= height - PROMPT_ROWS


@pytest.mark.parametrize("width", [78, 80, 96, 110, 130, 200])
def test_no_city_is_lost_from_the_map(width):
    text = printed(Map(GAME), width, 30)
    assert [city for city in CITIES if words.short_name(city) not in text and city not in text] == []
    assert "3K@M" in text
    assert "1Y@S" in text
    assert "⌂Atl" in text


def test_the_path_is_drawn_without_colour_too():
    plain, with_path = printed(Map(GAME)), printed(Map(GAME, [(City.CAIRO, City.SYDNEY)]))
    thick = "[⣤⠛⣿]"
    assert len(re.findall(thick, with_path)) > len(re.findall(thick, plain)) + 10


def test_no_color_is_honoured(monkeypatch):
    def colours():
        return "38;5;" in printed(Screen(GAME, map=True), force_terminal=True, color_system="256")

    monkeypatch.delenv("NO_COLOR", raising=False)
    assert colours()
    monkeypatch.setenv("NO_COLOR", "1")
    assert not colours()


@pytest.mark.parametrize("pen", [*map(words.style, COLORS), words.GOOD, words.ALARM, words.QUIET])
def test_every_colour_reads_on_black_and_on_white(pen):
    ink: Ink = Style.parse(pen).color
    linear = [((part + 0.055) / 1.055) ** 2.4 for part in ink.get_truecolor().normalized]
    light = 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]
    assert min((light + 0.05) / 0.05, 1.05 / (light + 0.05)) >= 3  # WCAG's contrast for large text


def test_a_guessed_infection_deck_marks_the_risk_as_an_estimate():
    joined = replace(GAME, layers_known=False)
    assert "(exact)" in said(risk_view(GAME))
    assert "an estimate" in said(risk_view(joined))
    assert "(estimate)" in said(Screen(joined))


def test_names_follow_the_edition_and_the_table_and_stay_text():
    position = table(player("medic", "montreal"), player("scientist", "tokyo"), edition=Edition.FIRST)
    words.use_names({City.TOKYO: "[red]東京"})
    try:
        text = said(Screen(position))
    finally:
        words.use_names({})
    assert "Medic Toronto" in text
    assert "Scientist [red]東京" in text


def test_nearly_certain_is_never_written_as_certain():
    assert [words.percent(p) for p in (0, 0.004, 0.996, 1)] == ["0%", "<1%", ">99%", "100%"]
    assert words.estimate(1.0, 0.0001) == ">99% ±0.1"
