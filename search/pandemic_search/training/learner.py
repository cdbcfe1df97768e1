"""Fits the network to recent self-play: a replay buffer, AdamW, and a moving average of the weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pandemic_search.kernel.jit import Floats
from pandemic_search.training.model import ROW, Pass, random_weights

BATCH = 256
BUFFER_ROWS = 600_000
_SMALLEST_WINDOW = 20_000
_WEIGHT_DECAY = 0.01


@dataclass
class Learner:
    """Every field goes into a checkpoint: training that resumes without its buffer forgets a great deal."""

    weights: Floats
    average: Floats  # what plays, and what ships
    momentum: Floats
    variance: Floats
    rows: NDArray[np.float16]
    targets: Floats
    written: int = 0
    steps: int = 0

    @classmethod
    def fresh(cls, seed: int) -> "Learner":
        weights = random_weights(np.random.default_rng(seed))
        rows, targets = np.zeros((BUFFER_ROWS, ROW), np.float16), np.zeros(BUFFER_ROWS, np.float32)
        return cls(weights, weights.copy(), np.zeros_like(weights), np.zeros_like(weights), rows, targets)

    def remember(self, rows: NDArray[np.float16], targets: Floats) -> None:
        places = (self.written + np.arange(len(rows))) % BUFFER_ROWS
        self.rows[places], self.targets[places] = rows, targets
        self.written += len(rows)

    def learn(self, steps: int, rate: float, rng: np.random.Generator) -> float:
        """Returns the root mean square error met on the way."""
        # Old rows carry an older network's targets, so the window grows only as the network settles.
        window = min(self.written, BUFFER_ROWS, max(_SMALLEST_WINDOW, self.written // 6))
        error = 0.0
        for _ in range(steps):
            places = (self.written - 1 - rng.integers(window, size=BATCH)) % BUFFER_ROWS
            batch, targets = Pass(self.weights, _widen(self.rows[places])), self.targets[places]
            error += float(np.mean((batch.chances - targets) ** 2)) / steps
            self._step(batch.gradient(targets), rate)
        for values in (self.weights, self.average, self.momentum, self.variance):
            # Numbers this small turn denormal, which slows every product down.
            values[np.abs(values) < 1e-20] = 0
        return float(np.sqrt(error))

    def _step(self, gradient: Floats, rate: float) -> None:
        self.steps += 1
        self.momentum += 0.1 * (gradient - self.momentum)
        self.variance += 0.002 * (gradient * gradient - self.variance)
        spread = np.sqrt(self.variance / (1 - 0.998**self.steps)) + 1e-8
        self.weights -= (
            rate * min(1, self.steps / 100) * (self.momentum / spread + _WEIGHT_DECAY * self.weights)
        )
        self.average += max(0.003, 20 / (self.steps + 200)) * (self.weights - self.average)


def _widen(rows: NDArray[np.float16]) -> Floats:
    return rows.astype(np.float32)
