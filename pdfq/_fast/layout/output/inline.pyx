# cython: boundscheck=True, nonecheck=True
"""Writes lines as Markdown in which the PDF's own characters can never be markup."""

import re

cimport cython
from cpython.unicode cimport PyUnicode_FindChar

from pdfq._fast.layout.characters cimport is_unspaced
from pdfq._fast.layout.output.plain_text cimport marked, stretch_end, stretch_text
from pdfq._fast.layout.parts cimport (
    EMPHASIS, MATHS, MONOSPACE, STRONG, STRUCK, SUBSCRIPT, SUPERSCRIPT, UNREAD, Entry, Line, LineBlock
)
from pdfq._fast.layout.words cimport Word, claim_of, spelling, trailing_dots

cdef object LEADER = re.compile(r" ?(?:(?:[.·․] ?){4,}|(?:[…‥] ?){2,}[. ]*)").sub
cdef object WORD = re.compile(r"[^\W\d_]{4}").search
cdef object BLANK = re.compile(r"_{4,}").sub
cdef object MARKUP = re.compile(
    r"[\\`*|~]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(:]|&(?=#?\w+;)|<(?=[^\s\d=]|[^\s<]*@|\Z)"
).sub
cdef object BLOCK_START = re.compile(
    r"[#>]|[-+](?= |$)|[-=:][-=: ]*$|[0-9]{1,9}(?=[.)](?: |$))|\[(?=[ xX]\])"
).match
cdef str WORST_ENDING = "x;@"  # completes an entity or an e-mail link, so that the start of one is escaped
cdef str HARD_BREAK = "  \n"
cdef int INLINE_STYLES = STRONG | EMPHASIS | MONOSPACE | SUPERSCRIPT | SUBSCRIPT | UNREAD
cdef int MEANINGS = UNREAD | STRUCK | MATHS  # marked up whatever styles are asked for
cdef int LINK = -1  # the outermost layer of markup; the others are named by their styles


def _escaped(match):
    return "&lt;" if match[0] == "<" else "\\" + match[0]


cdef str escape(str text):
    """Text as Markdown for the same text, with its leaders and blanks cut short."""
    cdef Py_UCS4 c, before = 0, earlier = 0
    cdef bint special = False, dotted = False
    for c in text:
        if c in "\\`*|~_&<" or (c in "(:" and before == "]"):
            special = True
        elif c in ".·․…‥" and (c == before or (c == earlier and before == " ")):
            dotted = True
        before, earlier = c, before
    if dotted:
        text = LEADER(" ... ", text).strip()
    return MARKUP(_escaped, BLANK("___", text)) if special else text


cpdef str escape_start(str text):
    """Keep a line from opening a heading, a list, a quotation or a rule."""
    if not text or (<Py_UCS4> text[0]).isalpha():
        return text
    found = BLOCK_START(text)
    if found is None:
        return text
    cdef Py_ssize_t at = found.end() if (<Py_UCS4> text[0]).isdigit() else 0
    return text[:at] + "\\" + text[at:]


@cython.final
@cython.no_gc
cdef class Run:
    """Words in one style."""

    cdef list parts
    cdef int style
    cdef str link, before  # `before` is what parts it from the run before: nothing, a space or a line break
    cdef str latex  # of a formula
    cdef bint among_dollars  # whether a dollar sign in it could pair with another, and so start a formula

    cdef str markup(self, Run previous, bint runs_on):
        """`previous` is the run that it touches, if any. Markup could start in one run and end in the next."""
        cdef str text = "".join(self.parts)
        if self.style & UNREAD:
            return f"<!-- unread: {self.link} -->"
        if self.style & MATHS:
            return f"${self.latex}$"
        cdef bint follows_code = previous is not None and previous.style & MONOSPACE
        if self.style & MONOSPACE and not follows_code and not ("`" in text or "|" in text or "]" in text):
            text = f"`{text}`"
        else:
            text = escape(text + WORST_ENDING).removesuffix(WORST_ENDING) if runs_on else escape(text)
            if previous is not None and text.startswith(("(", ":")) and edge_of(previous, True) == "]":
                text = "\\" + text
            if self.among_dollars:
                text = text.replace("$", "\\$")
            if self.link is not None:
                text = text.replace("[", "\\[").replace("]", "\\]")
        if self.style & (SUPERSCRIPT | SUBSCRIPT):
            return f"<sup>{text}</sup>" if self.style & SUPERSCRIPT else f"<sub>{text}</sub>"
        return text


cdef bint takes_stars(list runs, Py_ssize_t inside, Py_ssize_t outside) except -1:
    """Whether stars can mark emphasis between two runs. They cannot within a word, or next to other stars."""
    if not 0 <= outside < len(runs) or (<Run> runs[max(inside, outside)]).before:
        return True
    cdef Run inner = runs[inside], outer = runs[outside]
    if (outer.style & ~inner.style) & (STRONG | EMPHASIS) or inner.style & ~(STRONG | EMPHASIS) or inner.link:
        return False
    if not edge_of(inner, outside > inside).isalnum():
        return False
    return outer.style & (SUPERSCRIPT | SUBSCRIPT) != 0 or edge_of(outer, outside < inside) in ".,;:!?()[]'\"“”‘’-–—/"


cdef str struck(str text, list runs, Py_ssize_t first, Py_ssize_t stop):
    """Tildes cannot mark text that has punctuation at an end, and touches other text there."""
    cdef bint opens = not first or (<Run> runs[first]).before or text[:1].isalnum()
    cdef bint closes = stop == len(runs) or (<Run> runs[stop]).before or text[len(text) - 1:].isalnum()
    return f"~~{text}~~" if opens and closes else f"<del>{text}</del>"


cdef Py_UCS4 edge_of(Run run, bint last) except? 0:
    cdef str text = run.parts[len(run.parts) - 1 if last else 0]
    if not text:
        return 0
    return text[len(text) - 1 if last else 0]


cdef bint holds_word(list runs, Py_ssize_t first, Py_ssize_t stop) except -1:
    """If not, italics are those of a formula's variables, and not worth the clutter of tags."""
    cdef Run run
    return any([WORD(part) for run in runs[first:stop] for part in run.parts])


cdef inline bint share(Run run, Run other, int layer) except -1:
    if layer == LINK:
        return run.link == other.link and not run.style & UNREAD and not other.style & UNREAD
    return not (run.style ^ other.style) & layer


cdef inline int inside_of(int layer) noexcept:
    return STRUCK if layer == LINK else STRONG if layer == STRUCK else EMPHASIS if layer == STRONG else 0


cdef str nested(list runs, Py_ssize_t first, Py_ssize_t stop, int layer):
    """Some runs of one line as Markdown: links outermost, then strikes, bold and italics."""
    cdef list parts = []
    cdef Py_ssize_t start = first, end
    cdef Run run
    cdef str text
    while start < stop:
        run, end = runs[start], start + 1
        while layer and end < stop and share(run, runs[end], layer):
            end += 1
        if layer:
            text = nested(runs, start, end, inside_of(layer))
        else:
            text = run.markup(None if run.before else runs[start - 1], end < len(runs) and not (<Run> runs[end]).before)
        if layer == LINK and run.link is not None and not run.style & UNREAD:
            kept = text if run.link.endswith(text[len(text) - 1:]) else text.rstrip(".,") or text
            text = f"[{kept}]({run.link}){text[len(kept):]}"
            if parts and not run.before and parts[len(parts) - 1].endswith("!"):
                parts.append(parts.pop().removesuffix("!") + "\\!")  # or it would be an image
        elif layer == STRUCK and run.style & STRUCK:
            text = struck(text, runs, start, end)
        elif layer != LINK and run.style & layer:
            if takes_stars(runs, start, start - 1) and takes_stars(runs, end - 1, end):
                text = f"**{text}**" if layer == STRONG else f"*{text}*"
            elif layer == STRONG or holds_word(runs, start, end):
                text = f"<b>{text}</b>" if layer == STRONG else f"<i>{text}</i>"
        parts.append(run.before + text if start > first else text)
        start = end
    return "".join(parts)


cdef str last_word(Line line):
    """With the parts of it that are in other styles."""
    cdef Py_ssize_t first = len(line.words) - 1
    cdef Word word
    while first and not (<Word> line.words[first]).spaced:
        first -= 1
    return "".join([spelling(word) for word in line.words[first:]])


cpdef str joint(Line above, Line below, keeps_hyphen, list parts):
    """What goes between two lines that wrap. It may take a hyphen off the end of `parts`."""
    cdef Word end = above.last, start = below.first
    if not end.length or not start.length:
        return " "
    cdef Py_UCS4 last = end.final
    if is_unspaced(last) and is_unspaced(start.initial):
        return ""
    if last not in "-‐–—/" or (end.length == 1 and end.spaced):
        return " "
    if last in "-‐" and start.initial.isalpha():
        kept = keeps_hyphen(last_word(above).removesuffix(last), spelling(start), claim_of(end).endswith("\xad"))
        if kept is None:
            return " "
        if not kept and parts:
            parts.append(parts.pop().removesuffix(last))
    return ""


cdef inline bint is_uniform(Line line) except -1:
    """Whether a whole line can be written in the style of its first word."""
    cdef Word first = line.first
    return line.verbatim and line.uniform and (first.letters or first.digits or not first.style & (STRONG | EMPHASIS))


cdef list runs_of(list lines, int styles, keeps_hyphen, bint breaks, bint skip_marker):
    cdef list runs = []
    cdef Run run = None
    cdef Line line, above = None
    cdef Word word
    cdef str space = "", link
    cdef int style
    cdef bint whole
    cdef Py_ssize_t start, stop
    for line in lines:
        if above is not None and run is not None:
            space = joint(above, line, keeps_hyphen, run.parts) if above.wraps or not breaks else HARD_BREAK
        whole = not skip_marker and is_uniform(line)
        stop = 0
        while stop < len(line.words):
            start, stop, word = stop, stop + 1, line.words[stop]
            if word.spaced and not space and word is not line.first:
                space = " "
            if skip_marker or not (word.length or word.style & UNREAD):
                skip_marker = False
                continue
            style, link = word.style & (styles | MEANINGS), word.link if styles or word.style & UNREAD else None
            if style & MATHS:
                style, link, run = MATHS, None, None
            elif style & (SUPERSCRIPT | SUBSCRIPT):
                style &= ~EMPHASIS
            elif not (word.letters or word.digits or style & (UNREAD | MONOSPACE)):
                # Punctuation takes no emphasis of its own.
                style &= ~(STRONG | EMPHASIS) | (run.style if run is not None and space is not HARD_BREAK else 0)
            if run is None or style != run.style or link != run.link or (space is HARD_BREAK and not style & UNREAD):
                run = Run.__new__(Run)
                run.parts, run.style, run.link, run.before = [], style, link, space if runs else " "
                run.latex = word.link if style & MATHS else None
                runs.append(run)
            elif space:
                run.parts.append(space)
            if whole:
                stop = len(line.words)
            elif word.letters or word.digits or not word.style & (STRONG | EMPHASIS):
                stop = stretch_end(line.words, start)
            run.parts.append(line.as_text() if whole else stretch_text(line.words, start, stop))
            space = ""
        above = line
    return runs


cdef Py_ssize_t count_dollars(list runs) except -1:
    cdef Run run
    cdef str part
    cdef Py_ssize_t count = 0
    for run in runs:
        count += 2 * (run.style & MATHS != 0)
        for part in run.parts:
            count += part.count("$") if PyUnicode_FindChar(part, "$", 0, len(part), 1) >= 0 else 0
    return count


cdef str written(list runs, bint as_block, bint may_go_on=False):
    """Text that `may_go_on` could meet another dollar sign on the next page."""
    cdef list lines = []
    cdef Py_ssize_t first = 0, stop
    cdef Run run
    cdef str text
    if count_dollars(runs) + may_go_on > 1:
        for run in runs:
            run.among_dollars = True
    for stop in range(1, len(runs) + 1):
        run = runs[first]
        # A comment that starts a line makes the whole line HTML, so it gets one to itself.
        if stop == len(runs) or (<Run> runs[stop]).before is HARD_BREAK or (as_block and run.style & UNREAD):
            if first:
                lines.append("\n\n" if (run.style | (<Run> runs[first - 1]).style) & UNREAD else HARD_BREAK)
            text = run.markup(None, False) if stop == first + 1 and not run.style and run.link is None else (
                nested(runs, first, stop, LINK)
            )
            lines.append(escape_start(text) if as_block and (run.link is None or run.style & UNREAD) else text)
            first = stop
    return "".join(lines)


cdef int drop_leader(list runs) except -1:
    """A leader at the end of a cell only leads the eye to the next."""
    cdef Run run = runs[len(runs) - 1]
    cdef str text = "".join(run.parts), kept = text.rstrip(". …·․‥")
    if len(text) - len(kept) >= 4 and (kept or len(runs) > 1):
        run.parts = [kept]
        if not kept:
            runs.pop()
    return 0


def markdown_of(LineBlock block not None, int styles, keeps_hyphen, bint as_heading):
    """A paragraph, or a heading, or a list item less its marker. Only `styles` are marked up."""
    cdef Word first = (<Line?> block.lines[0]).first
    cdef bint skip_marker = not as_heading and bool(block.marker) and spelling(first) == block.marker
    cdef list runs = runs_of(block.lines, styles & INLINE_STYLES, keeps_hyphen, not as_heading, skip_marker)
    cdef Line last = block.lines[len(block.lines) - 1]
    return written(runs, not as_heading, len(block.lines) > 1 and not last.ends_sentence())


cdef tuple cell_texts(Entry entry, int styles, keeps_hyphen):
    """As plain text, and as Markdown."""
    cdef Line line = entry.lines[len(entry.lines) - 1]
    cdef Word last = line.last
    cdef bint has_dots = trailing_dots(last) > 0
    if len(entry.lines) == 1 and is_uniform(line) and not (last.style & (styles | MEANINGS) or has_dots):
        if line.as_text().count("$") < 2:
            return line.as_text(), escape(line.as_text())
    cdef list runs = runs_of(entry.lines, styles, keeps_hyphen, False, False)
    cdef Run run
    if runs and has_dots:
        drop_leader(runs)
    return marked([(run.before, "".join(run.parts), run.style) for run in runs]).strip(), written(runs, False)


def write_table(LineBlock table not None, int styles, keeps_hyphen):
    """Its numbers of rows and columns, its Markdown, and a record of each cell."""
    cdef Entry entry
    cdef Py_ssize_t rows = 0, columns = 0
    for entry in table.entries:
        rows, columns = max(rows, entry.last_row + 1), max(columns, entry.last_column + 1)
    cdef list grid = [[""] * columns for _ in range(rows)], records = []
    styles &= INLINE_STYLES & ~(table.style & MONOSPACE)
    for entry in table.entries:
        # A header is bold wherever Markdown is shown.
        is_header = entry.row == 0 and table.header_rows > 0
        text, grid[entry.row][entry.column] = cell_texts(entry, styles & ~STRONG if is_header else styles, keeps_hyphen)
        records.append(entry.record(text))
    if not table.header_rows:  # a pipe table must have a header
        grid.insert(0, [""] * columns)
    grid.insert(1, ["---"] * columns)
    return rows, columns, "\n".join([f"| {' | '.join(row)} |" for row in grid]), records
