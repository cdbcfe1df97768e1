"""When the planner must have its answer."""

import math
import threading
import time
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Deadline:
    at: float = math.inf  # on the clock of `time.perf_counter`
    stop: threading.Event | None = None  # once set, the deadline is now

    @classmethod
    def after(cls, seconds: float | None, stop: threading.Event | None = None) -> "Deadline":
        return cls(math.inf if seconds is None else time.perf_counter() + seconds, stop)

    @property
    def seconds_left(self) -> float:
        return 0.0 if self.stop and self.stop.is_set() else max(0.0, self.at - time.perf_counter())

    @property
    def passed(self) -> bool:
        return not self.seconds_left

    def sooner(self, share: float) -> "Deadline":
        """Leaves this share of the time that is left."""
        return replace(self, at=time.perf_counter() + self.seconds_left * share)
