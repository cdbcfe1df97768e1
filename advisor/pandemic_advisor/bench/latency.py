"""How long the players wait, measured from outside: a real process on a real terminal. Needs Linux."""

import os
import re
import select
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from pandemic_advisor.folders import HOME_VARIABLE
from pandemic_data import rules
from pandemic_data.errors import PandemicError
from pandemic_data.formats.log import Game, replay
from pandemic_data.model.position import Phase
from pandemic_search.kernel.jit.cache import CACHE_VARIABLE

PATIENCE = 600.0
PAUSE = 0.4  # before each timed Enter: long enough for the search to be under way

# As for a player, whose install keeps its bytecode.
_USUAL = {"TERM": "xterm-256color", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": ""}
_DRAWN = b"\x1b[?25h"  # the cursor is shown again at the end of each drawing
_TABLE, _PLANS, _COMPILED = b"Supply", b"1 win", b"ready"


@dataclass(frozen=True)
class Latency:
    """Seconds, but for the memory. Each tuple holds every sample."""

    prompt: tuple[float, ...]  # from launch
    first_advice: tuple[float, ...]  # from launch, asked for at once
    later_advice: tuple[float, ...]  # asked for straight after the entry that starts a turn
    echo: tuple[tuple[float, ...], ...]  # from Enter until saved and drawn, turn by turn
    peak_megabytes: float
    cold_prompt: float | None = None
    compile: float | None = None  # from launch with an empty cache until the search is ready

    def lines(self) -> Iterator[str]:
        def spread(label: str, seconds: tuple[float, ...]) -> str:
            middle, most = 1000 * statistics.median(seconds), 1000 * max(seconds)
            return f"{label}: median {middle:.0f} ms, longest {most:.0f} ms, of {len(seconds)}"

        echoes = tuple(sorted(seconds for turn in self.echo for seconds in turn))
        yield spread("Launch to prompt", self.prompt)
        yield spread("Launch to first advice", self.first_advice)
        yield spread("Later advice", self.later_advice)
        yield spread("Echo", echoes) + f"; 99th percentile {1000 * echoes[len(echoes) * 99 // 100]:.0f} ms"
        yield spread("Echo on the first turn", self.echo[0])
        yield spread("Echo on the last turn", self.echo[-1])
        yield f"Peak memory: {self.peak_megabytes:.0f} MB"
        if self.cold_prompt and self.compile:
            yield f"First launch: prompt in {self.cold_prompt:.2f} s, compiled in {self.compile:.0f} s"


class _Prompt:
    def __init__(self, log: Path, variables: dict[str, str]) -> None:
        import termios  # Windows has none

        self.log = log
        self.terminal, child = os.openpty()
        termios.tcsetwinsize(child, (24, 80))
        self.launched = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "pandemic_advisor", "play", log],
            stdin=child,
            stdout=child,
            stderr=child,
            env={**os.environ, **_USUAL, **variables},
            start_new_session=True,
        )
        os.close(child)

    def send(self, keys: str) -> float:
        sent = time.perf_counter()
        os.write(self.terminal, keys.encode())
        return sent

    def until(self, marker: bytes, provided: Callable[[], bool] = lambda: True) -> float:
        """The time at which the marker is next written to the terminal."""
        seen, deadline = b"", time.perf_counter() + PATIENCE
        while (chunk := self._read(deadline)) is not None:
            seen = seen[-len(marker) :] + chunk
            if marker in seen and provided():
                return time.perf_counter()
        raise PandemicError(f"The prompt never showed {marker.decode()!r}.")

    def idle(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while self._read(deadline) is not None:
            pass

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6

    def _read(self, deadline: float) -> bytes | None:
        if not select.select([self.terminal], [], [], max(0, deadline - time.perf_counter()))[0]:
            return None
        try:
            return os.read(self.terminal, 65536)
        except OSError:
            raise PandemicError("The prompt ended while it was being timed.") from None


@contextmanager
def _launched(text: str, *, cold: bool = False) -> Iterator[_Prompt]:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "timed.log")
        log.write_text(text, encoding="utf-8")
        prompt = _Prompt(log, {HOME_VARIABLE: folder, **({CACHE_VARIABLE: folder} if cold else {})})
        try:
            yield prompt
        finally:
            prompt.process.kill()
            prompt.process.wait()
            os.close(prompt.terminal)


def _turns(game: Game) -> tuple[str, list[list[str]]]:
    """The set-up of a log, and the lines of each turn."""
    steps = [step for step in game.steps if step.before.phase is not Phase.SETUP]
    turns = groupby(steps, lambda step: rules.settle(step.before).turn_number)
    return game.until(steps[0].line).text, [[game.lines[step.line - 1] for step in turn] for _, turn in turns]


def _launch_times(setup: str, *, cold: bool = False) -> tuple[float, float]:
    with _launched(setup, cold=cold) as prompt:
        shown = prompt.until(_TABLE)
        if not cold:
            prompt.send("?\r")
        return shown - prompt.launched, prompt.until(_COMPILED if cold else _PLANS) - prompt.launched


def _advice_times(setup: str, turns: list[list[str]], ponder: float) -> tuple[tuple[float, ...], float]:
    with _launched(setup) as prompt:
        prompt.until(_TABLE)
        prompt.send("?\r")
        prompt.until(_PLANS)
        prompt.idle(ponder)
        times = []
        for *lines, last in turns[:-1]:
            # The help pushes the old plans off the screen, where they would be taken for new ones.
            prompt.send("".join(f"{line}\r" for line in [*lines, "help"]))
            prompt.idle(2 * PAUSE)
            asked = prompt.send(f"{last}\r?\r")
            times.append(prompt.until(_PLANS) - asked)
        return tuple(times), prompt.peak_megabytes()


def _echo_times(setup: str, turns: list[list[str]]) -> tuple[tuple[float, ...], ...]:
    with _launched(setup) as prompt:

        def echo(line: str) -> float:
            size = prompt.log.stat().st_size
            prompt.send(line)
            prompt.idle(PAUSE)
            entered = prompt.send("\r")
            return prompt.until(_DRAWN, lambda: prompt.log.stat().st_size != size) - entered

        prompt.until(_TABLE)
        prompt.send("?\r")
        prompt.until(_PLANS)
        return tuple(tuple(map(echo, turn)) for turn in turns)


def measure(log: str, *, launches: int = 5, ponder: float = 30.0, cold: bool = True) -> Latency:
    """Time the prompt through a log of two turns or more. The memory includes `ponder` seconds of thought."""
    if not Path("/proc/self/status").exists() or os.name != "posix":
        raise PandemicError("The prompt's waiting times and memory can be measured only on Linux.")
    setup, turns = _turns(replay(log))
    cold_prompt, compiled = _launch_times(setup, cold=True) if cold else (None, None)
    _launch_times(setup)  # not counted: it fills the caches
    prompts, firsts = zip(*(_launch_times(setup) for _ in range(launches)), strict=True)
    later, memory = _advice_times(setup, turns, ponder)
    return Latency(prompts, firsts, later, _echo_times(setup, turns), memory, cold_prompt, compiled)
