"""What the XML formats share."""

from __future__ import annotations

import re
import unicodedata

from lxml import etree

from docanalysis.document import Page, Styled

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'


def xml_safe(text: str) -> str:
    """With U+FFFD for what XML can't hold, as a file name or a user's correction may have."""
    return _NOT_XML.sub("\ufffd", text)


def attribute(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return xml_safe(value) if isinstance(value, str) else str(value).removesuffix(".0")


def child(parent: etree._Element, tag: str, text: str | None = None, /, **attributes: object) -> etree._Element:
    """A new last child in its parent's namespace. Attributes that are None are left out."""
    values = {name.rstrip("_"): attribute(value) for name, value in attributes.items() if value is not None}
    element = etree.SubElement(parent, str(parent.tag)[: str(parent.tag).find("}") + 1] + tag, values)
    element.text = None if text is None else xml_safe(text)
    return element


def serialised(element: etree._Element, level: int) -> bytes:
    """An element that is written into a stream at some depth."""
    etree.indent(element, level=level)
    return b"  " * level + etree.tostring(element, encoding="utf-8") + b"\n"


def level_text(run: Styled) -> str:
    """With plain digits, for formats that raise and lower text themselves."""
    return run.text if run.position == "baseline" else unicodedata.normalize("NFKC", run.text)


def turn(page: Page) -> float:
    """Degrees from -180 to 180 by which the text is turned counter-clockwise in the image."""
    return round(180 - (180 - page.rotation - page.skew) % 360, 2)
