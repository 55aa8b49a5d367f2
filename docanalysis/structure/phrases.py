"""Wording that gives a role away, in English, French, German, Spanish, Italian and Portuguese."""

import re


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_NUMBER = r"(?:(?:\d{1,2}|[IVX]{1,5}|[A-H])[.)]?\s+)?"
_ABSTRACT = r"(?:abstract|r[ée]sum[ée]n?|resumo|zusammenfassung|kurzfassung|riassunto|sommario|sintesi)"
ABSTRACT_ALONE = _any(_ABSTRACT + r"[\W_]{0,9}$")
ABSTRACT_START = _any(_ABSTRACT + r"\s*(?:[:.|—–-]|(?-i:\s[A-ZÀ-Ý]))")
KEYWORDS = _any(
    r"(?:additional |author )?(?:key[ -]?words?|index terms|mots[ -]cl[ée]f?s?|schl[üu]sselw[öo]rter|schlagw[öo]rte?r?|"
    r"stichw[öo]rte?r?|palabras[ -]claves?|parole[ -]chiave|palavras[ -]chaves?|ccs concepts|jel (?:class\w+|codes?)|"
    r"general terms|categories and subject descriptors)(?: and phrases)?\s*(?:[:.|—–-]|$|(?-i:\s[A-ZÀ-Ý]))"
)
REFERENCES = _any(
    _NUMBER
    + r"(?:(?:selected |cited )?(?:r[ée]f[ée]r[eê]nc[ei]a?s|bibliogra(?:ph|f)[iíy][ae]?)(?: \w+){0,2}|works cited|"
    r"literature cited|literatur(?:verzeichnis)?|quellenverzeichnis|riferimenti(?: bibliografici)?|obras citadas)\W*$"
)
SECTION = _any(
    _NUMBER + r"(?:introdu\w+|einleitung|einführung|conclusi\w+|conclusão|fazit|schluss\w*|discussion|methods?|results|"
    r"acknowledg\w+|remerciements|danksagung|agradecim\w+|ringraziamenti|summary|preface|préface|vorwort|prólogo|"
    r"prefazione|prefácio|contents|appendix|annexe|anhang|premessa|notes?)\b[^.]{0,40}$"
)
DIVISION = _any(
    r"(?:chapter|chapitre|kapitel|cap[ií]tulo|capitolo|part|partie|teil|parte|book|livre|buch|libro|"
    r"livro)\s+(?:\d+|[ivxlc]+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|"
    r"pr[ei]m\w+|se[cg][ou]nd\w*|\w+ième)\W*(?:$|(?<=[.:]) )"
)
NUMBERED = re.compile(r"(?:§ ?)?((?:\d{1,2}|[A-H])(?:\. ?\d{1,2})*|[IVX]{1,5})[.)]?\s+\W?[A-ZÀ-Ý]")
CAPTION = _any(
    r"(?:fig(?:ure|ura)?|abb(?:ildung)?|tab(?:le|leau|elle|la|ella|ela)?|example|listing|algorithm|plate|planche|scheme|"
    r"gr[áa]fico|cuadro|quadro)\.? ?(?:[A-Z]?\d+(?:[.-]\d+)?[a-z]?|[IVX]+)(?: ?[:.|—–-](?!\d)|$|(?-i:\s[A-ZÀ-Ý]))"
)
BULLET = re.compile(r"[•·▪◦*–-] ")
ENUMERATED = re.compile(r"\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)] ")
NOTE_MARK = re.compile(r"\(?(\d{1,3}|[*†‡§]{1,3})(?:[.)]? |\)?(?=[A-ZÀ-Ý“«\"]|http))")
ENTRY_NUMBER = re.compile(r"\[\w{1,4}\+?\d{0,4}[a-z]?\]|\(?\d{1,3}[.)] |\d{1,3} (?=[A-ZÀ-Ý])")
EMAIL = re.compile(r"\S ?@ ?\w")
AFFILIATION = _any(
    r"univers|institu|istitut|d[eé]part[ae]?ment|dipartimento|facult|fakult|faculd|facolt|school|[ée]cole|escuela|escola|"
    r"college|laborat|cent(?:re|er|ro)\b|zentrum|hospital|academ|division of|research (?:unit|lab)|"
    r"\b(?:inc|ltd|gmbh|corporation|group|cnrs|inria)\b|"
    r"hochschule|polite?c|polytech|\b(?:usa|uk|france|germany|italy|spain|canada|china|brazil|australia)\W*$"
)
PUBLISHING = _any(
    r"^(?:received|accepted|published|submitted|revised|edited by|reviewed by|academic editor|correspond\w+|"
    r"reçu|eingereicht|recibido|recebido|ricevuto|citation|specialty|licen[sc]e|table of contents|translated by|"
    r"article (?:info|history))\b|"
    r"^© |© ?(?:\d{4}|the )|copyright|creative commons|"  # elsewhere © may be the ORCID icon after a name
    r"\bdoi\b|\bissn\b|\borcid\b|all rights reserved"
)
IMPRINT = _any(
    r"\b(?:19|20)\d\d\b|\bvol\b|\bissn\b|\bdoi\b|journal|revista|revue|rivista|zeitschrift|proceedings|©|"
    r"https?:|\bpp?\. ?\d|chapter \d"
)
PAGE_NUMBER = _any(r"(?:page |p\. ?|seite )?[-–—(\[ ]*(\d{1,4}|(?=[ivx])[ivxl]{1,6})[-–—)\]. ]*(?:(?:of|/) ?\d+)?$")
SENTENCE_END = re.compile(r"[.!?:][\"”’»)\]]?\d{0,3}$")
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b")
_AUTHOR = re.compile(
    r"(?:\S+ )?(?:\w+ )?[A-ZÀ-Ý][\w’'-]+,? [A-ZÀ-Ý](?:[.,]|[A-Z]{1,2}\b| \(|\w+[,.] )|(?:\S+ )?(?:[A-ZÀ-Ý]\.[ "
    r"-]?)+[A-ZÀ-Ý]\w"
)
_LOCATOR = _any(
    r"\d[-–]\d|\bpp?\. ?\d|\bvol\b|\bdoi\b|\bpress\b|\bproc|\beds?\.|\w: [A-Z]\w+[,.]|\d\(\d|https?:|verlag"
)


def citation_marks(text: str) -> int:
    """How many of the usual parts of a reference a text has, from 0 to 4."""
    dense = len(re.findall(r"[.,:;]", text)) > len(text) / 17
    return dense + sum(bool(found) for found in (_YEAR.search(text), _AUTHOR.match(text), _LOCATOR.search(text)))


def is_names(text: str) -> bool:
    """Whether a text is little but people's names."""
    words = re.findall(r"[^\W\d_]+", text)
    linking = {"and", "et", "und", "y", "e", "by", "de", "da", "dos", "van", "von", "der", "di", "del", "la", "le"}
    capitalised = sum(word[0].isupper() for word in words)
    return capitalised >= 2 and capitalised >= 0.85 * sum(
        word.lower() not in linking and (len(word) > 1 or word.isupper()) for word in words
    )


def starts_with_author(text: str) -> bool:
    return bool(_AUTHOR.match(text))
