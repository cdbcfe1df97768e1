"""Runs the rounds of samples that a decision asks for, and works out each candidate's value and error.

All candidates meet the same cards in the same round, so a gap is known far better than either side of it.
"""

import math
from typing import Annotated

from pandemic_search.kernel.features.evaluate import exp
from pandemic_search.kernel.jit.bits import take_ticket
from pandemic_search.kernel.jit.compiler import compiled, entry
from pandemic_search.kernel.jit.structs import Struct
from pandemic_search.kernel.rules.state import Game
from pandemic_search.kernel.search.expectimax import TERMS, Job, Round, Sampling, run_round
from pandemic_search.kernel.search.killers import remember
from pandemic_search.kernel.search.worker import Worker

MAX_ROUNDS = 2048
_FRESH_EVERY = 24  # rounds. Only a beam finds a reply that is better than the network expects
_SPREAD_ROUNDS = 3  # a term's usual spread counts as so many rounds
_SWEEPS = 6


class Arm(Struct):
    """One candidate."""

    rounds: int  # run so far
    target: int  # how many it should have after the next batch
    prior: float  # the network's value, before any sample
    value: float
    effect: float  # of the term being fitted
    error: float  # the standard error of its gap to the leader
    priority: float  # the win chance that one more round of it should gain


class Term(Struct):
    """How one term of a value is sampled and believed."""

    start: int  # the round at which it joins in
    trust: float  # it is shrunk as if so many rounds had found it zero
    spread: float  # a round's usual standard deviation in a gap, over p(1 - p)


class Statistics(Struct):
    terms: Annotated[list[Term], TERMS]
    round_sums: Annotated[list[float], MAX_ROUNDS]  # while a term is fitted: of what is not yet explained
    round_arms: Annotated[list[float], MAX_ROUNDS]
    leader: int
    leader_error: float


@entry
def list_jobs(stats: Statistics, arms: list[Arm], jobs: list[Job]) -> None:
    """The rounds that bring each arm up to its target, last first.

    The last rounds are the deepest. With those first, the threads finish nearer together.
    """
    listed = 0
    for i in range(len(arms)):
        for number in range(arms[i].target - 1, arms[i].rounds - 1, -1):
            job, listed = jobs[listed], listed + 1
            job.arm, job.number, job.fresh = i, number, 0
            for depth in range(TERMS):
                job.findings[depth].size = 0
                if stats.terms[depth].start <= number:
                    job.depth = depth
                    job.fresh |= ((number - stats.terms[depth].start) % _FRESH_EVERY == 0) << depth


@entry
def run_jobs(
    worker: Worker,
    ticket: list[int],
    sampling: Sampling,
    jobs: list[Job],
    games: list[Game],
    worlds: int,
    rounds: list[Round],
) -> None:
    """Each arm has a game for each guess at hidden hands, and its rounds take turns among those `worlds`.

    `rounds` holds round 0 of every arm, then round 1, and so on. Threads share the jobs out through `ticket`.
    """
    arms, i = len(games) // worlds, take_ticket(ticket)
    while i < len(jobs):
        arm, number = jobs[i].arm, jobs[i].number
        run_round(
            worker, sampling, games[arm * worlds + number % worlds], jobs[i], rounds[number * arms + arm]
        )
        i = take_ticket(ticket)


@compiled
def _estimate(
    stats: Statistics, arms: list[Arm], rounds: list[Round], i: int, other: int
) -> tuple[float, float]:
    """What the samples add to the gap between two arms, and its error. With `other` = `i`, to `i`'s value."""
    prior, value = (arms[i].prior + arms[other].prior) / 2, (arms[i].value + arms[other].value) / 2
    scale, shared = max(prior * (1 - prior), value * (1 - value)), min(arms[i].rounds, arms[other].rounds)
    gap = variance = 0.0
    for depth in range(TERMS):
        term, total, squares = stats.terms[depth], 0.0, 0.0
        if depth > 1 and term.start >= arms[stats.leader].rounds:
            break
        for number in range(term.start, shared):
            sample = rounds[number * len(arms) + i].terms[depth]
            if other != i:
                sample -= rounds[number * len(arms) + other].terms[depth]
            total += sample
            squares += sample * sample
        samples, usual = max(shared - term.start, 0), scale * term.spread
        scatter = max(squares - total * total / max(samples, 1), 0.0) + _SPREAD_ROUNDS * usual * usual
        gap += total / (samples + term.trust)
        variance += scatter / (max(samples - 1, 0) + _SPREAD_ROUNDS) / (samples + term.trust)
    return gap, math.sqrt(variance)


@compiled
def _fit_term(stats: Statistics, arms: list[Arm], rounds: list[Round], depth: int) -> None:
    """Adds to each arm's value how far its samples of one term lie above those of the other arms.

    A sample is taken as its round's luck, plus its arm's effect, plus noise. This is the ridge regression of
    that, by coordinate descent. An arm with few samples stays near the mean arm, and not near the leader,
    which leads because its samples were good.
    """
    term, sampled = stats.terms[depth], 0
    for number in range(term.start, arms[stats.leader].rounds):
        stats.round_sums[number] = stats.round_arms[number] = 0
    for i in range(len(arms)):
        arms[i].effect = 0.0
        sampled += arms[i].rounds > term.start
        for number in range(term.start, arms[i].rounds):
            stats.round_sums[number] += rounds[number * len(arms) + i].terms[depth]
            stats.round_arms[number] += 1
    mean = 0.0
    for _ in range(_SWEEPS if sampled > 1 else 0):
        for i in range(len(arms)):
            arm, surplus, weight = arms[i], 0.0, term.trust
            for number in range(term.start, arm.rounds):
                share = 1 / stats.round_arms[number]
                surplus += rounds[number * len(arms) + i].terms[depth] - arm.effect
                surplus -= stats.round_sums[number] * share
                weight += 1 - share
            step = (surplus - term.trust * (arm.effect - mean)) / weight if arm.rounds > term.start else 0.0
            arm.effect += step
            mean += step / sampled
            for number in range(term.start, arm.rounds):
                stats.round_sums[number] -= step
    for i in range(len(arms)):
        arms[i].value += arms[i].effect - mean if arms[i].rounds > term.start else 0.0


@entry
def update(
    stats: Statistics, sampling: Sampling, jobs: list[Job], arms: list[Arm], rounds: list[Round]
) -> None:
    """Takes in the batch just run."""
    for i in range(len(jobs)):
        for depth in range(jobs[i].depth + 1):
            finding = jobs[i].findings[depth]
            if finding.size:
                remember(sampling.killers[finding.table], finding)
    for i in range(len(arms)):
        arms[i].rounds, arms[i].value = arms[i].target, arms[i].prior
    for i in range(len(arms)):
        if arms[i].rounds > arms[stats.leader].rounds:
            stats.leader = i
    for depth in range(TERMS):
        _fit_term(stats, arms, rounds, depth)
    # That settles the gaps. The arm with most rounds says where they all stand.
    anchor = best = stats.leader
    own, stats.leader_error = _estimate(stats, arms, rounds, anchor, anchor)
    shift = arms[anchor].prior + own - arms[anchor].value
    for i in range(len(arms)):
        arms[i].value += shift
    for i in range(len(arms)):
        if arms[i].value > arms[best].value:
            best = i
    for i in range(len(arms)):
        arm = arms[i]
        arm.error = _estimate(stats, arms, rounds, i, best)[1] if i != best else 0.0
        # The expected loss from passing this arm over, with longer tails than the normal distribution's.
        z = (arms[best].value - arm.value) / max(arm.error, 1e-12)
        arm.priority = arm.error * 0.4 * exp(-1.25 * z - 0.12 * z * z) / (arm.rounds + 4)
    stats.leader = best
