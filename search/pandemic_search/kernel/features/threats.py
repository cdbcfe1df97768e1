"""The features of one colour's cubes: outbreaks, chains and the supply."""

from pandemic_search.kernel.features.workspace import Survey
from pandemic_search.kernel.jit.bits import count, lowest, members
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.simd import put, set_row
from pandemic_search.kernel.rules.board import LINKS
from pandemic_search.kernel.rules.state import Table, cubes_out, has, of_color, shielded

THREAT_FEATURES = 24
_SHIELD_LEAK = 0.35  # a shield lasts only until its pawn moves on


@inlined
def _chain_length(city: int, brimming: int) -> int:
    """How many cities break out if this one does."""
    chain = waiting = 1 << city
    while waiting:
        reached = LINKS[lowest(waiting)] & brimming & ~chain
        chain |= reached
        waiting = waiting & waiting - 1 | reached
    return count(chain)


@compiled
def _describe_full_cities(survey: Survey, color: int, three: int, two: int, safe: int) -> float:
    """Returns how many cubes their outbreaks are expected to spread in the coming step."""
    outlook, own = survey.outlook, of_color(color)
    now = following = soon = spill = spill_soon = 0.0
    longest = bordering = 0
    for city in members(three):
        chain = _chain_length(city, three & ~safe)
        longest = max(longest, chain)
        bordering |= LINKS[city]
        weight = chain * (_SHIELD_LEAK if has(safe, city) else 1.0)
        survey.danger[color, city] = weight * (0.05 + outlook.soon[city] * has(own, city))
        if has(own, city):
            following += outlook.following[city] * weight
            soon += outlook.soon[city] * weight
            spill_soon += outlook.soon[city] * weight * count(LINKS[city])
            if not has(safe, city):
                now += outlook.now[city] * chain
                spill += outlook.now[city] * chain * count(LINKS[city])
    survey.threats[color].now, survey.threats[color].soon = now, soon
    features = (count(three) / 2, 2 * now, 2 * following, soon, longest / 2, count(bordering & two) / 2)
    put(survey.activations.features, color, 0, (*features, spill_soon / 5))
    return spill


@compiled
def _describe_other_cities(survey: Survey, color: int, two: int, one: int, safe: int) -> None:
    outlook, own = survey.outlook, of_color(color)
    two_now = two_following = two_soon = one_now = one_soon = 0.0
    for city in members(two & own):
        exposure = _SHIELD_LEAK if has(safe, city) else 1.0
        two_now += outlook.now[city] * (not has(safe, city))
        two_following += outlook.following[city] * exposure
        two_soon += outlook.soon[city] * exposure
        survey.danger[color, city] = 0.3 * outlook.soon[city] * exposure
    for city in members(one & own):
        one_now += outlook.now[city]
        one_soon += outlook.soon[city]
        survey.danger[color, city] = 0.05 * outlook.soon[city]
    features = (count(two) / 2, two_now, two_following, two_soon, count(one) / 4, one_now, one_soon / 2)
    put(survey.activations.features, color, 7, features)


@compiled
def describe_threat(survey: Survey, table: Table, color: int) -> None:
    outlook, threat, own = survey.outlook, survey.threats[color], of_color(color)
    low, high, cured = table.low[color], table.high[color], has(table.cured, color)
    safe = shielded(table, survey.decks, color) & (own | low | high)
    if low == threat.low and high == threat.high and threat.key == 2 * safe + cured:
        return
    threat.low, threat.high, threat.key = low, high, 2 * safe + cured
    set_row(survey.danger, color, 0)
    spill = _describe_full_cities(survey, color, low & high, high & ~low, safe)
    _describe_other_cities(survey, color, high & ~low, low & ~high, safe)

    out = cubes_out(table, color)
    eradicated = cured and not out
    fresh, fresh_soon = outlook.color_now[color], 0.0 if eradicated else outlook.color_soon[color]
    for city in members(safe & own):
        fresh -= outlook.now[city]
    struck = count((low | high) & own & ~safe & outlook.bottom) / max(count(outlook.bottom), 1)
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
        10 * struck * (1 - outlook.calm[2]),
    )
    put(survey.activations.features, color, 14, features)
