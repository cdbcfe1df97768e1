"""What the decks are about to do. No action changes it, so a whole beam shares these odds.

These are inputs for the network, and approximate: only the first epidemic to come is allowed for.
"""

from typing import Annotated

from pandemic_search.kernel.features.layout import STEPS
from pandemic_search.kernel.jit.bits import count, members
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.structs import Doubles, Struct
from pandemic_search.kernel.rules.board import (
    ALL_CITIES,
    CHOOSE,
    CITY_COUNT,
    COLOR_COUNT,
    CURE_CARDS,
    MAX_SEATS,
    RATES,
)
from pandemic_search.kernel.rules.state import ACTIONS, MAX_PILES, Decks, cards_left, of_color


class DeckOdds(Struct):
    # How often each city's card is expected to be flipped in Infect step 0, which comes before the next
    # player acts, in step 1, and in all the steps.
    now: Annotated[list[float], CITY_COUNT]
    following: Annotated[list[float], CITY_COUNT]
    soon: Annotated[list[float], CITY_COUNT]
    color_now: Annotated[list[float], COLOR_COUNT]
    color_soon: Annotated[list[float], COLOR_COUNT]
    first_epidemic: Annotated[list[float], STEPS]  # the chance that it comes just before each step
    calm: Annotated[list[float], STEPS]  # the chance of none up to each step
    flips: Annotated[list[int], STEPS + 1]  # cards flipped before each step, with no epidemic
    raised_flips: Annotated[list[int], STEPS + 1]  # the same at the next rate
    draw_odds: Annotated[Doubles, COLOR_COUNT, MAX_SEATS, CURE_CARDS + 1]  # of so many more in time
    next_draw_odds: Annotated[Doubles, COLOR_COUNT, 3]  # the same for this turn's draw
    order: Annotated[list[int], MAX_SEATS]  # how many turns come before each player's next
    turns_of: Annotated[list[int], MAX_SEATS]
    turns: int  # whole turns still to be played
    first: int  # who plays the first of them
    bottom: int  # the cities that an epidemic could strike
    top: int  # the top layer, unless it is also the bottom one
    hot: int  # the cities whose cards the epidemics will keep bringing back
    before_draw: bool
    turn_start: bool


@compiled
def _no_epidemic(decks: Decks, cards: int) -> float:
    chance = 1.0
    for pile in range(MAX_PILES):
        size = decks.pile_sizes[pile]
        for epidemic in range(decks.pile_epidemics[pile] if cards > 0 else 0):
            chance *= max(0.0, 1 - cards / (size - epidemic))
        cards -= size
    return chance


@inlined
def _reached(flips: int, above: int, size: int) -> float:
    return min(max(flips - above, 0), size) / size


@compiled
def _expected_flips(deck_odds: DeckOdds, discards: int, above: int, size: int, last: int) -> float:
    """Of one card in a layer, up to a step. A negative `above` stands for the discard pile."""
    discarded = above < 0
    expected = 0.0 if discarded else deck_odds.calm[last] * _reached(deck_odds.flips[last + 1], above, size)
    for step in range(last + 1):
        before = deck_odds.flips[step]
        after = deck_odds.raised_flips[last + 1] - deck_odds.raised_flips[step]
        shuffled = discards + before + 1
        times = min(1.0, after / shuffled)
        if not discarded:
            times *= _reached(before, above, size)
            times += _reached(before + max(0, after - shuffled), above, size)
        expected += deck_odds.first_epidemic[step] * times
    return expected


@compiled
def _layer_odds(deck_odds: DeckOdds, cities: int, discards: int, above: int) -> None:
    now = following = soon = 0.0
    if cities and above < deck_odds.flips[STEPS] + STEPS:
        now = _expected_flips(deck_odds, discards, above, count(cities), 0)
        following = _expected_flips(deck_odds, discards, above, count(cities), 1) - now
        soon = _expected_flips(deck_odds, discards, above, count(cities), STEPS - 1)
    for city in members(cities):
        deck_odds.now[city], deck_odds.following[city], deck_odds.soon[city] = now, following, soon
    for color in range(COLOR_COUNT):
        deck_odds.color_now[color] += now * count(cities & of_color(color))
        deck_odds.color_soon[color] += soon * count(cities & of_color(color))


@compiled
def _infection_odds(deck_odds: DeckOdds, decks: Decks) -> None:
    skipped = -1 if not decks.quiet_night else int(deck_odds.turn_start or decks.flips_done > 0)
    calm = 1.0
    for step in range(STEPS):
        flips, raised = RATES[decks.epidemics_drawn], RATES[decks.epidemics_drawn + 1]
        if step == 0 and not deck_odds.before_draw:
            flips = raised = decks.flips_left
        if step == skipped or step >= deck_odds.turns:
            flips = raised = 0
        deck_odds.flips[step + 1] = deck_odds.flips[step] + flips
        deck_odds.raised_flips[step + 1] = deck_odds.raised_flips[step] + raised
        deck_odds.calm[step] = _no_epidemic(
            decks, 2 * (min(step, deck_odds.turns - 1) + deck_odds.before_draw)
        )
        deck_odds.first_epidemic[step] = calm - deck_odds.calm[step]
        calm = deck_odds.calm[step]
    for color in range(COLOR_COUNT):
        deck_odds.color_now[color] = deck_odds.color_soon[color] = 0.0
    discards, above, in_play = count(decks.discards), 0, decks.discards
    _layer_odds(deck_odds, decks.discards, discards, -1)
    for layer in range(decks.layer_count - 1, -1, -1):
        _layer_odds(deck_odds, decks.layers[layer], discards, above)
        above += count(decks.layers[layer])
        in_play |= decks.layers[layer]
    _layer_odds(deck_odds, ALL_CITIES & ~in_play, discards, 99)
    deck_odds.bottom = decks.layers[0] if decks.layer_count else 0
    deck_odds.top = decks.layers[decks.layer_count - 1] if decks.layer_count > 1 else 0
    deck_odds.hot = in_play & ~deck_odds.bottom


@inlined
def _exactly(hits: int, wanted: int, deck: int, draws: int) -> float:
    if hits > draws:
        return 0.0
    return float(CHOOSE[wanted, hits] * CHOOSE[deck - wanted, draws - hits] / CHOOSE[deck, draws])


@compiled
def _draw_odds(deck_odds: DeckOdds, decks: Decks) -> None:
    unseen = count(decks.unseen)
    share = min(1.0, unseen / max(cards_left(decks), 1))
    for player in range(decks.players):
        # Cards drawn after a player's last turn come too late.
        turns = deck_odds.turns_of[player] - 1 + (deck_odds.before_draw and player == decks.turn)
        draws = min(unseen, int(2 * max(turns, 0) * share + 0.5))
        for color in range(COLOR_COUNT):
            wanted, odds = count(decks.unseen & of_color(color)), 1.0
            for need in range(CURE_CARDS + 1):
                deck_odds.draw_odds[color, player, need] = odds
                odds -= _exactly(need, wanted, unseen, draws)
    for color in range(COLOR_COUNT):
        wanted, odds = count(decks.unseen & of_color(color)), 1.0
        for need in range(3):
            deck_odds.next_draw_odds[color, need] = odds if deck_odds.before_draw else 0.0
            odds -= _exactly(need, wanted, unseen, min(2, unseen))


@compiled
def work_out_odds(deck_odds: DeckOdds, decks: Decks, turn_start: bool) -> None:
    """`turn_start`: the current player is about to act. Otherwise the actions are over."""
    deck_odds.turn_start = turn_start
    deck_odds.before_draw = decks.phase == ACTIONS and not turn_start
    deck_odds.turns = cards_left(decks) // 2 + (not deck_odds.before_draw)
    deck_odds.first = (decks.turn + (not turn_start)) % decks.players
    for wait in range(decks.players):
        player = (deck_odds.first + wait) % decks.players
        deck_odds.order[player] = wait
        deck_odds.turns_of[player] = max(0, deck_odds.turns - wait + decks.players - 1) // decks.players
    _infection_odds(deck_odds, decks)
    _draw_odds(deck_odds, decks)
