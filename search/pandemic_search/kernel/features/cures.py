"""The features of one colour's cards: who collects them, what hand-overs cost, and whether time allows."""

from pandemic_search.kernel.features.workspace import Survey
from pandemic_search.kernel.jit.bits import count, lowest, members
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.simd import put
from pandemic_search.kernel.rules.board import DISPATCHER, RESEARCHER, SCIENTIST
from pandemic_search.kernel.rules.state import Table, cure_size, has, of_color

CURE_COLUMN = 27
_UNDRAWN = 11  # the cost in actions given to a card that nobody holds


@inlined
def _need(survey: Survey, table: Table, player: int, color: int) -> int:
    return max(0, cure_size(survey.decks, player) - count(table.hands[player] & of_color(color)))


@inlined
def _trips(survey: Survey, table: Table, giver: int, taker: int, card: int) -> tuple[int, int]:
    """The actions that the giver and the taker each spend to reach a hand-over."""
    roles = survey.decks.roles
    if roles[giver] == RESEARCHER:
        return 0, int(min(survey.distance[taker, table.at[giver]], survey.distance[giver, table.at[taker]]))
    giving, taking = int(survey.distance[giver, card]), int(survey.distance[taker, card])
    if roles[giver] == DISPATCHER:
        return giving + min(taking, 1), 0
    if roles[taker] == DISPATCHER:
        return 0, taking + min(giving, 1)
    return giving, taking


@inlined
def _meeting_turn(survey: Survey, actor: int, trip: int, other: int, other_trip: int) -> int:
    """The first turn on which `actor` has arrived with an action to spare, and `other` is there."""
    order, players = survey.outlook.order, survey.decks.players
    rounds = trip >> 2
    if other_trip:
        rounds = max(rounds, (other_trip - 1 >> 2) + (order[other] > order[actor]))
    return order[actor] + players * rounds


@inlined
def _tally_handovers(survey: Survey, table: Table, color: int, taker: int) -> int:
    """How many hand-overs a collector has at each cost, in four bits a cost. That keeps them sorted."""
    tally = 5 << 4 * _UNDRAWN
    for giver in range(4):
        for card in members(table.hands[giver] & of_color(color) if giver != taker else 0):
            giving, taking = _trips(survey, table, giver, taker, card)
            tally += 1 << 4 * min(giving + taking + 1, _UNDRAWN - 1)
    return tally


@inlined
def _take_cheapest(tally: int) -> tuple[int, int]:
    """Its cost, and the tally without it."""
    cost = lowest(tally) >> 2
    return cost, tally - (1 << 4 * cost)


@inlined
def _choose_collector(survey: Survey, table: Table, color: int) -> int:
    """Returns the collector's tally of hand-overs."""
    cure, fewest, best = survey.cures[color], 5, 0
    for player in range(survey.decks.players):
        fewest = min(fewest, _need(survey, table, player, color))
    cure.cost = 1000.0
    for player in range(survey.decks.players):
        need = _need(survey, table, player, color)
        if need <= fewest + 1:
            tally = rest = _tally_handovers(survey, table, color, player) if need else 0
            actions = 0
            for _ in range(need):
                cost, rest = _take_cheapest(rest)
                actions += 4 + cost
            price = actions + 0.01 * survey.outlook.order[player]
            price += 0 if survey.outlook.turns_of[player] else 100
            if price < cure.cost:
                cure.cost, cure.collector, best = price, player, tally
    cure.cost = min(cure.cost, 80.0)
    return best


@inlined
def _describe_costs(survey: Survey, color: int, need: int, tally: int) -> None:
    features = survey.activations.features
    put(features, color, CURE_COLUMN + 9, (need == 0, need <= 1, need <= 2, need <= 3))
    for i in range(3):
        cost, tally = _take_cheapest(tally) if i < need else (-2, tally)
        features[color, CURE_COLUMN + 13 + i] = 1 - cost / _UNDRAWN
    features[color, CURE_COLUMN + 16] = survey.cures[color].cost / 30


@inlined
def _describe_timing(survey: Survey, table: Table, color: int, need: int) -> None:
    """When the cure could come, in turn order, if the cards now held were brought together."""
    outlook, cure, players = survey.outlook, survey.cures[color], survey.decks.players
    taker = cure.collector
    trip = int(min(survey.to_station[table.at[taker]], 1 if has(table.hands[taker], table.at[taker]) else 9))
    turn = outlook.order[taker] + players * (trip >> 2)
    first = second = 99
    offered = waiting = 0
    for giver in range(players if need else 0):
        for card in members(table.hands[giver] & of_color(color) if giver != taker else 0):
            giving, taking = _trips(survey, table, giver, taker, card)
            given = _meeting_turn(survey, giver, giving, taker, taking)
            taken = _meeting_turn(survey, taker, taking, giver, giving)
            meeting = min(given, taken)
            offered += 1
            waiting += not min(giving, taking) and giving + taking < 4
            second = min(second, max(first, meeting))
            if meeting < first:
                first = meeting
                place = table.at[giver] if survey.decks.roles[giver] == RESEARCHER else card
                trip = int(survey.to_station[place])
                # The collector cures on the turn of the hand-over if its actions stretch that far.
                rounds = ((taking & 3) + 1 + trip) >> 2 if taken <= given else trip >> 2
                turn = meeting + (outlook.order[taker] - meeting + 8 * players) % players + players * rounds
    turn += max(0, need - 1) * players
    in_hand = offered >= need
    cure.slack = min(max(outlook.turns - 1 - turn, -2), 6) if in_hand else 0.0
    features = (
        min(waiting, need) * 0.7,
        need > 0 and waiting >= need,
        max(0.0, 1 - first / 8),
        max(0.0, 1 - second / 8) if need > 1 else 0.0,
        trip / 3 if need < 2 else 0.0,
        max(0.0, 1 - turn / 12) if in_hand else 0.0,
        in_hand and turn < players,
        in_hand and turn < outlook.turns,
        cure.slack / 4,
    )
    put(survey.activations.features, color, CURE_COLUMN, features)


@compiled
def _describe_draws(survey: Survey, table: Table, color: int, need: int) -> None:
    """What depends on how many cards each hand holds, and not on where the pawns are."""
    decks, outlook, cure, own = survey.decks, survey.outlook, survey.cures[color], of_color(color)
    taker = cure.collector
    others, researched, runner_up, nobody_draws = 0, 0, 5, 1.0
    for player in range(decks.players):
        lacking = _need(survey, table, player, color)
        if outlook.turns_of[player]:
            nobody_draws *= 1 - outlook.draw_odds[color, player, lacking]
        if player != taker:
            held = count(table.hands[player] & own)
            others += held
            researched += held if decks.roles[player] == RESEARCHER else 0
            runner_up = min(runner_up, lacking)
    in_deck, drawer_need = count(decks.unseen & own), _need(survey, table, decks.turn, color)
    surplus = others + in_deck - need
    cure.odds = 0.0 if surplus < 0 else outlook.draw_odds[color, taker, max(0, need - others)]
    features = (
        others / 3,
        min(researched, need) / 2,
        max(0, need - others) / 2,
        in_deck / 6,
        min(surplus, 5) / 3,
        surplus < 0,
        surplus < 2,
        cure.odds,
        outlook.draw_odds[color, taker, need],
        outlook.draw_odds[color, taker, max(need - 1, 0)],
        1 - nobody_draws,
        outlook.next_draw_odds[color, drawer_need] if 0 < drawer_need < 3 else 0.0,
        1 - runner_up / 5,
        outlook.order[taker] / 2 if need < 2 else 0.0,
        taker == decks.turn and outlook.before_draw,
        min(outlook.turns_of[taker], 3) / 3,
        count(table.hands[taker] & ~own) / 3,
        decks.roles[taker] == SCIENTIST,
        decks.roles[taker] == RESEARCHER,
    )
    put(survey.activations.features, color, CURE_COLUMN + 17, features)


@compiled
def describe_cure(survey: Survey, table: Table, color: int) -> None:
    cure = survey.cures[color]
    if has(table.cured, color):
        if cure.collector >= 0:
            for column in range(CURE_COLUMN, 64):
                survey.activations.features[color, column] = 0
        cure.collector, cure.cost, cure.odds, cure.slack, cure.key = -1, 0.0, 1.0, 0.0, -1
        return
    tally = _choose_collector(survey, table, color)
    need = _need(survey, table, cure.collector, color)
    _describe_costs(survey, color, need, tally)
    _describe_timing(survey, table, color, need)
    key = 4 * count(table.hands[cure.collector]) + cure.collector
    for player in range(4):
        key = key << 4 | count(table.hands[player] & of_color(color))
    if key != cure.key:
        cure.key = key
        _describe_draws(survey, table, color, need)
