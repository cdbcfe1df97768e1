"""An unofficial companion for the board game Pandemic. These names are its whole public Python API."""

from pandemic_advisor.api import advise, meet, position, review_game, risk, route
from pandemic_data.errors import PandemicError

__all__ = ["PandemicError", "advise", "meet", "position", "review_game", "risk", "route"]
