"""All the memory that one thread of search needs."""

from pandemic_search.kernel.features.evaluate import Judge
from pandemic_search.kernel.jit.compiler import Floats, Record, allocate, fields
from pandemic_search.kernel.rules.board import DRIVES
from pandemic_search.kernel.rules.state import Game
from pandemic_search.kernel.search.beam import Beam
from pandemic_search.kernel.search.interrupts import Interrupts
from pandemic_search.kernel.search.win_search import WinSearch


class Worker(Record):
    judge: Judge
    beam: Beam
    interrupts: Interrupts
    wins: WinSearch
    game: Game
    trial: Game


Weights = dict[str, Floats]


def set_weights(worker: Worker, weights: Weights) -> None:
    for name, values in weights.items():
        fields(worker)["judge"]["network"][name] = values


def new_worker(weights: Weights) -> Worker:
    worker = allocate(Worker)
    fields(worker)["judge"]["survey"]["drives"] = DRIVES
    set_weights(worker, weights)
    return worker


def positions_scored(worker: Worker) -> int:
    return int(fields(worker)["judge"]["positions"])
