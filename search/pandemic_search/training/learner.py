"""Fits the network to recent self-play, from a replay buffer, and keeps a moving average of it."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pandemic_search.kernel.jit.structs import Structs, allocate_many
from pandemic_search.kernel.search.worker import new_worker
from pandemic_search.network.model import Pass
from pandemic_search.network.weights import SLOPED, Trained
from pandemic_search.training.examples import Example, features_of
from pandemic_search.training.optimizer import direction, new_memory

BATCH = 1024
BUFFER_ROWS = 1_000_000
_SMALLEST_WINDOW = 20_000
_WEIGHT_DECAY = 0.02
_AVERAGING = 0.001  # how fast the average follows the weights, once a run is under way


class Learner:
    """Teaches a network's weights or, with `levels`, their slopes."""

    def __init__(self, start: Trained, *, levels: bool = False) -> None:
        self.start, self.levels, self.written, self.steps = start, levels, 0, 0
        slopes = start.slopes or {name: 0 * start.weights[name] for name in SLOPED}
        self.taught = {name: values.copy() for name, values in (slopes if levels else start.weights).items()}
        self.average = {name: values.copy() for name, values in self.taught.items()}  # what plays and ships
        self.examples = allocate_many(Example, BUFFER_ROWS)
        self._memories = {
            name: new_memory(np.atleast_2d(values).shape) for name, values in self.taught.items()
        }
        self._worker = new_worker()

    def trained(self) -> Trained:
        average = {name: values.copy() for name, values in self.average.items()}
        return replace(self.start, slopes=average) if self.levels else replace(self.start, weights=average)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """All that a checkpoint keeps: training that resumes without its buffer forgets a great deal."""
        groups = {"taught": self.taught, "average": self.average, **self._memories}
        arrays = {f"{group}.{name}": each for group, named in groups.items() for name, each in named.items()}
        return {**arrays, "examples": self.examples[: self.written].view(np.uint8)}

    def remember(self, examples: Structs) -> None:
        self.examples[(self.written + np.arange(len(examples))) % BUFFER_ROWS] = examples
        self.written += len(examples)

    def retries(self) -> Structs:
        """The recent positions from which a game may be played again."""
        recent = (self.written - 1 - np.arange(min(self.written, _SMALLEST_WINDOW))) % BUFFER_ROWS
        return np.asarray(self.examples["game"][recent[self.examples["retry"][recent]]])

    def learn(self, steps: int, rate: float, rng: np.random.Generator, window: int = 0) -> float:
        """From at least the last `window` examples. Returns the root mean square error met on the way."""
        # Old examples carry an older network's targets, so the window grows only as the network settles.
        window = min(self.written, BUFFER_ROWS, max(_SMALLEST_WINDOW, window, self.written // 5))
        error = 0.0
        for _ in range(steps):
            places = (self.written - 1 - rng.integers(window, size=BATCH)) % BUFFER_ROWS
            error += self._step(places, rate) / steps
        for values in (values for memory in self._memories.values() for values in memory.values()):
            # Numbers this small turn denormal, which slows every product down.
            values[np.abs(values) < 1e-25] = 0
        return float(np.sqrt(error))

    def _step(self, places: NDArray[np.int64], rate: float) -> float:
        features, targets = features_of(self._worker, self.examples, places), self.examples["target"][places]
        if self.levels:
            batch = Pass(self.start.weights, features, self.taught, self.examples["weakness"][places, None])
        else:
            batch = Pass(self.taught, features)
        self.steps += 1
        rate *= min(1, self.steps / 100)
        for name, gradient in batch.gradient(targets, self.examples["labels"][places]).items():
            values, average = self.taught[name], self.average[name]
            downhill = direction(self._memories[name], np.atleast_2d(gradient), self.steps)
            values -= rate * (downhill.reshape(values.shape) + _WEIGHT_DECAY * values)
            average += max(_AVERAGING, 8 / (self.steps + 200)) * (values - average)
        return float(np.mean((batch.chances - targets) ** 2))
