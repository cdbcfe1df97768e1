"""What the decks bring: the draw, epidemics and infection cards."""

from collections.abc import Sequence

from pandemic_data.model import decks
from pandemic_data.model import happenings as h
from pandemic_data.model.board import (
    EPIDEMIC,
    MAX_CUBES,
    City,
    DrawnCard,
    Epidemic,
    HandCard,
    Unknown,
    color_of,
)
from pandemic_data.model.position import Phase, Pile, Position, Result
from pandemic_data.rules.actions import check_hand_limit
from pandemic_data.rules.draft import Draft


def draw(draft: Draft, cards: Sequence[DrawnCard]) -> None:
    position = draft.position
    if not cards:
        if position.cards_left >= 2:
            draft.forbid("draw-without-cards", count=position.cards_left)
        return draft.end(Result.CARDS)
    check_hand_limit(draft)
    if position.cards_left < (len(cards) if draft.forced else 2):
        raise draft.refusal("deck-too-short", count=position.cards_left)
    if len(cards) != 2:
        draft.forbid("draw-size", count=len(cards))
    epidemics = cards.count(EPIDEMIC)
    if position.epidemics_pending + epidemics > 2:
        raise draft.refusal("epidemics-waiting")
    _cut_piles(draft, len(cards), epidemics)
    for card in cards:
        if not isinstance(card, Epidemic):
            deal(draft, position.turn, card)
    draft.set(epidemics_pending=position.epidemics_pending + epidemics)
    if position.phase is Phase.ACTIONS:
        begin_infection(draft)
    if epidemics:
        draft.set(phase=Phase.EPIDEMIC_CARD, infections_left=0)


def begin_infection(draft: Draft) -> None:
    draft.set(phase=Phase.INFECT, actions_left=0, infections_left=draft.position.infection_rate)


def _cut_piles(draft: Draft, cards: int, epidemics: int) -> None:
    position = draft.position
    piles = position.piles
    left = sum(pile.epidemics for pile in piles)
    if epidemics > left:
        code = "one-epidemic-left" if left else "no-epidemic-left"
        raise draft.impossible(code, EPIDEMIC, count=position.epidemics)
    after: tuple[Pile, ...] | None
    if cards == 2:
        after = decks.piles_after(piles, epidemics)
    else:
        after = decks.piles_at(position.ruleset, position.cards_left - cards, left - epidemics)
    if after is None:
        if not draft.forced or left - epidemics > position.cards_left - cards:
            if any(decks.draw_odds(position)[epidemics:]):
                raise draft.impossible("epidemic-due", EPIDEMIC)
            raise draft.impossible(
                "no-second-epidemic-here" if epidemics > 1 else "no-epidemic-here", EPIDEMIC
            )
        after = decks.merged(position.cards_left - cards, left - epidemics)
        draft.set(piles_known=False, miscut=True)
        draft.happenings.append(h.PilesMerged())
    draft.set(piles=after)


def deal(draft: Draft, seat: int, card: HandCard) -> None:
    """Put an unseen card in a hand."""
    position = draft.position
    if not isinstance(card, Unknown):
        if card not in position.player_deck:
            _recall(draft, card)
        draft.set(player_deck=position.player_deck - {card})
    draft.set_hand(seat, (*position.players[seat].hand, card))
    if (color := color_of(card)) and position.unknown_cards and decks.spare_unseen(position)[color] < 0:
        raise draft.impossible("color-exhausted", card, color=color)


def _recall(draft: Draft, card: HandCard) -> None:
    """A card turned up twice. By force, its first sighting becomes a card that nobody saw."""
    position = draft.position
    assert not isinstance(card, Unknown)
    holder = position.holder(card)
    if card not in position.ruleset.cards:
        raise draft.impossible("no-events", card)
    if holder is not None and card is position.players[holder].stored:
        raise draft.impossible("card-stored", card, seat=holder)
    if not draft.forced:
        raise draft.impossible("card-gone" if holder is None else "card-held", card, seat=holder)
    if holder is not None:
        draft.set_hand(holder, (Unknown.ANY if c is card else c for c in position.players[holder].hand))
    draft.set(player_discard=position.player_discard - {card})


def epidemic(draft: Draft, city: City | None) -> None:
    """Increase and Infect. With no city, the table forgot the bottom card."""
    position = draft.position
    if not position.epidemics_pending:  # forced: an epidemic that no draw announced
        draw(draft, [EPIDEMIC])
    drawn = position.epidemics_drawn + 1
    draft.set(phase=Phase.EPIDEMIC, epidemics_pending=position.epidemics_pending - 1, epidemics_drawn=drawn)
    draft.set(infections_left=max(1, position.infection_rate - position.infections_done))
    draft.happenings.append(h.Increased(drawn, position.infection_rate))
    if city is not None:
        flip(draft, city, bottom=True)
        draft.infect(city, MAX_CUBES)


def intensify(draft: Draft) -> None:
    position = draft.position
    if cities := position.infection_discard:
        draft.set(infection_deck=(cities, *position.infection_deck), infection_discard=frozenset())
        draft.happenings.append(h.Intensified(cities))
    draft.set(phase=position.interrupted_phase)


def infect(draft: Draft, cities: Sequence[City]) -> None:
    position = draft.position
    if not cities:
        raise draft.refusal("infect-without-cards")
    check_hand_limit(draft)
    in_step = position.phase is Phase.INFECT
    if in_step and len(cities) > (left := position.infections_left):
        draft.forbid("infect-size", left=left, count=len(cities))
    for city in cities:
        flip(draft, city)
        if in_step and position.infections_left:
            draft.set(
                infections_done=position.infections_done + 1, infections_left=position.infections_left - 1
            )
        draft.infect(city, 1)
        if position.result:
            return
    if in_step and not position.infections_left:
        draft.next_turn()


def flip(draft: Draft, city: City, *, bottom: bool = False) -> None:
    position = draft.position
    if city not in (decks.bottom_infections if bottom else decks.next_infections)(position):
        if not draft.forced and not decks.may_be_anywhere(position, [city]):
            top = sorted(decks.next_infections(position))
            raise draft.impossible(_why_not(position, city, bottom), city, infection=True, top=top)
        draft.set(layers_known=False)
    draft.set(
        infection_deck=decks.without(position.infection_deck, [city]),
        infection_discard=position.infection_discard | {city},
    )


def _why_not(position: Position, city: City, bottom: bool) -> str:
    if city in position.infection_discard:
        return "infection-discarded"
    if city in decks.removed_infections(position):
        return "infection-removed"
    return "not-bottom-card" if bottom else "not-top-card"
