from typer.testing import CliRunner

from pandemic_advisor.cli.commands import app


def invoke(*words, text=None):
    """Runs a command in this process. Errors are raised, and not turned into an exit status."""
    return CliRunner().invoke(app, [*map(str, words)], input=text, catch_exceptions=False)
