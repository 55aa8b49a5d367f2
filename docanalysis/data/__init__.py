"""Networks, catalogue, word list and reference model, all made by `training/`."""

from pathlib import Path

DATA = Path(__file__).parent
