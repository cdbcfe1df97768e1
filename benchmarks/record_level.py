"""How well `record` finds the level of a stand-in table from 20 of its games.

Each stand-in plays standard games under the referee. Some are rated in groups of 20, and its true level is
the share that it wins of the others. The stand-ins take no part in fitting the scale.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

HERE = Path(__file__).parent
STAND_INS = ["--width 2 --blur 0.55", "--width 3 --blur 0.3", "--width 16 --blur 0.12"]
GROUP = 20


def play(stand_in: str, games: int, seed: int, folder: Path, jobs: int) -> list[Path]:
    engine = f"{shlex.join([sys.executable, str(HERE / 'yardstick/yardstick.py')])} engine {stand_in}"
    options = f"--players 4 --epidemics 5 --games {games} --seed {seed} --jobs {jobs}".split()
    referee = [sys.executable, HERE / "referee/referee.py", "strength"]
    subprocess.run(
        [*referee, "--engine", engine, "--logs", folder, *options], check=True, capture_output=True
    )
    return sorted(folder.iterdir())


def rate(logs: list[Path], home: Path) -> tuple[int, float]:
    command = [sys.executable, "-m", "pandemic_advisor", "record", "--json", *logs]
    environment = {**os.environ, "PANDEMIC_ADVISOR_HOME": str(home)}
    answer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment).stdout)
    return answer["level"], answer["margin"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", type=int, default=15, help=f"of {GROUP} games, for each stand-in")
    parser.add_argument("--truth", type=int, default=1000, help="games that fix each stand-in's true level")
    parser.add_argument(
        "--seed", type=int, default=1_000_000, help="of the deals, and of the stand-ins' blur"
    )
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()

    errors, covered = [], []
    for stand_in in STAND_INS:
        with tempfile.TemporaryDirectory() as name:
            folder, games = Path(name), options.truth + GROUP * options.groups
            logs = play(
                f"{stand_in} --seed {options.seed}", games, options.seed, folder / "logs", options.jobs
            )
            share = fmean(log.stem.endswith("won") for log in logs[: options.truth])
            ratings = [rate(logs[i : i + GROUP], folder) for i in range(options.truth, games, GROUP)]
        truth, doubt = 100 * share, 196 * (share * (1 - share) / options.truth) ** 0.5
        off = [abs(level - truth) for level, _ in ratings]
        within = [abs(level - truth) <= margin for level, margin in ratings]
        errors, covered = errors + off, covered + within
        print(
            f"{stand_in}: wins {truth:.1f} ± {doubt:.1f}%; rated {fmean(level for level, _ in ratings):.1f}"
            f" ± {fmean(margin for _, margin in ratings):.1f} on average;"
            f" off by {fmean(off):.1f}; covered {sum(within)} of {len(within)}",
            flush=True,
        )
    print(f"all: off by {fmean(errors):.1f} points on average; covered {sum(covered)} of {len(covered)}")


if __name__ == "__main__":
    main()
