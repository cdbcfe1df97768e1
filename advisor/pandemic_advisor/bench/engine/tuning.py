"""The measurements behind the search's constants, on hard positions."""

import random
from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np

from pandemic_data.model.moves import Move
from pandemic_data.model.position import Phase, Position
from pandemic_search import engine, protocol
from pandemic_search.advice import MAX_DEPTH, Budget
from pandemic_search.dealing.dealer import play_game
from pandemic_search.expectimax.bandit import QUICK_ROUNDS, Bandit
from pandemic_search.expectimax.candidates import Line, gather, position_after
from pandemic_search.kernel import entrypoints
from pandemic_search.kernel.jit.structs import Doubles, fields
from pandemic_search.kernel.rules.convert import to_game

_QUICK = Budget(nodes=1500, threads=1, routes=False)
_A_GAME = 4  # positions taken from one game
_ROUNDS = 32
_CANDIDATES = 4
_WIDTHS, _WIDE = (1, 2, 3, 4), 16
_LEAST_SCALE = 0.05  # of p(1 - p), so that a game as good as decided does not swamp the rest


def _open_turns(seed: int) -> list[Position]:
    found: dict[int, Position] = {}

    def choose(position: Position) -> tuple[Move, ...]:
        plan = protocol.reply(position, _QUICK).plans[0]
        if position.phase is Phase.ACTIONS and 0.15 < plan.win < 0.9:
            found.setdefault(position.turn_number, position)
        return plan.moves

    play_game(choose, seed, 4, 6)
    return random.Random(seed).sample(list(found.values()), min(_A_GAME, len(found)))


def hard_positions(number: int, seed: int = 0) -> list[Position]:
    """Turns of four-player games with six epidemics whose result is in doubt."""
    return list(islice((position for game in count(seed) for position in _open_turns(game)), number))


def sample_evenly(bandit: Bandit, rounds: int) -> None:
    """In batches that grow as a search's do, since a batch takes its killer lines from those before it."""
    while (done := bandit.rounds[0]) < rounds:
        bandit.sample(dict.fromkeys(range(len(bandit.rounds)), min(rounds, done + max(2, done // 4))))


def good_lines(position: Position) -> list[Line]:
    """The network's best few, but for one that wins."""
    plans = engine.advise(position, Budget(nodes=50_000, depth=0, routes=False), plans=_CANDIDATES).plans
    return [plan.moves for plan in plans if plan.win < 1]


def rollouts(position: Position, lines: Sequence[Line], rounds: int = _ROUNDS) -> tuple[Doubles, Doubles]:
    """Samples at the greatest depth, by line, round and term. Also gives each line's prior."""
    games = gather([to_game(position_after(position, line)) for line in lines])
    with engine.thread_pool() as pool:
        bandit = Bandit(pool, games, 1, Budget(depth=MAX_DEPTH, threads=1, seed=1))
        sample_evenly(bandit, QUICK_ROUNDS + rounds)
    terms = np.array([bandit.terms(i)[QUICK_ROUNDS:] for i in range(len(lines))])
    return terms, np.array([bandit.prior(i) for i in range(len(lines))])


def term_lines(positions: Sequence[Position]) -> Iterator[str]:
    """How far each term's gaps differ between good candidates (signal) and between rounds (noise)."""
    gaps = []
    for position in positions:
        if len(lines := good_lines(position)) > 1:
            terms, priors = rollouts(position, lines)
            scale = max(priors[0] * (1 - priors[0]), _LEAST_SCALE)
            gaps += list((terms[1:] - terms[0]) / scale)
    noise = np.var(gaps, axis=1, ddof=1).mean(axis=0)
    signal = np.maximum((np.mean(gaps, axis=1) ** 2).mean(axis=0) - noise / _ROUNDS, 0)
    for term, (wanted, unwanted) in enumerate(zip(np.sqrt(signal), np.sqrt(noise), strict=True)):
        yield f"Term {term}: signal {wanted:.3f}, noise {unwanted:.3f}"


def reply_lines(positions: Sequence[Position]) -> Iterator[str]:
    """What a narrow beam costs, and how far it falls short of a wide one."""
    results = {}
    with engine.thread_pool() as pool:
        beam = fields(pool.lead)["beam"]
        for width in (*_WIDTHS, _WIDE):
            before, values = pool.positions, []
            for position in positions:
                entrypoints.find_ends(pool.lead, to_game(position), width, 1)
                values.append(min(beam["values"][beam["best"][0]], 5.0))
            results[width] = np.array(values), (pool.positions - before) / len(positions)
    for width in _WIDTHS:
        short, scored = results[_WIDE][0] - results[width][0], results[width][1]
        yield f"Width {width}: {scored:.0f} scores, short {short.mean():.3f} (sd {short.std():.3f})"


def report(number: int = 100, seed: int = 0) -> Iterator[str]:
    positions = hard_positions(number, seed)
    for measure in (reply_lines, term_lines):
        yield from measure(positions)
