"""Network weights on disk: half floats in an .npz file."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch

from training.model import LineNetwork

COMMITTED = Path(__file__).with_name("weights.npz")


def save(network: LineNetwork, path: Path) -> None:
    arrays = {name: value.numpy() for name, value in network.state_dict().items()}
    partial = path.with_suffix(".part.npz")
    np.savez(partial, **{name: array.astype(np.float16) if array.ndim > 1 else array for name, array in arrays.items()})
    partial.replace(path)


def load(path: Path, faces: int | None = None) -> LineNetwork:
    """With another number of `faces` than it was trained on, the network learns their directions anew."""
    state = {name: torch.from_numpy(array) for name, array in np.load(path).items()}
    network = LineNetwork(faces or len(state["faces"]))
    if len(state["faces"]) != len(network.faces):
        state["faces"] = network.faces
    network.load_state_dict(state)
    return network
