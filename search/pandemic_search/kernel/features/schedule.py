"""How soon the cards in hand could make a cure, action by action. Late in a game, that decides it.

Each player who could collect the colour takes the hand-over that is over soonest, then the next, and then
goes to a station. Any card of another colour may be spent on the way, and nobody stops to treat.

Time is counted in ticks: `_TICKS` to a turn, of which each action takes one.
"""

import numpy as np

from pandemic_search.kernel.features.cures import NEVER, cards_needed, meets_anywhere, on_offer, turns_in
from pandemic_search.kernel.features.layout import SCHEDULE
from pandemic_search.kernel.features.workspace import Workspace
from pandemic_search.kernel.jit.bits import count, members, mix
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.simd import put, put_set
from pandemic_search.kernel.rules.board import ALL_CITIES, MAX_SEATS
from pandemic_search.kernel.rules.cards import FREE_BUILD, MOVE_OTHERS, STATION_FLIGHT
from pandemic_search.kernel.rules.events import BUILDING, FLYING
from pandemic_search.kernel.rules.state import NONE, Pieces, can, cards_held, has, of_color, turn_actions

_LATE = 13  # turns left. With more, a schedule tells the network nothing new, and only costs time
_MOST_HANDOVERS = 3
_LONGEST = 24  # turns, beyond which a schedule is given up
_TICKS = 8
_TOO_LATE = NEVER * _TICKS
# Remainders by the number of players, from so far below zero. A table is quicker than a division.
_BELOW = 64
_REMAINDERS = np.arange(-_BELOW, MAX_SEATS) % np.arange(MAX_SEATS + 1).clip(1)[:, None]


@inlined
def _after(work: Workspace, pieces: Pieces, player: int, actions: int) -> int:
    """The tick of the player's next action, once so many more are spent."""
    tick = work.timeline.next_tick[player]
    turn, spent = tick // _TICKS, tick % _TICKS + actions
    rounds = turns_in(pieces, player, spent)
    return (turn + rounds * work.decks.players) * _TICKS + spent - rounds * turn_actions(pieces, player)


@inlined
def _turn_after(work: Workspace, player: int, turn: int) -> int:
    """The player's first turn after this one."""
    wait = _REMAINDERS[work.decks.players, max(work.deck_odds.order[player] - turn - 1 + _BELOW, 0)]
    return turn + 1 + int(wait)


@inlined
def _fares(pieces: Pieces, player: int, color: int) -> int:
    return pieces.hands[player] & ALL_CITIES & ~of_color(color)


@inlined
def _trip(work: Workspace, pieces: Pieces, player: int, city: int, color: int) -> int:
    here, fares = work.timeline.at[player], _fares(pieces, player, color)
    actions = min(work.drives[here, city], work.to_station[here] + 1 + work.to_station[city])
    for card in members(fares):
        actions = min(actions, 1 + min(work.drives[card, city], work.drives[here, card]))
    if fares and can(pieces, player, STATION_FLIGHT) and not work.decks.first_edition:
        actions = min(actions, 1 + min(work.to_station[here], 1))
    return int(actions)


@inlined
def _trip_to_station(work: Workspace, pieces: Pieces, player: int, color: int) -> int:
    """Or to a card's city, to build one."""
    here = work.timeline.at[player]
    actions = min(work.to_station[here], 1 if can(pieces, player, FREE_BUILD) else NEVER)
    for card in members(_fares(pieces, player, color)):
        actions = min(actions, 1 + min(work.to_station[card], work.drives[here, card]))
    return int(actions)


@inlined
def _meeting(work: Workspace, pieces: Pieces, actor: int, trip: int, other: int, other_trip: int) -> int:
    """The tick at which `actor` could give or take, when both have made their trips."""
    timeline, tick = work.timeline, _after(work, pieces, actor, trip)
    arrived = _after(work, pieces, other, other_trip - 1) // _TICKS if other_trip else -1
    if actor != other and tick // _TICKS <= arrived:
        tick = _turn_after(work, actor, arrived) * _TICKS
    # One who moves others' pawns makes the shorter trip for them, and then sends one pawn to the other.
    mover, shorter = timeline.pawn_mover, min(trip, other_trip)
    if mover == actor:
        tick = min(tick, _after(work, pieces, actor, shorter + (max(trip, other_trip) > 0)))
    elif mover != NONE and shorter < turn_actions(pieces, mover):
        together = _turn_after(work, mover, timeline.last_handover // _TICKS - 1)
        tick = min(tick, _turn_after(work, actor, together) * _TICKS)
    return max(tick, timeline.next_tick[actor])


@inlined
def _weigh_handover(
    work: Workspace, pieces: Pieces, color: int, card: int, giver: int, taker: int, city: int
) -> None:
    """Keeps it as the timeline's `handover` if it is the soonest yet."""
    best = work.timeline.handover
    giving, taking = _trip(work, pieces, giver, city, color), _trip(work, pieces, taker, city, color)
    for flies in range(1 + work.timeline.may_fly):
        if flies:
            giving, taking = (0, taking) if giving >= taking and giver != taker else (giving, 0)
        taken = _meeting(work, pieces, taker, taking, giver, giving)
        given = _meeting(work, pieces, giver, giving, taker, taking)
        price = min(given, taken) + flies * _TICKS  # an event's flight is kept unless it saves a turn
        if price < best.price:
            best.price, best.tick, best.flies = price, min(given, taken), flies
            best.card, best.city, best.giver = card, city, giver
            best.actor = giver if given < taken else taker


@inlined
def _make_handover(work: Workspace, pieces: Pieces, taker: int) -> None:
    timeline, handover = work.timeline, work.timeline.handover
    for player in members(1 << handover.giver | 1 << taker):
        free_again = _turn_after(work, player, handover.tick // _TICKS) * _TICKS
        timeline.at[player] = handover.city
        timeline.next_tick[player] = max(timeline.next_tick[player], free_again)
    timeline.next_tick[handover.actor] = timeline.last_handover = handover.tick
    timeline.next_tick[handover.actor] = _after(work, pieces, handover.actor, 1)
    timeline.may_fly -= handover.flies


@compiled
def _cure_tick(work: Workspace, pieces: Pieces, color: int, taker: int, need: int, offers: int) -> int:
    timeline, held = work.timeline, cards_held(pieces)
    timeline.may_fly, timeline.last_handover, timeline.pawn_mover = work.events & FLYING != 0, 0, NONE
    for player in range(work.decks.players):
        timeline.at[player] = pieces.at[player]
        timeline.next_tick[player] = work.deck_odds.order[player] * _TICKS
        if can(pieces, player, MOVE_OTHERS):
            timeline.pawn_mover = player
    for _ in range(need):
        timeline.handover.price = 2 * _TOO_LATE
        for card in members(offers):
            giver, cities = work.holder[card] if has(held, card) else taker, 1 << card
            if giver != taker and meets_anywhere(pieces, giver, taker):
                cities = 1 << timeline.at[giver] | 1 << timeline.at[taker]
            for city in members(cities):
                _weigh_handover(work, pieces, color, card, giver, taker, city)
        if timeline.handover.tick >= _LONGEST * _TICKS:
            return _TOO_LATE
        _make_handover(work, pieces, taker)
        offers ^= 1 << timeline.handover.card
    by_event = timeline.may_fly or work.events & BUILDING != 0
    return _after(work, pieces, taker, 0 if by_event else _trip_to_station(work, pieces, taker, color))


@inlined
def _known_cure_tick(work: Workspace, pieces: Pieces, color: int, taker: int, need: int, offers: int) -> int:
    """Most positions of a search differ in their cubes alone, so the same schedules are asked for often."""
    decks, small = work.decks, ((color * 8 + taker) * 8 + need) * 8 + work.deck_odds.first
    key = mix(pieces.stations | work.events & (FLYING | BUILDING), offers)
    for player in range(decks.players):
        small = small * 16 + pieces.roles[player]
        if player == taker or pieces.hands[player] & offers:
            key = mix(key + (player << 8 | pieces.at[player]), pieces.hands[player])
    key = mix(key, (small * 8 + decks.players) * 2 + decks.first_edition)
    known = work.schedules[key & len(work.schedules) - 1]
    if known.key != key:
        known.key, known.tick = key, _cure_tick(work, pieces, color, taker, need, offers)
    return known.tick


@compiled
def describe_schedule(work: Workspace, pieces: Pieces, color: int) -> None:
    odds, cure, players = work.deck_odds, work.cures[color], work.decks.players
    held = cards_held(pieces) & of_color(color)
    soonest, curer, in_time = _TOO_LATE, 0, 0
    for player in members(cure.involved if odds.turns <= _LATE else 0):
        need, offers = cards_needed(work, pieces, player, color), on_offer(pieces, player, color, held)
        if need <= min(count(offers), _MOST_HANDOVERS, cure.need + 1) and odds.turns_of[player]:
            tick = _known_cure_tick(work, pieces, color, player, need, offers)
            in_time += tick // _TICKS < odds.turns
            if tick < soonest:
                soonest, curer = tick, player
    cure.soonest = turn = soonest // _TICKS
    if soonest == _TOO_LATE:
        put_set(work.activations.features, color, SCHEDULE, 0)
        return
    slack, actions = odds.turns - 1 - turn, turn_actions(pieces, curer)
    spare = actions - 1 - soonest % _TICKS + actions * (int(slack >= players) + int(slack >= 2 * players))
    features = (
        True,
        slack < 0,
        slack < players,
        slack < 2 * players,
        max(0, 6 - spare) / 3 if slack >= 0 else 0.0,
        in_time > 1,
        turn == 0,
        turn < players,
        max(0.0, 1 - soonest / (12 * _TICKS)),
        max(0.0, 1 - soonest / (5 * _TICKS)),
        curer != cure.collector,
    )
    put(work.activations.features, color, SCHEDULE, features)
