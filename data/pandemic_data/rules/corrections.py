"""The table is right: each correction is taken at its word, and the unseen cards make up the difference.

Only what no box of pieces could show is refused.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from enum import StrEnum

from pandemic_data.model import decks
from pandemic_data.model import entries as e
from pandemic_data.model import happenings as h
from pandemic_data.model.board import (
    ACTIONS_PER_TURN,
    COLORS,
    MAX_CUBES,
    MAX_OUTBREAKS,
    MAX_STATIONS,
    Card,
    City,
    Event,
    HandCard,
    Role,
    Unknown,
)
from pandemic_data.model.position import Phase, Player, Result
from pandemic_data.model.ruleset import HOUSE_HANDS
from pandemic_data.rules import outcomes
from pandemic_data.rules.draft import Draft
from pandemic_data.rules.validity import MAX_SEAT_NAME, is_seat_name, tidy_name


def correct(draft: Draft, entry: e.Correction) -> None:
    position = draft.position
    match entry:
        case e.SetCubes(city, color, count):
            _check_range(draft, count, MAX_CUBES, "cube-count")
            draft.set_cubes(city, color, count)
            if position.supply(color) < 0:
                raise draft.refusal("supply-exhausted", color=color)
        case e.SetPawn(seat, city):
            draft.move_pawn(seat, city)
            draft.let_medic_clear()
        case e.SetStations(cities):
            _check_range(draft, len(set(cities)), MAX_STATIONS, "station-count", least=1)
            draft.set(stations=frozenset(cities))
        case e.SetCured(colors):
            draft.set(cured=frozenset(colors))
            draft.let_medic_clear()
            if len(position.cured) == len(COLORS):
                draft.end(Result.WON)
        case e.SetOutbreaks(count):
            _check_range(draft, count, MAX_OUTBREAKS, "outbreak-count")
            draft.set(outbreaks=count)
            if count == MAX_OUTBREAKS:
                draft.end(Result.OUTBREAKS)
        case e.SetTurn():
            _set_turn(draft, entry)
        case e.SetQuietNight(due):
            draft.set(quiet_night=due)
        case e.SetCardsLeft(count):
            recut(draft, count, position.epidemics_drawn)
        case e.SetEpidemicsDrawn(count):
            recut(draft, position.cards_left, count)
            if position.phase is Phase.INFECT:
                draft.set(infections_left=max(1, position.infection_rate - position.infections_done))
        case e.SetStartingHand(count):
            _set_starting_hand(draft, count)
        case e.NameSeat(seat, name):
            _name_seat(draft, seat, tidy_name(name))
        case e.SetHand(seat, cards):
            _place_cards(draft, draft.player(seat).hand, cards)
            draft.set_hand(seat, cards)
            _balance(draft)
        case e.SetStored(card):
            _set_stored(draft, card)
        case e.SetPlayerDiscard(cards):
            _place_cards(draft, position.player_discard, cards)
            draft.set(player_discard=frozenset(cards))
            _balance(draft)
        case e.SetEventsRemoved(events):
            draft.set(player_discard=position.player_discard | decks.removed_events(position))
            _place_cards(draft, (), events)
            _balance(draft)
        case e.SetInfectionDiscard(cities):
            _place_infections(draft, position.infection_discard, cities)
            draft.set(infection_discard=frozenset(cities))
            if not position.epidemics_drawn and len(position.infection_deck) == 1:
                draft.set(layers_known=True)  # before the first epidemic there is nothing to remember
        case e.SetInfectionRemoved(cities):
            _place_infections(draft, decks.removed_infections(position), cities)
        case e.SetInfectionDeck(layers, sure):
            _place_infections(draft, (), [city for layer in layers for city in layer])
            rest = frozenset().union(*position.infection_deck)
            draft.set(infection_deck=decks.without([*map(frozenset, layers), rest], ()), layers_known=sure)
        case e.Gap():
            _gap(draft, entry)
        case e.Skip(step):
            _skip(draft, step)


def _check_range(draft: Draft, count: int, most: int, code: str, *, least: int = 0) -> None:
    if not least <= count <= most:
        raise draft.refusal(code, count=count, most=most)


def _check_once(draft: Draft, cards: Iterable[StrEnum]) -> None:
    for card, count in Counter(cards).items():
        if count > 1:
            raise draft.refusal("named-twice", card=card)


def _set_turn(draft: Draft, entry: e.SetTurn) -> None:
    position = draft.position
    draft.player(entry.player)
    _check_range(draft, entry.actions_left, ACTIONS_PER_TURN, "action-count")
    if len(position.cured) == len(COLORS):
        raise draft.refusal("ended-by-cures")
    if position.outbreaks == MAX_OUTBREAKS:
        raise draft.refusal("ended-by-outbreaks")
    same_turn = entry.player == position.turn
    flown = position.operations_flight_used and same_turn and entry.actions_left < ACTIONS_PER_TURN
    draft.begin_turn(entry.player, position.turn_number + (not same_turn))
    draft.set(
        result=None,
        actions_left=entry.actions_left,
        operations_flight_used=flown,
        epidemics_drawn=position.epidemics_drawn + position.epidemics_pending,
        epidemics_pending=0,
        forecast=frozenset(),
    )


def _gap(draft: Draft, entry: e.Gap) -> None:
    position = draft.position
    if position.result:
        raise draft.refusal("gap-after-the-end")
    _check_range(draft, entry.turns, position.ruleset.deck_size // 2 + 1, "gap-length", least=1)
    draft.set(epidemics_pending=0, forecast=frozenset(), quiet_night=False, layers_known=False)
    recut(draft, entry.cards_left, entry.epidemics_drawn)
    draft.begin_turn(
        (position.turn + entry.turns) % len(position.players), position.turn_number + entry.turns
    )


def _name_seat(draft: Draft, seat: int, name: str) -> None:
    draft.player(seat)
    others = {other: taken for other, taken in draft.position.seat_names.items() if other != seat}
    if name and not is_seat_name(name):
        raise draft.refusal("seat-name", most=MAX_SEAT_NAME)
    if name.casefold() in map(str.casefold, others.values()):
        raise draft.refusal("seat-name-taken", text=name)
    draft.set(seat_names=others | {seat: name} if name else others)


def _set_starting_hand(draft: Draft, count: int) -> None:
    position = draft.position
    _check_range(draft, count, HOUSE_HANDS[-1], "hand-size")
    ruleset = replace(position.ruleset, hand=count)
    if position.ruleset.hand is None:  # the turn's number was worked out from the usual hand too
        turns = (ruleset.deck_size - position.cards_left) // 2 + (position.phase is Phase.ACTIONS)
        draft.set(turn_number=max(1, turns))
    draft.set(ruleset=ruleset)
    recut(draft, position.cards_left, position.epidemics_drawn)


def recut(draft: Draft, cards_left: int, epidemics_drawn: int) -> None:
    """Give the player deck this height, with the piles that the set-up would have left."""
    position = draft.position
    _check_range(draft, epidemics_drawn, position.epidemics - position.epidemics_pending, "drawn-count")
    left = position.epidemics - position.epidemics_pending - epidemics_drawn
    most = len(position.player_deck) - position.unknown_cards + left
    if cards_left < left:
        raise draft.refusal("deck-too-low", count=cards_left, left=left)
    if cards_left > most:
        raise draft.refusal("deck-too-high", most=most)
    piles = decks.piles_at(position.ruleset, cards_left, left)
    draft.set(piles_known=piles is not None and position.ruleset.hand is not None and not position.miscut)
    if piles is None:
        piles = decks.merged(cards_left, left)
        draft.happenings.append(h.PilesMerged())
    draft.set(piles=piles, epidemics_drawn=epidemics_drawn)


def _place_cards(draft: Draft, old: Iterable[HandCard], new: Iterable[HandCard]) -> None:
    """Free the `new` cards from wherever they are, and count the `old` ones as unseen."""
    position = draft.position
    known = [card for card in new if not isinstance(card, Unknown)]
    _check_once(draft, known)
    if not position.ruleset.cards.issuperset(known):
        raise draft.refusal("no-events")
    freed: frozenset[Card] = frozenset(card for card in old if not isinstance(card, Unknown))
    players = tuple(
        Player(
            p.role,
            p.city,
            tuple(c for c in p.hand if c not in known),
            None if p.stored in known else p.stored,
        )
        for p in position.players
    )
    draft.set(
        players=players,
        player_deck=(position.player_deck | freed).difference(known),
        player_discard=position.player_discard.difference(known),
    )


def _balance(draft: Draft) -> None:
    """If more cards are out than were drawn, the deck is shorter than we thought."""
    position = draft.position
    if min(decks.spare_unseen(position).values()) < 0 or position.unknown_cards > len(position.player_deck):
        raise draft.refusal("too-many-hidden")
    if position.unknown_discards < 0:
        recut(draft, position.cards_left + position.unknown_discards, position.epidemics_drawn)


def _set_stored(draft: Draft, card: Event | None) -> None:
    position = draft.position
    seat = position.seat(Role.CONTINGENCY_PLANNER)
    if seat is None:
        raise draft.refusal("no-planner")
    if old := position.players[seat].stored:
        draft.set(player_discard=position.player_discard | {old})
    _place_cards(draft, (), [card] if card else [])
    draft.seat_player(seat, replace(position.players[seat], stored=card))
    _balance(draft)


def _place_infections(draft: Draft, old: Collection[City], new: Collection[City]) -> None:
    """Free the `new` cards from wherever they are. The rest of `old` goes back among the next to come."""
    position = draft.position
    _check_once(draft, new)
    if len(position.infection_deck) > 1 and set(old).difference(new):
        draft.set(layers_known=False)
    layers = (decks.next_infections(position).union(old), *position.infection_deck[1:])
    draft.set(
        infection_deck=decks.without(layers, new),
        infection_discard=position.infection_discard.difference(new),
        forecast=frozenset(),
    )


def _skip(draft: Draft, step: e.Skippable) -> None:
    position = draft.position
    match step, position.phase:
        case e.Skippable.DRAW, Phase.ACTIONS:
            outcomes.begin_infection(draft)
        case e.Skippable.EPIDEMIC, Phase.EPIDEMIC_CARD:
            outcomes.epidemic(draft, None)
        case e.Skippable.INTENSIFY, Phase.EPIDEMIC:
            draft.set(phase=position.interrupted_phase)
        case e.Skippable.INFECT, Phase.INFECT:
            draft.next_turn()
        case _:
            raise draft.refusal("skip-out-of-step", step=step)
