"""How long the prompt takes to echo an entry while the search runs."""

import io
import threading
import time

from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from pandemic_advisor.advice.adviser import Adviser
from pandemic_advisor.table.terminal import Terminal
from pandemic_advisor.table.typist import scratch_session, typed_lines
from pandemic_data.log import replay

PAUSE = 0.3  # before each Enter: long enough for the search to be under way
PATIENCE = 120.0


def echo_seconds(
    log: str, *, columns: int = 80, rows: int = 24, adviser: Adviser | None = None
) -> list[float]:
    """For each line of a game, the time from Enter until it is on disk and the whole screen is drawn."""
    adviser = adviser or Adviser()
    output = Vt100_Output(io.StringIO(), lambda: Size(rows, columns), term="xterm-256color", enable_cpr=False)
    with scratch_session(adviser) as session, create_pipe_input() as keys:
        terminal = Terminal(session, input=keys, output=output)
        drawn, last = threading.Event(), None

        def after_render(_: object) -> None:
            if session.game is not last:
                drawn.set()

        terminal.app.after_render += after_render
        screen = threading.Thread(target=terminal.run, daemon=True)
        screen.start()
        drawn.wait(PATIENCE)
        time.sleep(PAUSE)
        while adviser.status().startswith(("loading", "compiling")):
            time.sleep(PAUSE)
        times = []
        for line in typed_lines(replay(log)):
            last = session.game
            keys.send_text(line)
            time.sleep(PAUSE)
            drawn.clear()
            start = time.perf_counter()
            keys.send_text("\r")
            if not drawn.wait(PATIENCE):
                raise AssertionError(f"The prompt did not take {line!r}.")
            times.append(time.perf_counter() - start)
        keys.send_text("quit\r")
        screen.join(PATIENCE)
        adviser.close()
    return times
