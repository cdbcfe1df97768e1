"""A win that is proved, and a game that cannot be won, in words."""

from dataclasses import replace

from pandemic_advisor.wording.names import name, seat_name, who
from pandemic_advisor.wording.text import listed, moves_words
from pandemic_data.model.position import Phase, Position
from pandemic_search.proofs.losses import Hopeless, hopeless
from pandemic_search.routes import cure_odds
from pandemic_search.routes.events import Reorder
from pandemic_search.routes.route import Route, RouteTurn

LOST = "The game can no longer be won"


def when(position: Position, number: int) -> str:
    return {0: "this turn", 1: "next turn"}.get(number - position.turn_number, f"on turn {number}")


def certain_words(proof: Route, position: Position) -> str:
    if len(proof.turns) == 1:
        return "This wins the game."
    last = proof.cures[-1]
    player, color = who(position, last.player), name(last.color, position)
    return (
        f"The win is certain: {player} cures {color} {when(position, last.turn_number)}, whatever is drawn."
    )


def _must_stay(turn: RouteTurn, route: Route) -> bool:
    """A step that sampled play does not bear out is no reason to hold a pawn still."""
    until = route.turns[-1].number if route.firm_until is None else route.firm_until
    needed = [hop.turn_number for hop in route.legs if hop.pawn == turn.player]
    needed += (later.number for later in route.turns if later.player == turn.player and later.moves)
    return any(turn.number < number <= until for number in needed)


def reorder_words(position: Position) -> str:
    return f"after the draw play {name(Reorder.event, position)} and ask for the order"


def turn_words(turn: RouteTurn, route: Route, position: Position) -> str:
    """One turn's moves. A player who has none is told whether the pawn has to stay."""
    parts = [moves_words(turn.moves, replace(position, turn=turn.player))] if turn.moves else []
    parts += (f"{who(position, seat)} discards a hidden card" for seat in turn.hidden_discards)
    if turn.reorders:
        parts.append(reorder_words(position))
    reached = [hop.end for hop in route.legs if hop.pawn == turn.player and hop.turn_number <= turn.number]
    here = name(reached[-1] if reached else position.players[turn.player].city, position)
    waits = any(w.player == turn.player and (w.since or 0) <= turn.number < w.until for w in route.waits)
    if parts:
        return ", ".join([*parts, f"wait in {here}"] if waits and turn.spare else parts)
    if turn.number == position.turn_number and cure_odds.has_drawn(position):
        return "no actions left"
    if waits or _must_stay(turn, route):
        return f"stay in {here}"
    return "nothing is needed" if route.certain else "free to treat"


def proof_turns(proof: Route, position: Position) -> list[str]:
    """Each turn after this one, up to the win, and any event that this one still has to play."""
    due = proof.turns[0].reorders and position.phase is not Phase.INFECT
    return [f"This turn, {reorder_words(position)}."] * due + [
        f"Turn {turn.number}, {seat_name(position, turn.player)}: {turn_words(turn, proof, position)}."
        for turn in proof.turns[1:]
    ]


def hopeless_words(cause: Hopeless, position: Position) -> str:
    if colors := listed(name(color, position) for color in cure_odds.impossible_cures(position)):
        return f"{LOST}: too few {colors} cards are left for a cure."
    left = len(cure_odds.uncured(position))
    cures = "the last cure" if left == 1 else f"the last {left} cures"
    if cause is Hopeless.CARDS:
        return f"{LOST}: too few cards will be drawn for {cures}."
    return f"{LOST}: the deck runs out before {cures} can be made."


def why_lost(position: Position) -> str | None:
    cause = hopeless(position)
    return cause and hopeless_words(cause, position)


def spoiled_warning(before: Position, after: Position) -> str | None:
    """What the step between these positions put out of reach, if anything."""
    if Phase.SETUP in (before.phase, after.phase) or after.phase is Phase.OVER:
        return None
    if colors := cure_odds.spoiled_cures(before, after):
        cures = listed(name(color, after) for color in colors)
        return f"That makes the cure for {cures} impossible: too few of its cards are left. {LOST}."
    if cure_odds.can_be_won(before) and not cure_odds.can_be_won(after):
        return why_lost(after)
    return None
