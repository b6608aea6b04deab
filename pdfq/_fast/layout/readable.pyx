"""Text as it is handed to users."""

from unicodedata import normalize

from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_AsUCS4, PyUnicode_FromKindAndData

from pdfq._fast.layout.memory cimport Memory, new_memory


cdef enum:
    FIRST_RADICAL = 0x2E80
    FIRST_LIGATURE = 0xFB00
    FORMS = 0x400  # in each of those two ranges, at most
    LONGEST_FORM = 18

# The ideograph that looks like each of the CJK Radicals Supplement, by Unicode's Equivalent_Unified_Ideograph.
cdef str IDEOGRAPHS = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂"
    "肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)


cdef struct PlainForm:
    bint is_known
    int length
    uint32_t[LONGEST_FORM] text

cdef PlainForm[2 * FORMS] PLAIN_FORMS  # Python is asked once for each


cdef int look_up(Py_UCS4 c, PlainForm* form) except -1 with gil:
    cdef Py_ssize_t i, radical = <Py_ssize_t> c - FIRST_RADICAL
    cdef str text = IDEOGRAPHS[radical] if radical < len(IDEOGRAPHS) else normalize("NFKC", c).strip()
    form.length = min(len(text), LONGEST_FORM)
    for i in range(form.length):
        form.text[i] = text[i]
    form.is_known = True
    return 0


cdef Py_ssize_t put_readable(const uint32_t* text, Py_ssize_t length, uint32_t* out) except -1 nogil:
    """Returns how long it becomes. With no `out`, it only counts."""
    cdef Py_ssize_t i, count = 0
    cdef bint shows = False
    cdef PlainForm* form
    cdef uint32_t c
    for c in text[:length]:
        shows |= not (is_unprintable(c) or is_formatting(c))
        if is_presentation_form(c):
            form = &PLAIN_FORMS[c - FIRST_RADICAL if c < FIRST_LIGATURE else FORMS + c - FIRST_LIGATURE]
            if not form.is_known:
                look_up(c, form)
            for i in range(form.length if out != NULL else 0):
                out[count + i] = form.text[i]
            count += form.length
        elif not is_formatting(c):
            if out != NULL:
                out[count] = 0xFFFD if is_unprintable(c) else 0x2D if c == 0xAD else c
            count += 1
    return count if shows else 0


def readable(str text not None):
    """Ligatures spelt out, and no controls or lone surrogates."""
    cdef Py_UCS4 c
    for c in text:
        if needs_cleaning(c):
            break
    else:
        return text
    cdef Memory memory = new_memory()
    cdef uint32_t* own = <uint32_t*> memory.take(len(text), sizeof(uint32_t))
    PyUnicode_AsUCS4(text, <Py_UCS4*> own, len(text), False)
    cdef Py_ssize_t length = put_readable(own, len(text), NULL)
    cdef uint32_t* out = <uint32_t*> memory.take(length, sizeof(uint32_t))
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, out, length and put_readable(own, len(text), out))
