"""Positions in which routes once misled, asked as a table would ask."""

from pathlib import Path

import pytest

from pandemic_advisor.json_output.advice import advice_json
from pandemic_advisor.session.advice.adviser import Adviser
from pandemic_data.formats.log import replay
from pandemic_data.model.board import Color
from pandemic_data.model.entries import Pass
from pandemic_data.model.moves import Forecast
from pandemic_data.model.position import Pile
from pandemic_search.advice import Budget
from pandemic_search.routes.planner import plan_route
from showing import said
from support import after, player, table

CASES = Path(__file__).parents[2] / "search" / "routes" / "cases"
MIDGAME = Path(__file__).parents[3] / "examples" / "midgame.log"


def opened(path):
    return replay(path.read_text(encoding="utf-8"))


@pytest.fixture
def adviser():
    return Adviser(Budget(nodes=5000, threads=1), background=False)


def test_the_route_the_next_steps_and_expects_are_one_story(adviser):
    position = opened(MIDGAME).decision
    answer = adviser.advise(position)
    found = advice_json(answer)
    route = found["route"]
    named = [(step["card"], step["turn_number"]) for step in route["handovers"]]
    named += [(step["color"], step["turn_number"]) for step in route["cure_steps"]]
    coming = [(what, turn - 8) for what, turn in named if 8 < turn <= 11]
    steps = [(step.get("card") or step["color"], step["within"]) for step in found["next_steps"]]
    assert steps and sorted(steps) == sorted(coming)
    assert found["plans"][0]["expects"] == found["next_steps"]
    assert route["turns"][0]["moves"] == found["plans"][0]["moves"]
    assert len(route["turns"]) <= 3 * len(position.players)
    assert adviser.routes.route(position).route == answer.route


def test_the_table_is_held_to_the_route_that_it_was_last_given(adviser):
    game = opened(MIDGAME)
    answer = adviser.advise(game.decision, game.steps)
    assert answer.guidance.promises

    def promised(entries):
        played = game
        for entry in entries:
            played = played.then(entry)
        return adviser.routes.promised(played.decision, played.steps)

    assert promised(answer.best.plan.moves) == [*answer.guidance.promises]
    assert [promise.plan_played for promise in promised([Pass()])] == [False] * len(answer.steps)
    assert promised([]) == []


def test_a_route_takes_the_near_cure_first_and_is_the_same_each_time():
    position = opened(CASES / "long-route.log").decision
    route = plan_route(position)
    assert (route.cures[0].color, route.cures[0].turn_number) == (Color.BLUE, 12)
    assert len(route.turns) <= 12 and not route.timed_out
    assert plan_route(position) == route


def test_a_player_who_has_to_stay_is_told_so(adviser):
    text = said(adviser.routes.route(opened(CASES / "must-stay.log").decision, Color.RED))
    assert "The Researcher waits in Atlanta" in text and "3 Researcher stay in Atlanta" in text


def test_a_certain_win_is_said_with_every_turn(adviser):
    answer = adviser.advise(opened(CASES / "certain-win.log").decision)
    assert advice_json(answer)["plans"][0]["certain"]
    assert answer.best.reason.startswith("The win is certain: the Medic cures red next turn")
    assert answer.news[0].startswith("Turn 24, Medic:") and "cure red" in answer.news[0]


def test_a_certain_win_says_when_its_forecast_is_due(adviser):
    players = (
        player("dispatcher", "lima", "forecast"),
        player("scientist", "cairo", "algiers baghdad moscow delhi"),
    )
    position = table(
        *players,
        stations="cairo",
        cured={Color.BLUE, Color.RED, Color.YELLOW},
        outbreaks=7,
        cubes={"tokyo": 3},
        top=["tokyo paris london milan essen madrid"],
        piles=(Pile(6, 0),),
        epidemics_drawn=4,
    )
    answer = adviser.advise(position)
    assert answer.news[0] == "This turn, after the draw play Forecast and ask for the order."
    assert advice_json(answer)["route"]["turns"][0]["forecast"]
    drawn = adviser.advise(after(position, "pass", "draw unknown unknown")).best.plan
    assert drawn.certain and drawn.moves == (Forecast(),)


def test_a_win_that_one_bottom_card_could_stop_is_not_called_certain(adviser):
    answer = adviser.advise(opened(CASES / "stored-quiet-night.log").decision)
    assert not any(row.plan.certain for row in answer.rows)
