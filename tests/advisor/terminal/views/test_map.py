from dataclasses import replace

import pytest
from rich.cells import cell_len

from pandemic_advisor.terminal.views.map import MIN_HEIGHT, PLACES, Map
from pandemic_advisor.wording.names import short_name
from pandemic_data.model.board import CITIES, NEIGHBORS, City, Color
from showing import printed
from support import player, positions, table

GAME = table(player("medic", "cairo"), player("scientist", "lima"), cubes={"cairo": 3, "lima": 1})
LINKS = {frozenset({city, other}) for city in CITIES for other in NEIGHBORS[city]}


def under(text, label):
    """What stands on the row below a city's name."""
    lines = text.splitlines()
    row = next(i for i, line in enumerate(lines) if label in line)
    column = lines[row].index(label)
    return lines[row + 1][column - 1 : column + len(label) + 1]


def test_no_link_crosses_another_or_runs_through_a_city():
    assert len(set(PLACES.values())) == len(CITIES)
    segments = [[PLACES[city] for city in link] for link in LINKS]
    segments = [(a, b) for a, b in segments if abs(a[0] - b[0]) < 6]
    assert len(segments) == len(LINKS) - 3  # the Pacific's

    def side(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    for a, b in segments:
        on_it = [
            place for place in PLACES.values() if not side(a, b, place) and min(a, b) < place < max(a, b)
        ]
        assert on_it == []
        assert not any(side(a, b, c) * side(a, b, d) < 0 > side(c, d, a) * side(c, d, b) for c, d in segments)


@pytest.mark.parametrize("width", [78, 80, 96, 110, 130, 200])
def test_no_city_is_lost_and_pieces_stand_under_their_city(width):
    text = printed(Map(GAME), width, 30)
    assert [city for city in CITIES if short_name(city, GAME) not in text and city not in text] == []
    assert "■■■@M" in under(text, "Cairo" if "Cairo" in text else "Cai")
    assert "■@S" in under(text, "Lima" if "Lima" in text else "Lim")
    assert "⌂Atl" in text


def test_every_cube_and_pawn_of_a_game_is_on_the_smallest_map():
    for position in positions(3, 5)[::12]:
        lines = printed(Map(position), 78).splitlines()
        assert len(lines) <= MIN_HEIGHT
        board = "".join(lines[:17])
        foreign = sum(int(letter) for letter in board if letter.isdecimal())
        assert board.count("■") + foreign == sum(count for *_, count in position.cubes.items())
        assert board.count("@") == len({player.city for player in position.players})


def test_a_plan_and_foreign_cubes_read_without_colour():
    position = table(cubes={"paris": 1, ("paris", Color.BLACK): 2})
    text = printed(Map(position, [(City.ATLANTA, City.WASHINGTON), (City.WASHINGTON, City.SYDNEY)]))
    assert "Atl━━━Was" in text
    assert "»1" in under(text, "Was")
    assert "»2" in under(text, "Syd→")
    assert "■2K" in under(text, "Par")


def test_wide_letters_and_shared_initials_keep_the_grid():
    names = dict.fromkeys(CITIES, "東京都市")
    lines = printed(Map(replace(GAME, local_names=names, seat_names={0: "Ana", 1: "Ali"})), 78).splitlines()
    assert max(map(cell_len, lines)) <= 78
    assert "".join(lines).count("東京") >= len(CITIES)
    assert "@1 Ana  @2 Ali" in lines[-1]
