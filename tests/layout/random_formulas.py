"""Random formulas, spelt as pdfq spells them, and pages of them set by pdfLaTeX."""

import re
import subprocess
import tempfile
from pathlib import Path

PREAMBLES = {
    "computer-modern": r"\usepackage{amssymb}",
    "bitmaps": r"\usepackage{amssymb}\pdfmapfile{euler.map}",
    "times": r"\usepackage{txfonts}",
    "palatino": r"\usepackage{pxfonts}",
    "latin-modern": r"\usepackage{lmodern,amssymb}",
    "kepler": r"\usepackage{kpfonts}",
    "charter": r"\usepackage[charter]{mathdesign}",
    "euler": r"\usepackage{palatino,eulervm,amsfonts}",
    "libertinus": r"\usepackage{eufrak,libertinust1math}",
    "fourier": r"\usepackage{eufrak,fourier}",
}
PROSE = (
    "The wardens walk the rows twice a year, note the health of the bark and count the fruit on three marked branches, "
    "and from these counts they find that"
)


def _commands(names):
    return ["\\" + name for name in names.split()]


LETTERS = "abcdefghijkmnpqrstuvwxyzABCDEFGHKLMNPQRSTUVWXYZ"
GREEK = _commands("alpha beta gamma delta theta lambda mu pi rho sigma tau omega Gamma Omega partial infty")
BINARY = [*"+-+-", *_commands("times cdot pm otimes cup circ")]
RELATIONS = [*"===<>", *_commands("leq geq neq in notin approx equiv cong subset to mapsto Longrightarrow")]
ACCENTS = _commands("hat bar tilde dot ddot vec check")
FUNCTIONS = _commands("sin cos log exp tanh")
FENCES = [
    ("(", ")"),
    ("[", "]"),
    (r"\{", r"\}"),
    ("|", "|"),
    (r"\|", r"\|"),
    (r"\langle", r"\rangle"),
    (r"\lfloor", r"\rfloor"),
]
WORDS = ["if", "otherwise", "for all", "is even"]


class Formulas:
    def __init__(self, random):
        self.random, self.pick = random, random.choice

    def formula(self):
        kind = self.random.random()
        if kind < 0.1:
            rows = [f"{self.letter()} & = {self.sum(2)}" for _ in range(self.random.randint(2, 3))]
            return self.environment("aligned", rows)
        if kind < 0.18:
            rows = [
                rf"{self.sum(1)} & \text{{{self.pick(WORDS)}}}\ {self.letter()}"
                for _ in range(self.random.randint(2, 3))
            ]
            return f"{self.letter()} = {self.environment('cases', rows)}"
        if kind < 0.28:
            height, width = self.random.randint(2, 4), self.random.randint(2, 3)
            rows = [" & ".join(self.term(1) for _ in range(width)) for _ in range(height)]
            return f"{self.letter()} = {self.environment(self.pick('pbvB') + 'matrix', rows)}"
        return f"{self.term(2)} {self.pick(RELATIONS)} {self.sum(3)}"

    def environment(self, name, rows):
        return rf"\begin{{{name}}} " + r" \\ ".join(rows) + rf" \end{{{name}}}"

    def letter(self):
        return self.pick(LETTERS)

    def atom(self):
        kind = self.random.random()
        if kind < 0.1:
            return self.pick([r"\mathbf{%s}", r"\mathcal{%s}", r"\mathbb{%s}", r"\mathfrak{%s}"]) % self.pick("ACFNRZ")
        if kind < 0.2:
            return f"{self.pick(ACCENTS)}{{{self.letter()}}}"
        return self.letter() if kind < 0.65 else self.pick(GREEK) if kind < 0.85 else str(self.random.randint(1, 30))

    def sum(self, depth):
        if self.random.random() < 0.55:
            return self.term(depth)
        return f"{self.term(depth)} {self.pick(BINARY)} {self.term(depth - 1)}"

    def scripts(self, depth):
        below, above = (f"{mark}{{{self.sum(depth)}}}" for mark in "_^")
        return self.pick([below, above, below + above])

    def term(self, depth):
        if depth <= 0:
            return self.atom()
        inner, other = self.sum(depth - 1), self.sum(depth - 1)
        opener, closer = self.pick(FENCES)
        return self.pick(
            [
                f"{self.atom()} {self.letter()}",
                self.atom() + self.scripts(depth - 1),
                self.atom() + self.scripts(depth - 1),
                self.atom() + self.scripts(0),
                rf"\frac{{{inner}}}{{{other}}}",
                rf"\frac{{{inner}}}{{{other}}}",
                self.pick([r"\sqrt", r"\sqrt", r"\sqrt[3]"]) + f"{{{inner}}}",
                rf"\left{opener} {inner} \right{closer}" + self.pick(["", "^{2}"]),
                self.pick([r"\sum", r"\prod", r"\int", r"\bigcup"])
                + f"_{{{self.letter()}={self.atom()}}}^{{{self.atom()}}} {inner}",
                self.pick([r"\lim", r"\max"]) + rf"_{{{self.letter()} \to {self.atom()}}} {inner}",
                f"{self.pick(FUNCTIONS)}({inner})",
                self.pick(
                    [
                        rf"\binom{{{self.atom()}}}{{{self.atom()}}}",
                        rf"\overline{{{self.letter()} + {inner}}}",
                        rf"\underline{{{self.letter()} + {self.atom()}}}",
                        rf"\widehat{{{self.letter()}{self.letter()}}}",
                        rf"\underbrace{{{self.letter()} + {inner}}}_{{{self.atom()}}}" if depth > 2 else inner,
                        rf"\overbrace{{{self.letter()} + {inner}}}^{{{self.atom()}}}" if depth > 2 else inner,
                    ]
                ),
            ]
        )


def typeset(body, preamble, options="10pt"):
    """The PDF that pdfLaTeX makes of a document's body."""
    source = (
        rf"\documentclass[{options}]{{article}}\usepackage{{amsmath}}{preamble}\pagestyle{{empty}}"
        rf"\pdfinfoomitdate=1\pdftrailerid{{}}\pdfsuppressptexinfo=-1 \begin{{document}}{body}\end{{document}}"
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "page.tex").write_text(source)
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise RuntimeError(done.stdout[-800:])
        return Path(folder, "page.pdf").read_bytes()


def numbered(formulas):
    """A document's body, in which formula n has the number n."""
    return "\n".join(rf"{PROSE}\begin{{equation}}{formula}\end{{equation}}" for formula in formulas)


def without_spacing(latex):
    """Spaces and the sizes of brackets are not part of what a formula says."""
    latex = re.sub(r"\\(?:left|right|[bB]igg?|limits|q?quad)(?![a-z])|(?<!\\)\\[, ]|\{\}(?=\[)", " ", latex)
    latex = latex.replace("qslant", "q")  # the Euler fonts have only these forms
    return re.findall(r"\\[A-Za-z]+|\S", latex)


def as_editors_show(latex):
    """Editors have one width of accent, set a binomial as a matrix, and have one Fraktur R."""
    part = r"((?:[^{}]|\{[^{}]*\})*)"
    latex = re.sub(rf"\\binom\{{{part}\}}\{{{part}\}}", r"\\begin{pmatrix} \1 \\\\ \2 \\end{pmatrix}", latex)
    for wide, narrow in ((r"\wide", "\\"), (r"\overline", r"\bar"), (r"\Re", r"\mathfrak{R}")):
        latex = latex.replace(wide, narrow)
    return latex


def outcome(formula, source, producer):
    if formula is None:
        return "not found"
    read, written = (latex if producer in PREAMBLES else as_editors_show(latex) for latex in (formula.latex, source))
    if without_spacing(read) == without_spacing(written):
        return "the same, but marked" if formula.doubt else "the same"
    return "different, and marked" if formula.doubt else "different"
