"""What a page gains from the other pages of its document: python -m benchmarks.learning FOLDER...

Pages belong together if their names differ only in the digits at the end.
"""

import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.extras import truths
from benchmarks.score import score
from docanalysis.cooperation.memory import Memory
from docanalysis.document import Document
from docanalysis.page import Settings, analyze_page
from docanalysis.sources import read_image


def compare(folder, scratch):
    books = defaultdict(list)
    for image, _ in truths(folder):
        books[image.stem.rstrip("0123456789")].append(image)
    (scratch / "truth").mkdir()
    for images in (images for images in books.values() if len(images) > 1):
        alone = {image: analyze_page(read_image(image), 1, Settings(detailed=False), Memory()) for image in images}
        for image in images:
            memory = sum((learnt for other, (_, learnt) in alone.items() if other != image), Memory())
            taught = analyze_page(read_image(image), 1, Settings(detailed=False), memory)[0]
            (scratch / "truth" / f"{image.stem}.json").symlink_to(image.with_suffix(".json").resolve())
            for name, page in (("alone", alone[image][0]), ("taught", taught)):
                Document(image.name, [page]).save(scratch / name / f"{image.stem}.xml")
    for name in ("alone", "taught"):
        print(folder.name, name, score(scratch / "truth", scratch / name)["all"])


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as temporary:
            compare(Path(argument), Path(temporary))
