"""The features of one colour's cubes: outbreaks, chains and the supply."""

from pandemic_data.model.board import CUBES_PER_COLOR, MAX_CUBES, MAX_OUTBREAKS
from pandemic_search.kernel.features.layout import (
    FATAL_CHAINS,
    FULL_CITIES,
    HOT_CITIES,
    OTHER_CITIES,
    STRAIN,
    STRAIN_CARDS,
    SUPPLY,
    TWICE,
)
from pandemic_search.kernel.features.workspace import Workspace
from pandemic_search.kernel.jit.bits import count, lowest, members
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.simd import maximum, put, put_set, replaced, row, set_row, total
from pandemic_search.kernel.rules.board import LINKS
from pandemic_search.kernel.rules.cards import SLIPPERY_SLOPE
from pandemic_search.kernel.rules.state import Pieces, afflicts, has, of_color, shielded, supply

_SHIELD_LEAK = 0.35  # the share of a city's danger that is left under a shield, since its pawn will move on


@inlined
def _chain_length(city: int, full: int) -> int:
    """How many cities break out if this one does."""
    chain = waiting = 1 << city
    while waiting:
        reached = LINKS[lowest(waiting)] & full & ~chain
        chain |= reached
        waiting = waiting & waiting - 1 | reached
    return count(chain)


@inlined
def _describe_other_cities(work: Workspace, color: int, two: int, one: int, safe: int) -> None:
    odds, own, nothing = work.deck_odds, of_color(color), row(work.deck_odds.expected, 0)
    ones, exposed = replaced(nothing, 1, one & own), replaced(nothing, 1, two & own & ~safe)
    twos, now, soon = replaced(exposed, _SHIELD_LEAK, two & own & safe), row(odds.now, 0), row(odds.soon, 0)
    set_row(work.exposed, color, exposed)
    set_row(work.danger, color, (twos * 0.3 + ones * 0.05) * soon)
    features = (
        count(two) / 2,
        total(exposed * now),
        total(twos * row(odds.following, 0)),
        total(twos * soon),
        count(one) / 4,
        total(ones * now),
        total(ones * soon) / 2,
    )
    put(work.activations.features, color, OTHER_CITIES, features)
    put(work.activations.features, color, TWICE, (2 * total(twos * row(odds.twice, 0)),))


@inlined
def _describe_full_cities(work: Workspace, color: int, three: int, two: int, safe: int, left: int) -> float:
    """Returns how many cubes their outbreaks are expected to spread in the coming step."""
    deck_odds, threat, own = work.deck_odds, work.threats[color], of_color(color)
    now = following = soon = spill = spill_soon = fatal_now = fatal_soon = discarded = on_top = 0.0
    longest = bordering = between = threat.fatal = 0
    for city in members(three):
        chain, links = _chain_length(city, three & ~safe), count(LINKS[city])
        outbreaks = chain << afflicts(work.decks, SLIPPERY_SLOPE, color)
        longest = max(longest, chain)
        between |= bordering & LINKS[city]
        bordering |= LINKS[city]
        exposure, bare = (_SHIELD_LEAK, 0.0) if has(safe, city) else (1.0, 1.0)
        weight = outbreaks * exposure
        work.danger[color, city] = weight * (0.05 + deck_odds.soon[city] * has(own, city))
        if has(own, city):
            fatal = work.decks.outbreaks + outbreaks >= MAX_OUTBREAKS or chain * links > left
            threat.fatal |= (fatal and not has(safe, city)) << city
            work.exposed[color, city] = outbreaks * bare
            now += deck_odds.now[city] * bare * outbreaks
            following += deck_odds.following[city] * weight
            soon += deck_odds.soon[city] * weight
            spill += deck_odds.now[city] * bare * chain * links
            spill_soon += deck_odds.soon[city] * exposure * chain * links
            fatal_now += deck_odds.now[city] * bare * fatal
            fatal_soon += deck_odds.soon[city] * exposure * fatal
            discarded += weight * has(work.decks.discards, city)
            on_top += weight * has(deck_odds.top, city)
    threat.now, threat.soon, threat.fatal_now, threat.fatal_soon = now, soon, fatal_now, fatal_soon
    features = (count(three) / 2, 2 * now, 2 * following, soon, longest / 2, count(bordering & two) / 2)
    chains = (4 * fatal_now, 2 * fatal_soon, discarded / 2, on_top / 2, count(between & two))
    put(work.activations.features, color, FULL_CITIES, (*features, spill_soon / 5))
    put(work.activations.features, color, FATAL_CHAINS, chains)
    return spill


@inlined
def _describe_hot_cities(work: Workspace, color: int, low: int, high: int, eradicated: bool) -> None:
    """The long run, beyond the steps that `deck_odds` looks at: each epidemic brings a hot card back once."""
    decks, hot = work.decks, 0 if eradicated else work.deck_odds.hot & of_color(color)
    cubes = replaced(row(work.cubes, color), row(work.cubes, color) + 1, ~decks.discards)
    beyond = maximum(cubes + (decks.epidemics - decks.epidemics_drawn - MAX_CUBES), 0)
    overflow = work.threats[color].overflow = total(replaced(beyond, 0, ~hot))
    features = (count(hot) / 5, (count(hot & low) + 2 * count(hot & high)) / 8, overflow / 10)
    put(work.activations.features, color, HOT_CITIES, features)


@compiled
def describe_threat(work: Workspace, pieces: Pieces, color: int) -> None:
    decks, deck_odds, threat, own = work.decks, work.deck_odds, work.threats[color], of_color(color)
    low, high, cured = pieces.low[color], pieces.high[color], has(pieces.cured, color)
    safe = shielded(pieces, decks, color) & (own | low | high)
    key = (safe << 8 | pieces.samples[color]) << 1 | cured
    if low == threat.low and high == threat.high and key == threat.key:
        return
    threat.low, threat.high, threat.key, work.threats_changed = low, high, key, True
    nothing, left = row(deck_odds.expected, 0), supply(pieces, decks, color)
    set_row(work.cubes, color, replaced(nothing, 1, low) + replaced(nothing, 2, high))
    _describe_other_cities(work, color, high & ~low, low & ~high, safe)
    spill = _describe_full_cities(work, color, low & high, high & ~low, safe, left)

    out, eradicated = CUBES_PER_COLOR - left, cured and not low | high
    fresh = total(replaced(nothing, row(deck_odds.now, 0), own & ~safe))
    fresh_soon = 0.0 if eradicated else total(replaced(nothing, row(deck_odds.soon, 0), own))
    struck = count((low | high) & own & ~safe & deck_odds.bottom) / max(count(deck_odds.bottom), 1)
    features = (
        cured,
        eradicated,
        out / 10,
        max(0, out - 14) / 4,
        max(0.0, out + fresh + spill - 20) / 2,
        max(0.0, out + fresh_soon - 18) / 4,
        fresh,
        fresh_soon / 4,
        min(count(low | high), 6) / 3 if cured else 0.0,
        10 * struck * (1 - deck_odds.calm[2]),
    )
    put(work.activations.features, color, SUPPLY, features)
    _describe_hot_cities(work, color, low, high, eradicated)
    put(work.activations.features, color, STRAIN, (color == decks.strain,))
    put_set(work.activations.features, color, STRAIN_CARDS, decks.strain_cards * (color == decks.strain))
