"""The table of commands. A command's module is imported only when it is run or listed."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

# Each module of this package, and the commands that it has as functions of the same names.
_MODULES = {
    "play": "play practice demo games",
    "ask": "position show risk advise route meet",
    "deck": "deck",
    "review": "review",
    "record": "record fit-levels",
    "puzzles": "puzzles",
    "engine": "engine",
    "bench": "bench",
    "train": "train calibrate",
}
COMMANDS = {command: module for module, commands in _MODULES.items() for command in commands.split()}


def _function(command: str) -> Any:
    return getattr(import_module(f"pandemic_advisor.cli.{COMMANDS[command]}"), command.replace("-", "_"))


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [*COMMANDS]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            self.commands = dict.fromkeys(COMMANDS, self)  # Typer suggests a near name from these keys
            return None
        single = typer.Typer(add_completion=False)
        single.command(cmd_name)(_function(cmd_name))
        return typer.main.get_command(single)


app = typer.Typer(cls=_LazyGroup, add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def start(
    ctx: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """An unofficial companion for a game of Pandemic on a real table. With no command, opens the prompt."""
    if version:
        print(import_module("importlib.metadata").version("pandemic-advisor"))
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        _function("play")()
