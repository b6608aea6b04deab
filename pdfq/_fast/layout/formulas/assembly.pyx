# cython: boundscheck=True, nonecheck=True
"""Puts together what is one sign or one word, but several glyphs.

`sign_of` gives the `Sign` of a character. Atoms are in the order drawn, in which the parts of a sign are neighbours.
"""

from libc.math cimport INFINITY

from pdfq._fast.layout.formulas.atoms cimport (
    ACCENT, BAR, BRACE, DIGIT, GLYPH, LETTER, OPERATOR, PIECE, RADICAL, RELATION, RULE, SYMBOL, VARIABLE, WORD, Atom,
    centre, centre_on, from_left, holding, is_delimiter, is_smaller, merged
)
from pdfq._fast.layout.lines.signs cimport are_joined, joined_sign

cdef Py_ssize_t NEARBY_GLYPHS = 12
# In ems.
cdef float LETTER_GAP = 0.11
cdef float DOT_GAP = 0.45
cdef float PIECE_SHIFT = 0.2
cdef float FARTHEST_DRIFT = 0.22
cdef float ACCENT_GAP = 0.45
cdef float HYPHEN_HEIGHT = 0.22

# The pieces that tell a tall delimiter, of which the first match counts.
cdef tuple DELIMITERS = (
    ("⎷", "√"), ("√", "√"), ("⎨", "{"), ("⎬", "}"), ("⎧", "{"), ("⎫", "}"), ("⎛", "("), ("⎞", ")"), ("⎡⎣", "["),
    ("⎤⎦", "]"), ("⎡", "⌈"), ("⎤", "⌉"), ("⎣", "⌊"), ("⎦", "⌋"), ("⌠", "∫"), ("↑↓", "↕"), ("↑", "↑"), ("↓", "↓"),
    ("⇑", "⇑"), ("⇓", "⇓"), ("‖", "‖"), ("∥", "‖"), ("", "|"),
)
cdef dict ONE_OVER_ANOTHER = {"∼=": "≅", ".=": "≐", "⇀↽": "⇌", "↼⇁": "⇋"}
cdef dict TIPS = {"╭╯╰╮": "⏞", "╰╮╭╯": "⏟"}
cdef dict DOTS = {".": "…", "·": "⋯", "⋅": "⋯"}
# Signs that are accents when they stand just over a letter.
cdef dict AS_ACCENTS = {"~": "˜", "∼": "˜", "…": "\u20db", ".": "˙", "―": "¯"}
cdef dict AS_OPERATORS = {"Σ": "∑", "Π": "∏"}  # when they are larger than all other letters
cdef dict INTEGRALS = {"∫∫": "∬", "∬∫": "∭"}


cdef inline bint on_one_baseline(Atom a, Atom b) noexcept:
    return abs(a.baseline - b.baseline) < 0.05 * a.size and abs(a.size - b.size) < 0.1 * a.size


cdef inline bint may_be_piece(Atom atom) except -1:
    return atom.role in (PIECE, BAR, RADICAL) or (atom.role == RELATION and atom.text in ("↑", "↓", "⇑", "⇓"))


cdef bint is_between_pieces(list atoms, Py_ssize_t at) except -1:
    """A font need not say what the plain part of a tall bracket is, and repair may take it for a letter."""
    cdef Atom before = atoms[at - 1], atom = atoms[at], after
    for after in atoms[at + 1:at + NEARBY_GLYPHS]:
        if after.text != atom.text or after.x0 != atom.x0:
            return before.x0 == atom.x0 == after.x0 and after.role == PIECE
    return False


cdef bint is_next_piece(Atom atom, Atom last, float top, float bottom) except -1:
    """Bars in two rows of a matrix have a gap between them, and pieces have none."""
    cdef float slack = (0.25 if atom.role == PIECE else 0.03) * atom.size
    if BAR in (atom.role, last.role) and PIECE not in (atom.role, last.role):
        is_within = (atom.top - last.top) * (atom.bottom - last.bottom) < 0
        if is_within or abs(centre(atom) - centre(last)) < 0.1 * atom.size:
            return False  # they stand side by side
    return (
        may_be_piece(atom) and abs(atom.middle - last.middle) < PIECE_SHIFT * atom.size
        and atom.top < bottom + slack and atom.bottom > top - slack and abs(atom.top - last.top) > 0.01 * atom.size
    )


cdef Py_ssize_t take_pieces(list atoms, Py_ssize_t first, list result, sign_of) except -1:
    cdef Atom atom = atoms[first]
    cdef float top = atom.top, bottom = atom.bottom
    cdef Py_ssize_t stop = first + 1
    while stop < len(atoms) and (is_next_piece(atoms[stop], atom, top, bottom) or is_between_pieces(atoms, stop)):
        atom, stop = atoms[stop], stop + 1
        top, bottom = min(top, atom.top), max(bottom, atom.bottom)
    if stop == first + 1:
        return 0
    cdef set pieces = {atom.text for atom in atoms[first:stop]}
    for telling, whole in DELIMITERS:
        if pieces.issuperset(telling):
            atom = merged(atoms[first:stop], sign_of(whole))
            centre_on(atom, centre(atom))
            result.append(atom)
            break
    return stop - first


cdef Py_ssize_t take_dots(list atoms, Py_ssize_t first, list result, sign_of) except -1:
    if first + 2 >= len(atoms):
        return 0
    cdef Atom a = atoms[first], b = atoms[first + 1], c = atoms[first + 2], atom
    cdef float across = (b.x0 - a.x0) / a.size, down = (b.baseline - a.baseline) / a.size
    if not a.text == b.text == c.text or not -0.05 < across < 0.3 + DOT_GAP or abs(down) > 0.6:
        return 0
    if abs(c.x0 - b.x0 - across * a.size) > 0.1 * a.size or abs(c.baseline - b.baseline - down * a.size) > 0.1 * a.size:
        return 0
    atom = merged([c, b, a], sign_of(DOTS[a.text] if abs(down) < 0.1 else "⋮" if across < 0.1 else "⋱"))
    if across >= 0.1 and abs(down) >= 0.1:  # the lowest dot is a little above the baseline
        atom.baseline, atom.axis = atom.baseline + 0.1 * a.size, atom.axis + 0.1 * a.size
    result.append(atom)
    return 3


cdef Py_ssize_t take_rule(list atoms, Py_ssize_t first, list result) except -1:
    """FrameMaker draws a fraction's bar as hyphens that overlap, and troff a root's as overlines."""
    cdef Atom atom, rule = atoms[first], before = result[len(result) - 1] if result else None
    cdef Py_ssize_t stop = first + 1
    cdef float edge = rule.x1
    cdef bint is_of_root = rule.role == ACCENT and before is not None and before.role == RADICAL
    while stop < len(atoms):
        atom = atoms[stop]
        if atom.sign is not rule.sign or atom.baseline != rule.baseline or atom.x0 > edge + 0.15 * atom.size:
            break
        edge, stop = max(edge, atom.x1), stop + 1
    if not (abs(rule.top - before.top) < 0.1 * before.size if is_of_root else rule.role != ACCENT and stop > first + 2):
        return 0
    rule = merged(atoms[first:stop], rule.sign)
    rule.axis = rule.top if is_of_root else rule.baseline - HYPHEN_HEIGHT * rule.size
    rule.top, rule.bottom, rule.baseline = rule.axis - 0.03 * rule.size, rule.axis + 0.03 * rule.size, rule.axis
    rule.kind, rule.role, rule.size = RULE, SYMBOL, 1
    if is_of_root:  # the Symbol font's overline is drawn a root sign's width after its place
        rule.x0, rule.x1 = before.x1, rule.x1 + before.x1 - rule.x0
        rule.middle = (rule.x0 + rule.x1) / 2
    result.append(rule)
    return stop - first


cdef Py_ssize_t take_brace(list atoms, Py_ssize_t first, list result, sign_of) except -1:
    """A level brace is four tips with rules between them, or many pieces that touch."""
    cdef Atom atom = atoms[first]
    cdef str tips = atom.text
    cdef Py_ssize_t stop = first + 1
    while stop < len(atoms) and (<Atom> atoms[stop]).role == BRACE and tips not in TIPS:
        if tips in "⏞⏟" and (<Atom> atoms[stop]).x0 > atom.x1:
            break
        atom, stop = atoms[stop], stop + 1
        tips += atom.text.strip("─⏞⏟")
    if TIPS.get(tips, tips) not in ("⏞", "⏟"):
        return 0
    result.append(merged(atoms[first:stop], sign_of(TIPS.get(tips, tips))))
    return stop - first


cdef str sign_of_pair(Atom a, Atom b):
    """The sign that two glyphs make, or ""."""
    if len(a.text) != 1 or len(b.text) != 1 or (a.role <= DIGIT and b.role <= DIGIT and b.x0 > a.middle):
        return ""
    if a.role == OPERATOR:
        return INTEGRALS.get(a.text + b.text, "") if abs(a.axis - b.axis) < 0.1 * a.size and b.x0 < a.x1 else ""
    if not on_one_baseline(a, b):
        if abs(a.middle - b.middle) < 0.1 * a.size and abs(a.size - b.size) < 0.1 * a.size:
            if 0 < b.baseline - a.baseline < 0.7 * a.size:
                return ONE_OVER_ANOTHER.get(a.text + b.text, "")
        return ""
    if a.text in "¯ħ" and b.text == "h" and b.x0 < a.middle < b.x1:
        return "ℏ"
    if a.text + b.text == ":=" and b.x0 - a.x1 < LETTER_GAP * a.size:
        return "≔"
    if a.role == ACCENT and a.text != "\u0338" or not are_joined(a.x0, a.x1, b.x0, a.size):
        return ""
    cdef Py_UCS4 sign = joined_sign(ord(a.text), ord(b.text))
    if not sign and b.text == "−" and a.text in "−⟵⟼":  # an arrow that stretches has many
        return a.text
    return sign if sign else "⟷" if a.text + b.text == "⟵→" else ""


cdef list in_columns(list pieces):
    """From the left, and each column from the top."""
    cdef Atom piece
    cdef list places = []
    cdef float column = -INFINITY
    for piece in from_left(pieces):
        column = piece.x0 if piece.x0 > column + PIECE_SHIFT * piece.size else column
        places.append((column, piece.top, len(places), piece))
    return [place[3] for place in sorted(places)]


cdef list with_pieces_in_order(list atoms):
    """Equation editors draw a tall bracket's ends before its middle, or take the two brackets in turn."""
    cdef Py_ssize_t stop, first = 0
    for stop in range(len(atoms) + 1):
        if stop == len(atoms) or (<Atom> atoms[stop]).role != PIECE:
            if stop - first > 2:
                atoms = atoms[:first] + in_columns(atoms[first:stop]) + atoms[stop:]
            first = stop + 1
    return atoms


cpdef list with_whole_signs(list atoms, sign_of):
    atoms = with_pieces_in_order(atoms)
    cdef list result = []
    cdef Py_ssize_t i = 0, taken
    cdef Atom atom, last, whole
    cdef str sign
    while i < len(atoms):
        atom, taken = atoms[i], 0
        if may_be_piece(atom):
            taken = take_pieces(atoms, i, result, sign_of)
        elif atom.role == BRACE:
            taken = take_brace(atoms, i, result, sign_of)
        elif atom.role > DIGIT and atom.text in DOTS:
            taken = take_dots(atoms, i, result, sign_of)
        elif atom.role > DIGIT and atom.text in ("-", "‾"):
            taken = take_rule(atoms, i, result)
        i += max(taken, 1)
        if taken:
            continue
        last = result[len(result) - 1] if result else None
        if last is None or atom.x0 > last.x1 + 0.4 * atom.size:
            result.append(atom)
        elif last.sign is atom.sign and abs(atom.x0 - last.x0) + abs(atom.baseline - last.baseline) < 0.1 * atom.size:
            result[len(result) - 1] = whole = merged([last, atom], atom.sign)  # drawn twice, for bold
            whole.style = "boldsymbol"
        elif sign := sign_of_pair(last, atom):
            result[len(result) - 1] = merged([atom, last], sign_of(sign))
        else:
            result.append(atom)
    for i in range(len(result)):
        atom = result[i]
        if atom.sign.is_adrift and not atom.sizeless and atom.role != ACCENT:
            put_on_line(result, i)
        if atom.role in (RELATION, SYMBOL) and atom.text in AS_ACCENTS and is_over_letter(result, i):
            result[i] = merged([atom], sign_of(AS_ACCENTS[atom.text]))
        elif atom.role == VARIABLE and atom.text in AS_OPERATORS and is_enlarged(atom, result):
            result[i] = whole = merged([atom], sign_of(AS_OPERATORS[atom.text]))
            centre_on(whole, centre(whole))
    fit_sizes(result)
    return result


cdef void put_on_line(list atoms, Py_ssize_t at) noexcept:
    """Move a sign to the baseline of the nearest glyph of its size from another font, if that is close."""
    cdef Atom other, atom = <Atom> atoms[at]
    cdef Py_ssize_t step, i
    cdef float shift
    for step in range(2, NEARBY_GLYPHS):
        i = at + step // 2 * (1 if step % 2 else -1)
        other = <Atom> atoms[i] if 0 <= i < len(atoms) else atom
        shift = other.baseline - atom.baseline
        if other.role <= DIGIT and not other.sign.is_adrift and abs(other.size - atom.size) < 0.05 * atom.size:
            if abs(shift) < FARTHEST_DRIFT * atom.size:
                atom.baseline, atom.axis = other.baseline, other.axis
                atom.top, atom.bottom = atom.top + shift, atom.bottom + shift
                return


cdef bint is_enlarged(Atom letter, list atoms) except -1:
    """Whether a letter is far larger than all else, and level with a relation, as its own scripts would not be."""
    cdef Atom atom
    cdef bint has_line = False
    for atom in atoms:
        if atom.role <= RELATION and atom.kind == GLYPH and atom.text not in AS_OPERATORS:
            if atom.size > 0.8 * letter.size:
                return False
            has_line |= atom.role == RELATION and abs(atom.axis - centre(letter)) < 0.15 * letter.size
    return has_line


cdef bint is_over_letter(list atoms, Py_ssize_t at) except -1:
    cdef Atom other, atom = atoms[at]
    cdef Py_ssize_t i
    for i in range(max(at - 1, 0), min(at + 2, len(atoms))):
        other = atoms[i]
        if other.role in (VARIABLE, LETTER) and other.x0 < atom.middle < other.x1 + 0.1 * other.size:
            if -0.3 < (other.top - atom.bottom) / other.size < ACCENT_GAP and atom.size > 0.6 * other.size:
                return True
    return False


cdef void fit_sizes(list atoms) noexcept:
    """Give delimiters and operators the size of the text on their axis. They are scaled, or from a font of one size."""
    cdef Py_ssize_t i
    cdef Atom atom, other
    cdef float size, largest = 0
    for atom in atoms:
        largest = max(largest, 0 if atom.sign.stretches else atom.size)
    for i in range(len(atoms)):
        atom, size = <Atom> atoms[i], 0
        if not (atom.sizeless or is_delimiter(atom) or atom.role == OPERATOR):
            continue
        if atom.text == "(" and not atom.sizeless:
            enlarge_round_stack(atoms, i)
        if atom.size > 1.15 * largest > 0:
            atom.size = largest
            centre_on(atom, centre(atom))
        for other in atoms[max(0, i - NEARBY_GLYPHS):i + NEARBY_GLYPHS]:
            if abs(other.axis - atom.axis) < 0.07 * other.size and not other.sign.stretches:
                size = max(size, other.size)
        if size and (atom.sizeless or size < 0.87 * atom.size and not has_own_baseline(atom, atoms, i)):
            atom.size = size
            centre_on(atom, atom.axis)


cdef void enlarge_round_stack(list atoms, Py_ssize_t first) noexcept:
    """Brackets in the size of the text are tall ones to a small binomial, which is all that they hold."""
    cdef Atom atom, opener = <Atom> atoms[first]
    cdef Py_ssize_t i
    for i in range(first + 1, min(len(atoms), first + NEARBY_GLYPHS)):
        atom = <Atom> atoms[i]
        if atom.text == ")" and i > first + 2 and abs((<Atom> atoms[i - 1]).axis - opener.axis) > 0.15 * opener.size:
            centre_on(opener, opener.axis)
            centre_on(atom, atom.axis)
        if not is_smaller(atom, opener.size):
            return


cdef bint has_own_baseline(Atom atom, list atoms, Py_ssize_t at) noexcept:
    """Whether a glyph next to it shares its baseline, as it does when the delimiter was not moved to an axis."""
    cdef Atom other
    for other in atoms[max(0, at - 1):at + 2]:
        if other is not atom and other.baseline == atom.baseline and not is_delimiter(other):
            return True
    return False


cdef inline bint goes_on_word(Atom atom, Atom last) except -1:
    return (
        atom.kind == GLYPH and atom.role == LETTER and atom.style == last.style and on_one_baseline(atom, last)
        and -2 * LETTER_GAP < (atom.x0 - last.x1) / atom.size < LETTER_GAP
    )


cdef list with_words(list atoms):
    cdef list result = [], letters
    cdef Py_ssize_t first = 0, stop
    cdef Atom atom, word
    while first < len(atoms):
        atom, stop = atoms[first], first + 1
        if atom.kind == GLYPH and atom.role == LETTER:
            while stop < len(atoms) and goes_on_word(atoms[stop], atoms[stop - 1]):
                stop += 1
            letters = atoms[first:stop]
            word = holding(WORD, letters, atom)
            word.role, word.style, word.text = LETTER, atom.style, "".join([atom.text for atom in letters])
            atom = word
        result.append(atom)
        first = stop
    return result
