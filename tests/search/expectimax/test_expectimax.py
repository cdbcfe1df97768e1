"""Sampled depth-1 values against a sum over every way that the cards can fall, by the plain rules."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from pandemic_advisor.bench.engine.tuning import good_lines, sample_evenly
from pandemic_data import rules
from pandemic_data.model.board import EPIDEMIC
from pandemic_data.model.moves import Draw, EpidemicCard, Infect
from pandemic_data.model.position import Phase, Pile
from pandemic_search.advice import Budget
from pandemic_search.dealing.dealer import opening
from pandemic_search.expectimax import thread_pool
from pandemic_search.expectimax.bandit import QUICK_ROUNDS, Bandit
from pandemic_search.expectimax.candidates import gather, position_after
from pandemic_search.expectimax.thread_pool import ThreadPool
from pandemic_search.kernel import entrypoints
from pandemic_search.kernel.jit.structs import allocate, allocate_many
from pandemic_search.kernel.rules.convert import to_game
from pandemic_search.kernel.search.bandit import MAX_ROUNDS, Arm, Statistics, update
from pandemic_search.kernel.search.expectimax import REPLY_WIDTH, Job, Round, Sampling
from pandemic_search.network.weights import read_weights
from support import cities, player, table, turn_starts


@cache
def pool():
    return ThreadPool(read_weights())


def small(piles, epidemics_drawn, outbreaks):
    return table(
        player("scientist", "paris", "tokyo osaka seoul"),
        player("medic", "cairo", "manila lima"),
        cubes={"delhi": 3, "karachi": 2, "lagos": 3, "essen": 1},
        cured=["blue", "yellow", "black"],
        events=False,
        epidemics=5,
        epidemics_drawn=epidemics_drawn,
        outbreaks=outbreaks,
        actions_left=0,
        player_deck="sydney milan miami london",
        piles=piles,
        top=["delhi karachi chicago", "bogota"],
        bottom=["essen madrid"],
        infection_discard="lagos",
    )


SMALL = {
    "no epidemic": small((Pile(4, 0),), 5, 4),
    "one epidemic": small((Pile(5, 1),), 4, 5),
    "two epidemics": small((Pile(1, 1), Pile(5, 1)), 3, 4),
}


def outcomes(position):
    """Each entry that the decks can bring next, all equally likely."""
    if position.phase is Phase.EPIDEMIC_CARD:
        return [EpidemicCard(city) for city in position.infection_deck[-1]]
    if position.phase is Phase.INFECT:
        return [Infect((city,)) for city in position.infection_deck[0]]
    cards = [*position.player_deck, *[EPIDEMIC] * position.piles[-1].epidemics]
    if position.piles[0] == Pile(1, 1):
        return [Draw((EPIDEMIC, card)) for card in cards]
    return [Draw(pair) for pair in combinations(cards, 2)]


@cache
def exact(position):
    """The mean value at the next turn's start: by the network, and after the best reply."""
    if position.result:
        return np.zeros(2)
    if position.phase is Phase.ACTIONS and position.actions_left:
        game, beam = to_game(position), pool().lead["beam"]
        entrypoints.find_ends(pool().lead, game, REPLY_WIDTH, 1)
        replied = 1 / (1 + np.exp(-float(beam["values"][beam["best"][0]])))
        return np.array([pool().evaluate_games(gather([game]))[0], replied])
    return np.mean(
        [exact(rules.settle(rules.apply(position, entry))) for entry in outcomes(position)], axis=0
    )


@pytest.mark.parametrize("name", SMALL)
def test_samples_converge_on_the_exact_expectation(name):
    bandit = Bandit(pool(), gather([to_game(SMALL[name])]), 1, Budget(seed=7, depth=1, threads=1))
    bandit.sample({0: 1000})
    terms = bandit.terms(0)[QUICK_ROUNDS:]
    direct, replied = exact(SMALL[name])
    assert 0.02 < direct < 0.98
    assert bandit.prior(0) + terms[:, 0].mean() == pytest.approx(direct, abs=0.003)
    assert bandit.prior(0) + terms.sum(axis=1).mean() == pytest.approx(replied, abs=0.005)


def test_the_margin_of_a_gap_covers_the_exact_gap():
    stay = SMALL["one epidemic"]
    moved = replace(stay, players=(replace(stay.players[0], city=min(cities("atlanta"))), stay.players[1]))
    truth, covered = exact(stay)[1] - exact(moved)[1], 0
    for seed in range(20):
        bandit = Bandit(
            pool(), gather([to_game(stay), to_game(moved)]), 1, Budget(seed=seed, depth=1, threads=1)
        )
        bandit.sample({0: 100, 1: 100})
        covered += abs(bandit.values[0] - bandit.values[1] - truth) <= 1.96 * max(bandit.errors)
        assert 0 < max(bandit.errors) < 0.03
    assert covered >= 17


@pytest.mark.parametrize("threads", [2, 5])
def test_threads_change_no_sample(threads, monkeypatch):
    monkeypatch.setattr(thread_pool, "_CORES", threads)
    games = gather([to_game(opening(seed, 3, 5)) for seed in range(3)])
    alone = Bandit(pool(), games, 1, Budget(threads=1))
    shared = Bandit(ThreadPool(read_weights()), games, 1, Budget(threads=threads))
    for targets in ({0: 1, 1: 1, 2: 1}, {0: 6, 1: 3}, {0: 10, 1: 7}):
        alone.sample(targets)
        shared.sample(targets)
    assert all((shared.terms(i) == alone.terms(i)).all() for i in range(3))
    assert np.count_nonzero(alone.terms(0)[-1]) == alone.depth + 1 > 2


def test_killer_lines_give_nearly_the_beams_replies_for_far_fewer_positions():
    costs, shortfalls = np.zeros(2), []
    for position in turn_starts(1, 4)[:6]:
        games = gather([to_game(position_after(position, line)) for line in good_lines(position)])
        beams, killers = (Bandit(pool(), games, 1, Budget(depth=1, threads=1)) for _ in range(2))
        counts = [pool().positions]
        beams.sample(dict.fromkeys(range(len(games)), 40))  # one batch has no lines to go by
        counts.append(pool().positions)
        sample_evenly(killers, 40)
        costs += np.diff([*counts, pool().positions])
        assert all((beams.terms(i)[:, 0] == killers.terms(i)[:, 0]).all() for i in range(len(games)))
        shortfalls += [(beams.terms(i) - killers.terms(i))[:, 1].mean() for i in range(len(games))]
    assert costs[1] < costs[0] / 2
    assert abs(np.mean(shortfalls)) < 0.01  # one line may stand several points short, but few do


def test_the_gaps_are_the_ridge_regression_of_the_samples():
    counts, trust, rng = [12, 12, 7, 3, 1, 0], 2.0, np.random.default_rng(0)
    stats, arms, rounds = allocate(Statistics), allocate_many(Arm, 6), allocate_many(Round, 72)
    stats["terms"]["start"], stats["terms"]["trust"] = [0, *[MAX_ROUNDS] * 6], trust
    arms["prior"], arms["target"] = 0.5, counts
    samples = rng.normal(size=(12, 1)) / 10 + rng.normal(size=6) / 50 + rng.normal(size=(12, 6)) / 50
    rounds["terms"][:, 0] = samples.ravel()
    update(stats, allocate(Sampling), allocate_many(Job, 0), arms, rounds)

    taken = [(number, arm) for arm, count in enumerate(counts) for number in range(count)]
    design = np.array([[*np.eye(6)[arm], *np.eye(12)[number]] for number, arm in taken])
    penalty = trust * np.diag([1] * 6 + [0] * 12)
    effects = np.linalg.solve(design.T @ design + penalty, design.T @ [samples[each] for each in taken])[:6]
    assert np.ptp(effects) > 0.01
    assert arms["value"] - arms["value"][0] == pytest.approx(effects - effects[0], abs=3e-4)
