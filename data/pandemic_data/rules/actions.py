"""The eight actions and the discard."""

from collections import Counter

from pandemic_data.model import happenings as h
from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    COLOR_OF,
    COLORS,
    HAND_LIMIT,
    MAX_STATIONS,
    NEIGHBORS,
    City,
    Edition,
    Role,
)
from pandemic_data.model.position import Phase, Player, Result, cure_size
from pandemic_data.rules.draft import Draft


def check_hand_limit(draft: Draft) -> None:
    if crowded := draft.position.over_limit:
        draft.forbid("over-hand-limit", seat=crowded[0])


def act(draft: Draft, action: m.Action) -> None:
    position = draft.position
    if position.phase is Phase.ACTIONS and not position.actions_left:
        draft.forbid("no-action-left")
    check_hand_limit(draft)
    draft.set(actions_left=max(0, position.actions_left - 1))
    match action:
        case m.PawnMove():
            _move_pawn(draft, action)
        case m.Treat():
            _treat(draft, action)
        case m.ShareKnowledge():
            _share(draft, action)
        case m.Build():
            build(draft, position.current.city, action.remove)
            if position.current.role is not Role.OPERATIONS_EXPERT:
                draft.spend(position.turn, position.current.city)
        case m.OperationsFlight():
            _operations_flight(draft, action)
        case m.Cure():
            _cure(draft, action)
        case m.Store():
            _store(draft, action)
    draft.let_medic_clear()
    if len(position.cured) == len(COLORS):
        draft.end(Result.WON)


def discard(draft: Draft, move: m.Discard) -> None:
    if len(draft.player(move.player).hand) <= HAND_LIMIT:
        draft.forbid("within-hand-limit", seat=move.player)
    draft.spend(move.player, move.card)


def build(draft: Draft, city: City, remove: City | None) -> None:
    stations = draft.position.stations
    if city in stations:
        draft.forbid("station-exists", city=city)
    elif remove is None and len(stations) >= MAX_STATIONS:
        raise draft.refusal("stations-all-built", stations=sorted(stations))
    if remove is not None and remove not in stations:
        raise draft.refusal("no-station-to-move", city=remove)
    if remove is not None and len(stations) < MAX_STATIONS:
        draft.forbid("stations-left")
    draft.set(stations=stations - {remove} | {city})


def travel(draft: Draft, pawn: int, to: City) -> None:
    if draft.player(pawn).city is to:
        draft.forbid("already-there", seat=pawn, city=to)
    draft.move_pawn(pawn, to)


def _move_pawn(draft: Draft, move: m.PawnMove) -> None:
    position, start, to = draft.position, draft.player(move.pawn).city, move.to
    if position.current.role is not Role.DISPATCHER:
        if move.pawn != position.turn:
            draft.forbid("not-own-pawn", seat=position.turn)
        if isinstance(move, m.Join):
            draft.forbid("not-dispatcher")
    if isinstance(move, m.Join) and all(player.city is not to for player in position.players):
        draft.forbid("no-pawn-there", city=to)
    travel(draft, move.pawn, to)
    match move:
        case m.Drive() if to not in NEIGHBORS[start]:
            draft.forbid("not-linked", to=to, start=start, links=NEIGHBORS[start])
        case m.ShuttleFlight() if bare := [city for city in (start, to) if city not in position.stations]:
            draft.forbid("shuttle-needs-station", city=bare[0])
        case m.DirectFlight():
            draft.spend(position.turn, to)
        case m.CharterFlight():
            draft.spend(position.turn, start)


def _operations_flight(draft: Draft, move: m.OperationsFlight) -> None:
    position = draft.position
    if position.current.role is not Role.OPERATIONS_EXPERT:
        draft.forbid("not-operations-expert")
    if position.edition is Edition.FIRST:
        draft.forbid("flight-not-in-edition")
    if position.operations_flight_used:
        draft.forbid("flight-used")
    if position.current.city not in position.stations:
        draft.forbid("flight-needs-station", city=position.current.city)
    travel(draft, position.turn, move.to)
    draft.spend(position.turn, move.card)
    draft.set(operations_flight_used=True)


def _treat(draft: Draft, move: m.Treat) -> None:
    position, me = draft.position, draft.position.current
    count = position.cubes[me.city, move.color]
    if not count:
        draft.forbid("no-cube", city=me.city, color=move.color)
        return
    clears = me.role is Role.MEDIC or move.color in position.cured
    draft.remove_cubes(me.city, move.color, count if clears else 1)


def _share(draft: Draft, move: m.ShareKnowledge) -> None:
    position, here = draft.position, draft.position.current.city
    if move.player == position.turn:
        raise draft.refusal("share-with-self", seat=move.player)
    if (there := draft.player(move.player).city) is not here:
        draft.forbid("share-apart", seat=move.player, there=there, here=here)
    giver, taker = (position.turn, move.player) if isinstance(move, m.Give) else (move.player, position.turn)
    if move.card is not here and position.players[giver].role is not Role.RESEARCHER:
        draft.forbid("share-other-card", here=here)
    if draft.give_up(giver, move.card):
        draft.set_hand(taker, (*position.players[taker].hand, move.card))


def _cure(draft: Draft, move: m.Cure) -> None:
    position, me = draft.position, draft.position.current
    if len(set(move.cards)) < len(move.cards):
        raise draft.refusal("named-twice", card=Counter(move.cards).most_common(1)[0][0])
    if not move.cards:
        raise draft.refusal("cure-without-cards")
    if len(move.cards) != cure_size(me.role):
        draft.forbid("cure-size", seat=position.turn, size=cure_size(me.role), count=len(move.cards))
    colors = Counter(COLOR_OF[card] for card in move.cards)
    color = colors.most_common(1)[0][0]
    if len(colors) > 1:
        draft.forbid("cure-mixed")
    if color in position.cured:
        draft.forbid("already-cured", color=color)
    if me.city not in position.stations:
        draft.forbid("cure-needs-station", city=me.city)
    for card in move.cards:
        draft.spend(position.turn, card)
    draft.set(cured=position.cured | {color})
    draft.happenings.append(h.Cured(color))
    if position.eradicated(color):
        draft.happenings.append(h.Eradicated(color))


def _store(draft: Draft, move: m.Store) -> None:
    position, me = draft.position, draft.position.current
    # Not even by force: there would be nowhere to keep the card, or two of it.
    if me.role is not Role.CONTINGENCY_PLANNER:
        raise draft.refusal("not-planner")
    if me.stored:
        raise draft.refusal("already-stores", seat=position.turn, card=me.stored)
    unlisted = move.card in position.player_deck and position.unknown_discards > 0
    if move.card not in position.player_discard and not unlisted:
        raise draft.refusal("not-in-player-discards", card=move.card)
    draft.set(
        player_discard=position.player_discard - {move.card}, player_deck=position.player_deck - {move.card}
    )
    draft.seat_player(position.turn, Player(me.role, me.city, me.hand, move.card))
