"""What may follow what in the scripts of South and South-East Asia, whose marks attach to a consonant."""

import unicodedata

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

cdef enum:
    UNSEEN = 0xFF
    NO_BREAK_SPACE = 0xA0
    DOTTED_CIRCLE = 0x25CC
    MOST_PAIRS = 96

cdef str LEFT_SIGNS = "िॎিেৈਿિେெேைെേൈෙෛေြេែៃ"
cdef str VIRAMAS = "्্੍્୍்్್്්္្"
# The two parts in which a letter is drawn, and the letter. Unicode counts these as the same text.
cdef str SPLIT = "ো ৌ ୋ ୈ ୌ ொ ோ ௌ ஔ ై ೀ ೇ ೈ ೊ ೋ ൊ ോ ൌ ේ ො ෝ ෞ"
# And these not, though they look the same.
cdef str PIECES = (
    "ाेो ाैौ ाॅॉ ॅंँ अाआ आेओ आैऔ आॅऑ अोओ अौऔ अॉऑ एेऐ एॅऍ অাআ ਅਾਆ ਅੈਐ ਅੌਔ ੲਿਇ ੲੀਈ ੲੇਏ ੳੁਉ ੳੂਊ "
    "ાેો ાૈૌ ાૅૉ અાઆ અેએ અૈઐ આેઓ આૈઔ અોઓ અૌઔ ଅାଆ െെൈ ഇൗഈ ഉൗഊ എെഐ ഒാഓ ഒൗഔ ෙෙෛ අාආ අැඇ අෑඈ ෘෘෲ"
)

cdef struct Pair:
    uint32_t first, second, whole
    bint is_canonical

# Filled as characters are met, so that importing costs nothing.
cdef uint8_t[SYLLABIC_END - FIRST_SYLLABIC] parts
memset(parts, UNSEEN, sizeof(parts))
cdef Pair[MOST_PAIRS] pairs
cdef int pair_count = 0

for whole in SPLIT.split():
    first, second = [int(code, 16) for code in unicodedata.decomposition(unicodedata.normalize("NFC", whole)).split()]
    pairs[pair_count] = Pair(first, second, ord(unicodedata.normalize("NFC", whole)), True)
    pair_count += 1
for piece in PIECES.split():
    pairs[pair_count] = Pair(ord(piece[0]), ord(piece[1]), ord(piece[2]), False)
    pair_count += 1


cdef uint8_t classify_thai(uint32_t code, str category):
    """Lao has the same layout as Thai."""
    cdef int offset = code & 0x7F
    if 0x40 <= offset <= 0x44:
        return LEADING
    if offset in (0x30, 0x32, 0x33):
        return TRAILING
    if code == 0x0EBC:  # an l under its consonant
        return NUKTA
    if category == "Mn":
        return TONE if 0x48 <= offset <= 0x4C else SIGN
    return CONSONANT if category == "Lo" and offset != 0x2F else OUTSIDE


cdef uint8_t classify(uint32_t code) noexcept with gil:
    character, script = chr(code), script_of(code)
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if script == OTHER or category not in ("Lo", "Mn", "Mc"):
        return OUTSIDE
    if script == THAI or script == LAO:
        return classify_thai(code, category)
    if category == "Lo":
        is_vowel = script <= SINHALA and (0x04 <= code & 0x7F <= (0x16 if script == SINHALA else 0x14))
        return VOWEL if is_vowel or "AVAGRAHA" in name or "VOCALIC" in name or name.endswith(" OM") else CONSONANT
    if character in VIRAMAS:
        return VIRAMA
    if character in LEFT_SIGNS:
        return LEFT_SIGN
    if "NUKTA" in name:
        return NUKTA
    return SIGN if "VOWEL" in name or "LENGTH" in name or "YAKASH" in name or script > LAO else BINDU


cdef uint8_t part_of(uint32_t c) noexcept nogil:
    if not may_be_syllabic(c):
        return JOINER if c == ZWJ or c == ZWNJ else OUTSIDE
    if parts[c - FIRST_SYLLABIC] == UNSEEN:
        parts[c - FIRST_SYLLABIC] = classify(c)
    return parts[c - FIRST_SYLLABIC]


cdef uint32_t composed(uint32_t first, uint32_t second, bint from_pieces) noexcept nogil:
    """The one character that two make, or 0."""
    cdef int i
    for i in range(pair_count):
        if pairs[i].first == first and pairs[i].second == second and (from_pieces or pairs[i].is_canonical):
            return pairs[i].whole
    return 0


cdef bint may_follow_in_thai(uint8_t before, uint8_t part, uint32_t previous, uint32_t c) noexcept nogil:
    if part == NUKTA:
        return before == CONSONANT
    if before == NUKTA:
        return True
    if part == SIGN:  # Pali puts a nikhahit on a vowel, and minority languages a dot under one
        return before == CONSONANT or (before == SIGN and (c & 0x7F == 0x4D or previous & 0x7F == 0x3A))
    if part == TONE:
        return before == CONSONANT or before == SIGN
    if before == TRAILING:
        return previous & 0x7F == 0x32 and c & 0x7F == 0x30
    if before == SIGN and script_of(c) == THAI:
        return previous == 0x0E4D and c == 0x0E32
    return before != LEADING


cdef bint may_follow(uint32_t previous, uint32_t c) noexcept nogil:
    """Whether a mark may attach to a character of its own script."""
    cdef uint8_t before = part_of(previous), part = part_of(c)
    cdef Script script = script_of(c)
    if previous == c:
        return composed(c, c, True) != 0
    if script == THAI or script == LAO:
        return may_follow_in_thai(before, part, previous, c)
    if script > LAO or before == CONSONANT or before == NUKTA or composed(previous, c, True):
        return True
    if part == BINDU:
        return before != VIRAMA and (before != BINDU or c & 0x7F > 0x02)
    if part == NUKTA:  # typists often put it after the vowel sign
        return before != VIRAMA
    # Bengali writes অ্যা, and Malayalam shortens a final u with a virama.
    return part == VIRAMA and ((script == BENGALI and before == VOWEL) or previous == 0x0D41)


cdef bint is_shown_alone(const uint32_t* text, Py_ssize_t length, Py_ssize_t at) noexcept nogil:
    """Whether a mark after a space is on show, as in a chart of the alphabet, and not torn from a word."""
    cdef bint goes_on = at + 1 < length and part_of(text[at + 1]) != OUTSIDE
    return not goes_on and (at < 2 or part_of(text[at - 2]) != CONSONANT)


cdef bint is_fault(const uint32_t* text, Py_ssize_t length, Py_ssize_t at) noexcept nogil:
    cdef uint32_t c = text[at]
    cdef uint8_t part = part_of(c)
    cdef Py_ssize_t back = at - 1
    cdef bint is_colon, is_own_sign
    if part == LEADING:  # two of เ are often typed for แ
        return at + 1 < length and part_of(text[at + 1]) != CONSONANT and text[at + 1] != c and text[at + 1] != c"\n"
    if part < NUKTA:
        return False
    if back >= 0 and part_of(text[back]) == JOINER:
        back -= 1
    if back < 0 or text[back] <= c" ":
        return not is_shown_alone(text, length, at)
    if part_of(text[back]) == OUTSIDE:
        # A visarga is often typed for a colon, and Tibetan and Burmese put marks on digits and signs.
        is_colon = part == BINDU and c & 0x7F == 0x03
        is_own_sign = script_of(c) > LAO and script_of(text[back]) == script_of(c)
        return not (is_colon or is_own_sign or text[back] == DOTTED_CIRCLE or text[back] == NO_BREAK_SPACE)
    return script_of(text[back]) != script_of(c) or not may_follow(text[back], c)


def find_faults(const uint32_t[::1] text not None):
    cdef Py_ssize_t at
    return [at for at in range(text.shape[0]) if is_fault(&text[0], text.shape[0], at)]
