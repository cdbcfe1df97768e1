"""Finds the best ends of a turn with a beam over the actions left.

Walks are never pruned, since they pay off only on arrival. Lines that keep their cards and lines that spend
them each get `width` places, and a line that is dropped may still act in the city that it has just reached.
A narrow beam leaves most of its lines to `estimates`, and asks the network about the likely best.
"""

from typing import Annotated

from pandemic_search.kernel.features.evaluate import Evaluator, evaluate, prepare
from pandemic_search.kernel.jit.bits import copy, count, members
from pandemic_search.kernel.jit.compiler import compiled, inlined, linked
from pandemic_search.kernel.jit.structs import Float32, Int8, Int32, Struct
from pandemic_search.kernel.rules.board import (
    AIRLIFT,
    ALL_CITIES,
    ALL_CURED,
    COLOR_COUNT,
    DISPATCHER,
    GOVERNMENT_GRANT,
    LINKS,
    MEDIC,
    OPERATIONS_EXPERT,
    QUARANTINE_SPECIALIST,
)
from pandemic_search.kernel.rules.movegen import (
    MoveList,
    list_airlifts,
    list_discards,
    list_flights,
    list_free_travel,
    list_grants,
    list_local_actions,
    list_move,
    list_operations_flights,
    operations_fares,
    playable_events,
)
from pandemic_search.kernel.rules.moves import (
    BUILD,
    DIRECT,
    DISCARD,
    JOIN,
    NO_MOVE,
    OPERATIONS_FLIGHT,
    PLAY_AIRLIFT,
    PLAY_GRANT,
    actions_used,
    city_of,
    kind_of,
    move_pieces,
    who_of,
)
from pandemic_search.kernel.rules.state import (
    Decks,
    Game,
    Pieces,
    cards_held,
    discards_due,
    fingerprint,
    has,
    over_limit,
)
from pandemic_search.kernel.search.estimates import Estimates, is_additive, learn, look_up

MAX_NODES = 1 << 17
MAX_WIDTH = 256
SEEN_SLOTS = 1 << 18
_NARROW = 4  # the widest beam that uses estimates, when only its best end is wanted
# An estimate within so much log-odds of a place in the beam, or of the best end, is checked by the network.
# Smaller margins were tried with `bench.tuning`: they saved few scores, and found worse ends.
_LINE_MARGIN, _END_MARGIN = 0.1, 0.2

# A node's group decides what it competes with: it came by a walk, with its cards kept, with a card spent, or
# by an event. Or it awaits a discard, has won a place in the beam, or has won the game.
# A tag is a node's actions left and its group, in one number.
WALKED, KEPT, SPENT, EVENT, CROWDED, CHOSEN, WON = range(7)
_GROUPS = 8


class Node(Struct):
    pieces: Pieces
    move: int
    parent: Int32
    origin: Int32  # the line's last node that was not reached by an additive move
    left: Int8
    spent: Int8  # the line has used up a card
    repeat: Int8  # no new end of turn: an earlier node has these pieces too, or a discard is due


class Seen(Struct):
    key: int
    search: Int32
    node: Int32


class Beam(Struct):
    nodes: Annotated[list[Node], MAX_NODES]
    seen: Annotated[list[Seen], SEEN_SLOTS]
    values: Annotated[list[Float32], MAX_NODES]
    tags: Annotated[list[Int8], MAX_NODES]
    guessed: Annotated[list[Int8], MAX_NODES]  # the value is an estimate, and not yet the network's
    best: Annotated[list[Int32], MAX_WIDTH]  # what `_rank` found, best first
    options: MoveList
    trial: Pieces
    estimates: Estimates
    narrow: bool  # whether this search uses estimates
    size: int
    search: int  # counts searches, so that `seen` need never be cleared
    slot_mask: int  # a narrow beam uses only as much of `seen` as stays in the processor's cache
    crowding: int  # the first node that may still be waiting for a discard


@inlined
def worth_visiting(pieces: Pieces, decks: Decks) -> int:
    """Where a move that could go anywhere might go: to a station, a pawn, a card's city, or cubes."""
    cities = pieces.stations | cards_held(pieces)
    for color in range(COLOR_COUNT):
        cities |= pieces.high[color]
    for player in range(decks.players):
        cities |= 1 << pieces.at[player]
    for color in members(pieces.cured):
        cities |= pieces.low[color] if count(pieces.low[color]) < 3 else 0
    return cities & ALL_CITIES


@inlined
def _group(decks: Decks, node: Node) -> int:
    kind = kind_of(node.move)
    if kind > DISCARD and node.move != NO_MOVE:
        return EVENT
    if kind <= JOIN and who_of(node.move) == decks.turn:
        return WALKED
    return SPENT if node.spent else KEPT


@inlined
def _score(beam: Beam, evaluator: Evaluator, index: int) -> None:
    """By estimate if it can be, and by the network otherwise."""
    node, estimates = beam.nodes[index], beam.estimates
    estimates.unknowns = 2
    if beam.narrow and node.origin != index:
        origin, before = beam.nodes[node.origin].pieces, beam.nodes[node.parent].pieces
        look_up(estimates, node.origin, origin, before, evaluator.work.decks.turn, node.move)
    beam.guessed[index] = not estimates.unknowns
    if estimates.unknowns:
        beam.values[index] = evaluate(evaluator, node.pieces)
        learn(estimates, beam.values[index] - beam.values[node.parent])
    else:
        beam.values[index] = beam.values[node.parent] + estimates.known


@compiled
def _admit(beam: Beam, evaluator: Evaluator) -> None:
    """Scores and keeps the node just written, unless its position was already reached as cheaply."""
    index, node = beam.size, beam.nodes[beam.size]
    key = fingerprint(node.pieces)
    seen = beam.seen[key & beam.slot_mask]
    node.repeat = seen.key == key and seen.search == beam.search
    if node.repeat and beam.nodes[seen.node].left >= node.left:
        return
    crowded = over_limit(node.pieces) >= 0
    if node.repeat:
        beam.values[index], beam.guessed[index] = beam.values[seen.node], beam.guessed[seen.node]
    elif beam.narrow or not crowded:
        _score(beam, evaluator, index)
    node.repeat |= crowded
    group = (
        CROWDED if crowded else WON if node.pieces.cured == ALL_CURED else _group(evaluator.work.decks, node)
    )
    beam.tags[index] = _GROUPS * node.left + group
    seen.key, seen.search, seen.node = key, beam.search, index
    beam.size += 1


@compiled
def _try_options(beam: Beam, evaluator: Evaluator, parent: int) -> None:
    """Adds a child for each listed move, and empties the list."""
    decks, before = evaluator.work.decks, beam.nodes[parent]
    for i in range(min(beam.options.size, MAX_NODES - beam.size)):
        move, node = beam.options.moves[i], beam.nodes[beam.size]
        kind = kind_of(move)
        copy(node.pieces, before.pieces)
        move_pieces(node.pieces, decks, move)
        node.move, node.parent, node.left = move, parent, before.left - actions_used(move)
        node.origin = before.origin if is_additive(before.pieces, node.pieces, move) else beam.size
        paid = DIRECT <= kind <= OPERATIONS_FLIGHT or kind > DISCARD
        node.spent = before.spent or paid or (kind == BUILD and decks.roles[decks.turn] != OPERATIONS_EXPERT)
        _admit(beam, evaluator)
    beam.options.size = 0


@compiled
def _least_missed(beam: Beam, evaluator: Evaluator, pieces: Pieces, player: int, cards: int) -> int:
    """The one of these cards that the player would miss least, as a set."""
    cheapest, best = 0, -1e9
    for card in members(cards):
        copy(beam.trial, pieces)
        beam.trial.hands[player] ^= 1 << card
        value = evaluate(evaluator, beam.trial)
        if value > best:
            cheapest, best = 1 << card, value
    return cheapest


@compiled
def _relieve_crowding(beam: Beam, evaluator: Evaluator) -> None:
    """A forced discard is part of the move that caused it.

    Only a correction leaves more than one to make. They would multiply, so all but the last are greedy.
    """
    decks = evaluator.work.decks
    while beam.crowding < beam.size:
        if beam.tags[beam.crowding] % _GROUPS == CROWDED:
            pieces = beam.nodes[beam.crowding].pieces
            player = over_limit(pieces)
            known = pieces.hands[player] & ~decks.secret
            cards = known & ALL_CITIES if known & ALL_CITIES else known
            greedy = discards_due(pieces) > 1
            if greedy:
                cards = _least_missed(beam, evaluator, pieces, player, cards)
            list_discards(beam.options, pieces, decks, player, cards)
            if has(known, GOVERNMENT_GRANT) and not greedy:
                list_grants(beam.options, pieces, decks, worth_visiting(pieces, decks))
            _try_options(beam, evaluator, beam.crowding)
        beam.crowding += 1


@inlined
def _competes(beam: Beam, index: int, left: int, groups: int) -> bool:
    tag = beam.tags[index]
    return (
        tag // _GROUPS == left and has(groups, tag % _GROUPS) if left >= 0 else not beam.nodes[index].repeat
    )


@compiled
def _sort(beam: Beam, left: int, groups: int, places: int, guesses: bool) -> int:
    found = 0
    for index in range(beam.size):
        value = beam.values[index]
        if found == places and value <= beam.values[beam.best[found - 1]]:
            continue
        if not _competes(beam, index, left, groups) or (beam.guessed[index] and not guesses):
            continue
        found = min(found + 1, places)
        place = found - 1
        while place and beam.values[beam.best[place - 1]] < value:
            beam.best[place] = beam.best[place - 1]
            place -= 1
        beam.best[place] = index
    return found


@compiled
def _rank(beam: Beam, evaluator: Evaluator, left: int, groups: int, places: int) -> int:
    """Puts the best nodes of a level's groups in `best`, and returns how many. Level -1 is all of them."""
    found = _sort(beam, left, groups, places, True)
    if not found or not beam.narrow:
        return found
    bar = beam.values[beam.best[found - 1]] - (_END_MARGIN if left < 0 else _LINE_MARGIN)
    for index in range(beam.size):
        if beam.guessed[index] and beam.values[index] >= bar and _competes(beam, index, left, groups):
            beam.values[index], beam.guessed[index] = evaluate(evaluator, beam.nodes[index].pieces), 0
    return _sort(beam, left, groups, places, False)


@compiled
def _list_travel(beam: Beam, evaluator: Evaluator, node: Node, walked: bool) -> None:
    """After a walk, moves that could as well have come before it are left out."""
    decks, pieces, out = evaluator.work.decks, node.pieces, beam.options
    me, targets = decks.turn, worth_visiting(pieces, decks)
    for pawn in range(decks.players):
        if pawn == me or (decks.roles[me] == DISPATCHER and not walked):
            far = ~LINKS[pieces.at[pawn]]
            list_free_travel(out, pieces, decks, pawn)
            list_flights(out, pieces, decks, pawn, 0 if walked else far, targets & far)
        elif decks.roles[me] == DISPATCHER and pieces.at[pawn] != pieces.at[me]:
            list_move(out, JOIN, pawn, pieces.at[me], 0)
    fares = operations_fares(pieces, decks)
    if fares:
        fare = _least_missed(beam, evaluator, pieces, me, fares)  # which hardly depends on the destination
        list_operations_flights(out, pieces, decks, fare, targets & ~pieces.stations & ~LINKS[pieces.at[me]])


@inlined
def shields(pieces: Pieces, decks: Decks, player: int) -> bool:
    """Where this pawn stands bears on the next infections."""
    return decks.roles[player] == QUARANTINE_SPECIALIST or (
        decks.roles[player] == MEDIC and pieces.cured != 0
    )


@compiled
def _play_events(beam: Beam, evaluator: Evaluator, left: int, width: int) -> None:
    """Airlift and Government Grant, where they help this turn. Any other use can wait and lose nothing."""
    decks = evaluator.work.decks
    for place in range(_rank(beam, evaluator, left, 1 << WALKED | 1 << KEPT | 1 << SPENT, 1 + width // 4)):
        pieces = beam.nodes[beam.best[place]].pieces
        if not playable_events(pieces, decks) & (1 << AIRLIFT | 1 << GOVERNMENT_GRANT):
            continue
        here, targets = pieces.at[decks.turn], worth_visiting(pieces, decks)
        for pawn in range(decks.players):
            free = shields(pieces, decks, pawn) if not left else pawn == decks.turn
            list_airlifts(beam.options, pieces, decks, pawn, targets if free else (left > 0) << here)
        if left:
            list_grants(beam.options, pieces, decks, targets if has(pieces.stations, here) else 1 << here)
        _try_options(beam, evaluator, beam.best[place])


@compiled
def _expand(beam: Beam, evaluator: Evaluator, index: int) -> None:
    node, decks, group = beam.nodes[index], evaluator.work.decks, beam.tags[index] % _GROUPS
    kind, here = kind_of(node.move), node.pieces.at[decks.turn]
    travels = group in (WALKED, CHOSEN)
    arrived = kind <= OPERATIONS_FLIGHT or kind in (PLAY_AIRLIFT, PLAY_GRANT)
    if travels or (arrived and group <= EVENT and city_of(node.move) == here):
        list_local_actions(beam.options, node.pieces, decks)
    if travels:
        _list_travel(beam, evaluator, node, group == WALKED)
        list_grants(beam.options, node.pieces, decks, 1 << here)
    _try_options(beam, evaluator, index)


@linked
def search_turn(beam: Beam, evaluator: Evaluator, game: Game, width: int, ends: int) -> int:
    """Leaves the best `ends` ends of turn in `best`, and returns how many there are."""
    prepare(evaluator, game.decks, False)
    beam.search = (beam.search + 1) % (1 << 31)
    beam.slot_mask = (SEEN_SLOTS if width > _NARROW else 1 << 13) - 1
    beam.narrow = ends == 1 and width <= _NARROW
    beam.estimates.search += 1
    beam.size = beam.crowding = beam.options.size = 0
    root = beam.nodes[0]
    copy(root.pieces, game.pieces)
    root.move, root.left, root.spent, root.origin = NO_MOVE, game.decks.actions_left, 0, 0
    _admit(beam, evaluator)
    for left in range(game.decks.actions_left, -1, -1):
        _relieve_crowding(beam, evaluator)
        _play_events(beam, evaluator, left, width)
        for group in range(KEPT, EVENT + 1 if left else 0):
            for place in range(
                _rank(beam, evaluator, left, 1 << group, 1 + width // 2 if group == EVENT else width)
            ):
                beam.tags[beam.best[place]] = _GROUPS * left + CHOSEN
        index = 0
        while left and index < beam.size:
            if beam.tags[index] // _GROUPS == left:
                _expand(beam, evaluator, index)
            index += 1
    return _rank(beam, evaluator, -1, 0, ends)


@compiled
def take_turn(beam: Beam, evaluator: Evaluator, game: Game, width: int) -> float:
    """Plays the actions left as well as the beam can, and returns the log-odds of winning."""
    if not search_turn(beam, evaluator, game, width, 1):  # a full hand has no card that may be named
        beam.best[0], beam.values[0] = 0, evaluate(evaluator, game.pieces)
    copy(game.pieces, beam.nodes[beam.best[0]].pieces)
    game.decks.actions_left = 0
    return beam.values[beam.best[0]]
