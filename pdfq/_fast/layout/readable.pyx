"""Text as it is handed to users."""

from unicodedata import normalize

cdef enum:
    FIRST_RADICAL = 0x2E80

# The ideograph that looks like each of the CJK Radicals Supplement, by Unicode's Equivalent_Unified_Ideograph.
cdef str IDEOGRAPHS = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂"
    "肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)


cdef str plain_form(Py_UCS4 c):
    cdef Py_ssize_t radical = <Py_ssize_t> c - FIRST_RADICAL
    return IDEOGRAPHS[radical] if 0 <= radical < len(IDEOGRAPHS) else normalize("NFKC", c).strip()


cpdef str readable(str text):
    """Ligatures spelt out, and no controls or lone surrogates."""
    cdef Py_UCS4 c
    for c in text:
        if needs_cleaning(c):
            break
    else:
        return text
    cdef list parts = []
    cdef bint shows = False
    for c in text:
        if is_unprintable(c):
            parts.append("\ufffd")
        elif not is_formatting(c):
            shows = True
            parts.append("-" if c == 0xAD else plain_form(c) if is_presentation_form(c) else c)
    return "".join(parts) if shows else ""
