"""The menus offer all that is possible, and nothing else."""

import random

import pytest

from pandemic_advisor.bench.sharing import tapped
from pandemic_advisor.grammar.catch_up import open_question
from pandemic_advisor.web.menus.menu import NotOfferedError, follow
from pandemic_advisor.web.menus.root import root_menu
from pandemic_advisor.web.scene import Scene
from pandemic_data import rules
from pandemic_data.formats.kinds import Practice
from pandemic_data.formats.log import Game, replay
from pandemic_data.formats.notation import parse_entry
from pandemic_data.model.board import COLOR_OF, City, Color
from pandemic_data.model.moves import Infect
from pandemic_data.model.position import Phase
from pandemic_data.rules.legal import legal_moves
from support import HOUSE_TABLES, OPENING, played

ASIDE = {"Correct…", "Catch up…"}
NOT_MOVES = {*ASIDE, "End the actions", "Hint", "Plans", "Route"}


def root(game):
    return root_menu(Scene(game, 0))


def labels(menu):
    return [button.label for button in menu.buttons]


def by_labels(game, *taps):
    """The menu or the line that these buttons lead to. "Treat/leaves 1" names a button's note too."""
    found = root(game)
    for tap in taps:
        does = next(b for b in found.buttons if tap in (b.label, f"{b.label}/{b.note}")).does
        found = does if isinstance(does, str) else does()
    return found


def every_line(menu, skip=NOT_MOVES):
    keys = [button.key for group in menu.at("pad") for button in group.buttons]
    assert len(set(keys)) == len(keys)
    for button in menu.buttons:
        if button.label not in skip:
            yield from [button.does] if isinstance(button.does, str) else every_line(button.does(), skip)


def games_so_far(game):
    return [game.until(step.line) for step in game.steps]


@pytest.mark.parametrize("seed", range(6))
def test_the_actions_offered_lead_to_exactly_the_positions_that_the_rules_allow(seed):
    acting = [
        game
        for game in games_so_far(played(seed, 2 + seed % 3))
        if game.position.phase is Phase.ACTIONS and game.position.actions_left
    ]
    for game in acting[::3]:
        position = game.position
        lines = [line for line in every_line(root(game)) if line.count("treat") < 2]
        offered = [rules.apply(position, parse_entry(line, position)) for line in lines]
        allowed = [rules.apply(position, move) for move in legal_moves(position)]
        assert set(offered) == set(allowed)


@pytest.mark.parametrize(("players", "epidemics", "hand"), [(4, 5, None), *HOUSE_TABLES])
def test_tapping_at_random_never_enters_what_the_rules_refuse_and_reaches_an_end(
    prompt, players, epidemics, hand
):
    rng = random.Random(players * epidemics)
    taps = "House rules…", f"{epidemics} epidemics", f"{players} player{'s' * (players > 1)}", "Start"
    table = prompt(by_labels(Game(), *taps), log="")
    table.session.save = lambda: None
    while not table.position.result:
        found = root(table.game)
        if hand is not None and not table.position.players:
            found = by_labels(table.game, str(hand))
        while not isinstance(found, str):
            buttons = [b for g in found.at("pad") for b in g.buttons if b.label not in ASIDE]
            does = rng.choice(buttons).does if buttons else lambda: root(table.game)
            found = does if isinstance(does, str) else does()
        table.enter(found, shared=True)
    assert (len(table.position.players), table.position.epidemics) == (players, epidemics)
    assert hand in (None, table.position.ruleset.hand)


def test_well_played_games_can_be_tapped_to_their_ends(whole_games):
    for log in whole_games[::5]:
        game = replay(log)
        assert sum(len(taps.entries) for taps in tapped(game)) >= len(game.steps) - 1


def test_the_draw_offers_an_epidemic_only_where_the_piles_allow_and_nothing_else_where_they_demand():
    game = replay(OPENING + "pass")
    assert "Epidemic" in labels(root(game))
    assert "Epidemic" not in labels(by_labels(game, "Epidemic"))
    assert not {"Moscow", "Paris"} & set(labels(by_labels(game, "Paris")))
    last_of_pile = game.then("set cards-left 42")
    assert labels(by_labels(last_of_pile, "Paris")) == ["Epidemic"]
    assert by_labels(last_of_pile, "Paris", "Epidemic") == "draw paris epidemic"


def test_after_an_epidemic_only_the_shuffled_cards_are_offered_and_resilient_population_comes_first():
    game = replay(OPENING + "draw epidemic resilient-population\nepidemic sydney")
    before_shuffle, cards = root(game).at("pad")[:2]
    assert [button.label for button in before_shuffle.buttons] == ["Resilient Population"]
    assert {parse_entry(button.does, game.position) for button in cards.buttons} == {
        Infect((city,)) for city in game.context.infection_discard
    }
    assert by_labels(game, "Resilient Population", "Sydney") == "resilient-population sydney"


def test_treating_several_times_is_one_tap_and_a_cure_with_a_card_to_spare_asks_which_is_kept():
    game = replay(
        OPENING
        + "set turn scientist\nset cubes atlanta 3\nset hand scientist paris milan essen london madrid"
    )
    assert by_labels(game, "Treat 3 times") == "treat blue treat blue treat blue"
    assert by_labels(game, "Cure blue", "Milan") == "cure essen london madrid paris"


def test_a_forecast_is_put_in_order_at_once_or_named_first_for_advice():
    game = replay(OPENING + "set hand medic forecast\nforecast")
    six = "Lagos", "Osaka", "Milan", "Madrid", "Moscow", "Sydney"
    assert by_labels(game, *six) == "forecast lagos osaka milan madrid moscow sydney"
    seen = game.then(by_labels(game, "Name them as found…", *six))
    assert {*labels(by_labels(seen, "Lagos"))} == {*six[1:]}


@pytest.mark.parametrize(
    ("hand", "taps", "line"),
    [
        ("unknown", ["Sydney", "Sydney"], "direct sydney"),
        ("unknown-blue", ["Atlanta", "Charter…", "Lima"], "charter lima"),
        ("unknown", ["One Quiet Night", "One Quiet Night"], "one-quiet-night by medic"),
        ("unknown " * 8, ["Lima", "Lima"], "discard medic lima"),
        (
            "paris milan essen unknown unknown-blue",
            ["Chicago", "Use a hidden card…", "Medic", "Montreal", "Cure blue"],
            "cure chicago essen milan montreal paris",
        ),
    ],
)
def test_a_hidden_card_is_named_and_then_played(hand, taps, line):
    game = replay(OPENING + f"set hand medic {hand}")
    assert by_labels(game, "Use a hidden card…", "Medic", *taps) == line
    assert game.then(line).position.unknown_cards < game.position.unknown_cards


@pytest.mark.parametrize(
    ("taps", "line"),
    [
        (["Cubes", "Cairo", "1"], "set cubes cairo black 1"),
        (["Pawns", "Scientist", "Lima"], "set pawn scientist lima"),
        (
            ["Hands", "Medic", "Moscow", "Paris", "Hidden red", "Done"],
            "set hand medic manila paris unknown-red",
        ),
        (["Stations", "Cairo", "Done"], "set stations atlanta cairo"),
        (["Cures", "Red"], "set cured red"),
        (["Outbreaks", "3"], "set outbreaks 3"),
        (["Whose turn", "Dispatcher", "2"], "set turn dispatcher 2"),
        (["Player deck", "44"], "set cards-left 44"),
        (["Infection discards", "Clear", "Lima", "Done"], "set infection-discard lima"),
        (["Skip the draw"], "skip draw"),
    ],
)
def test_corrections(prompt, taps, line):
    table = prompt()
    assert table.added(by_labels(table.game, "Correct…", *taps)) == [line]


def test_a_run_of_corrections_comes_back_to_its_menu():
    path = ["Correct…", "Cubes", "cairo", "set cubes cairo red 2: 2"]
    reached = follow(root(replay(OPENING)), path)
    assert (reached.line, reached.path) == ("set cubes cairo red 2", ("Correct…", "Cubes"))
    assert replay(OPENING + reached.line).position.cubes[City.CAIRO, Color.RED] == 2


@pytest.mark.parametrize("path", [["drive paris"], ["drive miami", "drive bogota"], ["quit"], [None]])
def test_a_path_off_the_menus_leads_nowhere(path):
    with pytest.raises(NotOfferedError):
        follow(root(replay(OPENING)), path)


def test_where_the_program_deals_no_card_or_correction_is_offered():
    game = replay(OPENING + "pass").with_kind(Practice(1))
    assert [button.label for group in root(game).at("pad") for button in group.buttons] == [
        "On to the cards",
        "Airlift",
    ]


def test_catching_up_by_touch_gives_the_true_position_and_layers(prompt):
    turns = "chi t p", "paris epidemic", "sydney", "par ess", "mia p", "milan tehran", "del lim"
    truth, table = prompt(*turns).position, prompt()
    table.enter(by_labels(table.game, "Catch up…", "1 turn"), shared=True)
    table.enter(by_labels(table.game, "Give up catching up"), shared=True)
    table.enter(by_labels(table.game, "Catch up…", "2 turns/Researcher next, 46 cards left"), shared=True)
    taps = {
        "Epidemics in the whole game": ["1"],
        "Medic's hand": ["Paris", "Done"],
        "Scientist's hand": ["Milan", "Tehran", "Done"],
        "Which pawns have moved?": ["Medic", "Chicago", "Scientist", "Miami", "Done"],
        "The infection discards": ["Paris", "Essen", "Delhi", "Lima", "Done"],
        "Outbreaks in the whole game": [str(truth.outbreaks)],
        "Where do the cubes differ?": [
            *(
                tap
                for city in City
                for tap in (city.value, str(truth.cubes[city, COLOR_OF[city]]))
                if city in (City.CHICAGO, City.SYDNEY) or truth.cubes[city, COLOR_OF[city]]
            ),
        ],
    }
    taps["Where do the cubes differ?"].append("Done")
    while open_question(table.game):
        table.enter(by_labels(table.game, *taps.get(root(table.game).title, ["Done"])), shared=True)
    assert table.position == truth


def test_a_game_under_way_is_joined_by_touch(prompt):
    table = prompt(log="")
    for taps in (
        ["A game under way…", "Start"],
        ["Medic", "Paris", "Hidden card", "Done"],
        ["Scientist", "Lima", "Done"],
        ["That is everyone", "Scientist", "1", "36"],
        ["Medic", "Cairo", "Done"],
        ["Cairo", "Done"],
        ["Red", "Done"],
        ["2"],
        ["Essen", "3", "Done"],
        ["Essen", "Done"],
        ["Done"],
    ):
        table.enter(by_labels(table.game, *taps), shared=True)
    position = table.position
    assert root(table.game).title == "4 actions left"
    assert (position.turn, position.cards_left, position.outbreaks, position.cured) == (1, 36, 2, {Color.RED})
    assert (position.players[0].city, position.cubes[City.ESSEN, Color.BLUE]) == (City.CAIRO, 3)
    assert (position.stations, position.infection_discard) == ({City.ATLANTA, City.CAIRO}, {City.ESSEN})
