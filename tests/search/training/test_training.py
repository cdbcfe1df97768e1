import io
import json
import math
import random

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from pandemic_data.errors import PandemicError
from pandemic_search import calibration
from pandemic_search.dealer import opening
from pandemic_search.kernel.rules.convert import to_game
from pandemic_search.training.checkpoint import read_checkpoint, write_checkpoint
from pandemic_search.training.deals import deal
from pandemic_search.training.learner import Learner
from pandemic_search.training.model import ROW
from pandemic_search.training.stage import Stage
from pandemic_search.training.trainer import Run, train
from pandemic_search.weights import SHIPPED, read_weights, write_weights


def fresh(games):
    return Run(3, Learner.fresh(3), [Stage(games, width=1, reuse=2)])


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(tmp_path):
    whole, broken = fresh(120), fresh(120)
    list(train(whole, threads=2))
    for point in train(broken, threads=1):
        if point.games == 100:
            break
    with (tmp_path / "saved.npz").open("wb") as file:
        write_checkpoint(file, broken)
    resumed = read_checkpoint(tmp_path / "saved.npz")
    list(train(resumed, threads=1))
    assert not np.array_equal(whole.learner.average, Learner.fresh(3).average)
    assert np.array_equal(resumed.learner.average, whole.learner.average)


def test_a_checkpoint_for_another_layout_is_refused(tmp_path):
    np.savez(tmp_path / "old.npz", about=json.dumps({"layout": "older"}))
    with pytest.raises(PandemicError, match="another version"):
        read_checkpoint(tmp_path / "old.npz")


def test_a_stage_cut_short_is_recorded_as_it_ran():
    run = Run(0, Learner.fresh(0), [Stage(100, rate=0.002, final_rate=0.001, width=1)])
    next(train(run, threads=1))
    run.begin(Stage(10))
    assert (run.stages[0].games, run.stages[0].final_rate, run.planned) == (50, 0.0015, 60)


def test_the_learner_fits_what_it_is_shown():
    rng, learner = np.random.default_rng(0), Learner.fresh(0)
    rows = rng.random((2000, ROW)).astype(np.float16)
    learner.remember(rows, 0.2 + 0.6 * rows[:, -1].astype(np.float32))
    before = learner.learn(1, 0.003, rng)
    with threadpool_limits(1):
        learner.learn(120, 0.003, rng)
    assert learner.learn(1, 0.003, rng) < before / 4


def test_training_deals_have_the_piles_and_cubes_of_real_ones():
    for game in map(deal, range(60)):
        decks, table = game["decks"], game["table"]
        cards = int(decks["unseen"]) | sum(table["hands"].tolist())
        real = to_game(opening(0, int(decks["players"]), int(decks["epidemics"]), events=cards >> 48 > 0))
        for name in ("pile_sizes", "pile_epidemics", "actions_left"):
            assert np.array_equal(decks[name], real["decks"][name])
        assert sum(np.bitwise_count(table["low"]) + 2 * np.bitwise_count(table["high"])) == 18


def test_the_shipped_weights_carry_their_recipe():
    recipe = read_weights().recipe
    assert 0 < recipe["games"] <= sum(stage["games"] for stage in recipe["stages"])


def test_weights_for_another_layout_or_no_weights_at_all_are_refused(tmp_path):
    buffer = io.BytesIO()
    write_weights(buffer, read_weights())
    arrays = dict(np.load(io.BytesIO(buffer.getvalue())))
    arrays["about"] = json.dumps({**json.loads(str(arrays["about"])), "layout": "older"})
    np.savez(tmp_path / "old.npz", **arrays)
    np.save(tmp_path / "array.npy", np.zeros(3))
    (tmp_path / "cut.npz").write_bytes(SHIPPED.read_bytes()[:5000])
    (tmp_path / "empty.npz").touch()
    causes = {"old.npz": "another version", "missing.npz": "Cannot read"}
    for name in ("old.npz", "missing.npz", "cut.npz", "empty.npz", "array.npy"):
        with pytest.raises(PandemicError, match=causes.get(name, "not a weights file")):
            read_weights(tmp_path / name)


def test_calibration_finds_a_known_bias_and_keeps_the_order():
    rng, samples = random.Random(0), []
    for _ in range(20_000):
        chance, cards = rng.uniform(0.02, 0.98), rng.randrange(0, 50, 2)
        true = 1 / (1 + (1 - chance) / chance * math.exp(-cards / 48))
        samples.append((chance, cards, rng.random() < true))
    fitted, start = calibration.fit(samples), opening(0, 3, 4)
    assert fitted(0.5, start) == pytest.approx(1 / (1 + math.exp(-1)), abs=0.02)
    stated = [fitted(chance, start) for chance in (0, 0.001, 0.3, 0.7, 0.999, 1)]
    assert stated == sorted(set(stated)) and (stated[0], stated[-1]) == (0, 1)
