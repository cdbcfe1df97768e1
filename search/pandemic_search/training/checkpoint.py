"""A training run as one file, from which it goes on exactly as if it had never stopped."""

import json
import zipfile
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from pandemic_data.errors import PandemicError
from pandemic_search.training.learner import BUFFER_ROWS, Learner
from pandemic_search.training.stage import Stage
from pandemic_search.training.trainer import Point, Run
from pandemic_search.weights import layout

_STATE = ("weights", "average", "momentum", "variance")
_BUFFER = ("rows", "targets")


def write_checkpoint(file: BinaryIO, run: Run) -> None:
    learner = run.learner
    about = {
        "layout": layout(),
        "seed": run.seed,
        "written": learner.written,
        "steps": learner.steps,
        "stages": [*map(asdict, run.stages)],
        "curve": [*map(astuple, run.curve)],
    }
    arrays: dict[str, Any] = {name: getattr(learner, name) for name in _STATE}
    arrays |= {name: getattr(learner, name)[: min(learner.written, BUFFER_ROWS)] for name in _BUFFER}
    np.savez(file, about=json.dumps(about), **arrays)


def read_checkpoint(path: Path) -> Run:
    try:
        with np.load(path) as file:
            about = json.loads(str(file["about"]))
            if about["layout"] != layout():
                raise PandemicError(f"{path} is for another version of the network. Train in a new folder.")
            learner = Learner.fresh(about["seed"])
            learner.written, learner.steps = about["written"], about["steps"]
            for name in _STATE + _BUFFER:
                values = file[name]
                getattr(learner, name)[: len(values)] = values
            stages = [Stage(**stage) for stage in about["stages"]]
            return Run(about["seed"], learner, stages, [Point(*point) for point in about["curve"]])
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise PandemicError(f"{path} is not a training checkpoint.") from error
