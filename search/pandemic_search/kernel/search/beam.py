"""Finds the best ends of a turn with a beam over the actions left.

Walks are never pruned, since they pay off only on arrival. Lines that keep their cards and lines that spend
them each get `width` places, and a line that is dropped may still act in the city that it has just reached.
"""

from typing import Annotated

from pandemic_search.kernel.features.evaluate import Judge, evaluate, prepare
from pandemic_search.kernel.jit.bits import copy, count, members
from pandemic_search.kernel.jit.compiler import Float32, Int8, Int32, Record, compiled, inlined
from pandemic_search.kernel.rules.board import (
    AIRLIFT,
    ALL_CITIES,
    ALL_CURED,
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
    move_on_table,
    who_of,
)
from pandemic_search.kernel.rules.state import Decks, Game, Table, cards_held, fingerprint, has, over_limit

MAX_NODES = 1 << 17
MAX_WIDTH = 256
SEEN_SLOTS = 1 << 18

# A node's group decides what it competes with. Its tag joins that to its actions left.
WALKED, KEPT, SPENT, EVENT, CROWDED, CHOSEN, CLOSED = range(7)
_GROUPS = 8


class Node(Record):
    table: Table
    move: int
    parent: Int32
    left: Int8
    spent: Int8  # the line has used up a card
    repeat: Int8  # no new end of turn: an earlier node has this table too, or a discard is due


class Seen(Record):
    key: int
    search: Int32
    node: Int32


class Beam(Record):
    nodes: Annotated[list[Node], MAX_NODES]
    seen: Annotated[list[Seen], SEEN_SLOTS]
    values: Annotated[list[Float32], MAX_NODES]
    tags: Annotated[list[Int8], MAX_NODES]
    best: Annotated[list[Int32], MAX_WIDTH]  # what `_rank` found, best first
    options: MoveList
    trial: Table
    size: int
    search: int  # counts searches, so that `seen` need never be cleared
    slot_mask: int  # a narrow beam uses only as much of `seen` as stays in the processor's cache
    crowding: int  # the first node that may still be waiting for a discard


@inlined
def worth_visiting(table: Table, decks: Decks) -> int:
    cities = (
        table.stations | cards_held(table) | table.high[0] | table.high[1] | table.high[2] | table.high[3]
    )
    for player in range(decks.players):
        cities |= 1 << table.at[player]
    for color in members(table.cured):
        cities |= table.low[color] if count(table.low[color]) < 3 else 0
    return cities & ALL_CITIES


@inlined
def _group(decks: Decks, node: Node) -> int:
    kind = kind_of(node.move)
    if kind > DISCARD and node.move != NO_MOVE:
        return EVENT
    if kind <= JOIN and who_of(node.move) == decks.turn:
        return WALKED
    return SPENT if node.spent else KEPT


@compiled
def _admit(beam: Beam, judge: Judge) -> None:
    """Scores and keeps the node just written, unless its table was already reached as cheaply."""
    index, node = beam.size, beam.nodes[beam.size]
    key = fingerprint(node.table)
    seen = beam.seen[key & beam.slot_mask]
    node.repeat = seen.key == key and seen.search == beam.search
    if node.repeat and beam.nodes[seen.node].left >= node.left:
        return
    if over_limit(node.table) >= 0:
        group, node.repeat = CROWDED, 1
    else:
        beam.values[index] = beam.values[seen.node] if node.repeat else evaluate(judge, node.table)
        group = CLOSED if node.table.cured == ALL_CURED else _group(judge.survey.decks, node)
    beam.tags[index] = _GROUPS * node.left + group
    seen.key, seen.search, seen.node = key, beam.search, index
    beam.size += 1


@compiled
def _try_options(beam: Beam, judge: Judge, parent: int) -> None:
    """Adds a child for each listed move, and empties the list."""
    decks, before = judge.survey.decks, beam.nodes[parent]
    for i in range(min(beam.options.size, MAX_NODES - beam.size)):
        move, node = beam.options.moves[i], beam.nodes[beam.size]
        kind = kind_of(move)
        copy(node.table, before.table)
        move_on_table(node.table, decks, move)
        node.move, node.parent, node.left = move, parent, before.left - actions_used(move)
        paid = DIRECT <= kind <= OPERATIONS_FLIGHT or kind > DISCARD
        node.spent = before.spent or paid or (kind == BUILD and decks.roles[decks.turn] != OPERATIONS_EXPERT)
        _admit(beam, judge)
    beam.options.size = 0


@compiled
def _relieve_crowding(beam: Beam, judge: Judge) -> None:
    """A forced discard is part of the move that caused it."""
    decks = judge.survey.decks
    while beam.crowding < beam.size:
        if beam.tags[beam.crowding] % _GROUPS == CROWDED:
            table = beam.nodes[beam.crowding].table
            player = over_limit(table)
            list_discards(beam.options, table, decks, player, ALL_CITIES)
            if not beam.options.size:
                list_discards(beam.options, table, decks, player, -1)
            if has(table.hands[player], GOVERNMENT_GRANT):
                list_grants(beam.options, table, decks, worth_visiting(table, decks))
            _try_options(beam, judge, beam.crowding)
        beam.crowding += 1


@compiled
def _rank(beam: Beam, left: int, groups: int, places: int) -> int:
    """Puts the best nodes of a level's groups in `best`, and returns how many. Level -1 is all of them."""
    found = 0
    for index in range(beam.size):
        tag, value = beam.tags[index], beam.values[index]
        if left >= 0 and (tag // _GROUPS != left or not has(groups, tag % _GROUPS)):
            continue
        if found == places and value <= beam.values[beam.best[found - 1]]:
            continue
        if left < 0 and beam.nodes[index].repeat:
            continue
        found = min(found + 1, places)
        place = found - 1
        while place and beam.values[beam.best[place - 1]] < value:
            beam.best[place] = beam.best[place - 1]
            place -= 1
        beam.best[place] = index
    return found


@compiled
def _cheapest_fare(beam: Beam, judge: Judge, table: Table, fares: int) -> int:
    """The card that the Operations Expert would miss least. It hardly depends on the destination."""
    cheapest, best = 0, -1e9
    for card in members(fares):
        copy(beam.trial, table)
        beam.trial.hands[judge.survey.decks.turn] ^= 1 << card
        value = evaluate(judge, beam.trial)
        if value > best:
            cheapest, best = 1 << card, value
    return cheapest


@compiled
def _list_travel(beam: Beam, judge: Judge, node: Node, walked: bool) -> None:
    """After a walk, moves that could as well have come before it are left out."""
    decks, table, out = judge.survey.decks, node.table, beam.options
    me, targets = decks.turn, worth_visiting(table, decks)
    for pawn in range(decks.players):
        if pawn == me or (decks.roles[me] == DISPATCHER and not walked):
            far = ~LINKS[table.at[pawn]]
            list_free_travel(out, table, decks, pawn)
            list_flights(out, table, decks, pawn, 0 if walked else far, targets & far)
        elif decks.roles[me] == DISPATCHER and table.at[pawn] != table.at[me]:
            list_move(out, JOIN, pawn, table.at[me], 0)
    fares = operations_fares(table, decks)
    if fares:
        fare = _cheapest_fare(beam, judge, table, fares)
        list_operations_flights(out, table, decks, fare, targets & ~table.stations & ~LINKS[table.at[me]])


@inlined
def shields(table: Table, decks: Decks, player: int) -> bool:
    """Where this pawn stands bears on the next infections."""
    return decks.roles[player] == QUARANTINE_SPECIALIST or (decks.roles[player] == MEDIC and table.cured != 0)


@compiled
def _play_events(beam: Beam, judge: Judge, left: int, width: int) -> None:
    """Airlift and Government Grant, where they help this turn. Any other use can wait and lose nothing."""
    decks = judge.survey.decks
    for place in range(_rank(beam, left, 1 << WALKED | 1 << KEPT | 1 << SPENT, 1 + width // 4)):
        table = beam.nodes[beam.best[place]].table
        if not playable_events(table, decks) & (1 << AIRLIFT | 1 << GOVERNMENT_GRANT):
            continue
        here, targets = table.at[decks.turn], worth_visiting(table, decks)
        for pawn in range(decks.players):
            free = shields(table, decks, pawn) if not left else pawn == decks.turn
            list_airlifts(beam.options, table, decks, pawn, targets if free else (left > 0) << here)
        if left:
            list_grants(beam.options, table, decks, targets if has(table.stations, here) else 1 << here)
        _try_options(beam, judge, beam.best[place])


@compiled
def _expand(beam: Beam, judge: Judge, index: int) -> None:
    node, decks, group = beam.nodes[index], judge.survey.decks, beam.tags[index] % _GROUPS
    kind, here = kind_of(node.move), node.table.at[decks.turn]
    travels = group in (WALKED, CHOSEN)
    arrived = kind <= OPERATIONS_FLIGHT or kind in (PLAY_AIRLIFT, PLAY_GRANT)
    if travels or (arrived and group <= EVENT and city_of(node.move) == here):
        list_local_actions(beam.options, node.table, decks)
    if travels:
        _list_travel(beam, judge, node, group == WALKED)
        list_grants(beam.options, node.table, decks, 1 << here)
    _try_options(beam, judge, index)


@compiled
def search_turn(beam: Beam, judge: Judge, game: Game, width: int, ends: int) -> int:
    """Leaves the best `ends` ends of turn in `best`, and returns how many there are."""
    prepare(judge, game.decks, False)
    beam.search = (beam.search + 1) % (1 << 31)
    beam.slot_mask = (SEEN_SLOTS if width > 4 else 1 << 13) - 1
    beam.size = beam.crowding = beam.options.size = 0
    root = beam.nodes[0]
    copy(root.table, game.table)
    root.move, root.left, root.spent = NO_MOVE, game.decks.actions_left, 0
    _admit(beam, judge)
    for left in range(game.decks.actions_left, -1, -1):
        _relieve_crowding(beam, judge)
        _play_events(beam, judge, left, width)
        for group in range(KEPT, EVENT + 1 if left else 0):
            for place in range(_rank(beam, left, 1 << group, 1 + width // 2 if group == EVENT else width)):
                beam.tags[beam.best[place]] = _GROUPS * left + CHOSEN
        index = 0
        while left and index < beam.size:
            if beam.tags[index] // _GROUPS == left:
                _expand(beam, judge, index)
            index += 1
    return _rank(beam, -1, 0, ends)


@compiled
def take_turn(beam: Beam, judge: Judge, game: Game, width: int) -> float:
    """Plays the actions left as well as the beam can, and returns the log-odds of winning."""
    search_turn(beam, judge, game, width, 1)
    copy(game.table, beam.nodes[beam.best[0]].table)
    game.decks.actions_left = 0
    return beam.values[beam.best[0]]
