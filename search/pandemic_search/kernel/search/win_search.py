"""Looks for a win in this turn by trying every line that could be one. A beam might prune it."""

from typing import Annotated

from pandemic_search.kernel.jit.bits import copy, count, members
from pandemic_search.kernel.jit.compiler import Record, compiled
from pandemic_search.kernel.rules.board import AIRLIFT, ALL_CITIES, ALL_CURED, GOVERNMENT_GRANT
from pandemic_search.kernel.rules.movegen import MoveList, list_table_moves, playable_events
from pandemic_search.kernel.rules.moves import TREAT, actions_used, kind_of, move_on_table
from pandemic_search.kernel.rules.state import (
    Decks,
    Game,
    Table,
    cards_held,
    cure_size,
    fingerprint,
    has,
    of_color,
)
from pandemic_search.kernel.search.beam import Beam

MAX_LINE = 24
_NEVER = 99


class Step(Record):
    table: Table
    options: MoveList
    tried: int
    left: int


class WinSearch(Record):
    steps: Annotated[list[Step], MAX_LINE + 1]
    line: Annotated[list[int], MAX_LINE]


@compiled
def _fewest_actions(table: Table, decks: Decks) -> int:
    """A lower bound: a cure for each colour, a hand-over for each card lacking, and a way to a station."""
    me, size, actions = decks.turn, cure_size(decks, decks.turn), 0
    for color in members(ALL_CURED ^ table.cured):
        known = of_color(color) & ~decks.secret
        if count(cards_held(table) & known) < size:
            return _NEVER
        actions += 1 + max(0, size - count(table.hands[me] & known))
    free_ride = playable_events(table, decks) & (1 << AIRLIFT | 1 << GOVERNMENT_GRANT)
    return actions + (actions > 0 and not free_ride and not has(table.stations, table.at[me]))


@compiled
def _open(step: Step, decks: Decks) -> None:
    """A move that can go anywhere need only go to a station, a pawn, or the city of a useful card."""
    table = step.table
    cities = table.stations | table.hands[decks.turn]
    for color in members(ALL_CURED ^ table.cured):
        cities |= cards_held(table) & of_color(color)
    for player in range(decks.players):
        cities |= 1 << table.at[player]
    step.tried = step.options.size = 0
    list_table_moves(step.options, table, decks, step.left > 0, cities & ALL_CITIES)


@compiled
def _first_visit(beam: Beam, step: Step) -> bool:
    key = fingerprint(step.table)
    seen = beam.seen[key & len(beam.seen) - 1]
    if seen.key == key and seen.search == beam.search and seen.node >= step.left:
        return False
    seen.key, seen.search, seen.node = key, beam.search, step.left
    return True


@compiled
def _win_within(search: WinSearch, beam: Beam, game: Game, actions: int) -> int:
    beam.search = (beam.search + 1) % (1 << 31)
    copy(search.steps[0].table, game.table)
    search.steps[0].left = actions
    _open(search.steps[0], game.decks)
    depth = 0
    while depth >= 0:
        step, after = search.steps[depth], search.steps[depth + 1]
        if step.tried == step.options.size:
            depth -= 1
            continue
        move = search.line[depth] = step.options.moves[step.tried]
        step.tried += 1
        copy(after.table, step.table)
        move_on_table(after.table, game.decks, move)
        after.left = step.left - actions_used(move)
        if after.table.cured == ALL_CURED:
            return depth + 1
        hopeful = kind_of(move) != TREAT and _fewest_actions(after.table, game.decks) <= after.left
        if hopeful and depth + 1 < MAX_LINE and _first_visit(beam, after):
            _open(after, game.decks)
            depth += 1
    return 0


@compiled
def search_win(search: WinSearch, beam: Beam, game: Game) -> int:
    """Leaves a win with the fewest actions in `line`. Returns its length, or 0 if there is none."""
    for actions in range(max(1, _fewest_actions(game.table, game.decks)), game.decks.actions_left + 1):
        length = _win_within(search, beam, game, actions)
        if length:
            return length
    return 0
