"""The uses of each event that are worth weighing. A use that would be as good later is left until then."""

from pandemic_data.model.board import MAX_CUBES
from pandemic_search.kernel.jit.bits import count, lowest, members
from pandemic_search.kernel.jit.compiler import compiled, inlined, linked
from pandemic_search.kernel.rules.board import (
    ALL_CITIES,
    ALL_CURED,
    ALL_EVENTS,
    CITIES_PER_COLOR,
    COLOR_COUNT,
    LINKS,
)
from pandemic_search.kernel.rules.cards import (
    CURE_SIZES,
    EXTRA_ACTION,
    FREE_BUILD,
    FREE_TAKE,
    GIVE_ANY_CARD,
    KEEP_FLIGHT_CARD,
    MOVE_OTHERS,
    POWERS,
    QUARANTINE,
    RATE_EFFECT,
    RETRIEVE,
    TREAT_ALL,
)
from pandemic_search.kernel.rules.events import (
    AIRLIFT,
    BORROWED_TIME,
    COMMERCIAL_TRAVEL_BAN,
    FORECAST,
    GOVERNMENT_GRANT,
    MOBILE_HOSPITAL,
    NEW_ASSIGNMENT,
    ONE_QUIET_NIGHT,
    RAPID_VACCINE_DEPLOYMENT,
    RE_EXAMINED_RESEARCH,
    REMOTE_TREATMENT,
    RESILIENT_POPULATION,
    SPECIAL_ORDERS,
)
from pandemic_search.kernel.rules.movegen import list_sample_returns, list_stations
from pandemic_search.kernel.rules.moves import MoveList, list_each, list_move, playing, with_cube
from pandemic_search.kernel.rules.state import (
    INFECT,
    NONE,
    Decks,
    Pieces,
    can,
    cards_held,
    clears_on_arrival,
    cubes,
    cubes_out,
    events_held,
    fewest_cure_cards,
    has,
    may_leave,
    of_color,
    over_limit,
    pawn_cities,
    roles_in_box,
    shielded,
    supply,
)

# The moments at which the search asks for uses.
(
    TURN_START,  # before the beam's first action
    BEST_LINE,  # after one of the beam's best lines, with actions left
    ON_THE_WAY,  # wherever a line of the beam has got to
    AFTER_CURE,
    LAST_ACTION,  # after one of the best lines, with none left
    HAND_OVER,  # a hand has just gone over its limit, among the actions
    FOR_A_WIN,  # anywhere in the search for a win
    OUT_OF_ACTIONS,  # in that search, when only more actions can help
    FULL_HAND,  # a hand is over its limit after the draw
    BEFORE_CARD,  # an infection card is about to be turned
    BEFORE_INTENSIFY,
) = range(11)

_VACCINE_CUBES, _REMOTE_CUBES = 5, 2
_LOW_SUPPLY = 4  # cubes, at which one outbreak may use them up
_MOST_TARGETS = 4  # cities among which a pair of cubes is chosen
_WINNING_POWERS = sum(
    1 << power for power in (MOVE_OTHERS, FREE_BUILD, RETRIEVE, FREE_TAKE, KEEP_FLIGHT_CARD)
)


@inlined
def worth_visiting(pieces: Pieces, decks: Decks) -> int:
    """Where a move that could go anywhere might go: to a station, a pawn, a card's city, or cubes."""
    cities = pieces.stations | pawn_cities(pieces, decks) | cards_held(pieces)
    for color in range(COLOR_COUNT):
        cities |= pieces.high[color]
    for color in members(pieces.cured):
        cities |= pieces.low[color] if count(pieces.low[color]) < 3 else 0
    return cities & ALL_CITIES


@compiled
def cities_with(pieces: Pieces, least: int) -> int:
    """Those with at least so many cubes of their own colour."""
    cities = 0
    for color in range(COLOR_COUNT):
        low, high = pieces.low[color], pieces.high[color]
        cities |= (low & high if least == 3 else high if least == 2 else low | high) & of_color(color)
    return cities


@compiled
def may_break_out(pieces: Pieces, decks: Decks) -> int:
    """The full cities whose cards could come up in this Infect step."""
    cards, layer = 0, decks.layer_count
    while layer and count(cards) < decks.flips_left + has(decks.strain_cards, RATE_EFFECT):
        layer -= 1
        cards |= decks.layers[layer]
    for color in range(COLOR_COUNT):
        cards &= ~(shielded(pieces, decks, color) & of_color(color))
    return cards & cities_with(pieces, 3)


@compiled
def _nearly_cured(pieces: Pieces, decks: Decks, player: int, most: int) -> int:
    """The cards of each colour whose cure this player lacks from one to so many cards for."""
    cards = 0
    for color in members(ALL_CURED ^ pieces.cured):
        lacking = fewest_cure_cards(pieces, decks, player, color) - count(
            pieces.hands[player] & of_color(color)
        )
        cards |= of_color(color) if 0 < lacking <= most else 0
    return cards


@compiled
def _shelters(pieces: Pieces, decks: Decks, pawn: int, card_due: bool) -> int:
    """Where this pawn could keep cubes off the map. Once a card is due, only a real harm counts."""
    clears = clears_on_arrival(pieces, pawn)
    if not (clears or can(pieces, pawn, QUARANTINE)):
        return 0
    for color in range(COLOR_COUNT):
        nearly_gone = clears and has(pieces.cured, color) and 0 < cubes_out(pieces, color) <= MAX_CUBES
        if not card_due or nearly_gone or supply(pieces, decks, color) <= _LOW_SUPPLY:
            return ALL_CITIES
    cities = may_break_out(pieces, decks)
    for city in members(0 if clears else cities):
        cities |= LINKS[city]
    return cities


@compiled
def _airlift(out: MoveList, pieces: Pieces, decks: Decks, moment: int, cities: int) -> None:
    for pawn in range(decks.players):
        if moment == BEST_LINE:
            targets = cities if pawn == decks.turn else 1 << pieces.at[decks.turn]
        elif moment in (LAST_ACTION, BEFORE_CARD):
            targets = _shelters(pieces, decks, pawn, moment == BEFORE_CARD and decks.phase == INFECT) & cities
        else:
            targets = cities if moment in (FOR_A_WIN, FULL_HAND) else 0
        if may_leave(pieces, decks, pawn):
            list_each(out, playing(AIRLIFT), pawn, targets & ~(1 << pieces.at[pawn]), 0)


@compiled
def _government_grant(out: MoveList, pieces: Pieces, decks: Decks, moment: int, cities: int) -> None:
    here = pieces.at[decks.turn]
    if moment == ON_THE_WAY or (moment == BEST_LINE and not has(pieces.stations, here)):
        list_stations(out, pieces, playing(GOVERNMENT_GRANT), 1 << here)
    elif moment in (BEST_LINE, HAND_OVER, FOR_A_WIN, FULL_HAND):
        list_stations(out, pieces, playing(GOVERNMENT_GRANT), cities)


@compiled
def _mobile_hospital(out: MoveList, pieces: Pieces, decks: Decks, moment: int) -> None:
    cubes_near = LINKS[pieces.at[decks.turn]] & cities_with(pieces, 1) != 0
    if not pieces.drives_treat and (
        moment == TURN_START or (moment in (BEST_LINE, HAND_OVER) and cubes_near)
    ):
        list_move(out, playing(MOBILE_HOSPITAL), 0, 0, 0)


@compiled
def _role_helps_here(pieces: Pieces, decks: Decks, player: int, role: int) -> bool:
    """Whether the player's taking this role would make the next action a good one."""
    me, here = decks.turn, pieces.at[decks.turn]
    if player != me:
        wanted = pieces.hands[player] & _nearly_cured(pieces, decks, me, 2)
        return has(POWERS[role], GIVE_ANY_CARD) and pieces.at[player] == here and wanted != 0
    if CURE_SIZES[role] < CURE_SIZES[pieces.roles[me]]:
        return has(pieces.stations, here) and _nearly_cured(pieces, decks, me, 1) != 0
    return has(POWERS[role], TREAT_ALL) and has(cities_with(pieces, 3), here)


@compiled
def _new_assignment(out: MoveList, pieces: Pieces, decks: Decks, moment: int) -> None:
    """Any role is weighed for a player whose turn begins. At other moments it must be of use at once."""
    threatened = may_break_out(pieces, decks) if moment == BEFORE_CARD else 0
    for role in members(roles_in_box(pieces, decks)):
        for player in range(decks.players):
            mine, here = player == decks.turn, pieces.at[player]
            if moment == TURN_START:
                useful = mine
            elif moment == ON_THE_WAY:
                useful = _role_helps_here(pieces, decks, player, role)
            elif moment == FOR_A_WIN:
                cures_sooner = CURE_SIZES[role] < CURE_SIZES[pieces.roles[player]]
                useful = (
                    cures_sooner or POWERS[role] & _WINNING_POWERS != 0
                    if mine
                    else has(POWERS[role], GIVE_ANY_CARD)
                )
            elif moment == OUT_OF_ACTIONS:
                useful = mine and has(POWERS[role] & ~pieces.used, EXTRA_ACTION)
            elif moment == BEFORE_CARD:
                useful = has(POWERS[role], QUARANTINE) and threatened & (1 << here | LINKS[here]) != 0
            else:
                useful = moment == FULL_HAND and (player == over_limit(pieces) or over_limit(pieces) == NONE)
            if useful:
                list_move(out, playing(NEW_ASSIGNMENT), player, 0, role)


@compiled
def _rapid_vaccine_deployment(out: MoveList, pieces: Pieces) -> None:
    """From each infected city, cube by cube: always the fullest city in the group so far or beside it."""
    for start in members(pieces.low[pieces.just_cured] | pieces.high[pieces.just_cured]):
        low, high = pieces.low[pieces.just_cured], pieces.high[pieces.just_cured]
        reach, listed = 1 << start, 0
        for _ in range(_VACCINE_CUBES):
            fullest = (low & high & reach) or (high & reach) or (low & reach)
            if fullest:
                city = lowest(fullest)
                high &= ~(1 << city & ~low)
                low ^= 1 << city
                reach |= LINKS[city]
                listed = with_cube(listed, 0, city)
        list_move(out, playing(RAPID_VACCINE_DEPLOYMENT), 0, 0, listed)


@compiled
def _re_examined_research(out: MoveList, pieces: Pieces, decks: Decks, moment: int, cities: int) -> None:
    """One card of each colour that brings a cure near. Only a win is worth taking a card to travel with."""
    for player in range(decks.players):
        if moment in (LAST_ACTION, HAND_OVER, FULL_HAND):
            lacking = 2 if moment == LAST_ACTION else 4
        elif player != decks.turn:
            lacking = 0
        elif moment == ON_THE_WAY:
            lacking = int(has(pieces.stations, pieces.at[player]))
        else:
            lacking = 2 if moment == TURN_START else CITIES_PER_COLOR if moment == FOR_A_WIN else 0
        wanted = pieces.discarded & _nearly_cured(pieces, decks, player, lacking)
        cards = pieces.discarded & cities if moment == FOR_A_WIN and player == decks.turn else 0
        for color in range(COLOR_COUNT):
            cards |= 1 << lowest(wanted & of_color(color)) if wanted & of_color(color) else 0
        for card in members(cards):
            list_move(out, playing(RE_EXAMINED_RESEARCH), player, 0, card)


@inlined
def _own_cube(listed: int, city: int) -> int:
    return with_cube(listed, city // CITIES_PER_COLOR, city)


@compiled
def _remote_treatment(out: MoveList, pieces: Pieces, decks: Decks, moment: int) -> None:
    """To wipe out a cured colour, to refill a supply, or to head off outbreaks."""
    kind, full = playing(REMOTE_TREATMENT), cities_with(pieces, 3)
    for color in range(COLOR_COUNT):
        last = has(pieces.cured, color) and 0 < cubes_out(pieces, color) <= _REMOTE_CUBES
        if last or supply(pieces, decks, color) <= _LOW_SUPPLY:
            listed, taken = 0, 0
            for number in range(3, 0, -1):
                for city in members(pieces.low[color] | pieces.high[color]):
                    if cubes(pieces, color, city) >= number and taken < _REMOTE_CUBES:
                        listed, taken = with_cube(listed, color, city), taken + 1
            if taken == 1 and full:
                listed = _own_cube(listed, lowest(full))
            if taken:
                list_move(out, kind, 0, 0, listed)
    targets = may_break_out(pieces, decks) if moment != LAST_ACTION else 0
    if moment == FULL_HAND and not targets:
        targets = full or cities_with(pieces, 2)
    for place in range(min(count(targets), _MOST_TARGETS)):
        first = lowest(targets)
        alone = not place and count(targets) == 1
        for second in members(targets | full if alone else targets):
            list_move(out, kind, 0, 0, _own_cube(_own_cube(0, first), second))
        targets ^= 1 << first


@compiled
def _special_orders(out: MoveList, pieces: Pieces, decks: Decks) -> None:
    if pieces.lent_pawn == NONE and not can(pieces, decks.turn, MOVE_OTHERS):
        for pawn in members((1 << decks.players) - 1 ^ 1 << decks.turn):
            list_move(out, playing(SPECIAL_ORDERS), pawn, 0, 0)


@linked
def list_event_uses(
    out: MoveList, pieces: Pieces, decks: Decks, events: int, moment: int, cities: int
) -> None:
    """Of these events, which are held. A use that could go anywhere goes to these cities."""
    skipped = decks.skip_infection != 0 and not decks.flips_done
    card_due = moment == BEFORE_CARD and decks.phase == INFECT and not skipped
    full = moment == FULL_HAND
    step_to_skip = (card_due and not decks.flips_done) or (full and not decks.skip_infection)
    if has(events, ONE_QUIET_NIGHT) and step_to_skip:
        list_move(out, playing(ONE_QUIET_NIGHT), 0, 0, 0)
    if has(events, FORECAST) and (card_due or full):
        list_move(out, playing(FORECAST), 0, 0, 0)
    if has(events, RESILIENT_POPULATION) and (moment == BEFORE_INTENSIFY or full):
        list_each(out, playing(RESILIENT_POPULATION), 0, decks.discards, 0)
    if has(events, AIRLIFT):
        _airlift(out, pieces, decks, moment, cities)
    if has(events, GOVERNMENT_GRANT):
        _government_grant(out, pieces, decks, moment, cities)
    if has(events, BORROWED_TIME) and moment in (TURN_START, OUT_OF_ACTIONS):
        list_move(out, playing(BORROWED_TIME), 0, 0, 0)
    if has(events, COMMERCIAL_TRAVEL_BAN) and (card_due or full):
        list_move(out, playing(COMMERCIAL_TRAVEL_BAN), 0, 0, 0)
    if has(events, MOBILE_HOSPITAL):
        _mobile_hospital(out, pieces, decks, moment)
    if has(events, NEW_ASSIGNMENT) and (card_due or moment != BEFORE_CARD):
        _new_assignment(out, pieces, decks, moment)
    if has(events, RAPID_VACCINE_DEPLOYMENT) and moment == AFTER_CURE and pieces.just_cured != NONE:
        _rapid_vaccine_deployment(out, pieces)
    if has(events, RE_EXAMINED_RESEARCH):
        _re_examined_research(out, pieces, decks, moment, cities)
    if has(events, REMOTE_TREATMENT) and (card_due or full or moment == LAST_ACTION):
        _remote_treatment(out, pieces, decks, moment)
    if has(events, SPECIAL_ORDERS) and moment in (TURN_START, FOR_A_WIN):
        _special_orders(out, pieces, decks)


@compiled
def list_free_moves(out: MoveList, pieces: Pieces, decks: Decks, moment: int) -> None:
    """The uses of all the events held, and the samples worth putting back."""
    # Only a full hand's own events can relieve it.
    events = pieces.hands[over_limit(pieces)] if moment in (HAND_OVER, FULL_HAND) else events_held(pieces)
    events &= ALL_EVENTS & ~decks.secret
    if events:
        list_event_uses(out, pieces, decks, events, moment, worth_visiting(pieces, decks))
    if moment in (LAST_ACTION, BEFORE_CARD):
        list_sample_returns(out, pieces, decks, _LOW_SUPPLY + 2)
