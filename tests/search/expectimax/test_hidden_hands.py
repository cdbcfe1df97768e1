import random
from collections import Counter

import pytest

from pandemic_data.formats.log import replay
from pandemic_data.model.board import CITIES_OF, City, Color, color_of
from pandemic_data.rules.validity import faults
from pandemic_search.expectimax.hidden_hands import guess_hands
from support import OPENING, cities, player, table


def test_an_open_table_needs_no_guess():
    position = replay(OPENING).position
    assert guess_hands(position, random.Random(0)) is position


def test_a_guess_keeps_what_is_known_and_leaves_nothing_unknown():
    joined = "new 5 in-progress\nplayer medic paris unknown-red\nplayer scientist unknown\nresume medic 27 2"
    position = replay(joined).position
    for seed in range(20):
        guess = guess_hands(position, random.Random(seed))
        assert (guess.unknown_cards, guess.unknown_discards, faults(guess)) == (0, 0, [])
        assert (guess.piles, len(guess.player_deck)) == (position.piles, 24)
        assert City.PARIS in guess.current.hand
        assert set(map(color_of, guess.current.hand)) == {Color.BLUE, Color.RED}
        assert guess == guess_hands(position, random.Random(seed))


def test_each_way_is_as_likely_as_any_other():
    unseen = cities("tokyo osaka paris lima")
    position = table(
        player("medic", "atlanta", "unknown"),
        player("scientist", "atlanta", "unknown-red"),
        player_deck=unseen,
        cards_left=2,
        epidemics_drawn=4,
    )
    rng = random.Random(0)
    guesses = Counter(tuple(p.hand[0] for p in guess_hands(position, rng).players) for _ in range(3000))
    assert set(guesses) == {(a, b) for a in unseen for b in unseen & CITIES_OF[Color.RED] if a != b}
    assert list(guesses.values()) == pytest.approx([500] * 6, abs=80)  # four standard deviations
