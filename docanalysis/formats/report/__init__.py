"""One self-contained HTML file in which to look at a result."""

from __future__ import annotations

import base64
import html
import io
from collections.abc import Iterable
from importlib.resources import files
from typing import BinaryIO

from docanalysis.document import Font, Page
from docanalysis.formats.jsonfile import dumps, page_object
from docanalysis.formats.markup import xml_safe
from docanalysis.formats.overlay import scan_of

LONGEST_SIDE = 2000  # pixels of an embedded scan


def _picture(page: Page) -> str | None:
    if not (image := scan_of(page)):
        return None
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.save(data := io.BytesIO(), "WEBP", quality=45, method=0)
    return base64.b64encode(data.getvalue()).decode()


def write(source: str, pages: Iterable[Page], file: BinaryIO) -> None:
    shell, style, script = (
        files(__name__).joinpath(f"report.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    pending = shell.replace("{style}", style).replace("{source}", html.escape(xml_safe(source)))
    ids: dict[Font, str] = {}
    for page in pages:
        content = page_object(page, ids)
        for word in (word for block in content["blocks"] for line in block["lines"] for word in line["words"]):
            word.pop("glyphs", None)
        # With no "<" in it, recognised text can't end the script element.
        data = dumps(content | {"picture": _picture(page)}).replace("<", "\\u003c")
        file.write(f'{pending}<script type="application/json" class="page">{data}</script>\n'.encode())
        pending = ""
    file.write(f"{pending}<script>\n{script}</script>\n".encode())
