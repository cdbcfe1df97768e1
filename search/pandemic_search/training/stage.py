"""The settings of a stage of training."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrainingStage:
    """A run of training. The learning rate falls in a straight line from `rate` to `final_rate`."""

    games: int
    rate: float = 0.002
    final_rate: float = 0.00005
    width: int = 3
    exploration: float = 0.25  # the share of turns that may play a runner-up
    memory: float = 0.75  # lambda, for each of a turn's three steps
    reuse: float = 4  # how many times a position is learnt from, on average
    decided: float = 0.0  # most games stop once their chance is this close to 0 or 1
    retries: float = 0.7  # the share of games that start from a hard turn of an earlier one
    window: int = 0  # the fewest recent games to learn from; learning waits until so many are played

    def rate_with(self, games_left: int) -> float:
        return self.final_rate + (self.rate - self.final_rate) * games_left / self.games
