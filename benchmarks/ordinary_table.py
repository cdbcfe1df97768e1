"""Holds the advisor's levels against stand-ins for people: the yardstick with a blurred judgement.

Each stand-in plays standard games alone. The advisor is then asked, at the level that those games show,
for its chance at the start of some of their turns. That chance supposes that the advised turn is played, so
in a second set of games the advisor does play one turn, and is held to what it said there.
Nothing is trained on these games.
"""

import argparse
import json
import random
import shlex
import statistics
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
sys.path.append(str(HERE / "referee"))

from game import Position, deal  # noqa: E402
from referee import Engine, play, rate  # noqa: E402

STAND_INS = {
    "weak": "--width 2 --blur 0.55 --seed 1",
    "middling": "--width 3 --blur 0.3 --seed 2",
    "strong": "--width 16 --blur 0.1 --seed 3",
}
PYTHON = shlex.quote(sys.executable)
LONGEST_GAME = 26  # turns


@dataclass
class Table:
    """Answers the referee for the stand-in, and keeps the position at the start of each turn."""

    players: Engine
    adviser: Engine | None  # plays one turn in the stand-in's place
    advised_turn: int
    starts: list[Position] = field(default_factory=list)
    stated: float | None = None

    def ask(self, position: Position) -> dict[str, Any]:
        if position["phase"] == "actions":
            self.starts.append(json.loads(json.dumps(position)))
            if self.adviser and len(self.starts) == self.advised_turn:
                reply = self.adviser.ask(position)
                self.stated = reply["table_win"]
                return reply
        return self.players.ask(position)


def play_games(name: str, seeds: range, adviser: Engine | None = None) -> list[tuple[int, Table]]:
    """For each deal: 1 if it was won, and its turns."""
    yardstick = shlex.quote(str(HERE / "yardstick" / "yardstick.py"))
    players, games = Engine(f"{PYTHON} {yardstick} engine {STAND_INS[name]}"), []
    for seed in seeds:
        table = Table(players, adviser, 1 + seed % LONGEST_GAME)
        record = play(
            table, name, deal(seed, 4, 5, None, True, 0), seed, argparse.Namespace(run=None, noise=0)
        )
        games.append((int(record.end == "won"), table))
    players.close()
    return games


def level_of(games: list[tuple[int, Table]]) -> int:
    return min(max(round(100 * statistics.fmean(won for won, _ in games)), 5), 95)


def accuracy(stated: list[tuple[float, int]]) -> str:
    tenths = [[p - won for p, won in stated if min(int(p * 10), 9) == i] for i in range(10)]
    return (
        f"on {len(stated)} turns the chance is off by"
        f" {100 * sum(abs(sum(tenth)) for tenth in tenths) / len(stated):.1f} points,"
        f" tenth by tenth ({100 * statistics.fmean(p - won for p, won in stated):+.1f} on average);"
        f" Brier score {statistics.fmean((p - won) ** 2 for p, won in stated):.3f}"
        f" (a constant gets {statistics.pvariance([won for _, won in stated]):.3f})"
    )


def odds(name: str, seeds: range, options: argparse.Namespace) -> None:
    games, rng = play_games(name, seeds), random.Random(0)
    adviser = Engine(
        f"{PYTHON} -m pandemic_advisor engine --threads 1 {options.engine} --level {level_of(games)}"
    )
    asked = [(start, won) for won, table in games for start in table.starts if rng.random() < options.share]
    print(f"{name}: won {rate([won for won, _ in games])} of {len(games)} games.")
    print(
        "  Playing its own turn:", accuracy([(adviser.ask(start)["table_win"], won) for start, won in asked])
    )
    advised = play_games(name, range(seeds.stop, seeds.stop + len(seeds)), adviser)
    stated = [(table.stated, won) for won, table in advised if table.stated is not None]
    print("  Playing the advised turn:", accuracy(stated))
    adviser.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stand-ins", nargs="+", choices=STAND_INS, default=list(STAND_INS))
    parser.add_argument("--games", type=int, default=1000, help="for each stand-in")
    parser.add_argument("--share", type=float, default=0.25, help="of the turns, to ask about")
    parser.add_argument("--engine", default="--nodes 20000", help="the advisor's options")
    parser.add_argument("--seed", type=int, default=2_000_000)
    options = parser.parse_args()
    for name in options.stand_ins:
        odds(name, range(options.seed, options.seed + options.games), options)


if __name__ == "__main__":
    main()
