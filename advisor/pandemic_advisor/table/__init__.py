"""The prompt: what the players type, what is echoed, and how the game is kept safe."""

# Each of these modules adds its commands to the command table.
from pandemic_advisor.table import guide, library, mending, questions, reviewing  # noqa: F401
