"""The turn of the soonest cure, as the network is told it, against a count on the map. This turn is 0."""

from functools import cache

import pytest

from pandemic_data.model.board import COLOR_INDEX, Color
from pandemic_search.expectimax.candidates import gather
from pandemic_search.expectimax.thread_pool import ThreadPool
from pandemic_search.kernel.features.cures import NEVER
from pandemic_search.kernel.rules.convert import to_game
from pandemic_search.network.weights import shipped
from support import player, table

FOUR = "tokyo osaka seoul beijing"
CASES = {
    "a walk to the station": (0, [("medic", "los-angeles", f"{FOUR} manila"), ("archivist", "lima")]),
    "a walk that leaves no action": (2, [("medic", "santiago", f"{FOUR} manila"), ("archivist", "lima")]),
    "a station built with another colour's card": (
        0,
        [("medic", "santiago", f"{FOUR} manila lima"), ("archivist", "lima")],
    ),
    "a card short": (NEVER, [("medic", "atlanta", FOUR), ("researcher", "atlanta", "paris")]),
    "a card given anywhere": (0, [("medic", "atlanta", FOUR), ("researcher", "atlanta", "manila")]),
    # Taken with the first action, and then San Francisco, Chicago and Atlanta use up the turn.
    "a hand-over far from a station": (2, [("medic", "manila", FOUR), ("scientist", "manila", "manila")]),
    "the same with a station by event": (
        0,
        [("medic", "manila", FOUR), ("scientist", "manila", "manila government-grant")],
    ),
    # Santiago is five drives from Manila. The giver arrives and gives on turn 3, and the cure is on turn 4.
    "a giver far away": (4, [("medic", "manila", FOUR), ("scientist", "santiago", "manila")]),
    "the same with a flight by event": (
        2,
        [("medic", "manila", FOUR), ("scientist", "santiago", "manila airlift")],
    ),
    "a third player who sends one to the other": (
        1,
        [("dispatcher", "lagos"), ("operations-expert", "manila", FOUR), ("medic", "santiago", "manila")],
    ),
    "a flight from a station, paid with another card": (
        1,
        [("operations-expert", "atlanta", "bangkok paris"), ("medic", "bangkok", f"{FOUR} government-grant")],
    ),
    # The only card is the one to give. Bangkok is five drives away, so it is given on turn 2.
    "no card to pay for that flight": (
        3,
        [("operations-expert", "atlanta", "bangkok"), ("medic", "bangkok", f"{FOUR} government-grant")],
    ),
}


@cache
def pool():
    return ThreadPool(shipped())


def soonest(players, cards_left=20):
    position = table(
        *(player(*each) for each in players), cards_left=cards_left, epidemics_drawn=4, cured=["black"]
    )
    pool().evaluate_games(gather([to_game(position)]))
    return pool().lead["evaluator"]["work"]["cures"]["soonest"][COLOR_INDEX[Color.RED]]


@pytest.mark.parametrize("name", CASES)
def test_the_schedule_finds_the_turn_of_the_cure(name):
    turn, players = CASES[name]
    assert soonest(players) == turn


def test_no_schedule_is_made_early_in_a_game():
    assert soonest(CASES["a walk to the station"][1], cards_left=36) == NEVER
