"""The beam's nodes: how each is added and scored, and how they are ranked."""

from typing import Annotated

from pandemic_data.model.roles import MAX_ACTIONS
from pandemic_search.kernel.features.evaluate import CERTAIN, Evaluator, evaluate
from pandemic_search.kernel.jit.bits import copy
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.structs import Float32, Int8, Int32, Struct
from pandemic_search.kernel.rules.board import ALL_CURED, COLOR_COUNT
from pandemic_search.kernel.rules.cards import CLEAR_CURED
from pandemic_search.kernel.rules.events import still_unused
from pandemic_search.kernel.rules.moves import (
    CURE,
    DIRECT,
    DISCARD,
    NO_MOVE,
    MoveList,
    event_of,
    kind_of,
    who_of,
)
from pandemic_search.kernel.rules.play import move_pieces
from pandemic_search.kernel.rules.state import Game, Pieces, can, fingerprint, has, over_limit
from pandemic_search.kernel.search.estimates import Estimates, is_additive, learn, look_up
from pandemic_search.kernel.search.pruning import is_futile

MAX_NODES = 1 << 17
MAX_WIDTH = 256
SEEN_SLOTS = 1 << 18
_NARROW = 4  # the widest beam that estimates and prunes, when only its best end is wanted
# An estimate within so much log-odds of a place in the beam, or of the best end, is checked by the network.
# Smaller margins save few scores, and find worse ends.
_LINE_MARGIN, _END_MARGIN = 0.05, 0.15

# A node's group decides what it competes with: it came by a walk, with its cards kept, with a card spent, or
# by an event. Or it awaits a discard, has won a place in the beam, or has won the game.
# A tag is a node's actions left and its group, in one number.
WALKED, KEPT, SPENT, EVENT, CROWDED, CHOSEN, WON = range(7)
GROUPS = 8


class Node(Struct):
    pieces: Pieces
    move: int
    parent: Int32
    origin: Int32  # the line's last node that was not reached by an additive move
    left: Int8
    spent: Int8  # the line has used up a card
    walked: Int8  # the move took the player's own pawn somewhere, for no card and to no other effect
    unused: int  # the events played to prepare for an action that has not yet come
    repeat: Int8  # no new end of turn: an earlier node has these pieces too, or another move is due


class Seen(Struct):
    key: int
    search: Int32
    node: Int32


class Beam(Struct):
    nodes: Annotated[list[Node], MAX_NODES]
    seen: Annotated[list[Seen], SEEN_SLOTS]
    values: Annotated[list[Float32], MAX_NODES]
    tags: Annotated[list[Int32], MAX_NODES]
    guessed: Annotated[list[Int8], MAX_NODES]  # the value is an estimate, and not yet the network's
    best: Annotated[list[Int32], MAX_WIDTH]  # what `rank` found, best first
    options: MoveList
    trial: Pieces
    estimates: Estimates
    narrow: bool  # whether this search estimates and prunes
    size: int
    search: int  # counts searches, so that `seen` need never be cleared
    slot_mask: int  # a narrow beam uses only as much of `seen` as stays in the processor's cache
    bars: Annotated[list[Float32], MAX_ACTIONS + 1]  # by actions left, the best value with as many or more
    most_left: int  # actions, in any node
    crowding: int  # the first node that may still be waiting for a discard


@inlined
def _group(node: Node) -> int:
    if node.pieces.cured == ALL_CURED:
        return WON
    if event_of(node.move):
        return EVENT
    if node.walked:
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
    node.repeat |= crowded or node.unused != 0
    group = CROWDED if crowded else _group(node)
    beam.tags[index] = GROUPS * node.left + group
    seen.key, seen.search, seen.node = key, beam.search, index
    for left in range(0 if crowded else min(node.left, MAX_ACTIONS) + 1):
        beam.bars[left] = max(beam.bars[left], beam.values[index])
    beam.most_left = max(beam.most_left, node.left)
    beam.size += 1


@inlined
def _cubes_differ(before: Pieces, after: Pieces) -> bool:
    changes = 0
    for color in range(COLOR_COUNT):
        changes |= before.low[color] ^ after.low[color] | before.high[color] ^ after.high[color]
    return changes != 0


@compiled
def try_options(beam: Beam, evaluator: Evaluator, parent: int) -> None:
    """Adds a child for each listed move, and empties the list."""
    decks, before = evaluator.work.decks, beam.nodes[parent]
    next_level = min(max(before.left - 1, 0), MAX_ACTIONS)
    for i in range(min(beam.options.size, MAX_NODES - beam.size)):
        move, node = beam.options.moves[i], beam.nodes[beam.size]
        behind = beam.bars[next_level] - beam.values[parent]
        if beam.narrow and is_futile(before.pieces, decks, move, before.left, behind):
            continue
        copy(node.pieces, before.pieces)
        node.move, node.parent, node.left = move, parent, before.left - move_pieces(node.pieces, decks, move)
        kind, cleared = kind_of(move), _cubes_differ(before.pieces, node.pieces)
        node.origin = before.origin if is_additive(move, cleared) else beam.size
        paid = node.pieces.discarded & ~before.pieces.discarded != 0 and kind not in (CURE, DISCARD)
        node.spent = before.spent or paid or event_of(move) != 0
        # Walks that take a cube at each step would multiply, so they are pruned like other lines.
        treats = cleared and (node.pieces.drives_treat or not can(node.pieces, decks.turn, CLEAR_CURED))
        node.walked = kind <= DIRECT and who_of(move) == decks.turn and not paid and not treats
        node.unused = still_unused(before.unused, node.pieces, move, node.left, cleared)
        _admit(beam, evaluator)
    beam.options.size = 0


@inlined
def start_search(beam: Beam, evaluator: Evaluator, game: Game, width: int, ends: int) -> None:
    beam.search = (beam.search + 1) % (1 << 31)
    beam.slot_mask = (SEEN_SLOTS if width > _NARROW else 1 << 12) - 1
    beam.narrow = ends == 1 and width <= _NARROW
    beam.estimates.search += 1
    beam.size = beam.most_left = beam.crowding = beam.options.size = 0
    for left in range(len(beam.bars)):
        beam.bars[left] = -2 * CERTAIN
    root = beam.nodes[0]
    copy(root.pieces, game.pieces)
    root.move, root.left = NO_MOVE, game.decks.actions_left
    root.spent = root.walked = root.unused = root.origin = 0
    _admit(beam, evaluator)


@inlined
def _competes(beam: Beam, index: int, left: int, groups: int) -> bool:
    tag = beam.tags[index]
    if left < 0:
        return not beam.nodes[index].repeat
    return tag // GROUPS == left and has(groups, tag % GROUPS)


@compiled
def _sort(beam: Beam, left: int, groups: int, places: int, guesses: bool) -> int:
    """An insertion sort into `best`, with or without the nodes whose values are estimates."""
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


@inlined
def sort_ends(beam: Beam, places: int) -> int:
    """Like `rank` for the ends of turn, but takes the estimates on trust."""
    return _sort(beam, -1, 0, places, True)


@compiled
def rank(beam: Beam, evaluator: Evaluator, left: int, groups: int, places: int) -> int:
    """Puts the best nodes of a level's groups in `best`, and returns how many. Level -1 is all of them."""
    found = _sort(beam, left, groups, places, True)
    if not found or not beam.narrow:
        return found
    bar = beam.values[beam.best[found - 1]] - (_END_MARGIN if left < 0 else _LINE_MARGIN)
    for index in range(beam.size):
        if beam.guessed[index] and beam.values[index] >= bar and _competes(beam, index, left, groups):
            beam.values[index], beam.guessed[index] = evaluate(evaluator, beam.nodes[index].pieces), 0
    return _sort(beam, left, groups, places, False)
