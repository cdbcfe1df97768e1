"""The `pandemic-advisor` command. Each subcommand imports what it needs, so that the prompt starts fast."""

import gc
import io
import json
import os
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from pandemic_advisor import api
from pandemic_advisor.cli.options import Depth, Json, NamesFile, Nodes, Seconds, Seed, Threads
from pandemic_advisor.session.background_search import THREAD_NAME
from pandemic_data import rules
from pandemic_data.errors import PandemicError
from pandemic_data.formats import files, jsonio
from pandemic_data.formats.log import Game
from pandemic_data.formats.names import STANDARD, Names
from pandemic_data.model.position import Position
from pandemic_search.advice import Budget

if TYPE_CHECKING:
    from rich.console import RenderableType

    from pandemic_advisor.session.adviser import Adviser

DEMO = Path(__file__).parents[1] / "demo.log"
# Commands that live in other modules, each a function of the same name.
_ELSEWHERE = {
    "review": "pandemic_advisor.cli.review",
    "engine": "pandemic_advisor.cli.engine",
    "bench": "pandemic_advisor.cli.bench",
    "train": "pandemic_advisor.cli.train",
    "calibrate": "pandemic_advisor.cli.train",
}

File = Annotated[Path, typer.Argument(metavar="FILE", help="A game log or a JSON position.")]


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [*super().list_commands(ctx), *_ELSEWHERE]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _ELSEWHERE:
            return super().get_command(ctx, cmd_name)
        single = typer.Typer(add_completion=False)
        single.command(cmd_name)(getattr(import_module(_ELSEWHERE[cmd_name]), cmd_name))
        return typer.main.get_command(single)


app = typer.Typer(cls=_Commands, add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def start(
    ctx: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """An unofficial companion for a game of Pandemic on a real table. With no command, opens the prompt."""
    if version:
        print(import_module("importlib.metadata").version("pandemic-advisor"))
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        play()


@app.command()
def play(
    log: Annotated[
        Path | None, typer.Argument(metavar="[LOG]", help="The log to continue or to start.")
    ] = None,
    names: NamesFile = None,
    seconds: Seconds = None,
    nodes: Nodes = None,
    threads: Threads = None,
    seed: Seed = 0,
) -> None:
    """Mirror your table at the prompt, and ask for advice."""
    from pandemic_advisor.terminal import app as table

    table.play(log, names=names, budget=Budget(seconds, nodes, threads=threads, seed=seed))


@app.command()
def demo(
    names: NamesFile = None,
    seconds: Seconds = None,
    nodes: Nodes = None,
    threads: Threads = None,
    seed: Seed = 0,
) -> None:
    """Try the prompt on a copy of a game in progress."""
    from pandemic_advisor.terminal import app as table

    table.demo(files.read_text(DEMO), names=names, budget=Budget(seconds, nodes, threads=threads, seed=seed))


@app.command()
def games() -> None:
    """List the saved games."""
    from pandemic_advisor.terminal import app as table

    table.games()


@app.command()
def position(file: File, names: NamesFile = None) -> None:
    """Print the position as JSON."""
    _print_json(jsonio.position_to_json(files.position_of(_open(file, names)[0])))


@app.command()
def show(
    file: File,
    map: Annotated[bool, typer.Option("--map", help="Draw the map too.")] = False,
    names: NamesFile = None,
) -> None:
    """Show the state of the table."""
    from pandemic_advisor.terminal.views.screen import Screen

    _print(Screen(files.position_of(_open(file, names)[0]), map=map or None))


@app.command()
def risk(file: File, as_json: Json = False, names: NamesFile = None) -> None:
    """The exact odds until the next player acts."""
    now = files.position_of(_open(file, names)[0])
    if as_json:
        _print_json(api.risk_json(now))
    else:
        from pandemic_advisor.terminal.views.screen import risk_view

        _print(risk_view(now))


@app.command()
def advise(
    file: File,
    as_json: Json = False,
    seconds: Seconds = None,
    nodes: Nodes = None,
    depth: Depth = None,
    threads: Threads = None,
    seed: Seed = 0,
    names: NamesFile = None,
) -> None:
    """Rank the plans for the choice at hand."""
    from pandemic_advisor.terminal.views.screen import Screen

    now = files.decision_of(_open(file, names)[0])
    adviser = _adviser(Budget(seconds, nodes, depth, threads, seed))
    if rules.has_choice(now) and (notice := adviser.waiting()):
        print(notice, file=sys.stderr)
    if as_json:
        _print_json(api.advice_json(adviser.consult(now)))
    else:
        _print(Screen(now, adviser.advise(now), adviser.path(now)))


@app.command()
def route(
    file: File,
    color: Annotated[str | None, typer.Argument(metavar="[COLOUR]", help="Plan this cure alone.")] = None,
    collector: Annotated[str | None, typer.Argument(metavar="[ROLE]", help="Who is to collect it.")] = None,
    as_json: Json = False,
    names: NamesFile = None,
) -> None:
    """Plan the hand-overs, meetings and cures."""
    game, known = _open(file, names)
    now = files.position_of(game)
    question = api.route_question(now, color, collector, known)
    if as_json:
        _print_json(api.route_json(now, *_adviser().find_route(now, *question)))
    else:
        _print(_adviser().route(now, *question))


@app.command()
def meet(
    file: File,
    roles: Annotated[tuple[str, str], typer.Argument(metavar="ROLE ROLE", help="The two who are to meet.")],
    as_json: Json = False,
    names: NamesFile = None,
) -> None:
    """Plan the soonest meeting of two players."""
    from pandemic_advisor.terminal.views.route import route_view
    from pandemic_search.routes.planner import plan_meeting

    game, known = _open(file, names)
    now = files.position_of(game)
    meeting = plan_meeting(now, api.seat_of(now, roles[0], known), api.seat_of(now, roles[1], known))
    if as_json:
        _print_json(api.route_json(now, meeting))
    else:
        _print(route_view(meeting, now))


def _open(file: Path, names_file: Path | None) -> tuple[Game | Position, Names]:
    names = STANDARD
    if names_file:
        from pandemic_advisor.wording.text import use_names

        names = files.load_names(names_file)
        use_names(names.local)
    return files.load(file, names), names


def _adviser(budget: Budget | None = None) -> "Adviser":
    from pandemic_advisor.session.adviser import Adviser

    return Adviser(budget, background=False, notify=lambda news: print(news.plain, file=sys.stderr))


def _print(view: "RenderableType") -> None:
    from pandemic_advisor.wording.text import make_console

    make_console().print(view)


def _print_json(answer: api.Json) -> None:
    print(json.dumps(answer))


def _dispatch(words: list[str]) -> None:
    """Typer takes a tenth of a second to load its converters, which a launch with no flags can skip."""
    match words:
        case [] | ["play"]:
            play()
        case ["play", log] if not log.startswith("-"):
            play(Path(log))
        case ["demo"]:
            demo()
        case _:
            app(prog_name="pandemic-advisor")


def run() -> int:
    """Carry out the command line, and return the exit status."""
    try:
        _dispatch(sys.argv[1:])
    except KeyboardInterrupt:
        return 130
    except PandemicError as error:
        print(f"pandemic-advisor: {error}", file=sys.stderr)
        return 1
    except SystemExit as leaving:
        if isinstance(leaving.code, str):
            raise
        return leaving.code or 0
    return 0


def main() -> None:
    gc.set_threshold(50_000)  # start-up makes many lasting objects, which collections would only count again
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every encoding has arrows
    status = run()
    if any(thread.name == THREAD_NAME for thread in threading.enumerate()):
        # An orderly exit would unload the compiler under a thread that is still using it.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    raise SystemExit(status)
