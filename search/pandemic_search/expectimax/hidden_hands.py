"""Guesses at the cards that the table was not shown."""

import random
from dataclasses import replace

from pandemic_data.model.board import Card, HandCard, Unknown, color_of
from pandemic_data.model.position import Position


def guess_hands(position: Position, rng: random.Random) -> Position:
    """One way that the unknown cards and discards could lie, each way as likely as any other."""
    if not position.unknown_cards and position.unknown_discards <= 0:
        return position
    unseen = sorted(position.player_deck)
    rng.shuffle(unseen)
    hands: list[list[HandCard]] = [list(player.hand) for player in position.players]

    # Cards known by colour go first, or a card of no known colour might use up the last of theirs.
    for hand in hands:
        for i, card in enumerate(hand):
            if isinstance(card, Unknown) and card is not Unknown.ANY:
                guess: Card = next(c for c in unseen if color_of(c) is color_of(card))
                unseen.remove(guess)
                hand[i] = guess
    rng.shuffle(unseen)  # taking the first of a colour left the others of it further back
    hands = [[unseen.pop() if card is Unknown.ANY else card for card in hand] for hand in hands]
    discards = {unseen.pop() for _ in range(position.unknown_discards)}
    return replace(
        position,
        players=tuple(replace(p, hand=tuple(hand)) for p, hand in zip(position.players, hands, strict=True)),
        player_deck=frozenset(unseen),
        player_discard=position.player_discard | discards,
    )
