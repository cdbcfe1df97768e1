"""A table that mostly plays by itself: one engine stands in for the players, who obey an adviser at times.

It answers the referee as an engine does. The win chance that it passes on is the adviser's `table_win`, or
else its `win`, so the referee's calibration line says how true those odds are for this table.
"""

import argparse
import json
import random
import sys

from referee import Engine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", required=True, help="engine that stands in for the people")
    parser.add_argument("--adviser", required=True, help="engine that they ask")
    parser.add_argument("--obey", type=float, default=0.0, help="share of turns on which they play its plan")
    options = parser.parse_args()
    players, adviser = Engine(options.players), Engine(options.adviser)
    for line in sys.stdin:
        position = json.loads(line)
        if position["phase"] == "actions":
            advice = adviser.ask(position)
            turn = random.Random(json.dumps([position["piles"], position["player_deck"]]))
            reply = advice if turn.random() < options.obey else players.ask(position)
            reply = {**reply, "win": advice.get("table_win", advice["win"])}
        else:
            reply = players.ask(position)
        print(json.dumps(reply), flush=True)
    players.close()
    adviser.close()


if __name__ == "__main__":
    main()
