"""The features of one colour's cubes: outbreaks, chains and the supply."""

from pandemic_data.model.board import CUBES_PER_COLOR, MAX_CUBES, MAX_OUTBREAKS
from pandemic_search.kernel.features.layout import FATAL_CHAINS, FULL_CITIES, HOT_CITIES, OTHER_CITIES, SUPPLY
from pandemic_search.kernel.features.workspace import Workspace
from pandemic_search.kernel.jit.bits import count, lowest, members
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.simd import put, set_row
from pandemic_search.kernel.rules.board import LINKS
from pandemic_search.kernel.rules.state import Pieces, cubes_out, has, of_color, shielded

_SHIELD_LEAK = 0.35  # a shield lasts only until its pawn moves on. The share was just chosen


@inlined
def _chain_length(city: int, full: int) -> int:
    """How many cities break out if this one does."""
    chain = waiting = 1 << city
    while waiting:
        reached = LINKS[lowest(waiting)] & full & ~chain
        chain |= reached
        waiting = waiting & waiting - 1 | reached
    return count(chain)


@compiled
def _describe_full_cities(work: Workspace, color: int, three: int, two: int, safe: int, supply: int) -> float:
    """Returns how many cubes their outbreaks are expected to spread in the coming step."""
    deck_odds, own = work.deck_odds, of_color(color)
    now = following = soon = spill = spill_soon = fatal_now = fatal_soon = discarded = on_top = 0.0
    longest = bordering = between = 0
    for city in members(three):
        chain = _chain_length(city, three & ~safe)
        longest = max(longest, chain)
        between |= bordering & LINKS[city]
        bordering |= LINKS[city]
        weight = chain * (_SHIELD_LEAK if has(safe, city) else 1.0)
        work.danger[color, city] = weight * (0.05 + deck_odds.soon[city] * has(own, city))
        if has(own, city):
            following += deck_odds.following[city] * weight
            soon += deck_odds.soon[city] * weight
            spill_soon += deck_odds.soon[city] * weight * count(LINKS[city])
            discarded += weight * has(work.decks.discards, city)
            on_top += weight * has(deck_odds.top, city)
            fatal = work.decks.outbreaks + chain >= MAX_OUTBREAKS or chain * count(LINKS[city]) > supply
            fatal_soon += fatal * deck_odds.soon[city] * weight / chain
            if not has(safe, city):
                fatal_now += fatal * deck_odds.now[city]
                now += deck_odds.now[city] * chain
                spill += deck_odds.now[city] * chain * count(LINKS[city])
    work.threats[color].now, work.threats[color].soon = now, soon
    features = (count(three) / 2, 2 * now, 2 * following, soon, longest / 2, count(bordering & two) / 2)
    put(work.activations.features, color, FULL_CITIES, (*features, spill_soon / 5))
    work.threats[color].fatal_now, work.threats[color].fatal_soon = fatal_now, fatal_soon
    chains = (4 * fatal_now, 2 * fatal_soon, discarded / 2, on_top / 2, count(between & two))
    put(work.activations.features, color, FATAL_CHAINS, chains)
    return spill


@compiled
def _describe_other_cities(work: Workspace, color: int, two: int, one: int, safe: int) -> None:
    deck_odds, own = work.deck_odds, of_color(color)
    two_now = two_following = two_soon = one_now = one_soon = 0.0
    for city in members(two & own):
        exposure = _SHIELD_LEAK if has(safe, city) else 1.0
        two_now += deck_odds.now[city] * (not has(safe, city))
        two_following += deck_odds.following[city] * exposure
        two_soon += deck_odds.soon[city] * exposure
        work.danger[color, city] = 0.3 * deck_odds.soon[city] * exposure
    for city in members(one & own):
        one_now += deck_odds.now[city]
        one_soon += deck_odds.soon[city]
        work.danger[color, city] = 0.05 * deck_odds.soon[city]
    features = (count(two) / 2, two_now, two_following, two_soon, count(one) / 4, one_now, one_soon / 2)
    put(work.activations.features, color, OTHER_CITIES, features)


@inlined
def _describe_hot_cities(work: Workspace, color: int, low: int, high: int, eradicated: bool) -> None:
    """The long run, beyond the steps that `deck_odds` looks at: each epidemic brings a hot card back once."""
    decks, hot = work.decks, 0 if eradicated else work.deck_odds.hot & of_color(color)
    returns, overflow = decks.epidemics - decks.epidemics_drawn, 0
    for city in members(hot):
        cubes = has(low, city) + 2 * has(high, city) + (not has(decks.discards, city))
        overflow += max(0, cubes + returns - MAX_CUBES)
    work.threats[color].overflow = overflow
    features = (count(hot) / 5, (count(hot & low) + 2 * count(hot & high)) / 8, overflow / 10)
    put(work.activations.features, color, HOT_CITIES, features)


@compiled
def describe_threat(work: Workspace, pieces: Pieces, color: int) -> None:
    deck_odds, threat, own = work.deck_odds, work.threats[color], of_color(color)
    low, high, cured = pieces.low[color], pieces.high[color], has(pieces.cured, color)
    safe = shielded(pieces, work.decks, color) & (own | low | high)
    if low == threat.low and high == threat.high and threat.key == 2 * safe + cured:
        return
    threat.low, threat.high, threat.key = low, high, 2 * safe + cured
    set_row(work.danger, color, 0)
    out = cubes_out(pieces, color)
    spill = _describe_full_cities(work, color, low & high, high & ~low, safe, CUBES_PER_COLOR - out)
    _describe_other_cities(work, color, high & ~low, low & ~high, safe)

    eradicated = cured and not out
    fresh, fresh_soon = deck_odds.color_now[color], 0.0 if eradicated else deck_odds.color_soon[color]
    for city in members(safe & own):
        fresh -= deck_odds.now[city]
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
