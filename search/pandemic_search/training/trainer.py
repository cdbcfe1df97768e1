"""The training loop. Each round plays a batch of games while the network learns from the rounds before."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from pandemic_search.kernel.jit.structs import Structs, allocate, allocate_many, fields
from pandemic_search.kernel.search.worker import Worker, new_worker, set_weights
from pandemic_search.network.weights import Trained
from pandemic_search.training.deals import deal
from pandemic_search.training.examples import Example, label, mark_retries
from pandemic_search.training.learner import BATCH
from pandemic_search.training.run import Point, Run
from pandemic_search.training.self_play import MAX_ROWS, PlayStyle, self_play
from pandemic_search.training.weakening import CHOICES, WEAKEST, weaken

ROUND = 50  # games
_CONSOLATION, _CONSOLATION_GAMES = 0.5, 6000
_PLAYED_OUT = 0.25  # the share of games that go on when decided, so that such positions stay well judged


def _play(workers: tuple[Worker, Worker], run: Run, trained: Trained, retries: Structs, seed: int) -> Structs:
    """One game's examples. The first worker's network plays it or, for the levels, a weakened copy does."""
    rng, stage, style = np.random.default_rng(seed), run.stages[-1], fields(allocate(PlayStyle))
    style["width"], style["memory"], style["exploration"] = stage.width, stage.memory, stage.exploration
    style["decided"] = stage.decided if rng.random() >= _PLAYED_OUT else 0
    critic = player = workers[0]
    if len(retries) and not run.learner.levels and rng.random() < stage.retries:
        game = retries[[rng.integers(len(retries))]][0]
        fields(game)["seed"] = seed
    else:
        game = deal(seed, easier=run.learner.levels)
    weakness = 0.0
    if run.learner.levels:
        player, weakness = workers[1], rng.uniform(0, WEAKEST)
        judgement = weaken(trained.weights, weakness, rng)
        set_weights(player, judgement.weights)
        # A table that takes advice reaches better positions than it would alone, and is judged there too.
        style["choices"], style["noise"], style["advised"] = CHOICES, judgement.noise, rng.uniform(-1, 1)
        set_weights(critic, trained.weights_at(weakness))
    if not trained.recipe:
        fields(critic)["evaluator"]["consolation"] = _CONSOLATION * max(0, 1 - run.games / _CONSOLATION_GAMES)
    examples = allocate_many(Example, MAX_ROWS)
    examples = examples[: self_play(critic, player, game, style, examples)]
    examples["weakness"], examples["labels"] = weakness, np.nan
    if not style["decided"]:
        label(examples, game)
    mark_retries(examples)
    return examples


def train(run: Run, threads: int) -> Iterator[Point]:
    """Finishes the run's last stage. The seed and the stages decide the result, whatever the threads."""
    learner, stage = run.learner, run.stages[-1]
    own = threading.local()

    def play(trained: Trained, retries: Structs, seed: int) -> Structs:
        own.workers = getattr(own, "workers", None) or (new_worker(), new_worker())
        if getattr(own, "trained", None) is not trained:
            own.trained = trained
            set_weights(own.workers[0], trained.weights)
        return _play(own.workers, run, trained, retries, seed)

    with ThreadPoolExecutor(threads) as pool, threadpool_limits(1):
        while (left := run.planned - run.games) > 0:
            began, rng = time.perf_counter(), np.random.default_rng([run.seed, run.games])
            trained, rows_a_game = learner.trained(), learner.written / max(run.games, 1)
            seeds = rng.integers(2**63, size=min(ROUND, left)).tolist()
            steps = round(stage.reuse * len(seeds) * rows_a_game / BATCH) if run.games >= stage.window else 0
            window = round(stage.window * rows_a_game)
            learning = pool.submit(learner.learn, steps, stage.rate_with(left), rng, window)
            games = list(pool.map(partial(play, trained, learner.retries()), seeds))
            error = learning.result()
            for game in games:
                learner.remember(game)
            seconds = time.perf_counter() - began + (run.curve[-1].seconds if run.curve else 0)
            won = float(np.mean([game["ahead"][-1] for game in games]))  # a game may have stopped early
            run.curve.append(Point(run.games + len(seeds), seconds, won, error))
            yield run.curve[-1]
