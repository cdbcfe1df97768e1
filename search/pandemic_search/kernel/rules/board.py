"""The map and the cards as numbers. Cities are 0 to 47, twelve of each colour, and events follow them."""

from math import comb

import numpy as np

from pandemic_data.model.board import CITIES, CITY_INDEX, INFECTION_RATES, NEIGHBORS

# In the order of the Role and Event enums.
MEDIC, SCIENTIST, RESEARCHER, DISPATCHER, OPERATIONS_EXPERT, QUARANTINE_SPECIALIST, PLANNER = range(7)
AIRLIFT, FORECAST, GOVERNMENT_GRANT, ONE_QUIET_NIGHT, RESILIENT_POPULATION = range(48, 53)

ALL_CITIES = (1 << 48) - 1
ALL_EVENTS = 0b11111 << 48
ONE_COLOR = (1 << 12) - 1
ALL_CURED = 0b1111
NOWHERE = 63

RATES = np.array([*INFECTION_RATES, INFECTION_RATES[-1]])
LINKS = np.array([sum(1 << CITY_INDEX[other] for other in NEIGHBORS[city]) for city in CITIES])
CHOOSE = np.array([[comb(n, k) for k in range(54)] for n in range(54)], np.float64)


def _drives() -> np.ndarray:
    steps = np.where(LINKS[:, None] >> np.arange(48) & 1, 1, 99) * (1 - np.eye(48))
    for via in range(48):
        steps = np.minimum(steps, steps[:, via, None] + steps[via])
    return np.asarray(steps, np.float32)


DRIVES = _drives()
REMOTENESS = DRIVES.mean(axis=1) - DRIVES.mean()
