"""The commands that open the prompt."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pandemic_advisor.cli.options import Hand, Level, NamesFile, Nodes, Seconds, Seed, Threads, number_option
from pandemic_advisor.limits import SEED
from pandemic_data.errors import PandemicError
from pandemic_data.formats.kinds import Real
from pandemic_data.formats.log import Game
from pandemic_data.formats.names import Names
from pandemic_data.model.board import Role
from pandemic_data.model.ruleset import HOUSE_EPIDEMICS, HOUSE_PLAYERS
from pandemic_search.advice import Budget

if TYPE_CHECKING:
    from pandemic_advisor.session.session import Session

# The roles that need the least explaining, and enough epidemics for the choices to matter.
DEMO_ROLES, DEMO_EPIDEMICS = (Role.MEDIC, Role.SCIENTIST, Role.RESEARCHER), 6

Share = Annotated[bool, typer.Option("--share", help="Show the game on phones on the same network.")]
Host = Annotated[str | None, typer.Option("--host", metavar="H", help="The address to share it on.")]
Port = Annotated[int | None, typer.Option("--port", metavar="N", min=0, max=65535, help="And the port.")]
Tutor = Annotated[
    bool | None, typer.Option("--tutor/--no-tutor", help="Speak up after a costly turn. On in practice.")
]


def play(
    log: Annotated[
        Path | None, typer.Argument(metavar="[LOG]", help="The log to continue or to start.")
    ] = None,
    level: Level = None,
    tutor: Tutor = None,
    share: Share = False,
    host: Host = None,
    port: Port = None,
    names: NamesFile = None,
    seconds: Seconds = None,
    nodes: Nodes = None,
    threads: Threads = None,
    seed: Seed = 0,
) -> None:
    """Mirror your table at the prompt, and ask for advice."""
    from pandemic_advisor.terminal import app

    prepare = partial(apply_flags, tutor=tutor, share=share, host=host, port=port)
    app.play(
        log,
        names=names,
        budget=Budget(seconds, nodes, threads=threads, seed=seed, level=level),
        prepare=prepare,
    )


def practice(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[LOG]", help="The log to continue or to start.")
    ] = None,
    players: Annotated[int | None, number_option(HOUSE_PLAYERS, "Four, or one for each role.")] = None,
    epidemics: Annotated[int | None, number_option(HOUSE_EPIDEMICS, "Five unless told.")] = None,
    roles: Annotated[
        list[str] | None, typer.Option(metavar="ROLE...", help="In seating order. By chance unless told.")
    ] = None,
    advisor: Annotated[
        list[str] | None,
        typer.Option(metavar="SEAT,...", help="Seats for the advisor: roles, or numbers from 1."),
    ] = None,
    hand: Hand = None,
    events: Annotated[bool, typer.Option(help="Deal the event cards.")] = True,
    seed: Annotated[
        int | None, typer.Option(min=SEED[0], max=SEED[1], help="The same seed gives the same deal.")
    ] = None,
    level: Level = None,
    tutor: Tutor = None,
    share: Share = False,
    host: Host = None,
    port: Port = None,
    names: NamesFile = None,
    seconds: Seconds = None,
    nodes: Nodes = None,
    threads: Threads = None,
) -> None:
    """Play without a board: the program deals, and a tutor watches."""
    from pandemic_advisor.session import library
    from pandemic_advisor.session.practice import EPIDEMICS, PLAYERS, new_game, with_advisor
    from pandemic_advisor.session.session import Session
    from pandemic_advisor.terminal import app

    known = app.table_names(names)
    log, seated = _log_and_roles(words or [], roles or [], known)
    game, file = library.open_game(log, known) if log else (Game(), library.new_file("practice"))
    try:
        if not game.steps:
            table = (players or len(seated) or PLAYERS, epidemics or EPIDEMICS)
            game = new_game(known, *table, seed=seed, roles=seated or None, hand=hand, events=events)
        elif isinstance(game.kind, Real):
            raise PandemicError(f"{log} is a real table's game. `play` opens it, and `retry` there deals.")
        elif seated or not events or {players, epidemics, hand, seed} != {None}:
            raise PandemicError(
                f"{log} is dealt already. Leave out the flags for the deal, or name a new log."
            )
        if advisor:
            game = with_advisor(game, [_seat(word, game) for word in _items(advisor)])
    except PandemicError:
        file.close()
        raise
    budget = Budget(seconds, nodes, threads=threads, level=level)
    app.run(
        game,
        file,
        known,
        budget,
        _welcome,
        Session.save,
        partial(apply_flags, tutor=tutor, share=share, host=host, port=port),
    )


def demo(
    level: Level = None,
    share: Share = False,
    host: Host = None,
    port: Port = None,
    names: NamesFile = None,
    seconds: Seconds = None,
    nodes: Nodes = None,
    threads: Threads = None,
    seed: Annotated[int, typer.Option(min=SEED[0], max=SEED[1], help="Another seed is another deal.")] = 0,
) -> None:
    """Try it on a practice game. It needs no board."""
    from pandemic_advisor.session import library
    from pandemic_advisor.session.practice import new_game
    from pandemic_advisor.terminal import app

    known, budget = app.table_names(names), Budget(seconds, nodes, threads=threads, level=level)
    game = new_game(known, len(DEMO_ROLES), DEMO_EPIDEMICS, seed=seed, roles=DEMO_ROLES)
    app.run(
        game,
        library.new_file(library.DEMO),
        known,
        budget,
        _welcome,
        partial(apply_flags, share=share, host=host, port=port),
    )


def games() -> None:
    """List the saved games."""
    from pandemic_advisor.terminal import app

    app.games()


def apply_flags(
    session: "Session",
    *,
    tutor: bool | None = None,
    share: bool = False,
    host: str | None = None,
    port: int | None = None,
) -> None:
    """The flags hold for this launch alone. The session also gets its pages here, from the layer above."""
    from pandemic_advisor.web import pages, sharing

    if tutor is not None:
        session.settings = replace(session.settings, tutor_in_practice=tutor, tutor_at_the_table=tutor)
    session.render_page = pages.render
    sharing.attach(session, host, port, start=share)


def _welcome(session: "Session") -> None:
    from pandemic_advisor.session import library
    from pandemic_advisor.wording.practice import welcome

    if session.file.exists:
        library.recall(session)
    session.say(*welcome(session.game))


def _items(listed: list[str]) -> list[str]:
    return [item.strip() for text in listed for item in text.split(",") if item.strip()]


def _log_and_roles(words: list[str], roles: list[str], names: Names) -> tuple[Path | None, list[Role]]:
    """In `--roles medic scientist` only the first role reaches the flag. The rest come as arguments."""
    files = [word for word in words if Path(word).suffix or not roles]
    if len(files) > 1:
        raise PandemicError(f"Name one log, and not {len(files)}.")
    listed = _items([*roles, *(word for word in words if word not in files)])
    return Path(files[0]) if files else None, [names.find(word, kinds=(Role,)) for word in listed]


def _seat(word: str, game: Game) -> int:
    from pandemic_advisor.api import seat_of

    seats = {str(number): number - 1 for number in range(1, len(game.position.players) + 1)}
    if word.isdecimal() and word not in seats:
        raise PandemicError(f"There is no seat {word}: this game has {len(seats)}.")
    return seats[word] if word in seats else seat_of(game.position, word, game.names)
