"""PP-OCR through rapidocr, on one thread: python -m benchmarks.ppocr OUTPUT_FOLDER IMAGE..."""

import sys
from pathlib import Path

import cv2
from PIL import Image
from rapidocr import RapidOCR

if __name__ == "__main__":
    cv2.setNumThreads(1)
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    engine = RapidOCR(params=threads | {"Global.use_cls": False})  # its classifier turns some upright lines over
    for path in map(Path, sys.argv[2:]):
        lines = engine(Image.open(path).convert("RGB")).txts or ()
        Path(sys.argv[1], path.stem + ".txt").write_text("\n".join(lines))
