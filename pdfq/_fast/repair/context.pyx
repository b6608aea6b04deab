"""Classifies a font's glyphs together: its proportions, scripts and digit widths say much that one outline cannot."""

cimport cython
cimport numpy as cnp
from libc.math cimport fabs, fabsf, log, pow

from pdfq.repair.audit import alphabet, support
from pdfq.repair.audit.alphabet import FOREIGN, IDEOGRAPH, RARE_SIGN, SYMBOL
from pdfq.repair.audit.network import network

cdef struct InkBox:
    float left, bottom, right, top

cdef tuple SHAPES = alphabet.SHAPES
cdef dict INDEX = alphabet.INDEX
cdef frozenset UNNAMED = frozenset(alphabet.UNNAMED)
cdef double NEGLIGIBLE = support.NEGLIGIBLE

# Letters that show a font's proportions, and the proportions that the classifier expects.
cdef frozenset SHORT_LETTERS = frozenset("aemnruяαεπσ"), TALL_LETTERS = frozenset("bdhkABDEFGHLMNRT2468бБДЛЯδλΔΣ")
cdef double X_HEIGHT = 0.48, TALL_HEIGHT = 0.69
cdef frozenset SMALL_CAPITALS = frozenset(alphabet.SMALL_CAPITALS.values())
cdef frozenset ASCENDING = frozenset("bdhk"), FLAT_CAPITALS = frozenset("BDEFHLPRT"), STEMS = frozenset("ilI")
cdef frozenset PLAIN_DIGITS = frozenset("23456789")
cdef double ODD_SCALE = 1.5
cdef double CLEARER = 0.1  # nats a glyph: a font of `s c o v w` is as clear at any size, and is left at its own
cdef int ENOUGH_GLYPHS = 5
# A glyph as sure as this is not classified again, unless its shape turns on its size.
cdef double UNMISTAKABLE = 0.999
cdef frozenset SIZED_ALIKE = frozenset("cCoO0sSvVwWxXzZ")
cdef double LARGE_BOTTOM = -0.2, LARGE_TOP = 0.72  # a large operator on the axis of its line reaches past both

# Odds.
cdef double ABSENT_SCRIPT = 0.003  # of a letter from a script that the font shows no other sign of
cdef double SYMBOL_AMONG_LETTERS = 0.2
cdef double MISFIT = 0.05  # of a shape whose width or depth is not what it would be in this font

cdef double SAME_HEIGHT = 0.015
cdef double WIDER = 1.08
cdef double LEANING = 1.6

cdef enum:
    SCRIPT_COUNT = 7

cdef tuple SCRIPTS = ("LATIN", "GREEK", "CYRILLIC", "HEBREW", "ARABIC", alphabet.EAST_ASIAN, FOREIGN)
cdef list SCRIPTS_OF_SHAPE = [None] * len(SHAPES)
_SCRIPTS_OF_UNNAMED = {FOREIGN: (FOREIGN,), IDEOGRAPH: (alphabet.EAST_ASIAN,), SYMBOL: (), RARE_SIGN: ()}


@cython.final
cdef class Chances:
    cdef double *find(self, str shape) except? NULL:
        cdef int wanted = INDEX[shape], i
        for i in range(self.count):
            if self.shapes[i] == wanted:
                return &self.values[i]
        return NULL

    cpdef double of(self, str shape) except -1:
        cdef double *value = self.find(shape)
        return value[0] if value else 0

    cdef void sort(self) noexcept:
        """The likeliest first. Ties keep their order."""
        cdef int i
        for i in range(1, self.count):
            while i and self.values[i - 1] < self.values[i]:
                self.shapes[i - 1], self.shapes[i] = self.shapes[i], self.shapes[i - 1]
                self.values[i - 1], self.values[i] = self.values[i], self.values[i - 1]
                i -= 1


cdef float *table_of(cnp.ndarray array, Py_ssize_t columns) except NULL:
    if array is None or array.ndim != 2 or array.shape[1] != columns:
        raise ValueError(f"expected an array with {columns} columns")
    if cnp.PyArray_TYPE(array) != cnp.NPY_FLOAT32 or not cnp.PyArray_ISCARRAY_RO(array):
        raise TypeError("expected a contiguous array of 32-bit floats")
    return <float *>cnp.PyArray_DATA(array)


cdef inline InkBox *extents_of(boxes) except NULL:
    return <InkBox *>table_of(boxes, 4)


def classify(features, list known not None, boxes, list widths not None):
    cdef Py_ssize_t count = len(features), i
    if not 0 < count or not count + len(known) == len(boxes) == len(widths):
        raise ValueError("each glyph needs a box and a width")
    cdef Chances glyph
    cdef list chances, others
    alone, chances = by_outline(features, boxes[:count])
    if len(boxes) >= ENOUGH_GLYPHS and (placed := roughly_placed(boxes)) is not None:
        # Large brackets and operators are meant to be oddly placed, so the network says which placing suits.
        rows, others = by_outline(features, placed[:count])
        if clarity(others) > clarity(chances) + CLEARER:
            alone, chances, boxes = rows, others, placed
    cdef list shapes = [SHAPES[glyph.shapes[0]] for glyph in chances] + known
    unsure = [i for i, glyph in enumerate(chances) if glyph.values[0] < UNMISTAKABLE or shapes[i] in SIZED_ALIKE]
    if unsure and (usual := in_usual_proportions(boxes, shapes)) is not None:
        alone[unsure], others = by_outline(features.take(unsure, 0), usual.take(unsure, 0))
        for i, glyph in zip(unsure, others):
            chances[i] = glyph

    cdef InkBox *extents = extents_of(boxes)
    if large := [i for i in unsure if extents[i].bottom < LARGE_BOTTOM and extents[i].top > LARGE_TOP]:
        # TeX's large signs are known as they hang from their baseline, but a bitmap is placed where it is drawn.
        rows, others = by_outline(features.take(large, 0), hung(boxes.take(large, 0)))
        for i, row, glyph in zip(large, rows, others):
            if clarity([glyph]) > clarity([chances[i]]) + CLEARER:
                alone[i], chances[i] = row, glyph

    if len(boxes) >= ENOUGH_GLYPHS:
        weigh_by_script(chances, known)
    weigh_by_width(chances, shapes, widths)
    for i, glyph in enumerate(chances):
        weigh_stem(glyph, i, shapes, extents, widths)
        normalise(glyph)
    return alone, chances


def inked_in(boxes):
    cdef InkBox *extents = extents_of(boxes)
    cdef Py_ssize_t i
    return [i for i in range(len(boxes)) if extents[i].right > extents[i].left]


def is_upside_down(boxes):
    cdef InkBox *extents = extents_of(boxes)
    cdef Py_ssize_t i, hanging = 0
    cdef list bottoms = []
    for i in inked_in(boxes):
        hanging += fabs(extents[i].top) < 0.03 * -extents[i].bottom
        bottoms.append(extents[i].bottom)
    return len(bottoms) >= ENOUGH_GLYPHS and 2 * hanging > len(bottoms) and middle(bottoms) > -0.9


cdef tuple by_outline(features, boxes):
    alone = network("thorough").probabilities(features, boxes)
    cdef const float *rows = table_of(alone, len(SHAPES))
    cdef Py_ssize_t i
    return alone, [likeliest(rows + i * len(SHAPES)) for i in range(len(alone))]


cdef Chances likeliest(const float *row):
    cdef Chances glyph = Chances.__new__(Chances)
    cdef float least = NEGLIGIBLE
    cdef int shape, place
    for shape in range(len(SHAPES)):
        if row[shape] > least:
            place = glyph.count
            while place and glyph.values[place - 1] < row[shape]:
                glyph.shapes[place], glyph.values[place] = glyph.shapes[place - 1], glyph.values[place - 1]
                place -= 1
            glyph.shapes[place], glyph.values[place], glyph.count = shape, row[shape], min(glyph.count + 1, MOST_SHAPES)
    return glyph


cdef void normalise(Chances glyph) noexcept:
    cdef double total = 0
    cdef int i
    for i in range(glyph.count):
        total += glyph.values[i]
    for i in range(glyph.count):
        glyph.values[i] /= total


cdef double clarity(list chances):
    """The mean log of the chance of the likeliest shape that has a name."""
    cdef double total = 0
    cdef Chances glyph
    cdef int i
    for glyph in chances:
        i = 0
        while i < glyph.count and SHAPES[glyph.shapes[i]] in UNNAMED:
            i += 1
        total += log(glyph.values[i] if i < glyph.count else NEGLIGIBLE)
    return total / len(chances)


cdef double middle(list values):
    values.sort()
    return values[len(values) // 2]


cdef list tops_of(frozenset kind, list shapes, const InkBox *extents):
    cdef Py_ssize_t i
    return [extents[i].top for i in range(len(shapes)) if shapes[i] in kind]


cdef moved(boxes, float floor, float scale):
    """A copy, lowered by `floor` and then enlarged."""
    boxes = boxes.copy()
    cdef InkBox *box
    for box in extents_of(boxes)[:len(boxes)]:
        box[0] = InkBox(box.left * scale, (box.bottom - floor) * scale, box.right * scale, (box.top - floor) * scale)
    return boxes


cdef hung(boxes):
    cdef InkBox *box
    for box in extents_of(boxes)[:len(boxes)]:
        box.bottom, box.top = box.bottom - box.top, 0
    return boxes


cdef roughly_placed(boxes):
    """Some fonts have their baseline far from zero, or an em that is far from the size of their letters. Else None."""
    cdef InkBox *extents = extents_of(boxes)
    cdef Py_ssize_t i, count = len(boxes), level = 0
    cdef float floor = middle([extents[i].bottom for i in range(count)])
    cdef double height = middle([<double>extents[i].top - extents[i].bottom for i in range(count)])
    cdef double tallest = sorted([extents[i].top for i in range(count)])[count * 9 // 10]
    for i in range(count):
        level += fabsf(extents[i].bottom - floor) < <float>(0.04 * height)
    cdef bint is_lifted = not -0.25 * height < floor < 0.06 * height and 2 * level > count
    tallest -= floor * is_lifted
    cdef bint is_odd_size = tallest > 0 and not 1 / ODD_SCALE < tallest / TALL_HEIGHT < ODD_SCALE
    if is_lifted or is_odd_size:
        return moved(boxes, floor * is_lifted, TALL_HEIGHT / tallest if is_odd_size else 1)


cdef in_usual_proportions(boxes, list shapes):
    """The boxes with the usual x-height and capitals, which settles `c C` and `o O`. None if that cannot be told."""
    cdef InkBox *box = extents_of(boxes)
    cdef list low = tops_of(SHORT_LETTERS, shapes, box), tall = tops_of(TALL_LETTERS, shapes, box), small
    cdef double scale, x_height, rise
    if len(low) >= 2 and len(tall) >= 2 and 0 < middle(low) < 0.9 * middle(tall):
        scale = TALL_HEIGHT / middle(tall)
        boxes, x_height = moved(boxes, 0, scale), middle(low) * scale
        for box in extents_of(boxes)[:len(boxes)]:
            # A top at the x-height moves the whole way, and one on the baseline or at a capital's height not at all.
            rise = min(box.top / x_height, (TALL_HEIGHT - box.top) / (TALL_HEIGHT - x_height))
            if rise > 0 and box.bottom < <float>(x_height / 4):
                box.top = box.top + rise * (X_HEIGHT - x_height)
        return boxes
    if not low and (small := tops_of(SMALL_CAPITALS, shapes, box)) and middle(small) > 0.9 * max(tall + [0.1]):
        # Small capitals with nothing larger beside them are capitals.
        return moved(boxes, 0, TALL_HEIGHT / middle(small))


cdef int lessen(Chances glyph, shapes, double odds=MISFIT) except -1:
    cdef double *value
    for shape in shapes:
        if value := glyph.find(shape):
            value[0] *= odds
    return 0


cdef int weigh_by_width(list chances, list shapes, list widths) except -1:
    """Where the plain digits are equally wide, so are 0 and 1, and their look-alikes seldom are."""
    cdef Py_ssize_t i
    cdef list digits = [widths[i] for i in range(len(shapes)) if shapes[i] in PLAIN_DIGITS]
    if len(digits) >= 3 and digits.count(digits[0]) == len(digits):
        monospace = widths.count(digits[0]) > 0.8 * len(widths) and len(widths) >= 20
        for i in range(len(chances)):
            lessen(chances[i], "01" if widths[i] != digits[0] else "" if monospace else "OIlЗ")
    return 0


cdef int weigh_stem(Chances glyph, Py_ssize_t own, list shapes, const InkBox *extents, list widths) except -1:
    """`own` is the glyph's place in the lists."""
    cdef double top = extents[own].top, width = <double>extents[own].right - extents[own].left
    cdef Py_ssize_t i
    # A vertical bar hangs below the baseline. One that stands on it is a letter, or a 1.
    if glyph.find("|") and fabs(extents[own].bottom) < 0.03 * top:
        if not glyph.find("I"):
            glyph.shapes[glyph.count], glyph.values[glyph.count], glyph.count = INDEX["I"], 0, glyph.count + 1
        glyph.find("I")[0] += glyph.of("|")
        lessen(glyph, "|")
    if shapes[own] in ("l", "I"):
        # A sans-serif l is as tall as a b and as wide as an i. An I is as tall as an E, and often wider.
        for letter, others, rival in (("l", ASCENDING, "I"), ("I", FLAT_CAPITALS, "l")):
            heights, is_bare = tops_of(others, shapes, extents), glyph.of(rival) > MISFIT * glyph.of(letter)
            if is_bare and heights and fabs(top - middle(heights)) > SAME_HEIGHT * top:
                lessen(glyph, letter)
        if "i" in shapes and widths[own] > WIDER * widths[shapes.index("i")]:
            lessen(glyph, "l")
    if glyph.of("/") > MISFIT:
        # A stroke that leans much further than the font's own stems is no I.
        stems = [<double>extents[i].right - extents[i].left for i in range(len(shapes)) if shapes[i] in STEMS]
        if stems and width > LEANING * min(stems):
            lessen(glyph, "Il", pow(MISFIT, 3))
    return 0


cdef int scripts_of(int shape) except -1:
    """A bit for each of SCRIPTS that the shape may be a letter of."""
    if SCRIPTS_OF_SHAPE[shape] is None:
        name = SHAPES[shape]
        own = _SCRIPTS_OF_UNNAMED[name] if name in UNNAMED else set(map(alphabet.script_of, alphabet.readings(name)))
        SCRIPTS_OF_SHAPE[shape] = sum([1 << SCRIPTS.index(script) for script in own if script])
    return SCRIPTS_OF_SHAPE[shape]


cdef int weigh_by_script(list chances, list known) except -1:
    cdef list shown = [scripts_of(INDEX[shape]) for shape in known]
    cdef Chances glyph
    cdef double odds[SCRIPT_COUNT]
    cdef double share
    cdef int i, script, scripts, letters, all_letters = 0, present = 1
    for glyph in chances:
        scripts, share = scripts_of(glyph.shapes[0]), 0
        for i in range(glyph.count):
            share += glyph.values[i] * (scripts_of(glyph.shapes[i]) == scripts)
        if share > 0.9:
            shown.append(scripts)
    for script in range(SCRIPT_COUNT):
        letters = shown.count(1 << script)
        all_letters, present = all_letters + letters, present | (letters > 0) << script
        # One letter may be a mistake, and three are not. Latin turns up among all scripts, and Greek in formulae.
        odds[script] = pow(ABSENT_SCRIPT, (1 - min(letters, 3) / 3.0) * (0.25 if script < 2 else 1))
    for glyph in chances:
        for i in range(glyph.count):
            # A sign is as likely as Latin, or as any script that the font has.
            scripts, share = scripts_of(glyph.shapes[i]) or present, 0
            for script in range(SCRIPT_COUNT):
                share = max(share, odds[script] * (scripts >> script & 1))
            glyph.values[i] *= share
        if all_letters >= ENOUGH_GLYPHS:
            lessen(glyph, (SYMBOL,), SYMBOL_AMONG_LETTERS)
    return 0
