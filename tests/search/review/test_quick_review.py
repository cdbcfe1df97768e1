from statistics import fmean

import pytest

from pandemic_data.formats.kinds import Practice
from pandemic_data.formats.log import ADVISED, replay
from pandemic_search.review.habits import Habit
from pandemic_search.review.quick_review import summarize
from pandemic_search.review.scale_fit import weakened_game
from support import HOUSE_TABLES, OPENING, played

CARELESS = "direct manila\ndirect moscow\ndraw sydney milan\ninfect bogota kolkata\n"
NEXT = "drive chicago\ntreat blue\ntreat blue\ntreat blue\n"


def test_a_careless_turn_is_charged_to_its_player():
    summary = summarize(replay(OPENING + CARELESS + NEXT + "name scientist Ana\n"))
    medic, scientist, *_ = summary.seats
    assert medic.cost > 0.05 and medic.cost > scientist.cost and summary.gain < 0
    assert (summary.faults[0].turn_number, summary.faults[0].habit) == (1, Habit.NEEDLESS_FLIGHT)
    assert summary.names == (None, "Ana", None, None)
    assert 0 < summary.share < 0.1
    assert summary.opening(20) < summary.opening(80)


def test_turns_from_a_plan_and_the_advisors_seats_are_left_out():
    text = OPENING + CARELESS + NEXT
    from_a_plan = replay(text.replace("direct manila", f"direct manila{ADVISED}"))
    for game in (from_a_plan, replay(text).with_kind(Practice(1, advisor=(0,)))):
        summary = summarize(game)
        assert (summary.advised_turns, summary.play.turns, summary.seats[0].cost) == (1, 1, 0)
        assert all(fault.turn_number == 2 for fault in summary.faults)


@pytest.mark.parametrize(("players", "epidemics", "hand"), HOUSE_TABLES[:3])
def test_house_rules(players, epidemics, hand):
    summary = summarize(played(1, players, epidemics, hand=hand))
    assert (summary.players, summary.epidemics, summary.share) == (players, epidemics, 1)


def test_weaker_players_err_more_and_gain_less():
    weak, strong = ([summarize(weakened_game(level, seed)) for seed in range(3)] for level in (10, 85))
    assert fmean(game.play.error_rate for game in weak) > fmean(game.play.error_rate for game in strong)
    assert sum(game.gain for game in weak) < sum(game.gain for game in strong)
