"""The training loop. Each round plays a batch of games while the network learns from the rounds before."""

import queue
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from pandemic_search.kernel.jit.compiler import Floats, allocate, allocate_many, fields
from pandemic_search.kernel.rules.board import ALL_CURED
from pandemic_search.kernel.search.self_play import MAX_ROWS, Example, Style, self_play
from pandemic_search.kernel.search.worker import Worker, new_worker, set_weights
from pandemic_search.training.deals import deal
from pandemic_search.training.learner import BATCH, Learner
from pandemic_search.training.model import layers, to_rows
from pandemic_search.training.stage import Stage
from pandemic_search.weights import Trained

ROUND = 50  # games
_CONSOLATION, _CONSOLATION_GAMES = 0.5, 6000


@dataclass(frozen=True)
class Point:
    """One round on the learning curve."""

    games: int
    seconds: float
    won: float
    error: float


@dataclass
class Run:
    seed: int
    learner: Learner
    stages: list[Stage] = field(default_factory=list)
    curve: list[Point] = field(default_factory=list)

    @property
    def games(self) -> int:
        return self.curve[-1].games if self.curve else 0

    @property
    def planned(self) -> int:
        return sum(stage.games for stage in self.stages)

    def begin(self, stage: Stage) -> None:
        """A stage that was stopped is cut short at the rate that it had reached: the recipe stays true."""
        if self.games < self.planned:
            left, last = self.planned - self.games, self.stages.pop()
            self.stages.append(replace(last, games=last.games - left, final_rate=last.rate_with(left)))
        self.stages.append(stage)

    def trained(self) -> Trained:
        recipe: dict[str, Any] = {
            "seed": self.seed,
            "games": self.games,
            "stages": [*map(asdict, self.stages)],
        }
        return Trained(layers(self.learner.average.copy()), recipe)


def _play(idle: queue.Queue[Worker], style: Style, seed: int) -> tuple[NDArray[np.float16], Floats, bool]:
    worker, game, examples = idle.get(), deal(seed), allocate_many(Example, MAX_ROWS)
    try:
        written = examples[: self_play(worker, game, style, examples)]
    finally:
        idle.put(worker)
    rows, targets = to_rows(written["features"]), np.clip(written["target"], 0, 1)
    return rows.astype(np.float16), targets.astype(np.float32), fields(game)["pieces"]["cured"] == ALL_CURED


def train(run: Run, threads: int) -> Iterator[Point]:
    """Finishes the run's last stage. The seed and the stages decide the result, whatever the threads."""
    learner, stage, style = run.learner, run.stages[-1], allocate(Style)
    for name in Style.__annotations__:
        fields(style)[name] = getattr(stage, name)
    workers = [new_worker({}) for _ in range(threads)]
    idle: queue.Queue[Worker] = queue.Queue()
    for worker in workers:
        idle.put(worker)
    with ThreadPoolExecutor(threads) as pool, threadpool_limits(1):
        while (left := run.planned - run.games) > 0:
            began, rng = time.perf_counter(), np.random.default_rng([run.seed, run.games])
            for worker in workers:
                set_weights(worker, layers(learner.average))
                fields(worker)["evaluator"]["consolation"] = _CONSOLATION * max(
                    0, 1 - run.games / _CONSOLATION_GAMES
                )
            seeds = rng.integers(2**63, size=min(ROUND, left)).tolist()
            steps = round(stage.reuse * len(seeds) * learner.written / max(run.games, 1) / BATCH)
            learning = pool.submit(learner.learn, steps, stage.rate_with(left), rng)
            games = list(pool.map(lambda seed: _play(idle, style, seed), seeds))
            error = learning.result()
            for rows, targets, _ in games:
                learner.remember(rows, targets)
            seconds = time.perf_counter() - began + (run.curve[-1].seconds if run.curve else 0)
            won = float(np.mean([won for *_, won in games]))
            run.curve.append(Point(run.games + len(seeds), seconds, won, error))
            yield run.curve[-1]
