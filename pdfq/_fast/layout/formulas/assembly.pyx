# cython: boundscheck=True, nonecheck=True
"""Puts together what is one sign or one word, but several glyphs.

`sign_of` gives the `Sign` of a character. Nodes are in the order drawn, in which the parts of a sign are neighbours.
"""

from pdfq._fast.layout.formulas.nodes cimport (
    ACCENT, BAR, BRACE, GLYPH, LETTER, OPERATOR, PIECE, RADICAL, WORD, Node, centre, centre_on, holding, is_delimiter,
    is_smaller, merged
)
from pdfq._fast.layout.lines.signs cimport are_joined, joined_sign

cdef Py_ssize_t NEARBY_GLYPHS = 12
# In ems.
cdef float LETTER_GAP = 0.11
cdef float DOT_GAP = 0.45
cdef float PIECE_SHIFT = 0.2

# The pieces that tell a tall delimiter, of which the first match counts.
cdef tuple DELIMITERS = (
    ("⎷", "√"), ("√", "√"), ("⎨", "{"), ("⎬", "}"), ("⎧", "{"), ("⎫", "}"), ("⎛", "("), ("⎞", ")"), ("⎡⎣", "["),
    ("⎤⎦", "]"), ("⎡", "⌈"), ("⎤", "⌉"), ("⎣", "⌊"), ("⎦", "⌋"), ("⌠", "∫"), ("↑↓", "↕"), ("↑", "↑"), ("↓", "↓"),
    ("⇑", "⇑"), ("⇓", "⇓"), ("‖", "‖"), ("∥", "‖"), ("", "|"),
)
cdef dict ONE_OVER_ANOTHER = {"∼=": "≅", ".=": "≐", "⇀↽": "⇌", "↼⇁": "⇋"}
cdef dict TIPS = {"╭╯╰╮": "⏞", "╰╮╭╯": "⏟"}
cdef dict DOTS = {".": "…", "·": "⋯", "⋅": "⋯"}
cdef dict INTEGRALS = {"∫∫": "∬", "∬∫": "∭"}


cdef inline bint on_one_baseline(Node a, Node b) noexcept:
    return abs(a.baseline - b.baseline) < 0.05 * a.size and abs(a.size - b.size) < 0.1 * a.size


cdef inline bint may_be_piece(Node node) except -1:
    return node.role in (PIECE, BAR, RADICAL) or node.text in ("↑", "↓", "⇑", "⇓")


cdef bint is_next_piece(Node node, Node last, float top, float bottom) except -1:
    """Bars in two rows of a matrix have a gap between them, and pieces have none."""
    cdef float slack = (0.25 if node.role == PIECE else 0.03) * node.size
    return (
        may_be_piece(node) and abs(node.middle - last.middle) < PIECE_SHIFT * node.size
        and node.top < bottom + slack and node.bottom > top - slack and abs(node.top - last.top) > 0.01 * node.size
    )


cdef Py_ssize_t take_pieces(list nodes, Py_ssize_t first, list result, sign_of) except -1:
    cdef Node node = nodes[first]
    cdef float top = node.top, bottom = node.bottom
    cdef Py_ssize_t stop = first + 1
    while stop < len(nodes) and is_next_piece(nodes[stop], node, top, bottom):
        node, stop = nodes[stop], stop + 1
        top, bottom = min(top, node.top), max(bottom, node.bottom)
    if stop == first + 1:
        return 0
    cdef set pieces = {node.text for node in nodes[first:stop]}
    for telling, whole in DELIMITERS:
        if pieces.issuperset(telling):
            node = merged(nodes[first:stop], sign_of(whole))
            centre_on(node, centre(node))
            result.append(node)
            break
    return stop - first


cdef Py_ssize_t take_dots(list nodes, Py_ssize_t first, list result, sign_of) except -1:
    if first + 2 >= len(nodes):
        return 0
    cdef Node a = nodes[first], b = nodes[first + 1], c = nodes[first + 2], node
    cdef float across = (b.x0 - a.x0) / a.size, down = (b.baseline - a.baseline) / a.size
    if not a.text == b.text == c.text or not -0.05 < across < 0.3 + DOT_GAP or abs(down) > 0.6:
        return 0
    if abs(c.x0 - b.x0 - across * a.size) > 0.1 * a.size or abs(c.baseline - b.baseline - down * a.size) > 0.1 * a.size:
        return 0
    node = merged([c, b, a], sign_of(DOTS[a.text] if abs(down) < 0.1 else "⋮" if across < 0.1 else "⋱"))
    if across >= 0.1 and abs(down) >= 0.1:  # the lowest dot is a little above the baseline
        node.baseline, node.axis = node.baseline + 0.1 * a.size, node.axis + 0.1 * a.size
    result.append(node)
    return 3


cdef Py_ssize_t take_brace(list nodes, Py_ssize_t first, list result, sign_of) except -1:
    """A level brace is four tips with rules between them, or many pieces that touch."""
    cdef Node node = nodes[first]
    cdef str tips = node.text
    cdef Py_ssize_t stop = first + 1
    while stop < len(nodes) and (<Node> nodes[stop]).role == BRACE and tips not in TIPS:
        if tips in "⏞⏟" and (<Node> nodes[stop]).x0 > node.x1:
            break
        node, stop = nodes[stop], stop + 1
        tips += node.text.strip("─⏞⏟")
    if TIPS.get(tips, tips) not in ("⏞", "⏟"):
        return 0
    result.append(merged(nodes[first:stop], sign_of(TIPS.get(tips, tips))))
    return stop - first


cdef str sign_of_pair(Node a, Node b):
    """The sign that two glyphs make, or ""."""
    if len(a.text) != 1 or len(b.text) != 1:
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


cpdef list with_whole_signs(list nodes, sign_of):
    cdef list result = []
    cdef Py_ssize_t i = 0, taken
    cdef Node node, last, whole
    cdef str sign
    while i < len(nodes):
        node, taken = nodes[i], 0
        if may_be_piece(node):
            taken = take_pieces(nodes, i, result, sign_of)
        elif node.role == BRACE:
            taken = take_brace(nodes, i, result, sign_of)
        elif node.text in DOTS:
            taken = take_dots(nodes, i, result, sign_of)
        i += max(taken, 1)
        if taken:
            continue
        last = result[len(result) - 1] if result else None
        if last is None or node.x0 > last.x1 + 0.4 * node.size:
            result.append(node)
        elif last.sign is node.sign and abs(node.x0 - last.x0) + abs(node.baseline - last.baseline) < 0.1 * node.size:
            result[len(result) - 1] = whole = merged([last, node], node.sign)  # drawn twice, for bold
            whole.style = "boldsymbol"
        elif sign := sign_of_pair(last, node):
            result[len(result) - 1] = merged([node, last], sign_of(sign))
        else:
            result.append(node)
    fit_sizes(result)
    return result


cdef void fit_sizes(list nodes) noexcept:
    """Give delimiters and operators the size of the text on their axis. They are scaled, or from a font of one size."""
    cdef Py_ssize_t i
    cdef Node node, other
    cdef float size, largest = 0
    for node in nodes:
        largest = max(largest, 0 if node.sign.stretches else node.size)
    for i in range(len(nodes)):
        node, size = <Node> nodes[i], 0
        if not (node.sizeless or is_delimiter(node) or node.role == OPERATOR):
            continue
        if node.text == "(" and not node.sizeless:
            enlarge_round_stack(nodes, i)
        if node.size > 1.15 * largest > 0:
            node.size = largest
            centre_on(node, centre(node))
        for other in nodes[max(0, i - NEARBY_GLYPHS):i + NEARBY_GLYPHS]:
            if abs(other.axis - node.axis) < 0.07 * other.size and not other.sign.stretches:
                size = max(size, other.size)
        if size and (node.sizeless or size < 0.87 * node.size and not has_own_baseline(node, nodes, i)):
            node.size = size
            centre_on(node, node.axis)


cdef void enlarge_round_stack(list nodes, Py_ssize_t first) noexcept:
    """Brackets in the size of the text are tall ones to a small binomial, which is all that they hold."""
    cdef Node node, opener = <Node> nodes[first]
    cdef Py_ssize_t i
    for i in range(first + 1, min(len(nodes), first + NEARBY_GLYPHS)):
        node = <Node> nodes[i]
        if node.text == ")" and i > first + 2 and abs((<Node> nodes[i - 1]).axis - opener.axis) > 0.15 * opener.size:
            centre_on(opener, opener.axis)
            centre_on(node, node.axis)
        if not is_smaller(node, opener.size):
            return


cdef bint has_own_baseline(Node node, list nodes, Py_ssize_t at) noexcept:
    """Whether a glyph next to it shares its baseline, as it does when the delimiter was not moved to an axis."""
    cdef Node other
    for other in nodes[max(0, at - 1):at + 2]:
        if other is not node and other.baseline == node.baseline and not is_delimiter(other):
            return True
    return False


cdef inline bint goes_on_word(Node node, Node last) except -1:
    return (
        node.kind == GLYPH and node.role == LETTER and node.style == last.style and on_one_baseline(node, last)
        and -2 * LETTER_GAP < (node.x0 - last.x1) / node.size < LETTER_GAP
    )


cdef list with_words(list nodes):
    cdef list result = [], letters
    cdef Py_ssize_t first = 0, stop
    cdef Node node, word
    while first < len(nodes):
        node, stop = nodes[first], first + 1
        if node.kind == GLYPH and node.role == LETTER:
            while stop < len(nodes) and goes_on_word(nodes[stop], nodes[stop - 1]):
                stop += 1
            letters = nodes[first:stop]
            word = holding(WORD, letters, node)
            word.role, word.style, word.text = LETTER, node.style, "".join([node.text for node in letters])
            node = word
        result.append(node)
        first = stop
    return result
