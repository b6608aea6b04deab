# cython: boundscheck=True, nonecheck=True
"""Writes a parsed formula as LaTeX.

A glyph is written as its sign's `latex`, and a word holds only letters, so the PDF's text never becomes a command.
"""

from pdfq.lexicon import FUNCTION_NAMES, FUNCTIONS_WITH_LIMITS

from pdfq._fast.layout.formulas.atoms cimport (
    ARRAY, BAR, BINARY, CLOSER, DECORATED, DIGIT, FRACTION, GLYPH, LIMITS, OPENER, OPERATOR, PUNCTUATION,
    RELATION, ROOT, SCRIPTS, WORD, Atom, base_of, gap_between, is_binomial, is_delimiter, is_infix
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


cdef inline bint is_function(Atom atom) except -1:
    return atom.kind == WORD and atom.style in ("mathrm", "mathsf") and atom.text in FUNCTION_NAMES


cdef inline bint is_text(Atom atom) except -1:
    return atom.kind == WORD and not is_function(atom)


cdef str delimiter_size(Atom atom):
    for height, command in SIZES:
        if atom.bottom - atom.top < height * atom.size:
            return command


cdef dict pair_delimiters(list line):
    """The command that goes before each enlarged delimiter."""
    cdef dict commands = {}
    cdef list waiting = []
    cdef Atom atom, opener
    cdef Py_ssize_t at
    for atom in line:
        has_scripts, atom = atom.kind == SCRIPTS, base_of(atom)
        if not (is_delimiter(atom) and atom.sizeless):
            continue
        commands[atom] = delimiter_size(atom)
        for at in range(len(waiting) - 1 if atom.role != OPENER else -1, -1, -1):
            opener = waiting[at]
            if abs(opener.top - atom.top) < 0.15 * atom.size and (opener.role == BAR) == (atom.role == BAR):
                commands[opener], commands[atom] = r"\left", r"\right"
                del waiting[at:]
                break
        else:
            if atom.role != CLOSER and not has_scripts:
                waiting.append(atom)
    return commands


cdef str styled(str latex, str style):
    return f"\\{style}{{{latex}}}" if style else latex


cdef str word_of(Atom word, Atom following):
    if is_function(word):
        return r"\operatorname{mod}" if word.text == "mod" else "\\" + word.text
    if word.style not in TEXT_STYLES or (word.text.isascii() and (len(word.text) == 1 or word.style != "mathrm")):
        return styled(word.text if word.text.isascii() else styled(word.text, "text"), word.style)
    if word.text.isascii() and following is not None and following.role == OPENER:
        return styled(word.text, "operatorname")
    return styled(word.text, TEXT_STYLES[word.style])


cdef str scripts_of(list below, list above, float leading):
    cdef Atom atom
    cdef str lower = f"_{{{written(below, leading, True)}}}" if below else ""
    if above and all([atom.text in ("′", "″", "‴") and atom.kind == GLYPH for atom in above]):
        return "".join(["'" * (1 + "′″‴".index(atom.text)) for atom in above]) + lower
    return f"{lower}^{{{written(above, leading, True)}}}" if above else lower


cdef str limit_of(list line, float leading):
    cdef Atom atom = line[0] if len(line) == 1 else None
    if atom is not None and atom.kind == ARRAY and atom.opener is None and atom.closer is None:
        return f"\\substack{{{rows_of(atom, leading, True)}}}"
    return written(line, leading, True)


cdef str limits_of(Atom atom, float leading):
    cdef Atom base = atom.parts[0][0]
    cdef str below = limit_of(atom.parts[1], leading), above = limit_of(atom.parts[2], leading)
    cdef str latex = written(atom.parts[0], leading, False)
    cdef Atom word
    cdef str name = "".join([word.text for word in atom.parts[0]]) if base.kind == WORD else ""
    if base.role == OPERATOR or name in FUNCTIONS_WITH_LIMITS:
        latex = "\\" + name if name else latex + r"\limits" * latex.endswith("int")
        return latex + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")
    if base.text in LONG_ARROWS:
        return LONG_ARROWS[base.text] + (f"[{{{below}}}]" if below else "") + f"{{{above}}}"
    if below:
        latex = f"\\underset{{{below}}}{{{latex}}}"
    return f"\\overset{{{above}}}{{{latex}}}" if above else latex


cdef str rows_of(Atom array, float leading, bint compact):
    cdef list cells = [written(cell, leading, compact) for cell in array.parts], rows = []
    cdef Py_ssize_t at
    for at in range(0, len(cells), array.columns):
        row = " & ".join(cells[at:at + array.columns]).strip()
        rows.append("{}" + row if row.startswith("[") else row)  # or it would be read as the height of a row
    for at in array.dividers[0] if array.dividers is not None else ():
        if at == len(rows):
            rows.append("")
        rows[at] = r"\hline " + rows[at]
    return r" \\ ".join(rows).strip()


cdef str columns_of(Atom array):
    cdef list ruled = array.dividers[1]
    return "c".join(["|" * ruled.count(column) for column in range(array.columns + 1)])


cdef str array_of(Atom array, float leading):
    cdef Atom atom
    cdef str delimiters = "".join([atom.text for atom in (array.opener, array.closer) if atom is not None])
    if is_binomial(array, leading):
        return f"\\binom{{{written(array.parts[0], leading, False)}}}{{{written(array.parts[1], leading, False)}}}"
    cdef str environment = array.latex or MATRICES.get(delimiters, "")
    cdef bint is_named = bool(environment) and not array.style and not (environment == "cases" and array.columns > 2)
    cdef str columns = ""
    if array.dividers is not None:
        is_named, environment, columns = False, "array", f"{{{columns_of(array)}}}"
    elif not is_named:
        environment = "smallmatrix" if array.style else "matrix"
    cdef str latex = f"\\begin{{{environment}}}{columns} {rows_of(array, leading, False)} \\end{{{environment}}}"
    if is_named or not delimiters:
        return latex
    return f"\\left{'.' if array.opener is None else array.opener.latex} {latex} " + (
        f"\\right{'.' if array.closer is None else array.closer.latex}"
    )


cdef str atom_of(Atom atom, Atom following, dict sizes, float leading, bint compact):
    cdef list parts = atom.parts
    if atom.kind == GLYPH:
        if atom.role == OPERATOR:
            return LARGE.get(atom.text, atom.latex)
        return sizes[atom] + atom.latex if atom in sizes else styled(atom.latex, atom.style)
    if atom.kind == WORD:
        return word_of(atom, following)
    if atom.kind == SCRIPTS:
        base = atom_of(parts[0][0], following, sizes, leading, compact) if parts[0] else "{}"
        if parts[0] and (<Atom> parts[0][0]).kind in (SCRIPTS, LIMITS):
            base = f"{{{base}}}"
        return base + scripts_of(parts[1], parts[2], leading)
    if atom.kind == FRACTION:
        return f"\\frac{{{written(parts[0], leading, compact)}}}{{{written(parts[1], leading, compact)}}}"
    if atom.kind == ROOT:
        index = written(parts[1], leading, True)
        index = f"[{{{index}}}]" if "]" in index else f"[{index}]" if index else ""
        return f"\\sqrt{index}{{{written(parts[0], leading, compact)}}}"
    if atom.kind == DECORATED:
        return styled(written(parts[0], leading, compact), atom.latex)
    return limits_of(atom, leading) if atom.kind == LIMITS else array_of(atom, leading)


cdef bint has_own_space(Atom atom) except -1:
    """Whether TeX puts some space beside it in any case."""
    atom = base_of(atom)
    if atom.role in (BINARY, RELATION, OPERATOR) or atom.latex in SPACED:
        return True
    return atom.sizeless or atom.kind == LIMITS or is_function(atom)


cdef str space_between(Atom before, Atom atom):
    cdef float gap = gap_between(before, atom)
    if gap < THIN_SPACE:
        return ""
    if gap > QUAD:
        return r"\qquad" if gap > 1 + QUAD else r"\quad"
    if has_own_space(before) or has_own_space(atom) or before.role == PUNCTUATION:
        return "\\ " if gap > 2 * WORD_SPACE and (is_text(before) or is_text(atom)) else ""
    if before.text in ("…", "⋯") or atom.text in ("…", "⋯") or (atom.text in ("f", "j") and gap < WORD_SPACE):
        return ""
    # A slanted capital or an f has some room after it anyway.
    if before.kind in (GLYPH, DECORATED) and not (before.role == DIGIT or before.text.islower()) or before.text == "f":
        return "\\ " if gap > 2 * WORD_SPACE or (gap > WORD_SPACE and is_text(atom)) else ""
    return "\\ " if gap > WORD_SPACE + 0.03 or (gap > WORD_SPACE and (is_text(before) or is_text(atom))) else r"\,"


cdef Py_ssize_t phrase_end(list line, Py_ssize_t first) except -1:
    """Where the words that start at `first`, with spaces between them, end."""
    cdef Py_ssize_t stop = first + 1
    cdef Atom atom, before = line[first]
    while stop < len(line) and is_text(before) and before.style in TEXT_STYLES:
        atom = line[stop]
        if not (is_text(atom) and atom.style == before.style and THIN_SPACE < gap_between(before, atom) < QUAD):
            break
        before, stop = atom, stop + 1
    return stop


cdef str written(list line, float leading, bint compact):
    """A line of atoms. One that is `compact` has no spaces round its operators."""
    cdef dict sizes = pair_delimiters(line)
    cdef list pieces = []
    cdef Py_ssize_t at = 0, stop
    cdef Atom atom, word, before = None, following
    cdef str latex, space
    cdef bint spaced
    while at < len(line):
        atom, stop = line[at], phrase_end(line, at)
        following = line[stop] if stop < len(line) else None
        if stop > at + 1:
            latex = styled(" ".join([word.text for word in line[at:stop]]), TEXT_STYLES[atom.style])
        else:
            latex = atom_of(atom, following, sizes, leading, compact)
        if not compact and base_of(atom).latex == r"\prime":  # one that stands on the line is raised in itself
            is_alone = atom.kind == GLYPH and (before is None or before.kind in (GLYPH, WORD, DECORATED))
            latex = ("'" if is_alone else "{'}") + latex.removeprefix(r"\prime")
        spaced = not compact and is_infix(atom, before)
        if latex in SPACED and before is not None and following is not None:
            is_between_terms = before.role not in (BINARY, RELATION) and following.role not in (BINARY, RELATION)
            if is_between_terms and min(gap_between(before, atom), gap_between(atom, following)) > THIN_SPACE:
                latex, spaced = SPACED[latex], True
        elif latex == r"\bot" and compact:
            latex = r"\perp"
        if before is not None and (space := space_between(before, atom)):
            add(pieces, space, True)
        add(pieces, latex, spaced)
        if atom.role == PUNCTUATION and following is not None and gap_between(atom, following) > THIN_SPACE:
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
