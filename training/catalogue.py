"""Compute the built-in catalogue from the faces in faces.tsv. It belongs to the shipped networks, so run it after
them.
"""

from __future__ import annotations

import numpy as np

from docanalysis.fonts.catalogue import SHIPPED
from docanalysis.fonts.indexing import index_faces
from training.supply import supplied_faces

if __name__ == "__main__":
    # Small capitals are a style that any face may have, and are matched with its capitals.
    chosen = {item.face.name: item for item in supplied_faces() if item.in_catalogue and not item.face.smallcaps}
    catalogue = index_faces((item.face, item.package) for item in chosen.values())
    with SHIPPED.open("wb") as file:
        np.savez(file, **catalogue.arrays())
    print(f"{len(catalogue)} faces in {len({entry.family for entry in catalogue.entries})} families")
