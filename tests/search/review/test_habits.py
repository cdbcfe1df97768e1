import pytest

from pandemic_data.formats.notation import parse_entry
from pandemic_data.rules import apply
from pandemic_search.review.habits import Fault, Habit, costliest_habits, habit_of
from support import player, table

POSITION = table(
    player("scientist", "atlanta", "paris london essen milan tokyo lima airlift"),
    player("medic", "atlanta", "chicago"),
    cubes={"atlanta": 1, "miami": 3},
)
MEETING = table(
    player("scientist", "chicago", "paris"), player("medic", "atlanta", "atlanta"), cubes={"chicago": 2}
)
WALK = "drive washington, drive new-york, drive montreal, drive washington"


def line(position, text):
    moves = []
    for entry in text.split(", "):
        moves.append(parse_entry(entry, position))
        position = apply(position, moves[-1])
    return tuple(moves)


@pytest.mark.parametrize(
    ("position", "played", "best", "habit"),
    [
        (POSITION, WALK, "cure paris london essen milan", Habit.LATE_CURE),
        (
            POSITION,
            "direct tokyo, direct lima, direct paris",
            "drive miami, treat yellow",
            Habit.NEEDLESS_FLIGHT,
        ),
        (POSITION, "drive chicago", WALK, Habit.IDLE_ACTIONS),
        (POSITION, "treat blue, drive chicago", "drive miami, treat yellow", Habit.FULL_CITY),
        (POSITION, f"airlift medic cairo, {WALK}", WALK, Habit.EARLY_EVENT),
        (POSITION, WALK, f"airlift medic cairo, {WALK}", Habit.HELD_EVENT),
        (POSITION, "drive chicago", "direct tokyo", Habit.SLOW_TRAVEL),
        (POSITION, "treat blue", "drive chicago", Habit.NEEDLESS_TREAT),
        (POSITION, "drive chicago", "treat blue", Habit.MISSED_TREAT),
        (POSITION, "drive chicago", "drive washington", None),
        (MEETING, "treat blue, treat blue", "drive atlanta, take medic atlanta", Habit.TREAT_OVER_HANDOVER),
        (MEETING, "drive atlanta, drive miami", "drive atlanta, take medic atlanta", Habit.MISSED_HANDOVER),
        (MEETING, "drive montreal", "drive atlanta", Habit.MISSED_MEETING),
    ],
)
def test_a_fault_is_named_by_its_plainest_difference(position, played, best, habit):
    assert habit_of(position, line(position, played), line(position, best)) is habit


def test_habits_are_ranked_by_their_whole_cost():
    faults = [
        Fault(9, 90, 0, 0.06, Habit.FULL_CITY),
        Fault(4, 40, 1, 0.10, Habit.LATE_CURE),
        Fault(5, 50, 0, 0.50, None),
        Fault(2, 20, 1, 0.05, Habit.FULL_CITY),
    ]
    ranked = [(each.habit, round(each.cost, 2), each.turn_numbers) for each in costliest_habits(faults)]
    assert ranked == [(Habit.FULL_CITY, 0.11, [2, 9]), (Habit.LATE_CURE, 0.10, [4])]
