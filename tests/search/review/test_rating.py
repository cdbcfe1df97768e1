import random
from dataclasses import replace
from statistics import fmean

import pytest

from pandemic_search.review.rating import Scale, rate, shipped_scale
from pandemic_search.review.scale_fit import fit_scale
from pandemic_search.review.summary import OPENING_LEVELS, REFERENCE_LEVEL, GameKind, Play, Summary

SCALE = Scale(0.25, -0.06, 0.01, cost_spread=0.1, gain_spread=0.15, correlation=0.0, games=0, seed=0)
STAKE = 4.0


def made_up(level, rng, error_shift=0.0):
    """A standard game whose two measures scatter as SCALE says."""
    cost = STAKE * (SCALE.error_rate(level, 4) + error_shift) + rng.gauss(0, SCALE.cost_spread * STAKE**0.5)
    return Summary(
        kind=GameKind.REAL,
        epidemics=5,
        result=None,
        turns=20,
        names=(None,) * 4,
        seats=(Play(20, cost, STAKE), Play(), Play(), Play()),
        advised_turns=0,
        openings=tuple(each / 100 for each in OPENING_LEVELS),
        share=1.0,
        gain=(level - REFERENCE_LEVEL) / 100 + rng.gauss(0, SCALE.gain_spread * STAKE**0.5),
        faults=(),
    )


@pytest.mark.parametrize("level", [20, 45, 70])
def test_the_level_is_found_and_its_margin_covers_it(level):
    rng = random.Random(level)
    ratings = [rate([made_up(level, rng) for _ in range(20)], SCALE) for _ in range(60)]
    assert fmean(rating.level for rating in ratings) == pytest.approx(level, abs=3)
    assert fmean(abs(rating.level - level) <= rating.margin for rating in ratings) >= 0.9


def test_the_margin_narrows_with_more_games():
    rng = random.Random(0)
    games = [made_up(45, rng) for _ in range(80)]
    one, twenty, eighty = (rate(games[:count], SCALE).margin for count in (1, 20, 80))
    assert one > 20 > twenty > eighty


def test_in_the_end_the_results_outweigh_an_error_rate_that_misleads():
    rng = random.Random(0)
    games = [made_up(60, rng, error_shift=0.06) for _ in range(400)]
    assert rate(games[:2], SCALE).level < 52
    assert rate(games, SCALE).level == pytest.approx(60, abs=4)


def test_games_with_no_turn_of_the_tables_own_say_nothing():
    advised = replace(made_up(45, random.Random(0)), seats=(Play(),) * 4, share=0.0, gain=0.0)
    assert rate([]) is None and rate([advised]) is None


@pytest.mark.parametrize(("cost", "gain", "level"), [(9.0, -1.0, 5), (0.0, 1.0, 95)])
def test_play_off_either_end_of_the_scale_gets_that_end(cost, gain, level):
    game = replace(made_up(45, random.Random(0)), seats=(Play(20, cost, STAKE),) * 4, gain=gain)
    assert rate([game] * 50, SCALE).level == level


def test_the_fit_gives_back_the_scale_that_made_the_games():
    rng = random.Random(0)
    fitted = fit_scale([(level, made_up(level, rng)) for level in [*range(10, 86)] * 20], 0)
    for field in ("even_rate", "per_log_odds", "cost_spread", "gain_spread"):
        assert getattr(fitted, field) == pytest.approx(getattr(SCALE, field), rel=0.1)


def test_on_the_shipped_scale_a_better_table_errs_less():
    assert shipped_scale().error_rate(20, 4) > shipped_scale().error_rate(70, 4) > 0
