"""The characters that a font's dictionary has models for. Catalogues depend on their order."""

import string

_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýąćčďęěłńňőœřśšťůűźżž"
CHARACTERS = string.ascii_letters + string.digits + _ACCENTED + "ßÀÁÄÇÈÉÖÜ" + ".,:;!?'\"‘’“”«»()[]-–—/&*%§"
INDEX = {character: index for index, character in enumerate(CHARACTERS)}
