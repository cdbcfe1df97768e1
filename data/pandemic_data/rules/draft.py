"""A position while one entry is being played on it, and what the cubes and cards do meanwhile."""

from collections.abc import Iterable
from typing import Any

from pandemic_data.errors import IllegalError, ImpossibleCardError, Reason
from pandemic_data.model import happenings as h
from pandemic_data.model.board import (
    ACTIONS_PER_TURN,
    COLOR_OF,
    COLORS,
    MAX_CUBES,
    MAX_OUTBREAKS,
    NEIGHBORS,
    Card,
    City,
    Color,
    DrawnCard,
    HandCard,
    Role,
)
from pandemic_data.model.decks import hidden_as
from pandemic_data.model.position import Phase, Player, Position, Result


class Draft:
    """`position` is a private copy until the entry is done, so a refused entry changes nothing."""

    def __init__(self, position: Position, *, forced: bool = False) -> None:
        # Several times quicker than dataclasses.replace, which would run once for each change.
        self.position = object.__new__(Position)
        vars(self.position).update(vars(position))
        self.forced = forced
        self.happenings: list[h.Happening] = []

    def set(self, **fields: Any) -> None:
        vars(self.position).update(fields)

    def refusal(self, code: str, **things: object) -> IllegalError:
        return IllegalError(Reason(code, self.position, **things))

    def impossible(
        self, code: str, card: DrawnCard, *, infection: bool = False, **things: object
    ) -> ImpossibleCardError:
        return ImpossibleCardError(
            Reason(code, self.position, card=card, **things), card, infection=infection
        )

    def forbid(self, code: str, **things: object) -> None:
        """Refuse the entry, unless the table forces it."""
        if not self.forced:
            raise self.refusal(code, **things)

    def player(self, seat: int) -> Player:
        if not 0 <= seat < len(self.position.players):
            raise self.refusal("no-such-seat", number=seat)
        return self.position.players[seat]

    def seat_player(self, seat: int, player: Player) -> None:
        players = self.position.players
        self.set(players=(*players[:seat], player, *players[seat + 1 :]))

    def set_hand(self, seat: int, hand: Iterable[HandCard]) -> None:
        old = self.player(seat)
        self.seat_player(seat, Player(old.role, old.city, tuple(hand), old.stored))

    def move_pawn(self, seat: int, city: City) -> None:
        old = self.player(seat)
        self.seat_player(seat, Player(old.role, city, old.hand, old.stored))

    def take_from_hand(self, seat: int, card: Card) -> bool:
        """Take a card out of a hand, where it may have lain unseen. False if it cannot be there."""
        hand = list(self.player(seat).hand)
        if card in hand:
            hand.remove(card)
        elif unknown := hidden_as(self.position, seat, card):
            hand.remove(unknown)
            self.set(player_deck=self.position.player_deck - {card})
        else:
            return False
        self.set_hand(seat, hand)
        return True

    def give_up(self, seat: int, card: Card) -> bool:
        """Take a card that a move needs. A forced move takes it from whoever is known to hold it."""
        if self.take_from_hand(seat, card):
            return True
        self.forbid("card-not-held", seat=seat, card=card)
        holder = self.position.holder(card)
        if holder is not None and self.take_from_hand(holder, card):
            return True
        self.happenings.append(h.CardNotSpent(card))
        return False

    def spend(self, seat: int, card: Card) -> None:
        if self.give_up(seat, card):
            self.set(player_discard=self.position.player_discard | {card})

    def set_cubes(self, city: City, color: Color, count: int) -> None:
        self.set(cubes=self.position.cubes.updated({(city, color): count}))

    def remove_cubes(self, city: City, color: Color, count: int, *, free: bool = False) -> None:
        left = self.position.cubes[city, color] - count
        self.set_cubes(city, color, left)
        self.happenings.append(h.CubesRemoved(city, color, count, left, free))
        if self.position.eradicated(color):
            self.happenings.append(h.Eradicated(color))

    def let_medic_clear(self) -> None:
        position = self.position
        if position.cured and (medic := position.seat(Role.MEDIC)) is not None:
            city = position.players[medic].city
            for color in COLORS:
                if color in position.cured and (count := position.cubes[city, color]):
                    self.remove_cubes(city, color, count, free=True)

    def infect(self, first: City, count: int) -> None:
        """Finish one infection card: its cubes, and every outbreak that follows."""
        position, color = self.position, COLOR_OF[first]
        if position.eradicated(color):
            self.happenings.append(h.Prevented(first, color, eradicated=True))
            return
        shielded = position.shielded(color)
        broken: set[City] = set()
        waiting: list[tuple[City, int, City | None]] = [(first, count, None)]
        for city, wanted, source in waiting:  # grows as outbreaks spread
            if city in broken:
                continue
            if city in shielded:
                self.happenings.append(h.Prevented(city, color, source=source))
                continue
            had = position.cubes[city, color]
            needed = min(wanted, MAX_CUBES - had)
            if placed := min(needed, position.supply(color)):
                self.set_cubes(city, color, had + placed)
                self.happenings.append(h.CubesPlaced(city, color, placed, had + placed, source))
            if placed < needed:
                return self.end(Result.CUBES)
            if needed < wanted:
                broken.add(city)
                self.set(outbreaks=position.outbreaks + 1)
                self.happenings.append(h.Outbreak(city, color, position.outbreaks))
                if position.outbreaks >= MAX_OUTBREAKS:
                    return self.end(Result.OUTBREAKS)
                waiting += [(neighbor, 1, city) for neighbor in NEIGHBORS[city]]

    def end(self, result: Result) -> None:
        self.set(phase=Phase.OVER, result=result)
        self.happenings.append(h.GameEnded(result))

    def begin_turn(self, seat: int, number: int) -> None:
        self.set(
            phase=Phase.ACTIONS,
            turn=seat,
            turn_number=number,
            actions_left=ACTIONS_PER_TURN,
            operations_flight_used=False,
            infections_done=0,
            infections_left=0,
        )
        self.happenings.append(h.TurnBegan(seat, number))

    def next_turn(self) -> None:
        position = self.position
        self.begin_turn((position.turn + 1) % len(position.players), position.turn_number + 1)
