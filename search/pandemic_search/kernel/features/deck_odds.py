"""What the decks are about to do. No action changes it, so a whole beam shares one outlook.

These are inputs for the network, and approximate: only the first epidemic to come is allowed for.
"""

from typing import Annotated

from pandemic_search.kernel.jit.bits import count, members
from pandemic_search.kernel.jit.compiler import Doubles, Record, compiled, inlined
from pandemic_search.kernel.rules.board import CHOOSE, RATES
from pandemic_search.kernel.rules.state import ACTIONS, MAX_PILES, Decks, cards_left, of_color

STEPS = 5  # Infect steps looked at; step 0 comes before the next player acts


class Outlook(Record):
    # How often each city's card is expected to be flipped in step 0, in step 1, and in all the steps.
    now: Annotated[list[float], 48]
    following: Annotated[list[float], 48]
    soon: Annotated[list[float], 48]
    color_now: Annotated[list[float], 4]
    color_soon: Annotated[list[float], 4]
    first_epidemic: Annotated[list[float], STEPS]  # the chance that it comes just before each step
    calm: Annotated[list[float], STEPS]  # the chance of none up to each step
    flips: Annotated[list[int], STEPS + 1]  # cards flipped before each step, with no epidemic
    raised_flips: Annotated[list[int], STEPS + 1]  # the same at the next rate
    draw_odds: Annotated[Doubles, 4, 4, 6]  # by colour and player: of drawing so many more in time
    next_draw_odds: Annotated[Doubles, 4, 3]  # the same for this turn's draw
    order: Annotated[list[int], 4]  # how many turns come before each player's next
    turns_of: Annotated[list[int], 4]
    turns: int  # whole turns still to be played
    first: int  # who plays the first of them
    bottom: int  # the cities that an epidemic could strike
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
def _expected_flips(outlook: Outlook, discards: int, above: int, size: int, last: int) -> float:
    """Of one card in a layer, up to a step. A negative `above` stands for the discard pile."""
    discarded = above < 0
    expected = 0.0 if discarded else outlook.calm[last] * _reached(outlook.flips[last + 1], above, size)
    for step in range(last + 1):
        before = outlook.flips[step]
        after = outlook.raised_flips[last + 1] - outlook.raised_flips[step]
        shuffled = discards + before + 1
        times = min(1.0, after / shuffled)
        if not discarded:
            times *= _reached(before, above, size)
            times += _reached(before + max(0, after - shuffled), above, size)
        expected += outlook.first_epidemic[step] * times
    return expected


@compiled
def _foresee_layer(outlook: Outlook, cities: int, discards: int, above: int) -> None:
    now = following = soon = 0.0
    if cities and above < outlook.flips[STEPS] + STEPS:
        now = _expected_flips(outlook, discards, above, count(cities), 0)
        following = _expected_flips(outlook, discards, above, count(cities), 1) - now
        soon = _expected_flips(outlook, discards, above, count(cities), STEPS - 1)
    for city in members(cities):
        outlook.now[city], outlook.following[city], outlook.soon[city] = now, following, soon
    for color in range(4):
        outlook.color_now[color] += now * count(cities & of_color(color))
        outlook.color_soon[color] += soon * count(cities & of_color(color))


@compiled
def _foresee_infections(outlook: Outlook, decks: Decks) -> None:
    skipped = -1 if not decks.quiet_night else int(outlook.turn_start or decks.flips_done > 0)
    calm = 1.0
    for step in range(STEPS):
        flips, raised = RATES[decks.epidemics_drawn], RATES[decks.epidemics_drawn + 1]
        if step == 0 and not outlook.before_draw:
            flips = raised = decks.flips_left
        if step == skipped or step >= outlook.turns:
            flips = raised = 0
        outlook.flips[step + 1] = outlook.flips[step] + flips
        outlook.raised_flips[step + 1] = outlook.raised_flips[step] + raised
        outlook.calm[step] = _no_epidemic(decks, 2 * (min(step, outlook.turns - 1) + outlook.before_draw))
        outlook.first_epidemic[step] = calm - outlook.calm[step]
        calm = outlook.calm[step]
    for color in range(4):
        outlook.color_now[color] = outlook.color_soon[color] = 0.0
    discards, above, in_play = count(decks.discards), 0, decks.discards
    _foresee_layer(outlook, decks.discards, discards, -1)
    for layer in range(decks.layer_count - 1, -1, -1):
        _foresee_layer(outlook, decks.layers[layer], discards, above)
        above += count(decks.layers[layer])
        in_play |= decks.layers[layer]
    _foresee_layer(outlook, (1 << 48) - 1 & ~in_play, discards, 99)
    outlook.bottom = decks.layers[0] if decks.layer_count else 0


@inlined
def _exactly(hits: int, wanted: int, deck: int, draws: int) -> float:
    if hits > draws:
        return 0.0
    return float(CHOOSE[wanted, hits] * CHOOSE[deck - wanted, draws - hits] / CHOOSE[deck, draws])


@compiled
def _foresee_draws(outlook: Outlook, decks: Decks) -> None:
    unseen = count(decks.unseen)
    share = min(1.0, unseen / max(cards_left(decks), 1))
    for player in range(decks.players):
        # Cards drawn after a player's last turn come too late.
        turns = outlook.turns_of[player] - 1 + (outlook.before_draw and player == decks.turn)
        draws = min(unseen, int(2 * max(turns, 0) * share + 0.5))
        for color in range(4):
            wanted, odds = count(decks.unseen & of_color(color)), 1.0
            for need in range(6):
                outlook.draw_odds[color, player, need] = odds
                odds -= _exactly(need, wanted, unseen, draws)
    for color in range(4):
        wanted, odds = count(decks.unseen & of_color(color)), 1.0
        for need in range(3):
            outlook.next_draw_odds[color, need] = odds if outlook.before_draw else 0.0
            odds -= _exactly(need, wanted, unseen, min(2, unseen))


@compiled
def look_ahead(outlook: Outlook, decks: Decks, turn_start: bool) -> None:
    """`turn_start`: the current player is about to act. Otherwise the actions are over."""
    outlook.turn_start = turn_start
    outlook.before_draw = decks.phase == ACTIONS and not turn_start
    outlook.turns = cards_left(decks) // 2 + (not outlook.before_draw)
    outlook.first = (decks.turn + (not turn_start)) % decks.players
    for wait in range(decks.players):
        player = (outlook.first + wait) % decks.players
        outlook.order[player] = wait
        outlook.turns_of[player] = max(0, outlook.turns - wait + decks.players - 1) // decks.players
    _foresee_infections(outlook, decks)
    _foresee_draws(outlook, decks)
