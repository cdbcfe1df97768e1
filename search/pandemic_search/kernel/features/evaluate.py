"""Scores a table: writes the features of the players and of the whole game, and asks the network."""

import math

from pandemic_search.kernel.features.cures import describe_cure
from pandemic_search.kernel.features.deck_odds import STEPS, look_ahead
from pandemic_search.kernel.features.network import GAME_BLOCK, PLAYER_BLOCKS, Network, forward
from pandemic_search.kernel.features.threats import THREAT_FEATURES, describe_threat
from pandemic_search.kernel.features.workspace import Survey, measure_distances, spare_cards
from pandemic_search.kernel.jit.bits import copy, count, lowest, members
from pandemic_search.kernel.jit.compiler import Record, compiled, inlined
from pandemic_search.kernel.jit.simd import differing, highest, maximum, minimum, put, row, set_row, total
from pandemic_search.kernel.rules.board import (
    AIRLIFT,
    ALL_CITIES,
    ALL_CURED,
    ALL_EVENTS,
    DISPATCHER,
    LINKS,
    MEDIC,
    PLANNER,
    QUARANTINE_SPECIALIST,
    RATES,
    REMOTENESS,
)
from pandemic_search.kernel.rules.state import (
    ACTIONS,
    LOST,
    Decks,
    Game,
    Table,
    cubes,
    cure_size,
    events_held,
    has,
    of_color,
)

CERTAIN = 30.0  # the log-odds of a game that is decided
_DECK_FEATURES = 40


class Judge(Record):
    network: Network
    survey: Survey
    positions: int  # scored so far
    consolation: float  # early in training, what a lost game is worth if it came close


@compiled
def _describe_decks(survey: Survey) -> None:
    decks, outlook, features = survey.decks, survey.outlook, survey.activations.features
    for i in range(7):
        features[GAME_BLOCK, i] = decks.outbreaks > i
    for i, turns in enumerate((2, 3, 4, 5, 6, 8, 10, 13, 17)):
        features[GAME_BLOCK, 7 + i] = outlook.turns < turns
    for step in range(STEPS):
        features[GAME_BLOCK, 16 + step] = 1 - outlook.calm[step]
    top = count(decks.layers[decks.layer_count - 1]) if decks.layer_count else 0
    counts = (
        outlook.turns / 12,
        (decks.epidemics - decks.epidemics_drawn) / 3,
        RATES[decks.epidemics_drawn] - 2,
        RATES[decks.epidemics_drawn + 1] - 2,
        decks.epidemics - 5,
        min(top, 16) / 8,
        count(decks.discards) / 10,
        count(decks.unseen & ALL_EVENTS) / 3,
        outlook.flips[1] / 3,
        outlook.flips[STEPS] / 12,
    )
    flags = (
        outlook.before_draw,
        outlook.turn_start,
        decks.players == 2,
        decks.players == 4,
        decks.quiet_night,
        decks.first_edition,
        decks.epidemics_drawn == 0,
        decks.epidemics_drawn == decks.epidemics,
        top <= outlook.flips[2],
    )
    put(features, GAME_BLOCK, 16 + STEPS, counts + flags)


@compiled
def prepare(judge: Judge, decks: Decks, turn_start: bool) -> None:
    """Sets the decks against which `evaluate` scores tables."""
    survey = judge.survey
    copy(survey.decks, decks)
    look_ahead(survey.outlook, decks, turn_start)
    _describe_decks(survey)
    for color in range(4):
        survey.threats[color].key = survey.cures[color].key = -1


@inlined
def _describe_hand(survey: Survey, table: Table, player: int) -> None:
    hand, size = table.hands[player], cure_size(survey.decks, player)
    collecting = wanted = most = 0
    for color in members(ALL_CURED ^ table.cured):
        most = max(most, count(hand & of_color(color)))
        if survey.cures[color].collector == player:
            collecting += 1
            wanted |= of_color(color)
    spare = spare_cards(table)
    features = (
        count(hand) / 5,
        max(0, count(hand) - 5) / 2,
        max(0, count(hand & ~spare) - 5) / 2,
        count(hand & spare) / 2,
        count(hand & ALL_EVENTS) / 2,
        count(hand & ALL_CITIES & ~spare & ~wanted) / 2,
        min(most, size) / size,
        collecting / 2,
        has(hand, table.at[player]),
    )
    put(survey.activations.features, PLAYER_BLOCKS + player, 7, features)


@inlined
def _describe_players(survey: Survey, table: Table) -> None:
    """In order of play, each player takes on the worst danger that is in reach and still unattended."""
    decks, outlook, features = survey.decks, survey.outlook, survey.activations.features
    danger = row(survey.danger, 0) + row(survey.danger, 1) + row(survey.danger, 2) + row(survey.danger, 3)
    set_row(survey.unattended, 0, danger)
    player = outlook.first
    for wait in range(decks.players):
        here, role, block = table.at[player], decks.roles[player], PLAYER_BLOCKS + player
        nearness = minimum(maximum(row(survey.distance, player) * -0.21 + 1.1, 0), 1)
        reach, gains = total(nearness * danger), nearness * row(survey.unattended, 0)
        task = highest(gains) if outlook.turns_of[player] else 0.0
        if task > 0:
            survey.unattended[lowest(~differing(gains, task))] -= task
        company = local = 0
        for i in range(4):
            company += i < decks.players and table.at[i] == here
            local += cubes(table, i, here)
        for i in range(PLANNER + 1):
            features[block, i] = role == i
        _describe_hand(survey, table, player)
        place = (survey.to_station[here] / 3, has(table.stations, here), company > 1, REMOTENESS[here])
        work = (reach / 2, task, local / 2, reach / 2 if role == MEDIC else 0.0)
        cover = count(LINKS[here]) / 4 if role == QUARANTINE_SPECIALIST else 0.0
        time = (wait == 0, wait == 1, wait == decks.players - 1, wait / 2)
        turns = (outlook.turns_of[player] > 0, outlook.turns_of[player] > 1)
        lift = reach / 2 if role == DISPATCHER else 0.0
        put(features, block, 16, (*place, *work, cover, lift, *time, *turns))
        player = player + 1 if player + 1 < decks.players else 0


@inlined
def _describe_attention(survey: Survey, table: Table, color: int) -> None:
    """How well the pawns cover this colour's cubes, and whether its collector has other colours too."""
    first, features = survey.outlook.first, survey.activations.features
    far = unattended = sweep = 0.0
    for city in members(table.high[color]):
        far += survey.danger[color, city] * (survey.distance[first, city] > 3)
        unattended += min(survey.unattended[city], survey.danger[color, city])
    infected = table.low[color] | table.high[color]
    if has(table.cured, color) and 0 < count(infected) <= 3:
        for city in members(infected):
            nearest = 9.0
            for player in range(survey.decks.players):
                nearest = min(nearest, survey.distance[player, city])
            sweep += nearest + 1
        sweep = max(0.0, 1.2 - sweep / 10)
    put(features, color, THREAT_FEATURES, (far, unattended, sweep))
    collector, shared = survey.cures[color].collector, -1
    for other in range(4):
        shared += survey.cures[other].collector == collector
    features[color, 63] = shared if collector >= 0 else 0


@inlined
def _describe_game(survey: Survey, table: Table) -> None:
    decks = survey.decks
    now = soon = cost = apart = 0.0
    odds, slack = 1.0, 0.0
    for i in range(4):
        now += survey.threats[i].now
        soon += survey.threats[i].soon
        cost += survey.cures[i].cost
        odds *= survey.cures[i].odds
        slack = min(slack, survey.cures[i].slack)
    for player in range(decks.players):
        for other in range(decks.players):
            apart += survey.distance[player, table.at[other]]
    cured, events, turns = count(table.cured), events_held(table) >> AIRLIFT, survey.outlook.turns
    unattended = total(row(survey.unattended, 0))
    features = (
        cured > 0,
        cured > 1,
        cured > 2,
        has(events, 0),
        has(events, 1),
        has(events, 2),
        has(events, 3),
        has(events, 4),
        count(table.discarded_events) / 3,
        table.stored > 0,
        count(table.stations) / 3,
        survey.coverage,
        apart / (4 * decks.players * (decks.players - 1)),
        now,
        soon / 2,
        unattended / 2,
        max(0.0, decks.outbreaks + soon - 5) / 2,
        max(0.0, decks.outbreaks + unattended - 5) / 2,
        now * max(0, decks.outbreaks - 5),
        cost / 100,
        min(cost / (10 * max(turns, 1)), 3.0),
        odds,
        odds == 0,
        slack / 2,
    )
    put(survey.activations.features, GAME_BLOCK, _DECK_FEATURES, features)


@compiled
def describe(survey: Survey, table: Table) -> None:
    measure_distances(survey, table)
    for color in range(4):
        describe_threat(survey, table, color)
        describe_cure(survey, table, color)
    _describe_players(survey, table)
    for color in range(4):
        _describe_attention(survey, table, color)
    _describe_game(survey, table)


@inlined
def chance_of(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@compiled
def lost_worth(judge: Judge, table: Table) -> float:
    """Nothing, once training is under way. Before any game is won, progress is all there is to learn from."""
    progress = 0.0
    for color in range(4 if judge.consolation else 0):
        most = 0
        for player in range(4):
            most = max(most, min(count(table.hands[player] & of_color(color)), 5))
        progress += 1.0 if has(table.cured, color) else 0.6 * (most / 5) ** 2
    return judge.consolation * progress / 4


@compiled
def evaluate(judge: Judge, table: Table) -> float:
    """The log-odds of winning from this table, with the decks last prepared."""
    if table.cured == ALL_CURED:
        return CERTAIN
    if not judge.survey.outlook.turns:
        worth = lost_worth(judge, table)
        return math.log(worth / (1 - worth)) if worth else count(table.cured) - CERTAIN
    judge.positions += 1
    describe(judge.survey, table)
    return forward(judge.survey.activations, judge.network, judge.survey.decks.players)


@compiled
def appraise(judge: Judge, game: Game) -> float:
    """The chance of winning. Any actions left count as a whole turn's."""
    if game.table.cured == ALL_CURED:
        return 1.0
    if game.decks.phase == LOST:
        return lost_worth(judge, game.table)
    prepare(judge, game.decks, game.decks.phase == ACTIONS and game.decks.actions_left > 0)
    return chance_of(evaluate(judge, game.table))
