import json
from pathlib import Path

import pytest

from pandemic_advisor.cli.commands import app
from surface import surface

RELEASES = sorted(Path(__file__).with_name("releases").glob("*.json"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_command_flag_parameter_and_key_of_a_release_is_still_there(release):
    assert set(json.loads(release.read_text("utf-8"))) - surface(app) == set()
