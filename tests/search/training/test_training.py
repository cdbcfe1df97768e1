import json
import math
import random
from dataclasses import replace

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from pandemic_data.errors import PandemicError
from pandemic_data.model.ruleset import HOUSE_EPIDEMICS, HOUSE_PLAYERS
from pandemic_search.dealing.dealer import opening, play_game
from pandemic_search.expectimax.candidates import gather
from pandemic_search.kernel import entrypoints
from pandemic_search.kernel.features.layout import INPUTS
from pandemic_search.kernel.jit.structs import allocate_many
from pandemic_search.kernel.rules.convert import to_game
from pandemic_search.kernel.rules.state import LOST
from pandemic_search.kernel.search.worker import new_worker
from pandemic_search.network import calibration
from pandemic_search.network.outlook import LONGEST_GAME
from pandemic_search.network.weights import SHIPPED, at_level, read_weights, to_arrays
from pandemic_search.training.deals import deal
from pandemic_search.training.examples import Example, label, mark_retries
from pandemic_search.training.run import Run, read_checkpoint, write_checkpoint
from pandemic_search.training.stage import TrainingStage
from pandemic_search.training.trainer import train
from pandemic_search.training.weak_player import weakened_player


def fresh(games):
    return replace(Run.new(3), stages=[TrainingStage(games, width=1, reuse=2)])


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
    for name, values in whole.learner.average.items():
        assert np.array_equal(resumed.learner.average[name], values)
    assert not np.array_equal(whole.learner.average["color"], Run.new(3).learner.average["color"])


def test_a_checkpoint_of_another_version_is_refused(tmp_path):
    np.savez(tmp_path / "old.npz", run=json.dumps({"example": "older"}))
    with pytest.raises(PandemicError, match="another version"):
        read_checkpoint(tmp_path / "old.npz")


def test_a_stage_cut_short_is_recorded_as_it_ran():
    run = replace(Run.new(0), stages=[TrainingStage(100, rate=0.002, final_rate=0.001, width=1)])
    next(train(run, threads=1))
    run.begin(TrainingStage(10))
    assert (run.stages[0].games, run.stages[0].final_rate, run.planned) == (50, 0.0015, 60)


def test_the_learner_fits_what_it_is_shown():
    rng, learner, examples = np.random.default_rng(0), Run.new(0).learner, allocate_many(Example, 100)
    examples["game"] = gather([*map(deal, range(100))])
    examples["target"] = examples["game"]["decks"]["players"] / 6
    learner.remember(examples)
    before = learner.learn(1, 0.003, rng)
    with threadpool_limits(1):
        learner.learn(60, 0.003, rng)
    assert learner.learn(1, 0.003, rng) < before / 4


def test_training_deals_cover_every_house_rule_and_the_expansion():
    decks = gather([*map(deal, range(700))])["decks"]
    assert ({*decks["players"]}, {*decks["epidemics"]}) == ({*HOUSE_PLAYERS}, {*HOUSE_EPIDEMICS})
    assert {*zip(decks["boxed"] > 0, decks["virulent"], strict=True)} == {(0, 0), (0, 1), (1, 0), (1, 1)}


def test_a_finished_game_labels_its_examples_with_what_came_of_them():
    examples, end = allocate_many(Example, 6), deal(0)
    decks, pieces = examples["game"]["decks"], examples["game"]["pieces"]
    decks["actions_left"], decks["outbreaks"] = [4, 0, 4, 0, 4, 0], [1, 1, 2, 2, 6, 6]
    pieces["cured"] = [0, 0, 0, 1, 1, 1]
    end["decks"]["outbreaks"], end["decks"]["phase"], end["pieces"]["cured"] = 9, LOST, 1
    label(examples, end)
    first, last = examples["labels"][[0, -1], :8].tolist()
    assert first == pytest.approx([1, 0, 0, 7 / 8, 1, 1 / LONGEST_GAME, 0, np.nan], nan_ok=True)
    assert last == pytest.approx([1, 0, 0, 2 / 8, np.nan, np.nan, 0, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("cards_left", "result", "retried"),
    [(30, 0, [0.9, 0.99]), (30, 1, []), (10, 1, [0.9, 0.1]), (10, 0, [0.9, 0.99, 0.1])],
)
def test_games_start_again_from_turns_before_a_loss_and_from_late_ones_in_doubt(cards_left, result, retried):
    examples = allocate_many(Example, 6)
    decks = examples["game"]["decks"]
    decks["actions_left"], decks["pile_sizes"][:, 0] = [4, 4, 0, 4, 4, 4], cards_left
    examples["value"], examples["ahead"] = [0.5, 0.9, 0.5, 0.99, 0.1, 0.01], result
    mark_retries(examples)
    assert examples["value"][examples["retry"]] == pytest.approx(retried)


def test_teaching_the_levels_moves_the_slopes_and_leaves_the_weights():
    start = replace(read_weights(), slopes={}, ladder=())
    run = Run.new(0, start, levels=True)
    run.begin(TrainingStage(60, rate=0.01, final_rate=0.01, width=1, memory=1, reuse=80))
    list(train(run, threads=1))
    taught = run.trained()
    assert all(np.array_equal(taught.weights[name], values) for name, values in start.weights.items())
    assert taught.calibration == start.calibration
    assert taught.ladder[-1][1] < taught.ladder[0][1] - 0.1


@pytest.mark.parametrize("level", [5, 20, 45, 70, 92])
def test_a_standard_game_starts_at_the_tables_level(level):
    trained, openings = at_level(level), [opening(seed, 4, 5) for seed in range(100)]
    chances = np.empty(len(openings))
    entrypoints.evaluate_games(new_worker(trained.weights), gather([*map(to_game, openings)]), chances)
    assert np.mean([*map(trained.calibration, chances, openings)]) == pytest.approx(level / 100, abs=0.03)


def test_weights_without_levels_say_so():
    with pytest.raises(PandemicError, match="train --levels"):
        at_level(45, replace(read_weights(), ladder=()))


def test_a_weakened_player_plays_whole_legal_games_and_a_seed_repeats_them():
    first, again, other = (play_game(weakened_player(30, seed), 1, 4, 5).text for seed in (0, 0, 1))
    assert first == again != other


def test_the_shipped_weights_carry_their_recipe():
    recipe = read_weights().recipe
    assert 0 < recipe["games"] <= sum(stage["games"] for stage in recipe["stages"])


def saved(path, about=(), **changes):
    arrays = {**to_arrays(read_weights()), **changes}
    np.savez(path, **{**arrays, "about": json.dumps({**json.loads(arrays["about"]), **dict(about)})})
    return path


def test_weights_follow_the_names_of_their_inputs_and_a_new_input_starts_at_zero(tmp_path):
    color, inputs = read_weights().weights["color"], {**INPUTS, "color": INPUTS["color"][:0:-1]}
    loaded = read_weights(saved(tmp_path / "older.npz", {"inputs": inputs}, color=color[:0:-1])).weights[
        "color"
    ]
    assert np.array_equal(loaded[1:], color[1:])
    assert color[0].any() and not loaded[0].any()


def test_a_file_that_cannot_be_used_is_refused_with_its_name_and_the_cause(tmp_path):
    np.save(tmp_path / "array.npy", np.zeros(3))
    (tmp_path / "cut.npz").write_bytes(SHIPPED.read_bytes()[:5000])
    (tmp_path / "empty.npz").touch()
    causes = {
        saved(tmp_path / "old.npz", {"format": 1}): "another version",
        saved(tmp_path / "newer.npz", {"inputs": {**INPUTS, "game": ["weather"]}}): "game weather",
        saved(tmp_path / "narrow.npz", third=np.zeros((2, 2))): "cannot use: third",
        saved(tmp_path / "diverged.npz", last_bias=np.array([np.nan])): "cannot use: last_bias",
        tmp_path / "missing.npz": "Cannot read",
        **{tmp_path / name: "not a weights file" for name in ("cut.npz", "empty.npz", "array.npy")},
    }
    for path, cause in causes.items():
        with pytest.raises(PandemicError, match=cause) as refusal:
            read_weights(path)
        assert path.name in str(refusal.value)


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
