import pytest

from pandemic_data.model.position import Phase


@pytest.mark.parametrize("line", ["?", "advise", "What should I do this turn?", "what should we do"])
def test_the_ways_to_ask(prompt, line):
    assert "outbreak" in prompt().enter(line)


def test_a_number_plays_that_plan_as_it_was_shown(prompt):
    table = prompt()
    table.refuse("1")
    table.enter("?")
    start, known = table.game.decision, len(table.game.steps)
    plan = table.session.adviser.plan(start, 2)
    table.enter("2")
    assert [step.entry for step in table.game.steps[known:]][: len(plan)] == list(plan)
    assert (table.position.phase, table.position.actions_left) == (Phase.ACTIONS, 0)
    table.enter("u")
    assert table.position == start


def test_an_idea_is_scored_without_being_played(prompt):
    table = prompt()
    before = table.game
    assert "drive to chicago, treat blue" in table.enter("try chi t p").lower()
    assert table.game is before
    assert "actions, events and discards" in table.refuse("try set cai 1")


@pytest.mark.parametrize(
    ("line", "part"),
    [
        ("risk", "Expected outbreaks"),
        ("threat", "Cairo"),
        ("route blue sci", "Scientist"),
        ("meet sci", "Atlanta"),
    ],
)
def test_other_questions(prompt, line, part):
    assert part in prompt().enter(line)


def test_a_question_in_the_set_up_says_what_is_awaited(prompt):
    assert "player 1" in prompt("5", log="").refuse("?")


def test_the_warning_about_a_cure_can_be_turned_off(prompt):
    spent = "set player discard alg bag cai che del ist kar kol"
    assert "impossible" in prompt(spent).enter("f mos")
    assert "impossible" not in prompt(spent, "warnings off cures").enter("f mos")
