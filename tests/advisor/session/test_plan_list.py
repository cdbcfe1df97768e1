"""Numbers and verdicts, on advice written out here so that each gap is known."""

import pytest

from pandemic_advisor.session.adviser import urgent_events
from pandemic_advisor.session.plan_list import Sheet
from pandemic_advisor.terminal.views.plans import PlansView, verdict
from pandemic_data.errors import NoAnswerError
from pandemic_data.model import moves as m
from pandemic_data.model.board import City, Color, Event
from pandemic_search.advice import Advice, Plan
from showing import said
from support import player, table

START = table(player("medic", "atlanta", "one-quiet-night"), player("scientist"), cubes={"atlanta": 1})
CHICAGO, MIAMI, WASHINGTON = ((m.Drive(0, city),) for city in (City.CHICAGO, City.MIAMI, City.WASHINGTON))
TREAT, QUIET = (m.Treat(Color.BLUE),), (m.OneQuietNight(),)


def advice(*scored, margin=0.01, positions=100):
    plans = tuple(Plan(moves, win, margin * bool(i), 0.1) for i, (moves, win) in enumerate(scored))
    return Advice(plans, (), 1, positions, 0.02)


def show(sheet, *scored):
    sheet.shown = sheet.rank(advice(*scored))
    return sheet.shown


def test_plans_keep_their_numbers_and_a_new_best_is_announced():
    sheet = Sheet(START, timed=False)
    show(sheet, (CHICAGO, 0.6), (MIAMI, 0.5), (WASHINGTON, 0.4))
    answer = show(sheet, (TREAT, 0.7), (MIAMI, 0.6), (CHICAGO, 0.5))
    assert [row.number for row in answer.rows] == [4, 2, 1]
    assert said(PlansView(answer)).startswith("More thought now prefers plan 4 to plan 1.")
    assert sheet.row(3).plan.moves == WASHINGTON


def test_the_same_moves_in_another_order_stay_as_first_shown():
    sheet = Sheet(START, timed=False)
    show(sheet, (TREAT + QUIET, 0.6))
    answer = show(sheet, (QUIET + TREAT, 0.7))
    assert (answer.best.number, answer.best.plan.moves, answer.best.plan.win) == (1, TREAT + QUIET, 0.7)


def test_only_plans_within_the_margin_are_too_close():
    sheet = Sheet(START, timed=False)
    answer = show(sheet, (CHICAGO, 0.6), (MIAMI, 0.595), (WASHINGTON, 0.57))
    assert "Plans 1 and 2 are too close to call." in said(PlansView(answer))
    assert verdict(sheet.row(2), sheet).startswith("Too close to call against plan 1")
    assert verdict(sheet.row(3), sheet) == "3.0 ±1.0 points behind plan 1 (win 60%, outbreak 10%)."


def test_an_idea_leaves_the_first_numbers_free_and_does_not_give_the_best_away():
    sheet = Sheet(START, timed=False)
    scored = advice((CHICAGO, 0.6), (MIAMI, 0.5))
    row = sheet.add_idea(scored.plans[1], scored)
    assert row.number == 4
    assert "behind the best plan" in verdict(row, sheet)
    with pytest.raises(NoAnswerError, match="no plan 1, only 4"):
        sheet.row(1)


def test_a_shown_plan_is_beaten_only_by_deeper_thought_and_beyond_the_margin():
    sheet = Sheet(START, timed=False)
    show(sheet, (CHICAGO, 0.6), (MIAMI, 0.5))
    assert sheet.beaten(advice((MIAMI, 0.65), (CHICAGO, 0.6), positions=900))
    assert not sheet.beaten(advice((MIAMI, 0.605), (CHICAGO, 0.6), positions=900))
    assert not sheet.beaten(advice((MIAMI, 0.65), (CHICAGO, 0.6), positions=50))


def test_an_event_is_urgent_only_if_keeping_it_is_clearly_worse():
    assert urgent_events(advice((QUIET, 0.6), (TREAT, 0.5))) == [Event.ONE_QUIET_NIGHT]
    assert urgent_events(advice((QUIET, 0.6), (TREAT, 0.595), (MIAMI, 0.4))) == []
    assert urgent_events(advice((TREAT, 0.6), (QUIET, 0.5))) == []
