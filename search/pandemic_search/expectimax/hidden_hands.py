"""Guesses at the cards that the table was not shown."""

import random
from dataclasses import replace

from pandemic_data.model.board import Card, HandCard, Unknown, color_of
from pandemic_data.model.position import Position
from pandemic_search.kernel.rules.convert import mask, to_game
from pandemic_search.kernel.rules.state import Game

GUESSES = 12  # that a decision's rounds take turns among. Just chosen


def has_hidden_cards(position: Position) -> bool:
    return position.unknown_cards > 0 or position.unknown_discards > 0


def guessed_game(position: Position, seed: int, world: int, *, secret: bool = True) -> Game:
    """The kernel's position, with one guess at the cards that the table was not shown.

    Advice must not use those cards. In a sampled future they need not be `secret`: players know their own.
    """
    if not has_hidden_cards(position):
        return to_game(position)
    guess = guess_hands(position, random.Random(f"{seed} {world}"))
    if not secret:
        return to_game(guess)
    known = {card for player in position.players for card in player.hand if not isinstance(card, Unknown)}
    return to_game(guess, mask(card for player in guess.players for card in player.hand if card not in known))


def guess_hands(position: Position, rng: random.Random) -> Position:
    """One way that the unknown cards and discards could lie, each way as likely as any other."""
    if not has_hidden_cards(position):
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
