import pytest

from pandemic_data.errors import IllegalError
from pandemic_data.model import moves as m
from pandemic_data.model.board import City, Color, Event
from pandemic_search.explain import Approach, Collection, Treated, effects, meetings_set_up
from pandemic_search.routes.route import Handover, Route
from support import cities, player, table

# With no epidemic to come, two of the four top cards are flipped: each has a chance of a half.
CALM = {"top": ["cairo lima osaka essen"], "epidemics_drawn": 1, "cards_left": 38, "epidemics": 4}


def test_treating_a_full_city_removes_its_risk():
    position = table(player("researcher", "cairo"), player("scientist"), cubes={"cairo": 3}, **CALM)
    facts = effects(position, [m.Treat(Color.BLACK)])
    assert facts.treated == (Treated(City.CAIRO, Color.BLACK, 3, 2),)
    assert facts.risk_before.cities[City.CAIRO] == pytest.approx(0.5)
    assert facts.risk_after.outbreak == 0


def test_a_card_taken_counts_for_its_new_hand():
    position = table(player("scientist", "cairo", "delhi tehran"), player("medic", "cairo", "cairo"))
    facts = effects(position, [m.Take(1, City.CAIRO)])
    assert facts.gathered == (Collection(Color.BLACK, 0, held=3, needed=4),)
    assert facts.spent == ()


def test_a_flight_sets_a_cure_back_only_from_the_best_hand():
    position = table(player("medic", "atlanta", "cairo delhi lima"), player("scientist", "atlanta", "miami"))
    assert effects(position, [m.DirectFlight(0, City.LIMA)]).set_back == ()
    facts = effects(position, [m.DirectFlight(0, City.CAIRO)])
    assert [(hand.color, hand.missing) for hand in facts.set_back] == [(Color.BLACK, 4)]
    assert facts.spent == (City.CAIRO,)


def test_the_cards_of_a_cure_are_not_counted_as_spent():
    hand = "cairo delhi tehran moscow"
    position = table(
        player("scientist", "atlanta", hand, "airlift"), player("medic", "cairo"), cubes={"cairo": 2}
    )
    facts = effects(position, [m.Cure(tuple(cities(hand))), m.Airlift(0, City.LIMA)])
    assert (facts.cured, facts.eradicated) == ((Color.BLACK,), (Color.BLACK,))
    assert facts.spent == (Event.AIRLIFT,)


def test_only_a_pawn_that_comes_nearer_approaches():
    position = table(
        player("scientist", "montreal", "cairo delhi tehran moscow"), player("medic"), cubes={"miami": 3}
    )
    nearer = effects(position, [m.Drive(0, City.WASHINGTON)])
    assert nearer.to_cure == (Approach(0, City.ATLANTA, 1),)
    assert nearer.to_treat == (Approach(0, City.MIAMI, 1),)
    away = effects(position, [m.Drive(0, City.NEW_YORK)])
    assert away.to_cure == away.to_treat == ()


def test_the_quarantine_specialist_guards_a_neighbour():
    position = table(player("quarantine-specialist", "paris"), player("medic"), cubes={"cairo": 3}, **CALM)
    assert effects(position, [m.Drive(0, City.ALGIERS)]).guarded == (City.CAIRO,)


def test_a_meeting_is_set_up_only_by_moves_that_help_it():
    position = table(player("medic", "paris", "cairo"), player("scientist", "riyadh"))
    soon, late = (Handover(City.CAIRO, 0, 1, City.CAIRO, number, 1) for number in (2, 6))
    route = Route((), handovers=(soon, late))
    assert meetings_set_up(position, [m.Drive(0, City.ALGIERS)], route) == (soon,)
    assert meetings_set_up(position, [m.Drive(0, City.LONDON)], route) == ()


def test_moves_that_cannot_be_played_are_refused():
    with pytest.raises(IllegalError):
        effects(table(), [m.Drive(0, City.TOKYO)])
