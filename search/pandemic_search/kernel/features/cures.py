"""The features of one colour's cards: who collects them, what hand-overs cost, and whether time allows."""

import numpy as np

from pandemic_data.model.roles import SAMPLES_FOR_CURE
from pandemic_search.kernel.features.deck_odds import MOST_NEEDED, draw_odds
from pandemic_search.kernel.features.layout import (
    CURE_COST,
    CURE_DRAWS,
    CURE_NEED,
    CURE_TIMING,
    HANDOVER_EASE,
    MORE_DRAWS,
    RIVAL_COST,
    SHORT_CUTS,
)
from pandemic_search.kernel.features.workspace import FEW_NEEDED, Workspace
from pandemic_search.kernel.jit.bits import count, lowest, members
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.simd import put, put_set
from pandemic_search.kernel.rules.board import LINKS, MAX_SEATS
from pandemic_search.kernel.rules.cards import (
    CURE_SIZES,
    FREE_BUILD,
    FREE_TAKE,
    GIVE_ANY_CARD,
    MOVE_OTHERS,
    RETRIEVE,
    SAMPLE,
    TURN_ACTIONS,
)
from pandemic_search.kernel.rules.events import BUILDING, FLYING, RECOVERING
from pandemic_search.kernel.rules.state import (
    NONE,
    Pieces,
    can,
    fewest_cure_cards,
    has,
    of_color,
    turn_actions,
)

# Costs in actions. They pick the collector, so changing one changes what features mean.
_UNDRAWN = 11  # of a card that nobody holds
_A_CARD = 4  # added for each card lacking, which favours the player who lacks fewest
_NO_TURN_LEFT = 100
NEVER = 99  # as a turn

_USUAL_CURE = int(CURE_SIZES.max())
_WHOLE_TURNS = np.arange(32) // TURN_ACTIONS[:, None]  # by role, in so many actions


@inlined
def turns_in(pieces: Pieces, player: int, actions: int) -> int:
    return int(_WHOLE_TURNS[pieces.roles[player], actions])


@inlined
def cards_needed(work: Workspace, pieces: Pieces, player: int, color: int) -> int:
    held = count(pieces.hands[player] & of_color(color))
    return max(0, fewest_cure_cards(pieces, work.decks, player, color) - held)


@inlined
def on_offer(pieces: Pieces, taker: int, color: int, held: int) -> int:
    """The cards that a collector could get. One from the discards has the collector for its giver."""
    return held & ~pieces.hands[taker] | pieces.discarded & of_color(color) * can(pieces, taker, RETRIEVE)


@inlined
def meets_anywhere(pieces: Pieces, giver: int, taker: int) -> bool:
    return can(pieces, giver, GIVE_ANY_CARD) or can(pieces, taker, FREE_TAKE)


@inlined
def _trips(work: Workspace, pieces: Pieces, giver: int, taker: int, card: int) -> tuple[int, int]:
    """The actions that the giver and the taker each spend to reach a hand-over."""
    distance = work.distance
    if meets_anywhere(pieces, giver, taker):
        return 0, int(min(distance[taker, pieces.at[giver]], distance[giver, pieces.at[taker]]))
    giving, taking = int(distance[giver, card]), int(distance[taker, card])
    if can(pieces, giver, MOVE_OTHERS):
        return giving + min(taking, 1), 0
    if can(pieces, taker, MOVE_OTHERS):
        return 0, taking + min(giving, 1)
    return giving * (giver != taker), taking


@inlined
def _meeting_turn(work: Workspace, pieces: Pieces, actor: int, trip: int, other: int, other_trip: int) -> int:
    """The first turn on which `actor` has arrived with an action to spare, and `other` is there."""
    order = work.deck_odds.order
    arrival = turns_in(pieces, other, max(other_trip - 1, 0)) + (order[other] >= order[actor])
    return order[actor] + work.decks.players * max(turns_in(pieces, actor, trip), arrival * (other_trip > 0))


@inlined
def _tally_handovers(work: Workspace, pieces: Pieces, color: int, taker: int, held: int) -> int:
    """How many hand-overs a collector has at each cost, in four bits a cost. That keeps them sorted."""
    tally = MOST_NEEDED << 4 * _UNDRAWN
    for card in members(on_offer(pieces, taker, color, held)):
        giver = work.holder[card] if has(held, card) else taker
        giving, taking = _trips(work, pieces, giver, taker, card)
        tally += 1 << 4 * min(giving + taking + 1, _UNDRAWN - 1)
    return tally


@inlined
def _take_cheapest(tally: int) -> tuple[int, int]:
    """Its cost, and the tally without it."""
    cost = lowest(tally) >> 2
    return cost, tally - (1 << 4 * cost)


@inlined
def _choose_collector(work: Workspace, pieces: Pieces, color: int, held: int) -> None:
    """Among those who lack at most one card more than anybody, the one who needs fewest actions."""
    cure, fewest, features = work.cures[color], MOST_NEEDED, work.activations.features
    needs = collectors = best = 0  # `needs` has four bits for each player
    for player in range(work.decks.players):
        need = cards_needed(work, pieces, player, color)
        needs, fewest = needs | need << 4 * player, min(fewest, need)
    for player in range(work.decks.players):
        collectors |= (needs >> 4 * player & 15 <= fewest + 1) << player
    cure.involved |= collectors
    cheapest = rival = 1 << 30
    for player in members(collectors):
        need = needs >> 4 * player & 15
        tally = rest = _tally_handovers(work, pieces, color, player, held) if need else 0
        actions = 0 if work.deck_odds.turns_of[player] else _NO_TURN_LEFT
        for _ in range(need):
            cost, rest = _take_cheapest(rest)
            actions += _A_CARD + cost
        price = 100 * actions + work.deck_odds.order[player]  # a tie goes to whoever plays sooner
        rival = min(rival, max(cheapest, price))
        if price < cheapest:
            cheapest, cure.collector, cure.need, best = price, player, need, tally
    cure.cost = min(cheapest * 0.01, 80.0)
    put_set(features, color, CURE_NEED, -1 << cure.need)
    for i in range(len(HANDOVER_EASE)):
        cost, best = _take_cheapest(best) if i < cure.need else (-2, best)
        put(features, color, (HANDOVER_EASE[0] + i,), (1 - cost / _UNDRAWN,))
    put(features, color, CURE_COST, (cure.cost / 30,))
    put(features, color, RIVAL_COST, (max(0.0, 1 - (rival - cheapest) / 2048),))


@inlined
def _cure_turn(work: Workspace, pieces: Pieces, color: int, meeting: int, trip: int, taken: bool) -> int:
    """The collector cures on the turn of a hand-over that it has taken, if its actions stretch that far."""
    cure, players = work.cures[color], work.decks.players
    taker = cure.collector
    if taken:
        trip += cure.taking - turns_in(pieces, taker, cure.taking) * turn_actions(pieces, taker) + 1
    wait = (work.deck_odds.order[taker] - meeting) % players
    return meeting + wait + players * (turns_in(pieces, taker, trip) + cure.need - 1)


@inlined
def _describe_timing(work: Workspace, pieces: Pieces, color: int, held: int) -> None:
    """When the cure could come, in turn order, if the cards now held were brought together."""
    deck_odds, cure, players = work.deck_odds, work.cures[color], work.decks.players
    taker, need, features = cure.collector, cure.need, work.activations.features
    first = second = NEVER
    offered = waiting = place = 0
    shorter_trip, cure.giver, takes = NEVER, NONE, False
    for card in members(on_offer(pieces, taker, color, held) if need else 0):
        giver = work.holder[card] if has(held, card) else taker
        giving, taking = _trips(work, pieces, giver, taker, card)
        given = _meeting_turn(work, pieces, giver, giving, taker, taking)
        taken = _meeting_turn(work, pieces, taker, taking, giver, giving)
        meeting, shorter_trip = min(given, taken), min(shorter_trip, giving, taking)
        offered += 1
        waiting += not min(giving, taking) and giving + taking < 4
        second = min(second, max(first, meeting))
        if meeting < first:
            first, takes = meeting, taken <= given
            cure.giver, cure.giving, cure.taking = giver, giving, taking
            place = pieces.at[giver] if meets_anywhere(pieces, giver, taker) else card
    here, hand = pieces.at[taker], pieces.hands[taker]
    trip = int(min(work.to_station[here], 1 if has(hand, here) or can(pieces, taker, FREE_BUILD) else NEVER))
    turn = deck_odds.order[taker] + players * (turns_in(pieces, taker, trip) + max(0, need - 1))
    if offered:
        trip = int(min(work.to_station[place], 1 if can(pieces, taker, FREE_BUILD) else NEVER))
        turn = _cure_turn(work, pieces, color, first, trip, takes)
    in_hand = offered >= need
    cure.turn = turn if in_hand else NEVER
    cure.slack = min(max(deck_odds.turns - 1 - turn, -2), 6) if in_hand else 0.0
    timing = (
        min(waiting, need) * 0.7,
        need > 0 and waiting >= need,
        max(0.0, 1 - first / 8),
        max(0.0, 1 - second / 8) if need > 1 else 0.0,
        trip / 3 if need < 2 else 0.0,
        max(0.0, 1 - cure.turn / 12),
        cure.turn < players,
        cure.turn < deck_odds.turns,
        cure.slack / 4,
    )
    # An event gets the collector to a station, or another colour's card flies there or builds one next door.
    fares = hand & ~of_color(color) & (pieces.stations | LINKS[here])
    flies = work.events & (FLYING | BUILDING) != 0 or fares != 0
    short_cuts = (
        max(0.0, 1 - shorter_trip / 8) if work.events & FLYING else 0.0,
        not need and (flies or trip < turn_actions(pieces, taker)) and deck_odds.turns_of[taker] > 0,
    )
    put(features, color, CURE_TIMING, timing)
    put(features, color, SHORT_CUTS, short_cuts)


@compiled
def _describe_draws(work: Workspace, pieces: Pieces, color: int) -> None:
    """What depends on how many cards each hand holds, and not on where the pawns are."""
    decks, deck_odds, cure, own = work.decks, work.deck_odds, work.cures[color], of_color(color)
    taker, need, in_deck = cure.collector, cure.need, count(decks.unseen & own)
    others, given_anywhere, runner_up, nobody_draws = 0, 0, _USUAL_CURE, 1.0
    first_lacks = second_lacks = _USUAL_CURE
    retrievable = work.events & RECOVERING != 0
    for player in range(decks.players):
        lacking = cards_needed(work, pieces, player, color)
        held = count(on_offer(pieces, player, color, 0) if player == taker else pieces.hands[player] & own)
        if deck_odds.turns_of[player]:
            nobody_draws *= 1 - draw_odds(deck_odds, deck_odds.draws[player], in_deck, lacking)
        others += held
        given_anywhere += held * meets_anywhere(pieces, player, taker)
        runner_up = min(runner_up, lacking if player != taker else _USUAL_CURE)
        first_lacks = lacking if deck_odds.order[player] == 0 else first_lacks
        second_lacks = lacking if deck_odds.order[player] == 1 else second_lacks
        retrievable |= can(pieces, player, RETRIEVE)
    draws, drawer_need = deck_odds.draws[taker], cards_needed(work, pieces, decks.turn, color)
    surplus, cure.to_draw = others + in_deck - need, max(0, need - others)
    cure.odds = 0.0 if surplus < 0 else draw_odds(deck_odds, draws, in_deck, cure.to_draw)
    features = (
        others / 3,
        min(given_anywhere, need) / 2,
        cure.to_draw / 2,
        in_deck / 6,
        min(surplus, 5) / 3,
        surplus < 0,
        surplus < 2,
        cure.odds,
        draw_odds(deck_odds, draws, in_deck, need),
        draw_odds(deck_odds, draws, in_deck, max(need - 1, 0)),
        1 - nobody_draws,
        draw_odds(deck_odds, 2, in_deck, drawer_need) if drawer_need and deck_odds.before_draw else 0.0,
        1 - runner_up / _USUAL_CURE,
        deck_odds.order[taker] / 2 if need < 2 else 0.0,
        taker == decks.turn and deck_odds.before_draw,
        min(deck_odds.turns_of[taker], 3) / 3,
        count(pieces.hands[taker] & ~own) / 3,
        CURE_SIZES[pieces.roles[taker]] < _USUAL_CURE,
        can(pieces, taker, GIVE_ANY_CARD),
    )
    more = (
        max(0, 4 - first_lacks) / 2,
        max(0, 4 - second_lacks) / 2,
        draw_odds(deck_odds, min(draws, 2), in_deck, cure.to_draw) if cure.to_draw else 0.0,
        min(pieces.samples[color], SAMPLES_FOR_CURE) / 2 * (1 if can(pieces, taker, SAMPLE) else 0.5),
        min(count(pieces.discarded & own), 2) / 2 * retrievable,
        can(pieces, taker, FREE_TAKE) or can(pieces, taker, RETRIEVE),
    )
    put(work.activations.features, color, CURE_DRAWS, features)
    put(work.activations.features, color, MORE_DRAWS, more)


@compiled
def describe_cure(work: Workspace, pieces: Pieces, color: int) -> bool:
    """Returns whether anything that bears on the cure has changed."""
    cure = work.cures[color]
    if has(pieces.cured, color):
        if cure.collector != NONE:
            for column in range(CURE_TIMING[0], CURE_DRAWS[-1] + 1):
                work.activations.features[color, column] = 0
        cure.collector = cure.giver = cure.key = NONE
        cure.cost, cure.odds, cure.slack, cure.need, cure.to_draw, cure.turn = 0.0, 1.0, 0.0, 0, 0, 0
        cure.soonest = 0
        return False
    held = holders = sizes = 0
    for player in range(MAX_SEATS):
        cards = pieces.hands[player] & of_color(color)
        held, holders, sizes = held | cards, holders | (cards != 0) << player, sizes << 4 | count(cards)
    if cure.key != NONE and not work.changed & (cure.involved | holders):
        return False
    cure.involved = holders
    _choose_collector(work, pieces, color, held)
    _describe_timing(work, pieces, color, held)
    errand = (cure.collector << 4 | cure.need) << 24
    if cure.need <= FEW_NEEDED and cure.giver != NONE:
        errand += (cure.giver + 1 << 16) + (cure.giving << 8) + cure.taking
    work.cures_changed |= errand != cure.errand
    cure.errand, key = errand, (sizes << 8 | count(pieces.hands[cure.collector])) << 4 | cure.collector
    if key != cure.key:
        cure.key = key
        _describe_draws(work, pieces, color)
    return True
