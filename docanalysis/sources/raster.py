"""Image files, through Pillow."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from docanalysis.errors import InputError, UnknownFormatError

MAX_PIXELS = 300_000_000  # A0 at 400 dpi has 248 million


@dataclass(frozen=True)
class PageImage:
    """A page as a viewer shows it: square pixels, 0 black to 255 white. `dpi` is what the file claims."""

    grey: NDArray[np.uint8]
    dpi: float | None = None


class PageSource(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> PageImage: ...


def check_size(pixels: float, name: str) -> None:
    if pixels > MAX_PIXELS:
        raise InputError(f"{name}: a page of {pixels / 1e6:,.0f} megapixels is over the limit of {MAX_PIXELS // 10**6}")


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise UnknownFormatError(f"{name}: not an image or a PDF, or a damaged one") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"{name}: the image is larger than PIL.Image.MAX_IMAGE_PIXELS allows") from error
    except MemoryError as error:
        raise InputError(f"{name}: the image does not fit in memory") from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError) as error:
        raise InputError(f"{name}: the image is damaged or cut short ({error})") from error


class RasterPages:
    def __init__(self, image: Image.Image, name: str) -> None:
        self._image, self._name = image, name

    @classmethod
    def open(cls, file: BinaryIO, name: str) -> RasterPages:
        if file.read(8)[4:] == b"ftyp":  # the plugin is slow to import
            import pillow_heif

            pillow_heif.register_heif_opener()
        with _decoding(name):
            image = Image.open(file)
            image.draft("L", image.size)  # a JPEG's colour is never decoded
        return cls(image, name)

    def __len__(self) -> int:
        with _decoding(self._name):
            # Further frames of other formats are previews, depth maps or animation.
            return getattr(self._image, "n_frames", 1) if self._image.format == "TIFF" else 1

    def __getitem__(self, index: int) -> PageImage:
        image = self._image
        with _decoding(self._name):
            if image.format == "TIFF":
                image.seek(index)
            check_size(image.width * image.height, self._name)
            x_dpi, y_dpi = (float(value) for value in image.info.get("dpi", (0, 0)))
            turn = image.getexif().get(ExifTags.Base.Orientation, 1)
            grey = _grey(ImageOps.exif_transpose(image) if turn != 1 else image)
        if not (x_dpi > 20 and y_dpi > 20):
            return PageImage(np.asarray(grey))
        if turn in (5, 6, 7, 8):
            x_dpi, y_dpi = y_dpi, x_dpi
        dpi = max(x_dpi, y_dpi)
        if 1.02 < dpi / min(x_dpi, y_dpi) < 4.5:  # a fax
            grey = grey.resize((round(grey.width * dpi / x_dpi), round(grey.height * dpi / y_dpi)))
        return PageImage(np.asarray(grey), dpi)


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # converting would clip at 255
        values = np.asarray(image, np.float32).clip(0)
        return Image.fromarray((values * (255 / (values.max() or 1))).round().astype(np.uint8))
    if image.has_transparency_data:
        grey, alpha = image.convert("RGBA").convert("LA").split()
        return Image.composite(grey, Image.new("L", image.size, 255), alpha)
    image.load()
    return image if image.mode == "L" else image.convert("L")
