import re

from command_line import invoke


def test_bench_prints_win_rates_speed_and_a_signature():
    table = ("--games", 2, "--players", 2, "--epidemics", 4, "--jobs", 1)
    text = invoke("bench", *table, "--nodes", 1000, "--against", "depth-0").stdout
    assert re.search(r"all +all +2 +[\d.]+ \([\d.]+ to [\d.]+\).* ± ", text)
    assert re.search(r"Engine: [\d.]+ ms a turn.* [\d,]+ positions a second", text)
    assert re.search(r"Signature: \d+", text)
