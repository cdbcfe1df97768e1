"""The rules of the game. `apply` is the way in."""

from pandemic_data.rules.turn import (
    apply,
    awaited,
    has_choice,
    intensify,
    precedes_intensify,
    resolve,
    settle,
    settling,
)

__all__ = [
    "apply",
    "awaited",
    "has_choice",
    "intensify",
    "precedes_intensify",
    "resolve",
    "settle",
    "settling",
]
