import pytest

from pandemic_advisor.session.replies import Reply
from pandemic_advisor.terminal.frame import Frame
from support import played

NAMES = ["Maximiliane Oberdorf", "Bo", "Zoë", "東京の友達", "Ana"]


@pytest.fixture
def five(prompt):
    """Five named players with full hands."""
    game = played(1, 5, 5, hand=7)
    game = game.until(next(step.line for step in game.steps if step.settled.turn_number == 3) + 1)
    for player, name in zip(game.position.players, NAMES, strict=True):
        game = game.then(f"name {player.role} {name}")
    return prompt(log=game.text)


def screen(table, line=None, width=80, height=23, replies=()):
    """The rows above the typed line."""
    frame = Frame(table.session)
    if line:
        table.enter(line)
    for reply in replies or table.heard:
        frame.show(reply)
    rows = ["".join(fragment[1] for fragment in row) for row in frame.draw(width, height)]
    assert len(rows) == height
    return rows


def has_the_table(rows):
    text = "\n".join(rows[:9])
    return (
        rows[0].startswith("Turn 3") and "Outbreak risk" in text and all(name[:4] in text for name in NAMES)
    )


def test_advice_leaves_the_turn_the_risk_and_the_hands(five):
    rows = screen(five, "?")
    assert has_the_table(rows)
    assert any(row.startswith("1 win") for row in rows)


def test_advice_that_is_too_long_is_paged_from_its_top(five):
    long = Reply([f"line {number}" for number in range(40)], typed="?", command="advise")
    rows = screen(five, replies=[long])
    assert has_the_table(rows)
    assert "line 0" in rows
    assert any("more: Enter" in row for row in rows)


def test_the_map_takes_the_whole_of_a_small_screen(five):
    rows = screen(five, "map")
    assert not has_the_table(rows)
    assert any("Syd→" in row for row in rows)
    assert not any("more: Enter" in row for row in rows)


def test_a_wide_screen_has_the_map_and_the_deck_beside_the_table(five):
    right = "\n".join(row[80:] for row in screen(five, width=160, height=44))
    assert "Syd→" in right
    assert "Still to draw" in right


def test_no_odds_are_shown_of_half_a_position(five):
    assert not any("risk" in row or "%" in row for row in screen(five, "cu 2"))
