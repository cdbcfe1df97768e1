from dataclasses import replace
from itertools import combinations, product

import pytest

from pandemic_data.model.board import City, Color
from pandemic_data.model.position import Phase, Pile
from pandemic_search.routes import cure_odds
from pandemic_search.routes.route import Share
from support import after, cities, player, table

SEVEN_BLUE = "london madrid milan essen montreal new-york washington"


def counted_chance(position, seat, count, blue, others):
    """Tries every place for the epidemics and for the blue cards."""
    tops = [sum(pile.size for pile in position.piles[:i]) for i in range(len(position.piles))]
    layouts = [
        combinations(range(top, top + p.size), p.epidemics)
        for top, p in zip(tops, position.piles, strict=True)
    ]
    players, first = len(position.players), position.turn + (position.phase is Phase.INFECT)
    draws = position.cards_left // 2
    mine = {i for i in range(2 * draws) if (first + i // 2) % players == seat and i // 2 + players <= draws}
    hits = []
    for epidemics in product(*map(list, layouts)):
        taken = {place for pile in epidemics for place in pile}
        places = [place for place in range(blue + others + len(taken)) if place not in taken]
        hits += (len(mine.intersection(chosen)) >= count for chosen in combinations(places, blue))
    return sum(hits) / len(hits)


@pytest.mark.parametrize(
    "piles", [(Pile(3, 0), Pile(4, 1), Pile(5, 1)), (Pile(11, 2),), (Pile(1, 1), Pile(9, 1))]
)
@pytest.mark.parametrize("phase", [Phase.ACTIONS, Phase.INFECT])
@pytest.mark.parametrize("roles", [("medic", "scientist"), ("medic", "scientist", "researcher")])
def test_draw_odds_equal_a_count_of_every_deck(piles, phase, roles):
    deck = cities("paris london madrid milan lima tokyo cairo delhi osaka airlift")
    position = replace(table(*map(player, roles)), player_deck=deck, piles=piles, phase=phase, turn=1)
    for seat, count in product(range(len(roles)), range(5)):
        expected = counted_chance(position, seat, count, blue=4, others=6)
        assert cure_odds.draw_chance(position, seat, Color.BLUE, count) == pytest.approx(expected, abs=1e-12)


def test_a_card_known_by_its_colour_is_held_and_not_to_be_drawn():
    position = table(player("medic", "atlanta", "unknown-blue"), player("researcher"))
    position = replace(position, player_deck=cities("paris london lima tokyo cairo"), piles=(Pile(4, 0),))
    assert cure_odds.missing(position, 0, Color.BLUE) == 4
    assert cure_odds.draw_chance(position, 0, Color.BLUE, 1) == pytest.approx(0.5)


def test_a_prospect_names_the_closest_player_and_the_cards():
    position = table(player("medic", "atlanta", "paris"), player("scientist", "lima", "london milan tokyo"))
    prospect = cure_odds.prospects(position)[0]
    assert (prospect.color, prospect.player, prospect.held, prospect.missing) == (Color.BLUE, 1, 2, 2)
    assert prospect.shares == (Share(City.PARIS, 0, 1),)
    assert set(prospect.keep) == cities("paris london milan")
    assert 0 < prospect.chance < prospect.chance_after < 1
    assert (prospect.unseen, prospect.spare) == (9, 8)


def test_the_flight_that_spoils_a_cure_is_noticed():
    position = table(
        player("medic", "atlanta", "paris tokyo"), player("researcher"), player_discard=SEVEN_BLUE
    )
    assert cure_odds.vital_cards(position) == {City.PARIS}
    assert cure_odds.can_be_won(position)
    assert cure_odds.spoiled_cures(position, after(position, "direct tokyo")) == ()
    flown = after(position, "direct paris")
    assert cure_odds.spoiled_cures(position, flown) == (Color.BLUE,)
    assert not cure_odds.can_be_won(flown)
    assert cure_odds.spoiled_cures(flown, after(flown, "direct tokyo")) == ()


def test_the_scientist_needs_one_card_fewer():
    position = table(player("medic", "atlanta", "paris"), player("scientist"), player_discard=SEVEN_BLUE)
    assert cure_odds.impossible_cures(after(position, "direct paris")) == ()


@pytest.mark.parametrize(("actions", "winnable"), [(2, True), (1, False)])
def test_too_few_actions_lose_the_game(actions, winnable):
    players = player("scientist", "paris", "london milan essen"), player("medic", "paris", "paris")
    position = table(
        *players,
        cured={Color.RED, Color.BLACK, Color.YELLOW},
        cards_left=1,
        epidemics_drawn=4,
        actions_left=actions,
    )
    assert cure_odds.can_be_won(position) is winnable
