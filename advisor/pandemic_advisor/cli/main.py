"""The `pandemic-advisor` command: its streams, its errors and its exit status.

The package's own modules are imported inside `run`, so that a Ctrl-C while they load is handled too.
"""

import gc
import io
import os
import sys

INTERRUPTED = 130  # as a shell reports a program ended by Ctrl-C


def _dispatch(words: list[str]) -> None:
    """Typer takes a tenth of a second to load, which a launch with no flags can skip."""
    plain = not any(word.startswith("-") for word in words)
    if plain and (words in ([], ["demo"]) or (words[0] == "play" and len(words) <= 2)):
        from pathlib import Path

        from pandemic_advisor.cli.launch import Launch

        if words == ["demo"]:
            Launch().demo()
        else:
            Launch().play(*map(Path, words[1:]))
    else:
        from pandemic_advisor.cli.commands import app

        app(prog_name="pandemic-advisor")


def _complaint(error: Exception) -> str | None:
    """A line for a fault in the input or the computer. None for a fault in the program."""
    from pandemic_advisor.wording.system import missing_library
    from pandemic_data.errors import PandemicError

    if advice := missing_library(error):
        return advice
    if isinstance(error, PandemicError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'Cannot write the output'}: {error.strerror or error}."
    return None


def _say(line: str) -> None:
    try:  # noqa: SIM105 (contextlib is not worth loading before Ctrl-C is handled)
        print(f"pandemic-advisor: {line}", file=sys.stderr, flush=True)
    except OSError:
        pass


def run() -> int:
    """Carry out the command line, and return the exit status."""
    try:
        try:
            _dispatch(sys.argv[1:])
            status = 0
        except SystemExit as leaving:
            if isinstance(leaving.code, str):
                raise
            status = leaving.code or 0
        sys.stdout.flush()  # a full disk shows only now, if the output was short
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        status = 1
    except Exception as error:
        if (line := _complaint(error)) is None:
            raise
        _say(line)
        status = 1
    if status == INTERRUPTED:
        _say("Stopped.")
    return status


def _set_up_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
        elif mode == "w" and isinstance(stream, io.TextIOWrapper):
            # Windows would write a redirected file in its legacy code page, and we read only UTF-8.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def _must_skip_clean_up() -> bool:
    """An orderly exit would fail again on unwritten output, or unload the compiler under a search."""
    import threading

    try:
        sys.stdout.flush()
    except OSError:
        return True
    return "numba" in sys.modules and any(thread.daemon for thread in threading.enumerate())


def main() -> None:
    gc.set_threshold(150_000)  # more than start-up makes: its objects last, so a collection would free none
    _set_up_streams()
    status = run()
    if _must_skip_clean_up():
        os._exit(status)
    raise SystemExit(status)
