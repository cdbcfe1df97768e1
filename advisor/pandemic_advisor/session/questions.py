"""What the table can ask: advice, hints, routes, and the counts to check."""

from collections.abc import Callable

from rich.console import RenderableType
from rich.text import Text

from pandemic_advisor.grammar.commands import Topic, command
from pandemic_advisor.grammar.cursor import Cursor
from pandemic_advisor.grammar.reader import Reading
from pandemic_advisor.session.session import Session
from pandemic_advisor.terminal.views.layout import Flow
from pandemic_advisor.terminal.views.map import Map
from pandemic_advisor.terminal.views.screen import Screen, risk_view
from pandemic_advisor.wording.echo import keyed
from pandemic_advisor.wording.text import QUIET, card_text, cubes_text, name, role_name
from pandemic_data.errors import IllegalError, NoAnswerError
from pandemic_data.model import moves as m
from pandemic_data.model.board import COLORS, MAX_STATIONS, Color
from pandemic_data.model.entries import Entry, Pass
from pandemic_data.model.position import Phase, Position
from pandemic_data.rules import awaited

_ASKING = "what-should-i-do-this-turn what-should-we-do-this-turn what-should-i-do what-should-we-do what-now"


def _in_play(session: Session) -> Position:
    position = session.game.decision
    if position.phase is Phase.SETUP:
        raise NoAnswerError(f"The game has not begun. {awaited(position)}")
    return position


def search(session: Session, question: Callable[[], RenderableType]) -> None:
    if notice := session.adviser.waiting():
        session.say(Text(notice, QUIET))
    session.ask(question)


@command(Topic.ADVICE, f"advise ? advice {_ASKING}", "", "?", "The best plans, with their odds.")
def advise(session: Session, cursor: Cursor) -> None:
    cursor.accept("now")
    while cursor.accept("?"):
        pass
    cursor.finish()
    position = _in_play(session)
    search(session, lambda: session.adviser.advise(position))


@command(Topic.ADVICE, "played plan", "N", "1", "We played plan 1, as it was shown.")
def played(session: Session, cursor: Cursor) -> None:
    number = cursor.number("a plan's number")
    cursor.finish()
    position, game = _in_play(session), session.game
    entries: list[Entry] = [*session.adviser.plan(position, number)]
    for entry in entries:
        game = game.then(entry)
    after = game.position
    if position.phase is after.phase is Phase.ACTIONS and after.actions_left and not after.over_limit:
        game = game.then(Pass())
    if game is session.game:
        session.say(Text(f"That plan plays nothing now. {awaited(after)}"))
    else:
        session.advance(game)


@command(Topic.ADVICE, "why", "[N]", "why 2", "What a plan changes.")
def why(session: Session, cursor: Cursor) -> None:
    number = None if cursor.done or cursor.accept("?") else cursor.number("a plan's number")
    cursor.accept("?")
    cursor.finish()
    position = _in_play(session)
    search(session, lambda: session.adviser.why(position, number))


@command(Topic.ADVICE, "try", "MOVES", "try chi t p", "Score your own idea against the best.")
def try_(session: Session, cursor: Cursor) -> None:
    position = _in_play(session)
    if cursor.done:
        raise IllegalError("Add your idea, as in `try chi t`. To score doing nothing: `try p`.")
    words = cursor.rest()
    reading = Reading([] if words in (["p"], ["pass"]) else words, session.game, session.vocabulary)
    reading.read()
    entries = [step.entry for step in reading.steps if not isinstance(step.entry, Pass)]
    moves = [entry for entry in entries if isinstance(entry, m.Move)]
    if len(moves) < len(entries):
        raise IllegalError("An idea is made of actions, events and discards that the rules allow.")
    search(session, lambda: session.adviser.attempt(position, moves))


@command(Topic.ADVICE, "threat", "", "threat", "A hint: what is most dangerous.")
def threat(session: Session, cursor: Cursor) -> None:
    cursor.finish()
    position = _in_play(session)
    session.ask(lambda: session.adviser.threat(position))


@command(Topic.ADVICE, "goal", "", "goal", "A hint: the cure to work towards.")
def goal(session: Session, cursor: Cursor) -> None:
    cursor.finish()
    position = _in_play(session)
    session.ask(lambda: session.adviser.goal(position))


@command(Topic.ADVICE, "risk", "", "risk", "The odds of an outbreak, city by city.")
def risk(session: Session, cursor: Cursor) -> None:
    cursor.finish()
    session.say(risk_view(session.game.position))


@command(Topic.ADVICE, "route", "[COLOUR [ROLE]]", "route black sci", "Who meets whom, and when cures come.")
def route(session: Session, cursor: Cursor) -> None:
    position = _in_play(session)
    color = None if cursor.done and not cursor.sees(Color) else cursor.take(Color)
    collector = cursor.maybe_seat()
    cursor.finish()
    session.ask(lambda: session.adviser.route(position, color, collector))


@command(Topic.ADVICE, "meet", "ROLE [ROLE]", "meet med sci", "The soonest meeting of two players.")
def meet(session: Session, cursor: Cursor) -> None:
    position = _in_play(session)
    first = cursor.seat()
    cursor.accept("and")
    second = cursor.maybe_seat()
    cursor.finish()
    seats = (position.turn, first) if second is None else (first, second)
    session.ask(lambda: session.adviser.meet(position, *seats))


@command(Topic.ADVICE, "warnings", "on|off [events|cures]", "warnings off", "The advice that comes unasked.")
def warnings(session: Session, cursor: Cursor) -> None:
    adviser = session.adviser
    if switch := cursor.accept("on", "off"):
        kind = cursor.accept("events", "cures")
        cursor.finish()
        if kind != "cures":
            adviser.warn_events = switch == "on"
        if kind != "events":
            adviser.warn_cures = switch == "on"
    cursor.finish()
    state = {True: "on", False: "off"}
    session.say(Text(f"An event worth playing now: {state[adviser.warn_events]}"))
    session.say(Text(f"A cure made impossible: {state[adviser.warn_cures]}"))


@command(Topic.GAME, "show state board", "", "show", "The whole state of the table.")
def show(session: Session, cursor: Cursor) -> None:
    cursor.finish()
    session.say(Screen(_in_play(session), map=False))


@command(Topic.GAME, "map", "[on|off]", "map", "The map. It stays up if there is room, unless off.")
def map_(session: Session, cursor: Cursor) -> None:
    switch = cursor.accept("on", "off")
    cursor.finish()
    if switch:
        session.show_map = None if switch == "on" else False
        session.say(Text("The map is shown when there is room." if switch == "on" else "The map is off."))
    else:
        session.say(Map(session.game.position, session.adviser.path(session.game.decision)))


@command(Topic.MISTAKES, "check", "", "check", "Counts to compare with the real table.")
def check(session: Session, cursor: Cursor) -> None:
    cursor.finish()
    _in_play(session)
    position = session.game.position
    discards = len(position.player_discard) + position.unknown_discards
    hands = (f"{role_name(position, i)} {len(player.hand)}" for i, player in enumerate(position.players))
    flipped = [card_text(city, position) for city in sorted(position.infection_discard)]
    rows: dict[str, list[Text | str]] = {
        "Cubes in supply": [cubes_text(color, position.supply(color)) for color in COLORS],
        "Stations in supply": [str(MAX_STATIONS - len(position.stations))],
        "Outbreaks": [str(position.outbreaks)],
        "Epidemics drawn": [f"{position.epidemics_drawn} (rate {position.infection_rate})"],
        "Cured": [name(color) for color in COLORS if color in position.cured] or ["none"],
        "Player deck": [str(position.cards_left)],
        "Player discards": [f"{discards}, without epidemics"],
        "Hands": [*hands],
        "Infection deck": [str(sum(map(len, position.infection_deck)))],
        "Infection discards": [str(len(flipped)), *flipped],
    }
    session.say(*(Flow([Text(f"{label:<18}", QUIET), *items], indent=20) for label, items in rows.items()))
    session.say(keyed("Where the table differs, `fix` the entry or `set` the count (`help set`)."))
