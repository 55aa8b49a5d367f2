"""OCR for print that keeps the typography."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from docanalysis.analyzer import Analyzer, analyze
    from docanalysis.document import Block, Box, Document, Font, Glyph, Line, Page, Word
    from docanalysis.errors import DocanalysisError
    from docanalysis.fonts.search import identify_font
    from docanalysis.formats.native_reader import load
    from docanalysis.references import parse_reference

__version__ = "0.1.0"
__all__ = [
    "Analyzer",
    "Block",
    "Box",
    "DocanalysisError",
    "Document",
    "Font",
    "Glyph",
    "Line",
    "Page",
    "Word",
    "analyze",
    "identify_font",
    "load",
    "parse_reference",
]

# Names are imported on first use, so that `--help` and `load` need not wait for OpenCV.
_MODULES = {
    "Analyzer": "analyzer",
    "analyze": "analyzer",
    "DocanalysisError": "errors",
    "identify_font": "fonts.search",
    "load": "formats.native_reader",
    "parse_reference": "references",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES.get(name, 'document')}"), name)


def __dir__() -> list[str]:
    return __all__
