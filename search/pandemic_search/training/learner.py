"""Fits the network to recent self-play, from a replay buffer, and keeps a moving average of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pandemic_search.kernel.jit.compiler import Floats
from pandemic_search.training.model import ROW, Pass, matrices, random_weights
from pandemic_search.training.optimizer import Memory, direction, new_memory

BATCH = 512
BUFFER_ROWS = 600_000
_SMALLEST_WINDOW = 20_000
_WEIGHT_DECAY = 0.02


@dataclass
class Learner:
    """Every field goes into a checkpoint: training that resumes without its buffer forgets a great deal."""

    weights: Floats
    average: Floats  # what plays, and what ships
    memories: list[Memory]  # the optimiser's
    rows: NDArray[np.float16]
    targets: Floats
    written: int = 0
    steps: int = 0

    @classmethod
    def fresh(cls, seed: int) -> "Learner":
        weights = random_weights(np.random.default_rng(seed))
        rows, targets = np.zeros((BUFFER_ROWS, ROW), np.float16), np.zeros(BUFFER_ROWS, np.float32)
        return cls(weights, weights.copy(), [new_memory(m.shape) for m in matrices(weights)], rows, targets)

    def arrays(self) -> dict[str, NDArray[Any]]:
        memories = {f"{name}_{i}": values for i, m in enumerate(self.memories) for name, values in m.items()}
        buffer: dict[str, Any] = {"rows": self.rows[: self.written], "targets": self.targets[: self.written]}
        return {"weights": self.weights, "average": self.average, **memories, **buffer}

    def remember(self, rows: NDArray[np.float16], targets: Floats) -> None:
        places = (self.written + np.arange(len(rows))) % BUFFER_ROWS
        self.rows[places], self.targets[places] = rows, targets
        self.written += len(rows)

    def learn(self, steps: int, rate: float, rng: np.random.Generator) -> float:
        """Returns the root mean square error met on the way."""
        # Old rows carry an older network's targets, so the window grows only as the network settles.
        window = min(self.written, BUFFER_ROWS, max(_SMALLEST_WINDOW, self.written // 5))
        error = 0.0
        for _ in range(steps):
            places = (self.written - 1 - rng.integers(window, size=BATCH)) % BUFFER_ROWS
            batch, targets = Pass(self.weights, self.rows[places].astype(np.float32)), self.targets[places]
            error += float(np.mean((batch.chances - targets) ** 2)) / steps
            self._step(batch.gradient(targets), rate)
        for values in (values for memory in self.memories for values in memory.values()):
            # Numbers this small turn denormal, which slows every product down.
            values[np.abs(values) < 1e-25] = 0
        return float(np.sqrt(error))

    def _step(self, gradient: Floats, rate: float) -> None:
        self.steps += 1
        rate *= min(1, self.steps / 100)
        for weights, slopes, memory in zip(
            matrices(self.weights), matrices(gradient), self.memories, strict=True
        ):
            weights -= rate * (direction(memory, slopes, self.steps) + _WEIGHT_DECAY * weights)
        self.average += max(0.005, 20 / (self.steps + 200)) * (self.weights - self.average)
