import io
import sys

import pytest

from pandemic_advisor.cli import main


@pytest.fixture
def run(monkeypatch, capsys):
    """The real entry point: (exit status, standard output, standard error)."""

    def call(*words, stdin=""):
        monkeypatch.setattr(sys, "argv", ["pandemic-advisor", *map(str, words)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        return main.run(), *capsys.readouterr()

    return call
