"""What the record keeps of one game. It is measured at one fixed level, whoever asks. Cheap to import."""

from dataclasses import dataclass

from pandemic_data.model.position import Result
from pandemic_search.levels import HIGHEST, LOWEST, ORDINARY
from pandemic_search.review.habits import Fault

REFERENCE_LEVEL = ORDINARY  # where chances are near even, so that costs show most plainly
OPENING_LEVELS = (LOWEST, 15, 30, REFERENCE_LEVEL, 60, 80, HIGHEST)


@dataclass(frozen=True)
class Play:
    """The sum of some decisions that were the table's own."""

    turns: int = 0
    cost: float = 0.0  # against the best lines, in win chance
    stake: float = 0.0  # p(1 - p) summed over the turns: the same slip costs less in a game that is decided

    def __add__(self, other: "Play") -> "Play":
        return Play(self.turns + other.turns, self.cost + other.cost, self.stake + other.stake)

    @property
    def error_rate(self) -> float:
        """The cost of a turn in log-odds."""
        return self.cost / self.stake if self.stake else 0.0


@dataclass(frozen=True)
class Summary:
    epidemics: int
    result: Result | None
    turns: int
    names: tuple[str | None, ...]  # the players' own, by seat
    seats: tuple[Play, ...]
    advised_turns: int  # entered from a plan, or played by the advisor, and so left out
    openings: tuple[float, ...]  # the win chance of the deal at each of OPENING_LEVELS
    share: float  # how much of the game the table's own turns make up
    gain: float  # what those turns did to the win chance. Over a whole game: result - opening - luck
    faults: tuple[Fault, ...]

    @property
    def players(self) -> int:
        return len(self.seats)

    @property
    def play(self) -> Play:
        return sum(self.seats, Play())

    def opening(self, level: float) -> float:
        """The chance that a table of this level wins this deal."""
        above = next(i for i, known in enumerate(OPENING_LEVELS) if i and known >= level)
        (low, high), (least, most) = (
            OPENING_LEVELS[above - 1 : above + 1],
            self.openings[above - 1 : above + 1],
        )
        return least + (most - least) * (level - low) / (high - low)
