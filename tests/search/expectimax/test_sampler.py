import random

import pytest

from pandemic_search.dealer import opening
from pandemic_search.expectimax import thread_pool as crews
from pandemic_search.expectimax.candidates import gather
from pandemic_search.expectimax.sampler import Sampler
from pandemic_search.kernel.rules.convert import to_game
from pandemic_search.weights import read_weights


@pytest.mark.parametrize("threads", [2, 5])
def test_probes_run_ahead_change_no_result_and_no_count(threads, monkeypatch):
    monkeypatch.setattr(crews, "_CORES", threads)
    pool, rng = crews.ThreadPool(read_weights()), random.Random(0)
    games = gather([to_game(opening(seed, 3, 5)) for seed in range(3)])
    alone, shared = Sampler(pool, games, 7, 1), Sampler(pool, games, 7, threads)
    orders = [(game, round_, round_ % 2) for round_ in range(40) for game in range(3)]
    while orders:
        count = rng.randint(1, 6)
        wanted, orders = orders[:count], orders[count:]
        likely = rng.sample(orders[:8], min(5, len(orders)))
        assert shared.run(wanted, likely)["terms"].tolist() == alone.run(wanted, [])["terms"].tolist()
    assert shared.positions == alone.positions > 0
    assert pool.positions == 0
