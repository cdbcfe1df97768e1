from pandemic_advisor.wording.names import name, seat_and_role, seat_name, short_name, who
from pandemic_advisor.wording.text import moves_words
from pandemic_data.model import moves as m
from pandemic_data.model.board import City, Edition, Role
from support import player, table

TABLE = table(
    player("dispatcher"),
    player("medic"),
    player("scientist"),
    edition=Edition.FIRST,
    local_names={Role.MEDIC: "Sanitäter", City.MILAN: "Mailand"},
    seat_names={2: "Ana"},
)


def test_things_have_the_names_of_the_edition_on_the_table():
    cities = (City.MILAN, City.MONTREAL, City.SANTIAGO)
    assert [name(city, TABLE) for city in cities] == ["Mailand", "Toronto", "Santiago"]
    assert [short_name(city, TABLE) for city in cities] == ["Mai", "Tor", "Sant"]


def test_a_player_goes_by_their_own_name_or_else_by_their_role():
    forms = (who, seat_name, seat_and_role)
    assert [form(TABLE, 1) for form in forms] == ["the Sanitäter", "Sanitäter", "Sanitäter"]
    assert [form(TABLE, 2) for form in forms] == ["Ana", "Ana", "Ana (Scientist)"]


def test_moves_use_those_names():
    moves = [m.Join(1, City.MILAN), m.Join(2, City.MILAN), m.Give(2, City.MILAN)]
    assert moves_words(moves, TABLE) == "dispatch the Sanitäter and Ana to Mailand, give Mailand to Ana"


def test_a_run_of_handovers_names_the_partner_once():
    moves = [m.Give(2, City.MILAN), m.Give(2, City.LIMA), m.Take(2, City.PARIS)]
    assert moves_words(moves, TABLE) == "give Mailand and Lima to Ana, take Paris from Ana"
