import json
import re

import pytest
from typer.testing import CliRunner

from pandemic_advisor.cli.main import app
from pandemic_data import rules
from pandemic_data.errors import PandemicError
from pandemic_data.formats import jsonio
from pandemic_search import engine
from pandemic_search.dealer import opening
from pandemic_search.risk import outbreak_chance
from pandemic_search.weights import SHIPPED, read_weights


def run(*words, text=None):
    return CliRunner().invoke(app, [*map(str, words)], input=text, catch_exceptions=False)


def test_the_engine_answers_each_line_and_outlives_a_bad_one():
    position = opening(0, 3, 5)
    line = json.dumps(jsonio.position_to_json(position))
    done = run("engine", "--nodes", 2000, "--no-routes", text=f"\ufeff{line}\r\n\n{{oops\n{line}\n")
    first, bad, again = map(json.loads, done.stdout.splitlines())
    assert first == again and first["positions"] > 0 and 0 < first["win"] < 1
    for move in first["moves"]:
        position = rules.apply(position, jsonio.move_from_json(move))
    assert first["outbreak"] == pytest.approx(outbreak_chance(position))
    assert list(bad) == ["error"] and "line 3" in done.stderr and done.exit_code == 1


def test_bench_prints_win_rates_speed_and_a_signature():
    table = ("--games", 2, "--players", 2, "--epidemics", 4, "--jobs", 1)
    text = run("bench", *table, "--nodes", 1000, "--against", "depth-0").stdout
    assert re.search(r"all +all +2 +[\d.]+ \([\d.]+ to [\d.]+\).* ± ", text)
    assert re.search(r"Engine: [\d.]+ ms a turn.* [\d,]+ positions a second", text)
    assert re.search(r"Signature: \d+", text)


def test_train_writes_weights_and_a_curve_and_goes_on_in_stages(tmp_path):
    with pytest.raises(PandemicError, match="--games"):
        run("train", tmp_path)
    run("train", tmp_path, "--games", 5, "--width", 1)
    run("train", tmp_path, "--games", 3, "--rate", 0.001)
    stages = read_weights(tmp_path / "weights.npz").recipe["stages"]
    assert [(stage["games"], stage["width"]) for stage in stages] == [(5, 1), (3, 2)]
    assert [row.split(",")[0] for row in (tmp_path / "curve.csv").read_text().split()] == ["games", "5", "8"]


def test_train_names_a_folder_that_it_cannot_use(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(PandemicError, match="Cannot write"):
        run("train", tmp_path / "file" / "run", "--games", 1)


def test_calibrate_changes_only_the_factors(tmp_path):
    path = tmp_path / "weights.npz"
    path.write_bytes(SHIPPED.read_bytes())
    try:
        run("calibrate", path, "--games", 1, "--nodes", 500, "--jobs", 1)
    finally:
        engine.warm_up(SHIPPED)
    old, new = read_weights(), read_weights(path)
    assert new.calibration != old.calibration and new.recipe["calibration"]["games"] == 1
    assert all((new.weights[name] == values).all() for name, values in old.weights.items())
