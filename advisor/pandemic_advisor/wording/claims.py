"""A plan's effects in words, for the review."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from pandemic_advisor.wording.text import counted, listed, name, percent, role_name, sentence
from pandemic_data.model.board import MAX_CUBES, Event, color_of
from pandemic_data.model.moves import Forecast, Move, OneQuietNight, ResilientPopulation, Store
from pandemic_data.model.position import Phase, Position, Result
from pandemic_search.explain import Approach, Collection, Effects, Treated, effects

WORTH_SAYING = 0.015  # a smaller change of risk may vanish when both ends are rounded
SENTENCE_LENGTH = 115  # two lines beside the figures on an 80-column screen
MOST_CLAIMS = 3


class Topic(StrEnum):
    RISK = "Risk"
    CUBES = "Cubes"
    CURES = "Cures"
    BOARD = "Board"
    CARDS = "Cards"


@dataclass(frozen=True)
class Claim:
    """`words` go on from "It ...". The heaviest claims make the one-sentence reason."""

    topic: Topic
    weight: float
    words: str


def reason(position: Position, moves: Sequence[Move], meeting: str | None = None) -> str:
    """Why one would play these moves, in a sentence. A meeting that they set up is always named."""
    ranked = sorted(claims(effects(position, moves), moves), key=lambda claim: -claim.weight)
    chosen: list[str] = []
    last = [meeting] if meeting else []
    for claim in ranked:
        words = [*chosen, claim.words, *last]
        fits = len(words) <= MOST_CLAIMS and len(_joined(words)) <= SENTENCE_LENGTH
        # Small talk only fills a sentence that has nothing else to say.
        if not chosen or (fits and claim.weight >= 1):
            chosen.append(claim.words)
    return sentence(_joined([*chosen, *last])) + "."


def _joined(words: Sequence[str]) -> str:
    return "; ".join(words)


def claims(facts: Effects, moves: Sequence[Move]) -> list[Claim]:
    if facts.after.result is Result.WON:
        return [Claim(Topic.CURES, 100, "finds the last cure and wins the game")]
    return [*_risk(facts), *_cubes(facts), *_cures(facts), *_board(facts), *_cards(facts, moves)]


def hand_words(hand: Collection) -> str:
    return f"{hand.held} of {hand.needed} {name(hand.color)} cards"


def distance_words(steps: int) -> str:
    return f"{counted(steps, 'move')} from" if steps else "in"


def _risk(facts: Effects) -> Iterator[Claim]:
    before, after = facts.risk_before, facts.risk_after
    if after is None:
        return
    if before.loss - after.loss >= WORTH_SAYING:
        change = f"from {percent(before.loss)} to {percent(after.loss)}"
        yield Claim(Topic.RISK, 20, f"cuts the chance of losing this turn {change}")
    cut = before.outbreak - after.outbreak
    change = f"from {percent(before.outbreak)} to {percent(after.outbreak)}"
    if cut >= WORTH_SAYING:
        yield Claim(Topic.RISK, 2.5 + 15 * cut, f"cuts the outbreak risk {change}")
    elif cut <= -WORTH_SAYING:
        yield Claim(Topic.RISK, 0.1, f"lets the outbreak risk rise {change}")
    else:
        yield Claim(Topic.RISK, 0.1, f"leaves the outbreak risk at {percent(after.outbreak)}")
    if facts.guarded:
        yield Claim(Topic.RISK, 3, f"shields {listed(name(city, facts.after) for city in facts.guarded[:3])}")
    if facts.deferred:
        cities = listed(name(city, facts.after) for city in facts.deferred)
        yield Claim(Topic.RISK, 5, f"buys time to treat {cities}")


def _cubes(facts: Effects) -> Iterator[Claim]:
    if facts.eradicated:
        yield Claim(Topic.CUBES, 9, f"eradicates {listed(map(name, facts.eradicated))}")
    cleared = [cubes for cubes in facts.treated if not cubes.after]
    if cleared:
        places = (f"{c.before} {name(c.color)} from {name(c.city, facts.after)}" for c in cleared)
        yield Claim(Topic.CUBES, _treating(cleared[0]), f"clears {listed(places)}")
    for cubes in facts.treated:
        if cubes.after:
            change = f"from {cubes.before} {name(cubes.color)} to {cubes.after}"
            yield Claim(Topic.CUBES, _treating(cubes), f"takes {name(cubes.city, facts.after)} {change}")


def _treating(cubes: Treated) -> float:
    return cubes.before - 0.2 * cubes.after + (cubes.before == MAX_CUBES)


def _cures(facts: Effects) -> Iterator[Claim]:
    position, acting = facts.after, facts.before.phase is Phase.ACTIONS
    if facts.cured:
        yield Claim(Topic.CURES, 30, f"cures {listed(map(name, facts.cured))}")
    for hand in facts.gathered:
        words = f"brings the {role_name(position, hand.player)} to {hand_words(hand)}"
        yield Claim(Topic.CURES, 8 - hand.missing, words)
    for approach in facts.to_cure:
        place = f"{distance_words(approach.steps)} {name(approach.city, position)}"
        words = f"puts the {role_name(position, approach.player)} {place}, where a cure can be made"
        yield Claim(Topic.CURES, 6 - approach.steps / 2, words)
    for hand in facts.set_back:
        yield Claim(Topic.CURES, 0.05 if acting else 1.5, f"drops the best hand to {hand_words(hand)}")


def _board(facts: Effects) -> Iterator[Claim]:
    position = facts.after
    if facts.built:
        cities = listed(name(city, position) for city in facts.built)
        yield Claim(
            Topic.BOARD, 2.8, f"opens {'a station' if len(facts.built) == 1 else 'stations'} in {cities}"
        )
    for approach in facts.to_treat:
        yield Claim(Topic.BOARD, 1.8 - 0.4 * approach.steps, _approach_words(approach, position))
    for seat, (old, new) in enumerate(zip(facts.before.players, position.players, strict=True)):
        others = [i for i, other in enumerate(position.players) if other.city is new.city and i != seat]
        if old.city is not new.city:
            company = f" with the {listed(role_name(position, i) for i in others)}" if others else ""
            words = f"leaves the {role_name(position, seat)}{company} in {name(new.city, position)}"
            yield Claim(Topic.BOARD, 0.9 if others else 0.3, words)


def _approach_words(approach: Approach, position: Position) -> str:
    color, count = max(position.cubes.at(approach.city).items(), key=lambda cubes: cubes[1])
    place = f"{distance_words(approach.steps)} {name(approach.city, position)}"
    return f"leaves the {role_name(position, approach.player)} {place} ({count} {name(color)})"


def _cards(facts: Effects, moves: Sequence[Move]) -> Iterator[Claim]:
    position = facts.after
    for move in moves:
        match move:
            case OneQuietNight():
                yield Claim(Topic.CARDS, 4, "skips an Infect step")
            case ResilientPopulation(city):
                yield Claim(
                    Topic.CARDS, 4, f"takes {name(city, position)} out of the infection deck for good"
                )
            case Forecast():
                yield Claim(Topic.CARDS, 4, "lets you see and order the next six infection cards")
            case Store(card):
                yield Claim(Topic.CARDS, 4, f"wins back {name(card)}")
    # At the hand limit, which card goes is the whole decision.
    weight = 0.5 if facts.before.phase is Phase.ACTIONS else 3
    harmed = {hand.color for hand in facts.set_back}
    spare = [card for card in facts.spent if color_of(card) not in {None, *harmed, *position.cured}]
    of_cured = [card for card in facts.spent if color_of(card) in position.cured]
    dear = [card for card in facts.spent if card not in (*spare, *of_cured)]
    for cards, why in ((of_cured, ", of a cured colour"), (spare, ", outside the best hands for a cure")):
        if cards:
            yield Claim(Topic.CARDS, weight, f"spends {listed(name(c, position) for c in cards)}{why}")
    if dear:
        yield Claim(Topic.CARDS, 0.2, f"spends {listed(name(card, position) for card in dear)}")
    kept = sorted(facts.before.held_events & position.held_events)
    if kept and not any(isinstance(card, Event) for card in facts.spent):
        yield Claim(Topic.CARDS, 0.2 if moves else 2, f"keeps {listed(map(name, kept))} for later")
    elif not facts.spent and not facts.cured:
        yield Claim(Topic.CARDS, 0.08, "spends no card")
