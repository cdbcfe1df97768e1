"""Goes back to an earlier turn."""

from pandemic_data.errors import IllegalError
from pandemic_data.formats.log import Game
from pandemic_data.model.entries import Correction
from pandemic_search.review.stretches import played_steps


def before_turn(game: Game, number: int) -> Game:
    """The game as it stood when this turn began."""
    steps = played_steps(game)
    if not steps:
        raise IllegalError("No turn has been played yet.")
    for step in steps:
        # Corrections at a turn's start, such as those of a catch-up, make the position that was played.
        if step.before.turn_number == number and not isinstance(step.entry, Correction):
            return game.until(step.line)
    if number == game.position.turn_number:
        return game
    if steps[0].before.turn_number <= number < game.position.turn_number:
        raise IllegalError(f"Turn {number} was not entered, so it cannot be played again.")
    numbers = [game.position.turn_number, *(step.before.turn_number for step in steps)]
    raise IllegalError(f"There is no turn {number}. This game has turns {min(numbers)} to {max(numbers)}.")
