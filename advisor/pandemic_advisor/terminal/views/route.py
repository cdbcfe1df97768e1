"""A route as sentences, as a turn-by-turn table and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pandemic_advisor.wording import text as words
from pandemic_advisor.wording.text import counted, listed, name, percent
from pandemic_data.formats.jsonio import move_to_json
from pandemic_data.model import moves as m
from pandemic_data.model.board import COLOR_OF, Color, Role
from pandemic_data.model.position import Phase, Position
from pandemic_search.routes import cure_odds
from pandemic_search.routes.route import Handover, Prospect, Route, Share, Turn

LOST = "The game can no longer be won."


def _who(position: Position, seat: int) -> str:
    return f"the {words.role_name(position, seat)}"


def _when(position: Position, number: int) -> str:
    return {0: "this turn", 1: "next turn"}.get(number - position.turn_number, f"on turn {number}")


def _label(color: Color, position: Position) -> str:
    return f"{words.sentence(name(color, position))}: "


def _arrival(route: Route, seat: int, handover: Handover) -> int | None:
    """The turn of this pawn's last move before the hand-over, if it has moved."""
    arrival = None
    for turn in route.turns:
        for move in turn.moves:
            if isinstance(move, m.ShareKnowledge) and move.card is handover.card:
                return arrival
            if isinstance(move, m.PawnMove | m.Airlift | m.OperationsFlight):
                pawn = turn.player if isinstance(move, m.OperationsFlight) else move.pawn
                arrival = turn.number if pawn == seat else arrival
    return arrival


def _meeting_clauses(route: Route, position: Position, handovers: Sequence[Handover]) -> Iterator[str]:
    first = handovers[0]
    takes = first.player == first.taker
    other = first.giver if takes else first.taker
    city, when = name(first.city, position), _when(position, first.turn_number)
    actor, cards = _who(position, first.player), listed(name(h.card, position) for h in handovers)
    waited, came = _arrival(route, other, first), _arrival(route, first.player, first)
    if waited is None and came is None:
        deed = f"takes {cards} from" if takes else f"gives {cards} to"
        yield f"{actor} {deed} {_who(position, other)} in {city} {when}"
        return
    if waited is None:
        yield f"{_who(position, other)} waits in {city}" + (" this turn" if other == position.turn else "")
    else:
        yield f"{_who(position, other)} gets to {city} {_when(position, waited)}"
    deed = f"takes {cards}" if takes else f"hands over {cards}"
    yield f"{actor} comes {when} and {deed}" if came == first.turn_number else f"{actor} {deed} {when}"


def _color_sentences(route: Route, position: Position) -> dict[Color, str]:
    cures = {cure.color: cure for cure in route.cures}
    sentences = {}
    for color in dict.fromkeys([*cures, *(COLOR_OF[handover.card] for handover in route.handovers)]):
        handovers = [handover for handover in route.handovers if COLOR_OF[handover.card] is color]
        meetings = groupby(handovers, lambda h: (h.turn_number, h.city, h.giver, h.taker))
        clauses = [clause for _, same in meetings for clause in _meeting_clauses(route, position, list(same))]
        if cure := cures.get(color):
            deed = (
                "the cure comes" if clauses else f"{_who(position, cure.player)} has the cards, and cures it"
            )
            clauses.append(f"{deed} in {name(cure.city, position)} {_when(position, cure.turn_number)}")
        sentences[color] = "; ".join(dict.fromkeys(clauses)) + "."
    return sentences


def route_sentences(route: Route, position: Position) -> list[str]:
    """One for each colour that the route works on, the first cure first."""
    return [_label(color, position) + text for color, text in _color_sentences(route, position).items()]


def next_meeting(route: Route, position: Position) -> str | None:
    """The first hand-over after this turn, as a clause for a plan's reason."""
    for handover in route.handovers:
        if handover.turn_number > position.turn_number:
            return (
                f"sets up the hand-over of {name(handover.card, position)}"
                f" from {_who(position, handover.giver)} to {_who(position, handover.taker)}"
                f" in {name(handover.city, position)} {_when(position, handover.turn_number)}"
            )
    return None


def spoiled_warning(before: Position, after: Position) -> str | None:
    """What the step between these positions put out of reach, if anything."""
    if Phase.SETUP in (before.phase, after.phase) or after.phase is Phase.OVER:
        return None
    if colors := cure_odds.spoiled_cures(before, after):
        cures = listed(name(color, after) for color in colors)
        return f"That makes the cure for {cures} impossible: too few of its cards are left. {LOST}"
    if cure_odds.can_be_won(before) and not cure_odds.can_be_won(after):
        return f"Too few cards and actions are left for the remaining cures. {LOST}"
    return None


def _share_words(share: Share, position: Position) -> str:
    anywhere = position.players[share.giver].role is Role.RESEARCHER
    card = name(share.card, position)
    return f"{card} from {_who(position, share.giver)} ({'anywhere' if anywhere else f'in {card}'})"


def _prospect_words(prospect: Prospect, position: Position) -> str:
    who = _who(position, prospect.player)
    if prospect.spare < 0:
        return "the cure is impossible, since too few of its cards are left."
    holds = f"{who} holds {prospect.held} of {prospect.held + prospect.missing}"
    if not cure_odds.actions_of(position, prospect.player):
        parts = [f"{who} has no turn left."]
    elif prospect.missing:
        chance = percent(prospect.chance)
        parts = [f"{holds}; the chance of drawing {prospect.missing} more in time is {chance}."]
    elif len(cure_odds.cards_of(position, prospect.player, prospect.color)) < prospect.held:
        parts = [f"{who} holds enough, counting hidden cards. Name them to get a route."]
    else:
        parts = [f"{who} holds enough, but this route has no room for the cure."]
    if prospect.shares:
        shares = listed(_share_words(share, position) for share in prospect.shares)
        lacking = prospect.missing - len(prospect.shares)
        result = (
            f"leaves {lacking} to draw: {percent(prospect.chance_after)}" if lacking else "completes the set"
        )
        parts.append(f"Taking {shares} {result}.")
    if prospect.keep:
        parts.append(f"Keep {listed(name(card, position) for card in prospect.keep)}.")
    if prospect.spare == 0:
        parts.append("One more lost card makes the cure impossible.")
    return " ".join(parts)


def _colored(color: Color, position: Position, text: str) -> Text:
    return Text.assemble((_label(color, position), f"bold {words.style(color)}"), text)


def _part(turn: Turn, position: Position) -> Text:
    hidden = [f"{_who(position, seat)} discards a hidden card" for seat in turn.hidden_discards]
    if not turn.moves and not hidden:
        return Text("nothing for this route", words.QUIET)
    moves = [words.moves_words(turn.moves, replace(position, turn=turn.player))] if turn.moves else []
    return Text(", ".join(moves + hidden))


def _timetable(route: Route, position: Position) -> Iterator[RenderableType]:
    if not any(turn.moves for turn in route.turns):
        return
    table = Table("Turn", "Player", "Part", box=None, pad_edge=False, padding=(0, 1, 0, 0))
    table.columns[0].justify, table.columns[0].no_wrap = "right", True
    for turn in route.turns:
        table.add_row(str(turn.number), Text(words.role_name(position, turn.player)), _part(turn, position))
    yield table
    size = f"{counted(len(route.turns), 'turn')} and {counted(route.actions, 'action')}"
    proof = " The solver proved it best." if route.optimal else ""
    if route.timed_out:
        proof = " Time ran out: this is the best route found."
    yield Text(f"{size}, if nobody stops to treat.{proof}", words.QUIET)


def _meeting_view(route: Route, position: Position) -> Iterator[RenderableType]:
    if meeting := route.meeting:
        pair = words.sentence(listed(_who(position, seat) for seat in meeting.players))
        city = name(meeting.city, position)
        if any(position.players[seat].city is not meeting.city for seat in meeting.players):
            yield Text(f"{pair} can meet in {city} {_when(position, meeting.turn_number)}.")
            yield from _timetable(route, position)
        else:
            yield Text(f"{pair} are both in {city} now.")
    if exchange := route.exchange:
        yield Text("\nTheir soonest hand-over towards a cure:")
        for color, text in _color_sentences(exchange, position).items():
            yield _colored(color, position, text)
        yield from _timetable(exchange, position)


def route_view(route: Route, position: Position) -> RenderableType:
    if route.meeting:
        return Group(*_meeting_view(route, position))
    parts: list[RenderableType] = []
    if not route.winnable:
        parts.append(Text(LOST, words.ALARM))
    if not route.cures:
        what = "cure from the cards in hand" if route.prospects else "meeting"
        found = f"Time ran out before a {what} was found." if route.timed_out else f"No {what} is in reach."
        parts.append(Text(found))
    parts += (_colored(color, position, text) for color, text in _color_sentences(route, position).items())
    if route.wins:
        parts.append(Text("That wins the game.", words.GOOD))
    parts += _timetable(route, position)
    if route.prospects:
        parts.append(Text())
        parts += (_colored(p.color, position, _prospect_words(p, position)) for p in route.prospects)
    return Group(*parts)


def route_json(route: Route, position: Position) -> dict[str, Any]:
    def card(share: Share) -> dict[str, Any]:
        return {"card": position.name(share.card), "giver": share.giver, "taker": share.taker}

    return {
        "turns": [
            {
                "player": turn.player,
                "turn_number": turn.number,
                "moves": [move_to_json(move, position.edition) for move in turn.moves],
                "hidden_discards": list(turn.hidden_discards),
            }
            for turn in route.turns
        ],
        "cures": [str(color) for color in route.colors],
        "optimal": route.optimal,
        "timed_out": route.timed_out,
        "winnable": route.winnable,
        "handovers": [
            {**card(handover), "city": position.name(handover.city), "turn_number": handover.turn_number}
            for handover in route.handovers
        ],
        "outlook": [
            {
                "color": str(prospect.color),
                "player": prospect.player,
                "missing": prospect.missing,
                "chance": prospect.chance,
                "handovers": [card(share) for share in prospect.shares],
                "chance_after_handovers": prospect.chance_after,
                "keep": [position.name(city) for city in prospect.keep],
                "spare": prospect.spare,
            }
            for prospect in route.prospects
        ],
    }
