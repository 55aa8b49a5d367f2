"""The characters that the line network reads. Class 0 is the CTC blank. New characters go at the end."""

import string

_ACCENTED = "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćċčďđēėęěğġģħīįķĺļľłńņňōőœŕřśşšţťūůűųŵŷźżžșț"
GREEK = "αβγδεζηθικλμνξοπρςστυφχψωάέήίόύώΓΔΘΛΞΠΣΦΨΩ"
SIGNS = "‘’‚“”„«»‹›–—¡¿§¶†‡•·°©®™€£¥¢½¼¾‰"
MATHS = "±×÷≤≥≠≈∞∑∫√∂∈→←′"
LETTERS = string.ascii_letters + _ACCENTED + _ACCENTED.upper() + "ßıİſ"
ALPHABET = "\0 " + string.digits + string.punctuation + LETTERS + SIGNS + MATHS + GREEK
CLASS = {character: index for index, character in enumerate(ALPHABET)}
