"""The words that layout knows, in lower case. The kernels read them from here, so changing one needs no compiler."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TABLE_NAMES = _words("table tab. tableau tabelle tabla tabella tabela tabel cuadro таблица 表")
FIGURE_NAMES = _words("figure fig. fig chart graph abbildung abb. figura gráfico рис. рисунок 图 図 圖")
CAPTION_NAMES = TABLE_NAMES | FIGURE_NAMES | _words("exhibit listing algorithm")
"""What a caption starts with, before its number."""

CONTINUED = _words("continued cont cont'd cont’d contd suite fortsetzung continuación continua продолжение 续表 続き")
"""What marks the rest of a table on the next page."""

PAGE_COLUMN_NAMES = _words("page pages p. seite página pagina стр. 页码") | {"page no."}
"""What a contents page calls its last column."""

PAGE_WORD = r"(?:page|pg\.?|p\.|seite|p[aá]g(?:ina|\.)|strona|sida|side|стр\.?|страница|第)"
"""A pattern for what may stand before a page's number."""

PART_NAMES = _words("part section step partie teil parte abschnitt sección")
"""What the parts of a form are called, before their number."""

NUMBERED_THINGS = _words(
    "invoice order receipt ticket statement account customer claim case item form cheque check voucher certificate "
    "question problem exercise lesson step day week exhibit appendix chapter total no no. nr nr. n° nº number id ref "
    "ref. # rechnung facture factura fattura fatura счёт счет"
)
"""A number after one of these is no page number, even if it rises by one from page to page."""

WATERMARK_WORDS = _words("draft confidential copy sample specimen void preview proof entwurf brouillon borrador")
"""In large, pale letters, one of these is a watermark even where it covers no text."""

OPEN_WORDS = _words("and or of the for in to with")
"""A label that ends in one of these goes on in the next line."""

CONJUNCTIONS = _words("and or und oder bzw sowie och eller og")
"""A hyphen before one of these stays, with a space, as in "pre- and post-war"."""

SHORT_PARTS = _words("by in of on so to up non anti multi quasi semi")
"""Parts of compounds that the English word list lacks. Any other of one or two letters is more likely a syllable."""

RAISED_ENDINGS = _words("st nd rd th e er re ère ème es me lle o os") | {"TM", "SM"}
"""Raised letters that are read as part of their word, as in 1st and Mme. Their case counts."""

FUNCTIONS_WITH_LIMITS = _words("det gcd inf lim liminf limsup max min sup") | {"Pr"}
FUNCTION_NAMES = FUNCTIONS_WITH_LIMITS | _words(
    "arccos arcsin arctan arg cos cosh cot coth csc deg dim exp hom ker lg ln log mod sec sin sinh tan tanh"
)
"""The upright words that LaTeX has a command for. Their case counts."""

SHORT_WORDS = _words("all and any are be by for has if in is let not of on or the to we")
"""In italics these are words, and any other letters as few are variables."""

YEARS = range(1900, 2100)
"""A number in this range may be a label, such as a column's header, rather than a figure."""

MONTHS = _words("january february march april may june july august september october november december")


def names_date(text: str) -> bool:
    """Whether it has a year or a month in it, as "2020", "FY 2020" and "September 26," do."""
    return any(
        word in MONTHS or (word.isdecimal() and len(word) == 4 and int(word) in YEARS) for word in text.lower().split()
    )


def names_figure(caption: str) -> bool:
    """Whether a caption is a figure's, and not a table's."""
    return caption.split(maxsplit=1)[0].lower().removesuffix(":") in FIGURE_NAMES
