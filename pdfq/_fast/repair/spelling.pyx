"""Spells words, which are tuples of glyph numbers, and looks at what stands beside a glyph in them."""

cimport cython

cdef enum:
    SHARES = 10


cdef inline bint runs_leftwards(str text):
    cdef Py_UCS4 first = text[0] if text else 0
    return 0x5D0 <= first < 0x700 or 0xFB1D <= first <= 0xFEFC and first.isalpha()


cpdef str spell(tuple word, texts):
    cdef list parts = [texts[number] for number in word]
    for part in parts:
        if runs_leftwards(part):
            parts.reverse()
            break
    return "".join(parts)


def spell_all(list words not None, texts):
    return " ".join([spell(word, texts) for word in words])


def commonest(texts, kinds):
    cdef dict counts = {}
    cdef Py_ssize_t most = 0
    for text in texts:
        if kind := kinds[text]:
            counts[kind] = counts.get(kind, 0) + 1
    best = ""
    for kind, count in counts.items():
        if count > most:
            best, most = kind, count
    return best


@cython.boundscheck(True)
def others_in(list words not None, Py_ssize_t number, list texts not None):
    return [texts[other] for word in words for other in <tuple?>word if other != number]


@cython.boundscheck(True)
cdef Py_UCS4 initial(tuple word, Py_ssize_t place, list texts) except? 0:
    cdef str text = texts[word[place]] if 0 <= place < len(word) else ""
    return text[0] if text else 0


@cython.boundscheck(True)
def neighbour_shares(list words not None, Py_ssize_t number, list texts not None, list fonts not None):
    cdef Py_ssize_t[SHARES] counts = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    cdef Py_ssize_t place, letters, own, i
    cdef Py_UCS4 before, after
    cdef bint goes_on
    cdef tuple word
    for word in words:
        place = word.index(number)
        before, after = initial(word, place - 1, texts), initial(word, place + 1, texts)
        letters = before.isalpha() + after.isalpha()
        own = before.isalpha() and fonts[word[place - 1]] == fonts[number]
        own += after.isalpha() and fonts[word[place + 1]] == fonts[number]
        goes_on = initial(word, place + 2, texts).isalpha()
        counts[0] += own > 0
        counts[1] += own < letters
        counts[2] += letters == 2
        counts[3] += len(word) == 1
        counts[4] += before.isdigit()
        counts[5] += after.isdigit()
        counts[6] += place + 1 < len(word) and word[place + 1] == number
        counts[7] += letters == 2 and goes_on and initial(word, place - 2, texts).isalpha()
        counts[8] += before.isdigit() or (after in "CF" and not goes_on)
        counts[9] += before in "([{" or after in ")]},"
    return [counts[i] / <double>max(len(words), 1) for i in range(SHARES)]
