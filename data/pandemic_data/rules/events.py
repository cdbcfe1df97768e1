"""The five events, and the two further steps of a Forecast."""

from collections.abc import Sequence
from dataclasses import replace

from pandemic_data.errors import AmbiguousError, Reason
from pandemic_data.model import decks
from pandemic_data.model import happenings as h
from pandemic_data.model import moves as m
from pandemic_data.model.board import City, slug
from pandemic_data.model.position import Phase
from pandemic_data.rules.actions import build, travel
from pandemic_data.rules.draft import Draft


def play(draft: Draft, move: m.PlayEvent) -> None:
    position = draft.position
    _spend(draft, move)
    match move:
        case m.Airlift(pawn, to):
            travel(draft, pawn, to)
            draft.let_medic_clear()
        case m.GovernmentGrant(city, remove):
            build(draft, city, remove)
        case m.OneQuietNight():
            if position.quiet_night:
                draft.forbid("quiet-night-due")
            draft.set(quiet_night=True)
        case m.ResilientPopulation(city):
            if city not in position.infection_discard:
                draft.forbid("not-in-infection-discards", card=city)
                draft.set(infection_deck=decks.without(position.infection_deck, [city]))
            draft.set(infection_discard=position.infection_discard - {city})
        case m.Forecast():
            draft.set(phase=Phase.FORECAST)


def _spend(draft: Draft, move: m.PlayEvent) -> None:
    position, card = draft.position, move.event
    seat = position.holder(card)
    if seat is not None and position.players[seat].stored is card and move.by in (None, seat):
        draft.seat_player(seat, replace(position.players[seat], stored=None))
    elif move.by is not None:
        draft.spend(move.by, card)
    elif seat is not None:
        draft.spend(seat, card)
    else:
        seats = [i for i in range(len(position.players)) if decks.hidden_as(position, i, card)]
        if len(seats) > 1:
            roles = [slug(position.players[i].role) for i in seats]
            # The cities of a Forecast go on a line of their own.
            example = f"forecast by {roles[0]}" if isinstance(move, m.Forecast) else f"... by {roles[0]}"
            raise AmbiguousError(Reason("who-played", position, card=card, example=example), roles)
        if seats:
            draft.spend(seats[0], card)
        else:
            draft.forbid("event-not-held", card=card)
            draft.happenings.append(h.CardNotSpent(card))


def see(draft: Draft, cities: Sequence[City]) -> None:
    """Check the cards of a Forecast against the layers. Forced cards are brought to the top."""
    position = draft.position
    if position.phase is not Phase.FORECAST:
        play(draft, m.Forecast())
    size, seen = decks.forecast_size(position), frozenset(cities)
    if len(cities) != size or len(seen) != size:
        raise draft.refusal("forecast-size", count=size)
    sure, possible = (position.forecast,) * 2 if position.forecast else decks.forecast_range(position)
    if not sure <= seen <= possible:
        if draft.forced or (not position.forecast and decks.may_be_anywhere(position, seen)):
            draft.set(
                infection_deck=(seen, *decks.without(position.infection_deck, seen)),
                infection_discard=position.infection_discard - seen,
                layers_known=False,
            )
        elif stray := [city for city in cities if city not in possible]:
            raise draft.impossible("not-near-top", stray[0], infection=True, count=size)
        else:
            raise draft.impossible("must-be-near-top", min(sure - seen), infection=True, count=size)
    draft.set(forecast=seen)


def arrange(draft: Draft, order: Sequence[City]) -> None:
    position = draft.position
    see(draft, order)
    draft.set(
        infection_deck=(*(frozenset({c}) for c in order), *decks.without(position.infection_deck, order)),
        forecast=frozenset(),
        phase=position.interrupted_phase,
    )
