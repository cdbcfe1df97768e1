"""A group's history, from the summaries of its games. Cheap to import."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from pandemic_data.model.position import Result
from pandemic_search.review.habits import Fault, HabitCost, costliest_habits
from pandemic_search.review.rating import Rating, rate
from pandemic_search.review.summary import GameKind, Play, Summary

RECENT_GAMES = 10  # each point of the level over time is rated on so many


@dataclass(frozen=True)
class PastGame:
    path: str
    played: datetime
    summary: Summary


@dataclass(frozen=True)
class Results:
    """The finished games of one kind at one size of table."""

    kind: GameKind
    players: int
    epidemics: int
    games: int
    won: int
    expected: float | None  # wins, from these deals at the group's level


@dataclass(frozen=True)
class PlayerPart:
    name: str
    games: int
    play: Play
    habit: HabitCost | None  # the costliest


@dataclass(frozen=True)
class Record:
    games: tuple[PastGame, ...]  # the earliest first
    passed_over: tuple[str, ...] = ()  # a sentence on each file that could not be used

    def of_kind(self, kind: GameKind) -> list[PastGame]:
        return [game for game in self.games if game.summary.kind is kind]

    def rating_of(self, kind: GameKind) -> Rating | None:
        return rate([game.summary for game in self.of_kind(kind)])

    @cached_property
    def rated_kind(self) -> GameKind:
        """Practice counts only for a group that has no real game to go by."""
        real = any(game.summary.play.stake for game in self.of_kind(GameKind.REAL))
        return GameKind.REAL if real else GameKind.PRACTICE

    @cached_property
    def rated_games(self) -> list[PastGame]:
        return [game for game in self.of_kind(self.rated_kind) if game.summary.play.stake]

    @cached_property
    def rating(self) -> Rating | None:
        return self.rating_of(self.rated_kind)

    @cached_property
    def progress(self) -> list[tuple[PastGame, Rating]]:
        """The level after each game, from that game and those just before it."""
        games = self.rated_games
        windows = (games[max(end - RECENT_GAMES, 0) : end] for end in range(1, len(games) + 1))
        return [(some[-1], rating) for some in windows if (rating := rate([game.summary for game in some]))]

    @property
    def results(self) -> list[Results]:
        tables: defaultdict[tuple[GameKind, int, int], list[Summary]] = defaultdict(list)
        for kind in GameKind:
            finished = (game.summary for game in self.of_kind(kind) if game.summary.result)
            for game in sorted(finished, key=lambda game: (game.players, game.epidemics)):
                tables[kind, game.players, game.epidemics].append(game)
        return [
            Results(
                *table,
                games=len(games),
                won=sum(game.result is Result.WON for game in games),
                expected=None if table[0] is GameKind.RETRY else self._expected_wins(games),
            )
            for table, games in tables.items()
        ]

    @property
    def players(self) -> list[PlayerPart]:
        """Those who gave their names, the most regular first. A name is one player however it is cased."""
        seats: defaultdict[str, list[tuple[str, Play, list[Fault]]]] = defaultdict(list)
        for game in (game.summary for game in self.rated_games):
            for seat, name in enumerate(game.names):
                if name:
                    faults = [fault for fault in game.faults if fault.player == seat]
                    seats[name.casefold()].append((name, game.seats[seat], faults))
        parts = [
            PlayerPart(
                name=games[-1][0],
                games=len(games),
                play=sum((play for _, play, _ in games), Play()),
                habit=next(iter(costliest_habits(_joined(faults for *_, faults in games))), None),
            )
            for games in seats.values()
        ]
        return sorted(parts, key=lambda part: (-part.games, part.name.casefold()))

    @property
    def habits(self) -> list[HabitCost]:
        return costliest_habits(_joined(game.summary.faults for game in self.rated_games))

    def _expected_wins(self, games: Sequence[Summary]) -> float | None:
        return sum(game.opening(self.rating.level) for game in games) if self.rating else None


def _joined(groups: Iterable[Iterable[Fault]]) -> list[Fault]:
    return [fault for faults in groups for fault in faults]
