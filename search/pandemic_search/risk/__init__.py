"""The exact odds from now until the next player acts, if no more actions or events are played."""

from dataclasses import dataclass

from pandemic_data.errors import NoAnswerError
from pandemic_data.model.board import CITIES, City
from pandemic_data.model.decks import draw_odds
from pandemic_data.model.position import Phase, Position
from pandemic_data.rules import awaited
from pandemic_search.risk.first_outbreak import outbreak_chance
from pandemic_search.risk.outbreaks import Harm
from pandemic_search.risk.schedule import before_draw, schedules

__all__ = ["Risk", "epidemic_chance", "outbreak_chance", "risk"]


@dataclass(frozen=True)
class Risk:
    """Nothing counts once the game is lost."""

    outbreak: float  # one or more
    expected_outbreaks: float
    epidemic: float
    loss: float
    cities: dict[City, float]  # each city that may break out, likeliest first
    exact: bool  # false when the order of a deck is a guess


def epidemic_chance(position: Position) -> float:
    """The chance that an epidemic is still to come this turn."""
    if position.phase in (Phase.SETUP, Phase.OVER):
        return 0.0
    if before_draw(position):
        return min(1.0, sum(draw_odds(position)[1:]))
    return float(position.epidemics_pending > 0)


def risk(position: Position) -> Risk:
    if position.phase in (Phase.SETUP, Phase.OVER):
        raise NoAnswerError(awaited(position))
    if before_draw(position) and position.cards_left < 2:
        return Risk(0.0, 0.0, 0.0, 1.0, {}, exact=True)
    harm = Harm(position)
    for schedule in schedules(position):
        harm.add(schedule)
    # Rounded, so that cities with equal chances keep their order whatever the last bit says.
    ranked = sorted(harm.cities.items(), key=lambda item: (-round(item[1], 12), CITIES[item[0]]))
    return Risk(
        outbreak=_chance(outbreak_chance(position)),
        expected_outbreaks=harm.outbreaks,
        epidemic=epidemic_chance(position),
        loss=_chance(harm.loss),
        cities={CITIES[city]: _chance(chance) for city, chance in ranked if chance > 1e-15},
        exact=position.layers_known and all(pile.epidemics <= 1 for pile in position.piles),
    )


def _chance(total: float) -> float:
    """A sum of many terms that is certain should say so."""
    return 1.0 if total > 1 - 1e-13 else total
