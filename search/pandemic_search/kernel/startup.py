"""Loads the whole kernel. The first launch compiles half of it here, and half in a second process."""

import inspect
import os
import subprocess
import sys

from pandemic_search.kernel import entrypoints
from pandemic_search.kernel.features import evaluate
from pandemic_search.kernel.jit import cache
from pandemic_search.kernel.jit.builder import Builder
from pandemic_search.kernel.jit.compiler import LINKED, current_builder, load, with_builder
from pandemic_search.kernel.rules import play
from pandemic_search.kernel.search import bandit, event_uses, playout, win_search

_ENTRIES = (
    entrypoints.find_ends,
    entrypoints.find_win,
    entrypoints.branch,
    entrypoints.evaluate_games,
    entrypoints.run_script,
    bandit.list_jobs,
    bandit.run_jobs,
    bandit.update,
    playout.play_out,
)
# About half of the work, which needs nothing from the other half.
_OWN_MODULES = [module.__name__ for module in (evaluate, play, event_uses, win_search)]
_OWN_HALF = [routine for routine in LINKED if routine.__module__ in _OWN_MODULES]


def _start_helper() -> "subprocess.Popen[bytes] | None":
    """What the helper compiles reaches this process through the cache. If it fails, nothing is lost."""
    if cache.is_compiled() or (os.cpu_count() or 1) < 2 or not cache.is_writable(cache.cache_folder()):
        return None
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    quiet = subprocess.DEVNULL
    try:
        command = [sys.executable, "-P", "-m", __name__]
        return subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment)
    except OSError:
        return None


def _load_all(builder: Builder) -> None:
    helper = _start_helper() if builder.links else None
    if helper:
        try:
            for routine in _OWN_HALF:
                builder.link(routine)
            helper.wait()
        finally:
            helper.kill()
            helper.wait()
    for entry in _ENTRIES:
        load(builder, inspect.unwrap(entry))
    if not cache.is_compiled():
        cache.mark_compiled(builder.folders)


def load_kernel() -> None:
    with_builder(_load_all)


if __name__ == "__main__":
    for left_out in _OWN_HALF:
        current_builder().link(left_out, stub=True)
    for entry_point in _ENTRIES:
        load(current_builder(), inspect.unwrap(entry_point))
