"""Deals for self-play, made straight into the kernel's form."""

import random

from pandemic_data.model.board import SETUP_CUBES, starting_hand_size
from pandemic_search.kernel.jit.compiler import allocate, fields
from pandemic_search.kernel.rules.board import ALL_CITIES
from pandemic_search.kernel.rules.state import Game

# Hard tables come up more often: easy ones are nearly always won, and so teach little.
_PLAYERS = (2, 2, 3, 3, 4, 4, 4)
_EPIDEMICS = (4, 5, 5, 6, 6, 6)
_NO_EVENTS, _FIRST_EDITION = 0.15, 0.08


def deal(seed: int) -> Game:
    rng, game = random.Random(seed), allocate(Game)
    pieces, decks = fields(game)["pieces"], fields(game)["decks"]
    players, epidemics, first_edition = (
        rng.choice(_PLAYERS),
        rng.choice(_EPIDEMICS),
        rng.random() < _FIRST_EDITION,
    )
    decks["players"], decks["epidemics"], decks["first_edition"] = players, epidemics, first_edition
    decks["roles"][:players] = rng.sample(range(5 if first_edition else 7), players)
    decks["actions_left"], pieces["stations"], fields(game)["seed"] = 4, 1, rng.getrandbits(63)

    for city, cubes in zip(rng.sample(range(48), len(SETUP_CUBES)), SETUP_CUBES, strict=True):
        pieces["low"][city // 12] |= (cubes & 1) << city
        pieces["high"][city // 12] |= (cubes >> 1) << city
        decks["discards"] |= 1 << city
    decks["layers"][0], decks["layer_count"] = ALL_CITIES ^ decks["discards"], 1

    cards = list(range(48 if rng.random() < _NO_EVENTS else 53))
    rng.shuffle(cards)
    for player in range(players):
        pieces["hands"][player] = sum(1 << cards.pop() for _ in range(starting_hand_size(players)))
    decks["unseen"] = sum(1 << card for card in cards)
    decks["pile_sizes"][:epidemics] = [len(cards[pile::epidemics]) + 1 for pile in range(epidemics)]
    decks["pile_epidemics"][:epidemics] = 1
    return game
