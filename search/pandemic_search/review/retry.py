"""Goes back to an earlier turn."""

from pandemic_data.errors import IllegalError
from pandemic_data.formats.log import Game
from pandemic_search.review.stretches import played_steps


def before_turn(game: Game, number: int) -> Game:
    """The game as it stood when this turn began."""
    steps = played_steps(game)
    if not steps:
        raise IllegalError("No turn has been played yet.")
    for step in steps:
        if step.before.turn_number == number:
            return game.until(step.line)
    if number == game.position.turn_number:
        return game
    numbers = [game.position.turn_number, *(step.before.turn_number for step in steps)]
    raise IllegalError(f"There is no turn {number}. This game has turns {min(numbers)} to {max(numbers)}.")
