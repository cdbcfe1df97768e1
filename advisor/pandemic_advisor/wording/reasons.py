"""Why one line and not another: the weightiest differences, in a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pandemic_advisor.wording.claims import WORTH_SAYING, Topic, claims, reason  # noqa: F401
from pandemic_advisor.wording.differences import cost_words, gain_words
from pandemic_advisor.wording.names import name
from pandemic_advisor.wording.text import moves_words, sentence
from pandemic_data.model.board import COLOR_OF, City
from pandemic_data.model.position import Phase, Position, Result
from pandemic_search.coaching.comparison import SLIGHT, Comparison, Difference, Kind, Option, advantages
from pandemic_search.coaching.continuation import Act, Expectation, Goal
from pandemic_search.coaching.lines import achieves
from pandemic_search.coaching.shortlist import Shortlist

LONGEST = 120  # two lines beside the figures on an 80-column screen
_WORTH_ADMITTING = 5.0  # the least weight of a cost that the best plan's reason owns up to


class Reason(NamedTuple):
    words: str
    promises: tuple[Expectation, ...] = ()  # the cures and hand-overs that it tells the table to expect


def why_better(comparison: Comparison) -> str:
    """What the first line gains over the second, and any large thing that it gives up."""
    costs = [cost for cost in comparison.costs if cost.weight >= _WORTH_ADMITTING]
    return _reason(comparison.position, comparison.gains, costs).words


def why_worse(comparison: Comparison) -> str:
    """What the second line has to offer, and what it gives up."""
    gains = [gain for gain in comparison.costs if gain.weight >= SLIGHT]
    return _reason(comparison.position, gains, comparison.gains).words


def reasons(position: Position, listed: Shortlist) -> list[Reason]:
    """One for each plan, no two alike. The first is set against the rest, and each of those against it."""
    found: list[Reason] = []
    for option in listed.options:
        best, rivals = listed.options[0], [other for other in listed.options if other is not option]
        gains, costs = _over_all(option, rivals), _costs(option, best, rivals)
        lead = ""
        if passed := _passed_over(position, option, listed.obvious):
            goal, obvious = passed
            if option is best:
                lead = f"{sentence(name(goal[1], position))} can wait: this "
                gains = _over_all(option, [obvious, *(rival for rival in rivals if rival is not obvious)])
                costs = [cost for cost in costs if cost.what != goal[1]]
            elif achieves(position, best.moves, goal):
                costs.sort(key=lambda cost: cost.what != goal[1])
            else:
                gains = [gain for gain in gains if gain.what != goal[1]]
        told = _reason(position, gains, costs, lead) if rivals or gains else _alone(position, option)
        twins = [
            other for other, said in zip(listed.options, found, strict=False) if said.words == told.words
        ]
        if twins:
            told = _told_apart(position, told, option, twins[0], listed.options.index(twins[0]) + 1)
        found.append(told)
    return found


def telling(differences: Iterable[Difference]) -> list[Difference]:
    """Without those that an earlier one already accounts for."""
    told: list[Difference] = []
    for difference in differences:
        if not any(_implies(earlier, difference) for earlier in told):
            told.append(difference)
    return told


def _implies(first: Difference, second: Difference) -> bool:
    kinds = {first.kind, second.kind}
    if kinds <= {Kind.SURVIVAL, Kind.RISK, Kind.OUTBREAKS, Kind.ENDING} and second.what is None:
        return True
    if kinds <= {Kind.RISK, Kind.TREAT, Kind.SHIELD, Kind.PLACE} or kinds <= {Kind.CURE, Kind.HANDOVER}:
        return first.what == second.what
    if second.kind is Kind.CARD and isinstance(second.what, City):
        return first.kind in (Kind.CURE, Kind.POSSIBLE) and first.what is COLOR_OF[second.what]
    return first.topic == second.topic


def _over_all(option: Option, rivals: Sequence[Option]) -> list[Difference]:
    """Its gains over the first rival, with those that no rival shares in front. Other gains come last."""
    if not rivals:
        return []
    first, *others = (advantages(option, rival) for rival in rivals)
    own = [gain for gain in first if all(gain.topic in {d.topic for d in gains} for gains in others)]
    ranked = sorted(first, key=lambda gain: -gain.weight * (1.5 if gain in own else 1))
    return ranked or [gain for gains in others for gain in gains]


def _costs(option: Option, best: Option, rivals: Sequence[Option]) -> list[Difference]:
    if option is not best:
        return list(advantages(best, option))
    return [
        cost for rival in rivals[:1] for cost in advantages(rival, best) if cost.weight >= _WORTH_ADMITTING
    ]


def _passed_over(
    position: Position, option: Option, obvious: dict[Goal, Option]
) -> tuple[Goal, Option] | None:
    for goal, line in obvious.items():
        after = option.facts.after
        shielded = isinstance(goal[1], City) and goal[1] in after.shielded(COLOR_OF[goal[1]])
        if not achieves(position, option.moves, goal) and not (goal[0] is Act.TREAT and shielded):
            return goal, line
    return None


def _reason(
    position: Position, gains: Sequence[Difference], costs: Sequence[Difference], lead: str = ""
) -> Reason:
    gains = [gain for i, gain in enumerate(telling(gains)) if not i or gain.weight >= SLIGHT][:2]
    costs = [cost for cost in telling(costs) if cost_words(cost, position)]
    costs = [cost for i, cost in enumerate(costs) if not i or cost.weight >= 2 * SLIGHT][:2]
    for good, bad in _choices(gains, costs):
        pros = _both([gain_words(gain, position) for gain in good])
        cons = _both([cost_words(cost, position) or "" for cost in bad])
        words = f"{lead}{pros}, but {cons}" if pros and cons else f"{lead}{pros}" if pros else cons
        if len(words) < LONGEST:
            break
    promises = [*(gain.expected for gain in good), *(cost.later for cost in bad)]
    return Reason(sentence(words or "little sets it apart") + ".", tuple(filter(None, promises)))


def _choices(
    gains: list[Difference], costs: list[Difference]
) -> Iterator[tuple[list[Difference], list[Difference]]]:
    """From the fullest sentence to the shortest. None has more than three parts."""
    if len(costs) > 1 and (len(gains) < 2 or costs[1].weight > gains[1].weight):
        yield gains[:1], costs
    yield gains, costs[:1]
    yield gains[:1], costs[:1]


def _both(parts: Sequence[str]) -> str:
    """Joins two verb phrases, and says a shared verb once: "clears Lima and Cairo"."""
    if len(parts) == 2:
        (verb, _), (other, rest) = (part.split(" ", 1) for part in parts)
        if verb == other and verb in ("clears", "saves", "shields", "spends"):
            return f"{parts[0]} and {rest}"
    return " and ".join(parts)


def _alone(position: Position, option: Option) -> Reason:
    if option.facts.after.result is Result.WON:
        return _reason(position, [Difference(Kind.WIN, 0)], [])
    acting = position.phase is Phase.ACTIONS and position.actions_left
    return Reason("Every other good turn is much the same." if acting else "Nothing else is worth weighing.")


def _told_apart(position: Position, told: Reason, option: Option, twin: Option, number: int) -> Reason:
    gains = [gain for gain in advantages(option, twin) if not gain.expected]
    fresh = [
        words for gain in gains if (words := gain_words(gain, position)).lower() not in told.words.lower()
    ]
    own = [move for move in option.moves if move not in twin.moves]
    apart = f"it {fresh[0]}" if fresh else f"you {moves_words(own[-1:], position)}"
    return Reason(f"Like plan {number}, but {apart}.")
