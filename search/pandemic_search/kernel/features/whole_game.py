"""The features of the whole game: the decks, the events, the stations, and totals over the colours."""

from pandemic_data.model.board import CUBES_PER_COLOR, MAX_OUTBREAKS
from pandemic_search.kernel.features.cures import NEVER
from pandemic_search.kernel.features.layout import (
    CURES,
    DANGER,
    DECK_COUNTS,
    DECK_EXTRAS,
    DECK_FLAGS,
    EPIDEMIC_BY,
    EVENTS,
    EXPANSION,
    FEW_TURNS,
    FINISH,
    GAME_BLOCK,
    LOSS,
    MEANS,
    NEXT_ROLE,
    OUTBREAKS,
    OUTLOOK,
    PROGRESS,
    STEPS,
    TEAM,
    TURN_MARKS,
)
from pandemic_search.kernel.features.workspace import Workspace
from pandemic_search.kernel.jit.bits import count
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.simd import minimum, put, put_set, replaced, row, total
from pandemic_search.kernel.rules.board import ALL_EVENTS, CITY_COUNT, COLOR_COUNT, RATES
from pandemic_search.kernel.rules.state import NONE, Pieces, cubes_out, supply


@compiled
def describe_decks(work: Workspace) -> None:
    """What no action changes."""
    decks, odds, features = work.decks, work.deck_odds, work.activations.features
    put_set(features, GAME_BLOCK, OUTBREAKS, (1 << decks.outbreaks) - 1)
    for i in range(len(FEW_TURNS)):
        put(features, GAME_BLOCK, (FEW_TURNS[0] + i,), (odds.turns < TURN_MARKS[i],))
    for step in range(len(EPIDEMIC_BY)):
        put(features, GAME_BLOCK, (EPIDEMIC_BY[0] + step,), (1 - odds.calm[step],))
    top = count(decks.layers[decks.layer_count - 1]) if decks.layer_count else 0
    counts = (
        odds.turns / 12,
        (decks.epidemics - decks.epidemics_drawn) / 3,
        RATES[decks.epidemics_drawn] - 2,
        RATES[decks.epidemics_drawn + 1] - 2,
        decks.epidemics - 5,
        min(top, 16) / 8,
        count(decks.discards) / 10,
        (count(decks.unseen & ALL_EVENTS) - decks.boxed) / 3,
        odds.flips[1] / 3,
        odds.flips[STEPS] / 12,
    )
    flags = (
        odds.before_draw,
        odds.turn_start,
        decks.players <= 2,
        decks.players >= 4,
        decks.skip_infection,
        decks.first_edition,
        decks.epidemics_drawn == 0,
        decks.epidemics_drawn == decks.epidemics,
        top <= odds.flips[2],
    )
    flips = odds.turns * (RATES[decks.epidemics_drawn] + RATES[decks.epidemics]) / 2
    put(features, GAME_BLOCK, DECK_COUNTS, counts)
    put(features, GAME_BLOCK, DECK_FLAGS, flags)
    expansion = (
        decks.virulent,
        decks.virulent != 0 and decks.strain == NONE,
        decks.rate_capped_until != NONE,
        decks.boxed > 0,
    )
    put(features, GAME_BLOCK, EXPANSION, expansion)
    extras = (decks.players == 1, decks.players == 5, count(odds.hot) / 15, flips / 40)
    put(features, GAME_BLOCK, DECK_EXTRAS, extras)


@inlined
def describe_means(work: Workspace, pieces: Pieces) -> None:
    """The roles, cures, events and stations that the players have, and how far apart they stand."""
    players, features, team, apart = work.decks.players, work.activations.features, 0, 0.0
    for player in range(players):
        team |= 1 << pieces.roles[player]
        for other in range(players):
            apart += work.distance[player, pieces.at[other]]
    put_set(features, GAME_BLOCK, CURES, (1 << count(pieces.cured)) - 1)
    put_set(features, GAME_BLOCK, EVENTS, work.events >> CITY_COUNT)
    put_set(features, GAME_BLOCK, TEAM, team)
    put_set(features, GAME_BLOCK, NEXT_ROLE, 1 << pieces.roles[work.deck_odds.first])
    means = (
        count(pieces.discarded & ALL_EVENTS) / 3,
        pieces.stored > 0,
        count(pieces.stations) / 3,
        work.station_distance,
        apart / (4 * players * max(players - 1, 1)),
    )
    put(features, GAME_BLOCK, MEANS, means)


@inlined
def describe_finish(work: Workspace, pieces: Pieces) -> None:
    """If the hands hold all the cures: when the last could come, and the outbreaks that might come first."""
    odds, features, last = work.deck_odds, work.activations.features, 0
    for color in range(COLOR_COUNT):
        last = max(last, work.cures[color].soonest)
    if last >= odds.turns:
        put_set(features, GAME_BLOCK, FINISH, last < NEVER)
        return
    # A city that somebody could treat first still counts a little, since the cures take their actions.
    flips = minimum(row(odds.expected, min(last + 1, STEPS)), row(work.flips_first, 0) + 0.3)
    outbreaks = fatal = 0.0
    for color in range(COLOR_COUNT):
        full = pieces.low[color] & pieces.high[color]
        outbreaks += total(replaced(row(work.exposed, color) * flips, 0, ~full))
        fatal += total(replaced(flips, 0, ~work.threats[color].fatal))
    excess = max(0.0, work.decks.outbreaks + 2 * outbreaks - 6) / 2
    put(features, GAME_BLOCK, FINISH, (True, True, max(0.0, 1 - last / 8), outbreaks, excess, 2 * fatal))


@inlined
def describe_totals(work: Workspace, pieces: Pieces) -> None:
    outbreaks, features = work.decks.outbreaks, work.activations.features
    now = soon = fatal_now = fatal_soon = overflow = too_soon = cost = slack = 0.0
    need = to_draw = last_cure = 0
    odds, all_cubes, most_cubes = 1.0, 0, 0
    for color in range(COLOR_COUNT):
        threat, cure = work.threats[color], work.cures[color]
        now += threat.now
        soon += threat.soon
        fatal_now += threat.fatal_now
        fatal_soon += threat.fatal_soon
        overflow += threat.overflow
        too_soon += threat.too_soon
        need += cure.need
        to_draw += cure.to_draw
        last_cure = max(last_cure, cure.turn)
        cost += cure.cost
        odds *= cure.odds
        slack = min(slack, cure.slack)
        all_cubes += cubes_out(pieces, color)
        most_cubes = max(most_cubes, CUBES_PER_COLOR - supply(pieces, work.decks, color))
    unattended, turns = total(row(work.unattended, 0)), max(work.deck_odds.turns, 1)
    danger = (
        now,
        soon / 2,
        unattended / 2,
        max(0.0, outbreaks + soon - 5) / 2,
        max(0.0, outbreaks + unattended - 5) / 2,
        now * max(0, outbreaks - 5),
    )
    loss = (
        4 * fatal_now,
        2 * fatal_soon,
        overflow / 30,
        overflow / (8 * max(MAX_OUTBREAKS - outbreaks, 1)),
        all_cubes / 30,
        max(0, most_cubes - 12) / 6,
    )
    hot = work.deck_odds.hot
    outlook = (
        too_soon,
        max(0.0, outbreaks + 2 * too_soon - 5) / 2,
        need / 8,
        to_draw / 4,
        last_cure < turns,
        max(0.0, 1 - last_cure / 8),
        total(replaced(row(work.to_station, 0), 0, ~hot)) / (2 * max(count(hot), 1)),
    )
    put(features, GAME_BLOCK, OUTLOOK, outlook)
    put(features, GAME_BLOCK, DANGER, danger)
    put(
        features,
        GAME_BLOCK,
        PROGRESS,
        (cost / 100, min(cost / (10 * turns), 3.0), odds, odds == 0, slack / 2),
    )
    put(features, GAME_BLOCK, LOSS, loss)
