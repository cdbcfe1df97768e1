"""The least and the most that a search may be asked for, on the command line and from Python alike."""

from pandemic_data.errors import PandemicError
from pandemic_search.advice import MAX_DEPTH, Budget

MOST_SECONDS = 3600
NODES = (1, 10**10)
DEPTH = (0, MAX_DEPTH)
THREADS = (1, 256)
SEED = (0, 2**32 - 1)


def check_budget(budget: Budget) -> None:
    if budget.seconds is not None and not 0 < budget.seconds <= MOST_SECONDS:
        raise PandemicError(f"seconds must be more than 0 and at most {MOST_SECONDS}.")
    for name, (least, most) in {"nodes": NODES, "depth": DEPTH, "threads": THREADS, "seed": SEED}.items():
        value = getattr(budget, name)
        if value is not None and not (isinstance(value, int) and least <= value <= most):
            raise PandemicError(f"{name} must be a whole number from {least} to {most}.")
