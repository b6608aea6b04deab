# cython: boundscheck=True, nonecheck=True
"""Writes a parsed formula as LaTeX.

A glyph is written as its sign's `latex`, and a word holds only letters, so the PDF's text never becomes a command.
"""

from pdfq.lexicon import FUNCTION_NAMES, FUNCTIONS_WITH_LIMITS

from pdfq._fast.layout.formulas.nodes cimport (
    ARRAY, BAR, BINARY, CLOSER, DECORATED, DIGIT, FRACTION, GLYPH, LIMITS, OPENER, OPERATOR, PUNCTUATION,
    RELATION, ROOT, SCRIPTS, WORD, Node, base_of, gap_between, is_binomial, is_delimiter, is_infix
)

# In ems.
cdef float THIN_SPACE = 0.14
cdef float WORD_SPACE = 0.21
cdef float QUAD = 0.8

cdef dict MATRICES = {"()": "pmatrix", "[]": "bmatrix", "{}": "Bmatrix", "||": "vmatrix", "‖‖": "Vmatrix", "{": "cases"}
cdef dict LARGE = {"∪": r"\bigcup", "∩": r"\bigcap", "∧": r"\bigwedge", "∨": r"\bigvee", "⊕": r"\bigoplus",
                   "⊗": r"\bigotimes", "⊙": r"\bigodot", "⊎": r"\biguplus", "⊔": r"\bigsqcup"}
# Signs that have another name when there is space on both sides.
cdef dict SPACED = {"|": r"\mid", r"\|": r"\parallel", r"\backslash": r"\setminus", r"\bot": r"\perp"}
cdef dict TEXT_STYLES = {"mathrm": "text", "mathbf": "textbf", "mathsf": "textsf", "mathtt": "texttt"}
cdef dict LONG_ARROWS = {"⟶": r"\xrightarrow", "⟵": r"\xleftarrow"}
cdef tuple SIZES = ((1.5, r"\big"), (2.1, r"\Big"), (2.7, r"\bigg"), (float("inf"), r"\Bigg"))


cdef inline bint is_function(Node node) except -1:
    return node.kind == WORD and node.style in ("mathrm", "mathsf") and node.text in FUNCTION_NAMES


cdef inline bint is_text(Node node) except -1:
    return node.kind == WORD and not is_function(node)


cdef str delimiter_size(Node node):
    for height, command in SIZES:
        if node.bottom - node.top < height * node.size:
            return command


cdef dict pair_delimiters(list line):
    """The command that goes before each enlarged delimiter."""
    cdef dict commands = {}
    cdef list waiting = []
    cdef Node node, opener
    cdef Py_ssize_t at
    for node in line:
        node = base_of(node)
        if not (is_delimiter(node) and node.sizeless):
            continue
        commands[node] = delimiter_size(node)
        for at in range(len(waiting) - 1 if node.role != OPENER else -1, -1, -1):
            opener = waiting[at]
            if abs(opener.top - node.top) < 0.15 * node.size and (opener.role == BAR) == (node.role == BAR):
                commands[opener], commands[node] = r"\left", r"\right"
                del waiting[at:]
                break
        else:
            if node.role != CLOSER:
                waiting.append(node)
    return commands


cdef str styled(str latex, str style):
    return f"\\{style}{{{latex}}}" if style else latex


cdef str word_of(Node word, Node following):
    if is_function(word):
        return r"\operatorname{mod}" if word.text == "mod" else "\\" + word.text
    if word.style not in TEXT_STYLES or (word.text.isascii() and (len(word.text) == 1 or word.style != "mathrm")):
        return styled(word.text if word.text.isascii() else styled(word.text, "text"), word.style)
    if word.text.isascii() and following is not None and following.role == OPENER:
        return styled(word.text, "operatorname")
    return styled(word.text, TEXT_STYLES[word.style])


cdef str scripts_of(list below, list above, float leading):
    cdef Node node
    cdef str lower = f"_{{{written(below, leading, True)}}}" if below else ""
    if above and all([node.text in ("′", "″", "‴") and node.kind == GLYPH for node in above]):
        return "".join(["'" * (1 + "′″‴".index(node.text)) for node in above]) + lower
    return f"{lower}^{{{written(above, leading, True)}}}" if above else lower


cdef str limit_of(list line, float leading):
    cdef Node node = line[0] if len(line) == 1 else None
    if node is not None and node.kind == ARRAY and node.opener is None and node.closer is None:
        return f"\\substack{{{rows_of(node, leading, True)}}}"
    return written(line, leading, True)


cdef str limits_of(Node node, float leading):
    cdef Node base = node.parts[0][0]
    cdef str below = limit_of(node.parts[1], leading), above = limit_of(node.parts[2], leading)
    cdef str latex = written(node.parts[0], leading, False)
    cdef Node word
    cdef str name = "".join([word.text for word in node.parts[0]]) if base.kind == WORD else ""
    if base.role == OPERATOR or name in FUNCTIONS_WITH_LIMITS:
        latex = "\\" + name if name else latex + r"\limits" * latex.endswith("int")
        return latex + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")
    if base.text in LONG_ARROWS:
        return LONG_ARROWS[base.text] + (f"[{{{below}}}]" if below else "") + f"{{{above}}}"
    if below:
        latex = f"\\underset{{{below}}}{{{latex}}}"
    return f"\\overset{{{above}}}{{{latex}}}" if above else latex


cdef str rows_of(Node array, float leading, bint compact):
    cdef list cells = [written(cell, leading, compact) for cell in array.parts], rows = []
    cdef Py_ssize_t at
    for at in range(0, len(cells), array.columns):
        row = " & ".join(cells[at:at + array.columns]).strip()
        rows.append("{}" + row if row.startswith("[") else row)  # or it would be read as the height of a row
    return r" \\ ".join(rows)


cdef str array_of(Node array, float leading):
    cdef Node node
    cdef str delimiters = "".join([node.text for node in (array.opener, array.closer) if node is not None])
    if is_binomial(array, leading):
        return f"\\binom{{{written(array.parts[0], leading, False)}}}{{{written(array.parts[1], leading, False)}}}"
    cdef str environment = array.latex or MATRICES.get(delimiters, "")
    cdef bint is_named = bool(environment) and not array.style and not (environment == "cases" and array.columns > 2)
    if not is_named:
        environment = "smallmatrix" if array.style else "matrix"
    cdef str latex = f"\\begin{{{environment}}} {rows_of(array, leading, False)} \\end{{{environment}}}"
    if is_named or not delimiters:
        return latex
    return f"\\left{'.' if array.opener is None else array.opener.latex} {latex} " + (
        f"\\right{'.' if array.closer is None else array.closer.latex}"
    )


cdef str node_of(Node node, Node following, dict sizes, float leading, bint compact):
    cdef list parts = node.parts
    if node.kind == GLYPH:
        if node.role == OPERATOR:
            return LARGE.get(node.text, node.latex)
        return sizes[node] + node.latex if node in sizes else styled(node.latex, node.style)
    if node.kind == WORD:
        return word_of(node, following)
    if node.kind == SCRIPTS:
        base = node_of(parts[0][0], following, sizes, leading, compact) if parts[0] else "{}"
        if parts[0] and (<Node> parts[0][0]).kind in (SCRIPTS, LIMITS):
            base = f"{{{base}}}"
        return base + scripts_of(parts[1], parts[2], leading)
    if node.kind == FRACTION:
        return f"\\frac{{{written(parts[0], leading, compact)}}}{{{written(parts[1], leading, compact)}}}"
    if node.kind == ROOT:
        index = written(parts[1], leading, True)
        index = f"[{{{index}}}]" if "]" in index else f"[{index}]" if index else ""
        return f"\\sqrt{index}{{{written(parts[0], leading, compact)}}}"
    if node.kind == DECORATED:
        return styled(written(parts[0], leading, compact), node.latex)
    return limits_of(node, leading) if node.kind == LIMITS else array_of(node, leading)


cdef bint has_own_space(Node node) except -1:
    """Whether TeX puts some space beside it in any case."""
    node = base_of(node)
    return node.role in (BINARY, RELATION, OPERATOR) or node.sizeless or node.kind == LIMITS or is_function(node)


cdef str space_between(Node before, Node node):
    cdef float gap = gap_between(before, node)
    if gap < THIN_SPACE:
        return ""
    if gap > QUAD:
        return r"\qquad" if gap > 1 + QUAD else r"\quad"
    if has_own_space(before) or has_own_space(node) or before.role == PUNCTUATION or BAR in (before.role, node.role):
        return "\\ " if gap > 2 * WORD_SPACE and (is_text(before) or is_text(node)) else ""
    if before.text in ("…", "⋯") or node.text in ("…", "⋯") or (node.text in ("f", "j") and gap < WORD_SPACE):
        return ""
    # A slanted capital or an f has some room after it anyway.
    if before.kind in (GLYPH, DECORATED) and not (before.role == DIGIT or before.text.islower()) or before.text == "f":
        return "\\ " if gap > 2 * WORD_SPACE or (gap > WORD_SPACE and is_text(node)) else ""
    return "\\ " if gap > WORD_SPACE + 0.03 or (gap > WORD_SPACE and (is_text(before) or is_text(node))) else r"\,"


cdef Py_ssize_t phrase_end(list line, Py_ssize_t first) except -1:
    """Where the words that start at `first`, with spaces between them, end."""
    cdef Py_ssize_t stop = first + 1
    cdef Node node, before = line[first]
    while stop < len(line) and is_text(before) and before.style in TEXT_STYLES:
        node = line[stop]
        if not (is_text(node) and node.style == before.style and THIN_SPACE < gap_between(before, node) < QUAD):
            break
        before, stop = node, stop + 1
    return stop


cdef str written(list line, float leading, bint compact):
    """A line of nodes. One that is `compact` has no spaces round its operators."""
    cdef dict sizes = pair_delimiters(line)
    cdef list pieces = []
    cdef Py_ssize_t at = 0, stop
    cdef Node node, word, before = None, following
    cdef str latex, space
    cdef bint spaced
    while at < len(line):
        node, stop = line[at], phrase_end(line, at)
        following = line[stop] if stop < len(line) else None
        if stop > at + 1:
            latex = styled(" ".join([word.text for word in line[at:stop]]), TEXT_STYLES[node.style])
        else:
            latex = node_of(node, following, sizes, leading, compact)
        spaced = not compact and is_infix(node, before)
        if latex in SPACED and before is not None and following is not None:
            if min(gap_between(before, node), gap_between(node, following)) > THIN_SPACE + 0.05:
                latex, spaced = SPACED[latex], True
        elif latex == r"\bot" and compact:
            latex = r"\perp"
        if before is not None and (space := space_between(before, node)):
            add(pieces, space, True)
        add(pieces, latex, spaced)
        if node.role == PUNCTUATION and following is not None and gap_between(node, following) > THIN_SPACE:
            pieces.append(" ")
        before, at = line[stop - 1], stop
    return "".join(pieces).strip()


cdef int add(list pieces, str latex, bint spaced) except -1:
    cdef str last = pieces[len(pieces) - 1] if pieces else " "
    cdef Py_UCS4 end = last[len(last) - 1], start = latex[0]
    # A command must not run into a letter, and brackets must not make a Markdown link.
    cdef bint would_join = (end.isalpha() and len(last) > 1 and start.isalnum()) or (end == "]" and start in "([")
    if end != " " and (spaced or would_join):
        pieces.append(" ")
    pieces.append(latex)
    if spaced and not latex.endswith(" "):
        pieces.append(" ")
    return 0


def latex_of(list line not None, float leading):
    """`leading` is the distance between the page's lines, which the rows of a matrix share."""
    # With a space after it, a less-than sign opens no HTML tag.
    return written(line, leading, False).replace("< ", "<").replace("<", "< ")
