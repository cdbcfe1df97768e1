"""The candidates of one decision. Lines that come to the same thing are one candidate."""

import math
import random
from collections.abc import Iterable
from itertools import islice

from pandemic_data.model.board import COLOR_OF, MAX_CUBES
from pandemic_data.model.decks import draw_odds, reveal_range
from pandemic_data.model.moves import REVEALING
from pandemic_data.model.position import Phase, Position, Result
from pandemic_search.advice import Budget
from pandemic_search.expectimax import candidates
from pandemic_search.expectimax.allowance import POSITIONS_A_SECOND, Allowance
from pandemic_search.expectimax.candidates import Candidate, Line, gather, position_after
from pandemic_search.expectimax.hidden_hands import (
    GUESSES,
    guess_hands,
    guessed_game,
    has_hidden_cards,
    in_every_guess,
)
from pandemic_search.expectimax.thread_pool import ThreadPool
from pandemic_search.kernel import entrypoints
from pandemic_search.kernel.jit.structs import Structs, fields
from pandemic_search.kernel.rules.state import Game
from pandemic_search.kernel.search.nodes import MAX_WIDTH
from pandemic_search.routes.planner import first_turns

_MOST_PLACES = 24
_LAST_TURNS = 6  # with no more left the network errs most, so the field is twice as large
_WIDEST = 20  # unless the beam is the whole search
_BEAM_SHARE, _MOST_LINES = 0.25, 12_000  # of the budget, and in all: about 15 ms
_TRIAL_WIDTH = 2
_UNPRUNED = 2  # a narrow beam would have about so many times the lines, if it pruned none
_SURE_WIN_TRIES = 500_000  # which the search for a win gets whatever the budget: about 30 ms
_BEAM_GUESSES = 3  # guesses at hidden hands that get a beam of their own
_ROUTE_SECONDS = 0.1  # the least budget that has time for routes
_ROUTE_ROUNDS = 2  # left in the deck. Before that, routes win no more games (`bench --against no-routes`)

_GROWTH = 0.7  # a beam's lines grow as this power of its width, as seen from 2 to 64 on forty positions


class Field:
    def __init__(
        self, pool: ThreadPool, position: Position, budget: Budget, allowance: Allowance, plans: int
    ) -> None:
        self._pool, self._position, self._budget, self._allowance = pool, position, budget, allowance
        self._places: dict[bytes, int] = {}
        self._afters: dict[Line, Position] = {}
        self.candidates: list[Candidate] = []
        self.worlds = GUESSES if has_hidden_cards(position) else 1
        self.win: int | None = None  # the place of a line that wins the game
        self.routed: set[int] = set()

        places = min(round(allowance.size**0.5 / 10), _MOST_PLACES)
        places = max(plans, 4, places * (2 if position.cards_left <= 2 * _LAST_TURNS else 1))
        if position.phase is Phase.ARRANGE:
            guess = guess_hands(position, random.Random(0))
            self._enter_best(candidates.new_orders(pool, guess), places)
        elif position.phase is Phase.ACTIONS:
            self._enter_turns(places)
        else:
            self._enter_best(candidates.free_moves(pool, self._guess(position)), places)
        if not self.candidates:
            # Only cards that the table was not shown could be discarded.
            self.enter(())

    def enter(self, line: Line) -> int:
        """Returns the line's place in the field."""
        after = self._afters[line] = position_after(self._position, line)
        if after.result is Result.WON and self.win is not None:
            return self.win
        return self._enter(Candidate(line, self._guess(after)))

    def games(self) -> Structs:
        """Each candidate's position in each guess at the hidden hands."""
        games = [candidate.game for candidate in self.candidates]
        if self.worlds == 1:
            return gather(games)
        afters = [self._afters[candidate.moves] for candidate in self.candidates]
        return in_every_guess(afters, games, self._budget.seed)

    def best_chance(self) -> float:
        """The network's, with no search."""
        return float(self._pool.evaluate_games(gather([each.game for each in self.candidates])).max())

    def _guess(self, position: Position, world: int = 0) -> Game:
        return guessed_game(position, self._budget.seed, world)

    def _enter(self, candidate: Candidate) -> int:
        place = self._places.setdefault(candidate.substance, len(self.candidates))
        if place == len(self.candidates):
            self.candidates.append(candidate)
        return place

    def _enter_best(self, ranked: Iterable[Candidate], places: int) -> None:
        for candidate in islice(ranked, places):
            if self.worlds == 1:
                self._enter(candidate)
            elif candidate.moves not in self._afters:
                self.enter(candidate.moves)

    def _enter_win(self, game: Game) -> None:
        """The search for a win is nearly always short, but swollen hands or many events can make it long."""
        allowance = self._allowance
        for tries, line in candidates.winning_line(self._pool, game):
            if line:
                self.win = self.enter(line)
            out_of_budget = tries > 4 * allowance.size or allowance.spent
            if allowance.stopped or (tries > _SURE_WIN_TRIES and out_of_budget):
                break

    def _width(self, game: Game, beams: int) -> int:
        """A beam cannot be stopped, so a narrow one first shows how large a wide one would grow."""
        size, alone = self._allowance.size, self._budget.depth == 0
        width = min((size / 150 if alone else math.sqrt(size) / 12) / beams, MAX_WIDTH if alone else _WIDEST)
        if width > 2 * _TRIAL_WIDTH:
            entrypoints.find_ends(self._pool.lead, game, _TRIAL_WIDTH, 1)
            room = min(size if alone else size * _BEAM_SHARE, _MOST_LINES) / beams
            lines = _UNPRUNED * fields(self._pool.lead)["beam"]["size"]
            width = min(width, _TRIAL_WIDTH * (room / lines) ** (1 / _GROWTH))
        return max(1, round(width))

    def _enter_turns(self, places: int) -> None:
        allowance, game = self._allowance, self._guess(self._position)
        self._enter_win(game)
        beams = min(self.worlds, _BEAM_GUESSES)
        width = self._width(game, beams)
        for world in range(beams):
            if world and allowance.spent:
                break
            guess = self._guess(self._position, world) if world else game
            ends = candidates.ends_of_turn(self._pool, guess, 1 if allowance.spent else width, places)
            self._enter_best(ends, places)
        ample = allowance.size >= _ROUTE_SECONDS * POSITIONS_A_SECOND and not allowance.spent
        late = self._position.cards_left <= _ROUTE_ROUNDS * 2 * len(self._position.players)
        if self._budget.routes and self.win is None and ample and late:
            self.routed = set(map(self.enter, first_turns(self._position)))
        if self._budget.depth != 0 and _worth_a_look_first(self._position):
            self.enter((REVEALING(),))


def _worth_a_look_first(position: Position) -> bool:
    """Whether seeing the top infection cards could change the actions. An epidemic would bury them again."""
    if position.actions_left < 2 or position.over_limit or REVEALING.event not in position.held_events:
        return False
    _, may_come = reveal_range(position)
    full = [city for city in may_come if position.cubes[city, COLOR_OF[city]] == MAX_CUBES]
    return len(full) > 1 and draw_odds(position)[0] == 1
