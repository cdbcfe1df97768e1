import io
import json
import re
import shutil
import subprocess
import threading
from dataclasses import replace
from functools import cache
from html import unescape

import pytest
from typer.testing import CliRunner

import pandemic_advisor
from pandemic_advisor.cli.commands import app
from pandemic_advisor.session.review_question import review_game
from pandemic_advisor.terminal.views.review import ReviewView
from pandemic_advisor.web import drawing
from pandemic_advisor.web.review_page import render
from pandemic_advisor.wording import story
from pandemic_advisor.wording.text import make_console, use_names
from pandemic_data.errors import PandemicError
from pandemic_data.formats.log import replay
from pandemic_data.model import moves as m
from pandemic_data.model.board import City, Color, Role
from pandemic_data.model.position import Result
from pandemic_search.advice import Budget
from pandemic_search.review.analysis import review
from pandemic_search.review.findings import Verdict
from support import OPENING

QUICK = Budget(nodes=1500, threads=1, routes=False)
GAME = OPENING + (
    "direct manila\ndirect moscow\ndraw sydney milan\ninfect bogota kolkata\n"
    "drive chicago\ntreat blue\ndraw epidemic paris\nepidemic lagos\ninfect cairo tokyo\n"
    "set cubes lima 3\ndrive miami\n"
)
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@cache
def found():
    return review(replay(GAME), QUICK)


@pytest.fixture(autouse=True)
def standard_names():
    yield
    use_names({})


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "game.log"
    path.write_text(GAME)
    return path


def shown(view, width=80):
    console = make_console(file=io.StringIO(), width=width)
    console.print(view)
    return console.file.getvalue()


def command(*words):
    return CliRunner().invoke(app, ["review", *map(str, words), "--nodes", "1500", "--threads", "1"])


@pytest.mark.parametrize("width", [40, 80])
def test_the_terminal_view_has_each_part(width):
    text = " ".join(shown(ReviewView(found()), width).split())
    for part in (
        "Unfinished on turn 3",
        "remainder",
        "100%",
        "Turn 1, Medic:",
        "Played Fly to Manila, fly to Moscow, pass Better",
        "Why It ",
        "Unluckiest cards",
        "Dispatcher cost 0.0",
        "line 17: the table was corrected",
        "line 18: the log ends in the middle",
    ):
        assert part in text


@pytest.mark.parametrize("width", [40, 80])
def test_the_chart_has_a_bar_of_the_right_height_for_each_turn(width):
    turn = replace(found().turns[0], verdicts=())
    turns = tuple(replace(turn, win=win) for win in (1.0, 0.5, 0.1, 0.0) * 7)
    rows = shown(ReviewView(replace(found(), turns=turns)), width).partition("began\n")[2].splitlines()[:6]
    step = 1 if width == 40 else 2
    bars = ["".join(row.ljust(width)[5 + i * step] for row in rows[:5]) for i in range(28)]
    assert bars == ["█████", "  ▄██", "    ▄", "     "] * 7
    assert rows[5].startswith("turn 1") and rows[5].endswith("end")


@pytest.mark.parametrize(
    ("result", "cost", "luck", "words"),
    [
        (Result.OUTBREAKS, 0.05, -0.6, "Lost to outbreaks on turn 3: it was mostly the cards."),
        (Result.CUBES, 0.6, 0.1, "Out of cubes on turn 3: it was mostly the decisions."),
        (Result.CARDS, 0.3, -0.3, "Out of cards on turn 3: it was both the cards and the decisions."),
        (Result.WON, 0.3, 0.6, "Won on turn 3: the cards made up for the slips."),
        (Result.WON, 0.02, 0.2, "Won on turn 3: sound play."),
    ],
)
def test_the_headline_blames_the_larger_part(result, cost, luck, words):
    turn = found().turns[0]
    turn = replace(
        turn, verdicts=(replace(turn.verdicts[0], gap=cost),), luck=(replace(turn.luck[0], change=luck),)
    )
    game = replace(found(), turns=(turn,), skipped=(), last=replace(found().last, result=result))
    assert story.headline(game) == words


def test_why_tells_only_what_the_two_lines_do_not_share():
    shared = (m.Drive(0, City.CHICAGO), m.Treat(Color.BLUE))
    wasteful = (*shared, m.DirectFlight(0, City.MANILA))
    why = story.why(Verdict(replay(OPENING).position, 8, wasteful, 0.5, shared, 0.05, 0.01))
    assert "keeps Manila in hand" in why
    assert "Chicago" not in why


def test_the_command_and_the_library_give_the_same_json(log):
    answer = json.loads(command(log, "--json").stdout)
    assert answer == pandemic_advisor.review_game(log, nodes=1500)
    first = answer["decisions"][0]
    assert {"turn_number", "played", "best", "cost", "margin", "label"} <= set(first)
    assert (first["turn_number"], first["line"], len(first["played"])) == (1, 8, 2)
    assert answer["cost"] == pytest.approx(sum(decision["cost"] for decision in answer["decisions"]))
    total = answer["opening"] + answer["luck"] - answer["cost"] + answer["remainder"]
    assert total == pytest.approx(answer["closing"])


def test_the_command_writes_the_page(log):
    page = log.with_name("page.html")
    assert "Costliest decisions" in command(log, "--html", page).stdout
    assert page.read_text(encoding="utf-8").count("<details") == 3


@pytest.mark.parametrize(
    ("name", "words"),
    [("game.log", "would overwrite"), ("nowhere/page.html", "no folder"), (".", "a folder")],
)
def test_a_page_that_cannot_be_written_is_refused_and_the_log_is_safe(log, name, words):
    error = command(log, "--html", log.parent / name).exception
    assert isinstance(error, PandemicError) and words in error.message
    assert log.read_text() == GAME


def test_a_position_or_a_bare_set_up_has_no_review(log):
    with pytest.raises(PandemicError, match="needs the game's log"):
        pandemic_advisor.review_game(pandemic_advisor.position(log))
    with pytest.raises(PandemicError, match="Nothing has been played"):
        pandemic_advisor.review_game(io.StringIO(OPENING))


def test_the_prompt_gets_a_bar_a_page_and_a_turn_to_retry(log):
    bars, page = [], log.with_name("page.html")
    view = review_game(replay(GAME), QUICK, html=page, progress=bars.append, stop=threading.Event())
    assert bars[0].endswith("] 0%") and bars[-2].endswith("#] 100%") and bars[-1] == ""
    assert f"`retry {found().costliest()[0].turn_number}`" in shown(view)
    assert page.exists()
    with pytest.raises(PandemicError, match="must end in"):
        review_game(replay(GAME), QUICK, html=log, progress=bars.append, stop=threading.Event())


def test_the_page_fetches_nothing_and_every_link_has_its_target():
    page = render(found())
    assert not re.search(r"<script|<link|<img|src=|https?:|@import", page)
    targets = re.findall(r'href="([^"]*)"|url\(([^)]*)\)', page)
    assert len(targets) > 10
    for target in map("".join, targets):
        assert page.count(f'id="{target.removeprefix("#")}"') == 1


def test_a_tables_own_names_stay_text():
    name = '<b onload="x">[red]{}&'
    use_names({City.MANILA: name, Role.MEDIC: name})
    page = render(found())
    assert "<b onload" not in page and name in unescape(page)
    assert f"Fly to {name}," in shown(ReviewView(found()))
    assert f"the {name} drew Sydney and Milan" == story.luck_words(found().luck[0])


def test_a_path_follows_each_pawn_and_crosses_the_pacific_at_the_edges():
    position = replay(OPENING).position
    moves = (m.Airlift(1, City.TOKYO), m.Drive(0, City.CHICAGO), m.Treat(Color.BLUE))
    assert drawing.legs(position, moves) == [(City.ATLANTA, City.TOKYO), (City.ATLANTA, City.CHICAGO)]
    assert len(list(drawing.arrows([(City.TOKYO, City.SAN_FRANCISCO)], 1))) == 2


PROBE = """<!DOCTYPE html><iframe src="page.html#turn-3" width="{width}" height="700" onload="
  const page = this.contentDocument, visible = kind =>
    [...page.querySelectorAll(kind)].filter(part => part.getBoundingClientRect().width > 0).length;
  const opened = page.querySelector('#turn-3').parentNode.open;
  page.querySelectorAll('details').forEach(turn => turn.open = true);
  document.body.textContent = JSON.stringify({
    opened,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    fetched: this.contentWindow.performance.getEntriesByType('resource').length,
    boards: visible('.board:not(.close-up) use[href$=world]'),
    close_ups: visible('.close-up'),
    played: visible('.leg.played'),
    better: visible('.leg.better'),
  })"></iframe>"""


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
@pytest.mark.parametrize("width", [320, 1100])
def test_the_page_in_a_browser(tmp_path, width):
    (tmp_path / "page.html").write_text(render(found()), encoding="utf-8")
    (tmp_path / "probe.html").write_text(PROBE.replace("{width}", str(width)))
    flags = (
        "--headless --no-sandbox --disable-background-networking --allow-file-access-from-files --dump-dom"
    )
    words = [
        CHROMIUM,
        *flags.split(),
        f"--user-data-dir={tmp_path}/profile",
        (tmp_path / "probe.html").as_uri(),
    ]
    dom = subprocess.run(words, capture_output=True, text=True, timeout=120, check=True).stdout
    seen = json.loads(re.search(r"<body>(\{.*\})", dom)[1])
    assert (seen["overflow"], seen["fetched"], seen["opened"]) == (0, 0, True)
    assert seen["boards"] >= 3 and seen["played"] == 3 and seen["better"] > 0
    assert bool(seen["close_ups"]) == (width == 320)
