"""The live page in a real browser, at a phone's size and a laptop's."""

import warnings
from pathlib import Path

import pytest

from pandemic_advisor.bench.keystrokes import SHORT
from pandemic_advisor.bench.sharing import tapped
from pandemic_data.formats.log import replay
from pandemic_data.model.moves import Arrange

browsing = pytest.importorskip(
    "browsing", reason="THE LIVE PAGE WAS NOT TRIED: Playwright is missing", exc_type=ImportError
)

SHORT_GAME = Path(__file__).parents[1] / "games" / "4-players-5-epidemics-2.log"

CRAMPED = """() => {
  const wide = [document.documentElement, document.querySelector("main"), document.querySelector("#side")]
    .filter((pane) => pane.scrollWidth > pane.clientWidth).map((pane) => pane.tagName);
  const small = [...document.querySelectorAll("button")]
    .filter((button) => button.offsetWidth && Math.min(button.offsetWidth, button.offsetHeight) < 44);
  return [...wide, ...small.map((button) => button.textContent)];
}"""


@pytest.fixture(scope="module")
def browser():
    if not browsing.CHROMIUM:
        why = "THE LIVE PAGE WAS NOT TRIED: put chromium on PATH, or name it in PANDEMIC_ADVISOR_CHROMIUM"
        warnings.warn(why, stacklevel=1)
        pytest.skip(why)
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture
def screen(browser):
    opened = []

    def open_screen(table, size=browsing.PHONE):
        opened.append(browsing.Screen(browser, table.url, size))
        return opened[-1]

    yield open_screen
    for each in opened:
        each.context.close()
        assert not each.errors


@pytest.mark.parametrize("size", [browsing.PHONE, browsing.LAPTOP], ids=["phone", "laptop"])
def test_a_whole_game_tapped_gives_the_same_log_as_typed(shared, prompt, screen, size):
    game = replay(SHORT_GAME.read_text(encoding="utf-8"))
    table, typist = shared(log=""), prompt(log="")
    table.server.guard.rate.allows = lambda _: True  # this taps faster than any hand
    phone = screen(table, size)
    for taps in tapped(game):
        assert phone.page.evaluate(CRAMPED) == []
        phone.tap(*taps.path)
        for entry in taps.entries:
            typist.enter("for " * isinstance(entry, Arrange) + SHORT.entry(entry, typist.game.position))
    phone.wait_for("Review the game")
    assert table.position == game.position
    assert table.path.read_bytes() == typist.path.read_bytes()


def test_a_double_tap_enters_once_though_the_next_screen_has_the_same_button(shared, screen):
    table = shared("set turn scientist", "chi")
    phone, before = screen(table), len(table.game.steps)
    phone.tap("treat blue")
    phone.page.locator('[data-key="treat blue"]').tap()
    phone.settle()
    assert len(table.game.steps) == before + 1
    phone.tap("treat blue")
    assert len(table.game.steps) == before + 2


def test_a_half_made_entry_outlasts_advice_but_not_another_screens_entry(shared, screen):
    table = shared("p")
    phone, laptop = screen(table), screen(table, browsing.LAPTOP)
    phone.tap("paris")
    table.enter("hint")
    phone.page.locator("#advice .answer").wait_for(state="attached")
    assert "second card" in phone.page.inner_text("#pad h2")
    laptop.tap("lima", "draw lima tokyo")
    phone.wait_for("Infection card 1 of 2")
    assert phone.page.inner_text("#notice") == "The game has moved on."


def test_a_phone_says_when_it_is_out_of_touch_and_catches_up_by_itself(shared, screen):
    table = shared()
    phone = screen(table)
    phone.context.set_offline(True)
    phone.wait_for("Out of touch")
    table.enter("chi")
    phone.context.set_offline(False)
    phone.wait_for("Drive to Chicago")
    assert phone.page.get_by_text("Out of touch").is_hidden()
    table.enter("share off")
    phone.wait_for("Sharing has ended")


def test_a_plan_takes_two_taps_and_a_city_can_be_tapped_on_the_map(shared, screen):
    table = shared()
    phone = screen(table)
    phone.press(phone.page.locator('[data-spot="WASHINGTON"]'))
    assert table.game.lines[-1] == "drive washington"
    phone.tap_words("Plans")
    table.session.questions.wait()
    phone.wait_for("Plan 1")
    assert phone.page.evaluate(CRAMPED) == []
    phone.tap_words("We played this")
    phone.wait_for("The first card drawn")
    assert table.game.steps[-1].advised
