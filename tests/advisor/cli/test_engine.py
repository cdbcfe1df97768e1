import json

import pytest

from command_line import invoke
from pandemic_data import rules
from pandemic_data.formats import jsonio
from pandemic_search.dealer import opening
from pandemic_search.risk import outbreak_chance


def test_the_engine_answers_each_line_and_outlives_a_bad_one():
    position = opening(0, 3, 5)
    line = json.dumps(jsonio.position_to_json(position))
    done = invoke("engine", "--nodes", 2000, "--no-routes", text=f"\ufeff{line}\r\n\n{{oops\n{line}\n")
    first, bad, again = map(json.loads, done.stdout.splitlines())
    assert first == again and first["positions"] > 0 and 0 < first["win"] < 1
    for move in first["moves"]:
        position = rules.apply(position, jsonio.move_from_json(move))
    assert first["outbreak"] == pytest.approx(outbreak_chance(position))
    assert list(bad) == ["error"] and "line 3" in done.stderr and done.exit_code == 1
