"""Fixed searches, for the node-count signature, and for positions and replies a second."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pandemic_advisor.bench.engine.tuning import good_lines, sample_evenly
from pandemic_data.formats.log import replay
from pandemic_data.model.position import Phase, Position
from pandemic_search import engine
from pandemic_search.advice import Budget
from pandemic_search.expectimax.bandit import QUICK_ROUNDS, Bandit
from pandemic_search.expectimax.candidates import gather, position_after
from pandemic_search.kernel.jit.structs import Structs
from pandemic_search.kernel.rules.convert import to_game

REPEATS = 7
NODES = 300_000
_REPLY_DEPTH, _REPLY_ROUNDS = 3, 40
_GAME = Path(__file__).with_suffix(".log")


@dataclass(frozen=True)
class Speed:
    positions: int  # the signature: it changes when what is searched changes, and not with the threads
    seconds: float


def bench_positions() -> list[Position]:
    """The start of each turn of one short game."""
    starts: dict[int, Position] = {}
    for step in replay(_GAME.read_text(encoding="utf-8")).steps:
        if step.settled.phase is Phase.ACTIONS:
            starts.setdefault(step.settled.turn_number, step.settled)
    return list(starts.values())


def signature() -> int:
    return sum(_timed(position, 1, NODES).positions for position in bench_positions())


def _timed(position: Position, threads: int, nodes: int) -> Speed:
    began = time.perf_counter()
    advice = engine.advise(position, Budget(nodes=nodes, threads=threads, routes=False))
    return Speed(advice.positions, time.perf_counter() - began)


def search_speeds(positions: Iterable[Position], threads: Sequence[int], nodes: int = NODES) -> list[Speed]:
    """One for each number of threads. They take turns, and other load only slows, so the quickest counts."""
    engine.warm_up()
    quickest = []
    for position in positions:
        repeats = [[_timed(position, count, nodes) for count in threads] for _ in range(REPEATS)]
        quickest.append([min(runs, key=lambda run: run.seconds) for runs in zip(*repeats, strict=True)])
    return [
        Speed(sum(run.positions for run in runs), sum(run.seconds for run in runs))
        for runs in zip(*quickest, strict=True)
    ]


def replies_a_second(positions: Iterable[Position]) -> float:
    """Turns searched in the sampled futures of good lines, on one thread, with the cards between them."""
    replies, seconds = 0, 0.0
    for position in positions:
        games = gather([to_game(position_after(position, line)) for line in good_lines(position)])
        replies += len(games) * _REPLY_DEPTH * _REPLY_ROUNDS
        seconds += min(_sampling_time(games) for _ in range(REPEATS)) if len(games) else 0
    return replies / seconds


def _sampling_time(games: Structs) -> float:
    with engine.thread_pool() as pool:
        began = time.perf_counter()
        sample_evenly(
            Bandit(pool, games, 1, Budget(depth=_REPLY_DEPTH, threads=1)), QUICK_ROUNDS + _REPLY_ROUNDS
        )
        return time.perf_counter() - began
