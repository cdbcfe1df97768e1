"""All the memory that one thread of search needs."""

from pandemic_search.kernel.features.deck_odds import draw_tails
from pandemic_search.kernel.features.evaluate import Evaluator
from pandemic_search.kernel.features.network import Weights, load_network
from pandemic_search.kernel.jit.structs import Struct, allocate, fields
from pandemic_search.kernel.rules.board import DRIVES
from pandemic_search.kernel.rules.state import Game, Pieces
from pandemic_search.kernel.search.interrupts import Interrupts
from pandemic_search.kernel.search.nodes import Beam
from pandemic_search.kernel.search.win_search import WinSearch


class Worker(Struct):
    evaluator: Evaluator
    beam: Beam
    interrupts: Interrupts
    wins: WinSearch
    game: Game
    trial: Game
    best: Pieces


def set_weights(worker: Worker, weights: Weights) -> None:
    load_network(fields(worker)["evaluator"], weights)


def new_worker(weights: Weights | None = None) -> Worker:
    worker = allocate(Worker)
    fields(worker)["evaluator"]["work"]["drives"] = DRIVES
    fields(worker)["evaluator"]["work"]["deck_odds"]["tails"] = draw_tails()
    if weights:
        set_weights(worker, weights)
    return worker


def positions_scored(worker: Worker) -> int:
    return int(fields(worker)["evaluator"]["positions"])
