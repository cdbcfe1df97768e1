import pytest

from pandemic_advisor.wording import hints
from pandemic_advisor.wording.reasons import reason
from pandemic_data.errors import NoAnswerError
from pandemic_data.model import moves as m
from pandemic_data.model.board import City, Color
from pandemic_data.model.position import Position
from pandemic_data.rules import has_choice
from pandemic_search.dealer import random_chooser
from showing import said
from support import after, cities, player, positions, table

CALM = {"top": ["cairo lima osaka essen"], "epidemics_drawn": 1, "cards_left": 38, "epidemics": 4}
BLACK = "cairo delhi tehran moscow"


def test_a_reason_gives_the_risk_removed():
    position = table(player("medic", "cairo"), player("scientist"), cubes={"cairo": 3}, **CALM)
    assert reason(position, [m.Treat(Color.BLACK)]) == (
        "Cuts the outbreak risk from 50% to 0%; clears 3 black from Cairo."
    )
    assert reason(position, []) == "Leaves the outbreak risk at 50%."


def test_a_win_needs_no_other_reason():
    position = table(
        player("scientist", "atlanta", BLACK), player("medic"), cured=[*list(Color)[:2], Color.RED]
    )
    assert reason(position, [m.Cure(tuple(cities(BLACK)))]) == "Finds the last cure and wins the game."


def test_a_discard_is_judged_by_the_best_hand_of_its_colour():
    start = table(player("medic", "atlanta", BLACK, "lima osaka"), player("scientist", "atlanta", "miami"))
    full = after(start, "draw paris essen")
    assert reason(full, [m.Discard(0, City.CAIRO)]) == "Drops the best hand to 3 of 5 black cards."
    assert reason(full, [m.Discard(0, City.LIMA)]) == "Spends Lima, outside the best hands for a cure."


def test_the_meeting_is_never_crowded_out():
    position = table(player("medic", "cairo"), player("scientist"), cubes={"cairo": 3, "riyadh": 3}, **CALM)
    moves = [m.Treat(Color.BLACK), m.Drive(0, City.RIYADH), m.Treat(Color.BLACK)]
    meeting = "sets up the hand-over of Riyadh from the Medic to the Scientist in Riyadh next turn"
    assert reason(position, moves, meeting) == f"Cuts the outbreak risk from 50% to 0%; {meeting}."


@pytest.mark.parametrize("seed", range(3))
def test_every_legal_line_has_one_sentence(seed):
    choose = random_chooser(seed)
    for position in filter(has_choice, positions(seed, players=2 + seed)[::3]):
        text = reason(position, choose(position))
        assert text[0].isupper()
        assert text.endswith(".")
        assert ". " not in text.replace("St. ", "")


def test_the_threat_names_the_city_and_its_chain_but_no_move():
    position = table(cubes={"cairo": 3, "algiers": 3}, outbreaks=6, **CALM)
    text = said(hints.threat(position))
    assert "The game may be lost before the next turn: 50%." in text
    assert "Cairo (3 black) may break out before the next turn: 50%." in text
    assert "it would chain to" in text
    assert "2 more outbreaks would lose the game." in text
    assert "drive" not in text


def test_the_goal_starts_with_the_nearest_cure():
    position = table(player("medic", "lima", "paris riyadh"), player("scientist", "miami", BLACK, "essen"))
    text = said(hints.goal(position))
    assert text.startswith("- Black: the Scientist has the cards, and is 1 move from Atlanta's station.")
    assert "Blue: the Scientist has 1 of 4 cards; the Medic holds 1." in text


@pytest.mark.parametrize("hint", [hints.threat, hints.goal])
def test_there_is_no_hint_before_the_game(hint):
    with pytest.raises(NoAnswerError, match="awaited"):
        hint(Position())
