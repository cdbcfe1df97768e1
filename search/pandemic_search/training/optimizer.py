"""Adam, run in the eigenbasis of each matrix's gradients: the SOAP method (Vyas and others, 2024).

The features overlap heavily, which slows plain Adam down. Games are dear and steps are cheap, so it pays to
get more from each step.
"""

import numpy as np

from pandemic_search.kernel.jit.structs import Floats

Memory = dict[str, Floats]

_MOMENTUM, _VARIANCE, _COVARIANCE = 0.05, 0.01, 0.01  # how fast each running mean follows the gradient
_REFRESH = 40  # steps between eigenbases


def new_memory(shape: tuple[int, ...]) -> Memory:
    memory = {name: np.zeros(shape, np.float32) for name in ("momentum", "variance")}
    for side, size in zip(("left", "right"), shape, strict=True):
        memory[side], memory[f"{side}_basis"] = (
            np.zeros((size, size), np.float32),
            np.eye(size, dtype=np.float32),
        )
    return memory


def direction(memory: Memory, gradient: Floats, step: int) -> Floats:
    """Which way to move one matrix, at about unit size for each weight. Steps count from 1."""
    memory["momentum"] += _MOMENTUM * (gradient - memory["momentum"])
    memory["left"] += _COVARIANCE * (gradient @ gradient.T - memory["left"])
    memory["right"] += _COVARIANCE * (gradient.T @ gradient - memory["right"])
    if step % _REFRESH == 1:
        _turn_bases(memory)
    left, right = memory["left_basis"], memory["right_basis"]
    memory["variance"] += _VARIANCE * ((left.T @ gradient @ right) ** 2 - memory["variance"])
    spread = np.sqrt(memory["variance"] / (1 - (1 - _VARIANCE) ** step)) + 1e-9
    return np.asarray(left @ (left.T @ memory["momentum"] @ right / spread) @ right.T)


def _turn_bases(memory: Memory) -> None:
    left, right = (
        np.linalg.eigh(memory[side].astype(float))[1].astype(np.float32) for side in ("left", "right")
    )
    # The variances go with the directions that they were measured in.
    memory["variance"][:] = (
        (left.T @ memory["left_basis"]) ** 2 @ memory["variance"] @ (memory["right_basis"].T @ right) ** 2
    )
    memory["left_basis"][:], memory["right_basis"][:] = left, right
