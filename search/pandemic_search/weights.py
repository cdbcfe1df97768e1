"""The weights file: the network, its format version, the layout that it was taught for, and its recipe."""

import hashlib
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from pandemic_data.errors import PandemicError
from pandemic_search.calibration import UNCALIBRATED, Calibration
from pandemic_search.kernel.features.layout import COLOR_NAMES, GAME_NAMES, PLAYER_NAMES
from pandemic_search.kernel.features.network import Network
from pandemic_search.kernel.jit.compiler import dtype_of
from pandemic_search.kernel.search.worker import Weights

FORMAT = 1
SHIPPED = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Trained:
    weights: Weights
    recipe: dict[str, Any]
    calibration: Calibration = UNCALIBRATED


def layout() -> str:
    shapes = [(name, dtype_of(Network)[name].shape) for name in Network.__annotations__]
    return hashlib.sha256(repr((COLOR_NAMES, PLAYER_NAMES, GAME_NAMES, shapes)).encode()).hexdigest()[:12]


def write_weights(file: BinaryIO, trained: Trained) -> None:
    about = {"format": FORMAT, "layout": layout(), "recipe": trained.recipe}
    about["calibration"] = trained.calibration.factors
    arrays: dict[str, Any] = {"about": json.dumps(about), **trained.weights}
    np.savez_compressed(file, **arrays)


def read_weights(path: Path = SHIPPED) -> Trained:
    """Refuses weights taught for other features, which would give plausible bad advice."""
    try:
        with np.load(path) as file:
            about = json.loads(str(file["about"]))
            if (about["format"], about["layout"]) != (FORMAT, layout()):
                raise PandemicError(
                    f"{path} was trained for another version of the network. Run `train` again."
                )
            weights = {name: file[name] for name in Network.__annotations__}
            return Trained(weights, about["recipe"], Calibration(tuple(about.get("calibration", (1, 0, 0)))))
    except PandemicError:
        raise
    except OSError as error:
        raise PandemicError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise PandemicError(f"{path} is not a weights file.") from error
