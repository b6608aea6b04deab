"""Sets the random formulas with programs other than TeX: LibreOffice Math, and Chromium's MathML."""

import re
import subprocess
import tempfile
import unicodedata
from collections.abc import Iterator
from html import escape
from pathlib import Path

from pdfq.layout.formulas.symbols import SYMBOLS
from tests.layout.random_formulas import PROSE

Node = tuple  # a command, a character, "{" for a group or "scripts", and then its arguments

CHARACTERS = {latex: character for character, (latex, _) in reversed(SYMBOLS.items())}
ACCENTS = {r"\hat": "ˆ", r"\bar": "¯", r"\tilde": "˜", r"\dot": "˙", r"\ddot": "¨", r"\vec": "→", r"\check": "ˇ"}
WIDE_MARKS = {r"\widehat": "\u0302", r"\overbrace": "⏞", r"\underbrace": "⏟"}
STYLES = {r"\mathbf": "BOLD", r"\mathcal": "SCRIPT", r"\mathbb": "DOUBLE-STRUCK", r"\mathfrak": "FRAKTUR"}
WITH_LIMITS = (r"\sum", r"\prod", r"\bigcup", r"\lim", r"\max", r"\overbrace", r"\underbrace")
FENCES = {
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "vmatrix": ("|", "|"),
    "Bmatrix": (r"\{", r"\}"),
    "cases": (r"\{", ""),
    "aligned": ("", ""),
}
STAR_FENCES = {r"\{": "lbrace", r"\}": "rbrace", "": "none", r"\|": "dline", "|": "line"}
STAR_NAMES = {r"\ ": "~", "-": "-", r"\bigcup": "oper ⋃", r"\infty": "infinity", r"\pm": "+-", r"\partial": "partial"}
BASIC = """
Sub Add(document, cursor, prose, formula, number)
    document.Text.insertString(cursor, prose & Chr(13) & Chr(9), False)
    frame = document.createInstance("com.sun.star.text.TextEmbeddedObject")
    frame.CLSID = "078B7ABA-54FC-457F-8551-6147e776a997"
    frame.AnchorType = com.sun.star.text.TextContentAnchorType.AS_CHARACTER
    document.Text.insertTextContent(cursor, frame, False)
    frame.Model.Formula = formula
    frame.ExtendedControlOverEmbeddedObject.update()
    document.Text.insertString(cursor, Chr(9) & "(" & number & ")" & Chr(13), False)
End Sub

Sub Main
    document = StarDesktop.loadComponentFromURL("private:factory/swriter", "_blank", 0, Array())
    cursor = document.Text.createTextCursor()
    Dim stops(1) As New com.sun.star.style.TabStop
    stops(0).Position = 8500 : stops(0).Alignment = com.sun.star.style.TabAlign.CENTER
    stops(1).Position = 17000 : stops(1).Alignment = com.sun.star.style.TabAlign.RIGHT
    cursor.ParaTabStops = stops() : cursor.ParaTopMargin = 250
    {calls}
    Dim options(0) As New com.sun.star.beans.PropertyValue
    options(0).Name = "FilterName" : options(0).Value = "writer_pdf_Export"
    document.storeToURL("{target}", options())
    document.close(True)
End Sub
"""


def tree_of(latex: str) -> Node:
    """It knows only what the random formulas use."""
    return _group(iter(re.findall(r"\\(?:text|begin|end)\{[^}]*\}|\\sqrt\[3\]|\\[A-Za-z]+|\\.|\d+|\S", latex)))[0]


def _group(tokens: Iterator[str]) -> tuple[Node, str]:
    """With the token that ends it."""
    nodes: list[Node] = []
    for token in tokens:
        if token in ("}", "&", r"\\", r"\right") or token.startswith(r"\end"):
            return ("{", *nodes), token
        if token in ("_", "^"):
            _, base, below, above = last if (last := nodes.pop())[0] == "scripts" else ("", last, None, None)
            script = _node(next(tokens), tokens)
            nodes.append(("scripts", base, *((script, above) if token == "_" else (below, script))))
        else:
            nodes.append(_node(token, tokens))
    return ("{", *nodes), ""


def _node(token: str, tokens: Iterator[str]) -> Node:
    if token == "{":
        return _group(tokens)[0]
    if token == r"\left":
        return "fenced", next(tokens), _group(tokens)[0], next(tokens)
    if token.startswith(r"\begin"):
        rows, end = [[]], ""
        while not end.startswith(r"\end"):
            cell, end = _group(tokens)
            rows[-1].append(cell)
            rows += [[]] * (end == r"\\")
        opener, closer = FENCES[token[7:-1]]
        return "fenced", opener, ("rows", token[7:-1], rows), closer
    takes_one = token.startswith(r"\sqrt") or token in {*ACCENTS, *WIDE_MARKS, *STYLES, r"\overline", r"\underline"}
    return token, *(_node(next(tokens), tokens) for _ in range(2 if token in (r"\frac", r"\binom") else takes_one))


def _styled(command: str, letter: str) -> str:
    for name in (f"MATHEMATICAL {STYLES[command]}", STYLES[command], "BLACK-LETTER"):
        try:
            return unicodedata.lookup(f"{name} CAPITAL {letter}")
        except KeyError:
            continue
    return letter


def mathml(node: Node) -> str:
    match node:
        case ("{", *nodes):
            return f"<mrow>{''.join(map(mathml, nodes))}</mrow>"
        case ("scripts", base, below, above):
            low, high = ("under", "over") if base[0] in WITH_LIMITS else ("sub", "sup")
            tag = "m" + low * bool(below) + high * bool(above)
            return f"<{tag}>{''.join(mathml(part) for part in (base, below, above) if part)}</{tag}>"
        case ("fenced", opener, inner, closer):
            left, right = (f"<mo>{CHARACTERS[fence]}</mo>" if fence else "" for fence in (opener, closer))
            return f"<mrow>{left}{mathml(inner)}{right}</mrow>"
        case ("rows", name, rows):
            style = {"aligned": ' displaystyle="true" class="aligned"', "cases": ' class="cases"'}.get(name, "")
            cells = ("".join(f"<mtd>{mathml(cell)}</mtd>" for cell in row) for row in rows)
            return f"<mtable{style}>{''.join(f'<mtr>{row}</mtr>' for row in cells)}</mtable>"
        case (r"\frac", upper, lower):
            return f"<mfrac>{mathml(upper)}{mathml(lower)}</mfrac>"
        case (r"\binom", upper, lower):
            return f'<mrow><mo>(</mo><mfrac linethickness="0">{mathml(upper)}{mathml(lower)}</mfrac><mo>)</mo></mrow>'
        case (r"\sqrt", inner):
            return f"<msqrt>{mathml(inner)}</msqrt>"
        case (r"\sqrt[3]", inner):
            return f"<mroot>{mathml(inner)}<mn>3</mn></mroot>"
        case (command, inner) if command in STYLES:
            return f"<mi>{_styled(command, inner[1][0])}</mi>"
        case (command, inner) if command in ACCENTS:
            return f'<mover accent="true">{mathml(inner)}<mo stretchy="false">{ACCENTS[command]}</mo></mover>'
        case (r"\overline" | r"\underline" as command, inner):
            side = "top" if command == r"\overline" else "bottom"
            return f'<mrow style="border-{side}: 0.06em solid; padding-{side}: 0.12em">{mathml(inner)}</mrow>'
        case (command, inner):
            tag, accent = ("munder", "accentunder") if "under" in command else ("mover", "accent")
            return f'<{tag} {accent}="true">{mathml(inner)}<mo stretchy="true">{WIDE_MARKS[command]}</mo></{tag}>'
    return _mathml_sign(node[0])


def _mathml_sign(token: str) -> str:
    if token.startswith(r"\text") or token == r"\ ":
        return f"<mtext>{token[6:-1] or '&nbsp;'}</mtext>"
    text = CHARACTERS.get(token, token.lstrip("\\"))
    tag = "mn" if text.isdecimal() else "mi" if text.isalpha() or text in "∂∞" else "mo"
    upright = ' mathvariant="normal"' * (text in "ΓΩ")
    space = '<mspace width="0.17em"/>' * (token in (r"\lim", r"\max"))
    written = f"""<{tag}{' stretchy="false"' * (text in "()")}{upright}>{escape(text)}</{tag}>"""
    return f"<mrow>{space}{written}{space}</mrow>" if space else written


def star_math(node: Node) -> str:
    """LibreOffice's language. Each operator stands between empty groups, as it must have two operands."""
    match node:
        case ("{", *nodes):
            return "{" + " ".join(map(star_math, nodes)) + "}"
        case ("scripts", (r"\overbrace" | r"\underbrace" as brace, inner), below, above):
            return f"{{{star_math(inner)} {brace[1:]} {star_math(below or above)}}}"
        case ("scripts", (r"\max",), below, _):
            return f"{{func max csub {star_math(below)}}}"
        case ("scripts", base, below, above):
            is_operator = base[0] in (*WITH_LIMITS, r"\int")
            marks = zip(("from", "to") if is_operator else "_^", (below, above), strict=True)
            scripts = " ".join(f"{mark} {star_math(part)}" for mark, part in marks if part)
            name = STAR_NAMES.get(base[0], base[0][1:])
            return f"{{{name} {scripts} {{}}}}" if is_operator else f"{{{star_math(base)} {scripts}}}"
        case ("fenced", "", inner, _):
            return star_math(inner)
        case ("fenced", opener, inner, closer):
            left, right = (STAR_FENCES.get(fence, fence.lstrip("\\")) for fence in (opener, closer))
            left, right = ("l" + left, "r" + right) if left.endswith("line") else (left, right)
            return f"{{left {left} {star_math(inner)} right {right}}}"
        case ("rows", name, rows):
            align = "alignl " * (name in ("aligned", "cases"))
            between = " # ~ " if name == "cases" else " # "
            cells = ([star_math(cell) for cell in row] for row in rows)
            return f"matrix{{{' ## '.join(align + between.replace('#', '# ' + align).join(row) for row in cells)}}}"
        case (r"\frac", upper, lower):
            return f"{{{star_math(upper)} over {star_math(lower)}}}"
        case (r"\binom", upper, lower):
            return f"{{left ( binom{star_math(upper)}{star_math(lower)} right )}}"
        case (r"\sqrt[3]", inner):
            return f"{{nroot{{3}}{star_math(inner)}}}"
        case (command, inner) if command in STYLES:
            return f"{{nitalic {_styled(command, inner[1][0])}}}"
        case (command, inner):
            return f"{{{command[1:]} {star_math(inner)}}}"
    return _star_sign(node[0])


def _star_sign(token: str) -> str:
    if token.startswith(r"\text"):
        return f'"{token[6:-1]}"'
    if token in "()":
        return "\\" + token
    text = STAR_NAMES.get(token) or CHARACTERS.get(token, "func " + token[1:] if token[1:].isalpha() else token)
    return f"{{}} {text} {{}}" if text in "+-=<>" or not (text.isascii() or text.isalpha()) else text


def with_chromium(formulas: list[str], font: str) -> bytes:
    style = (
        f'body {{font: 11pt serif; margin: 40px}} math {{font-family: "{font}"; flex: 1}}'
        "div {display: flex; align-items: center; break-inside: avoid}"
        ".cases mtd, .aligned mtd {text-align: -webkit-left} .aligned mtd {padding-inline: 0}"
        ".aligned mtd:first-child {text-align: -webkit-right}"
    )
    body = "".join(
        f'<p>{PROSE}</p><div><math display="block">{mathml(tree_of(formula))}</math>({number})</div>'
        for number, formula in enumerate(formulas, 1)
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "page.html").write_text(f'<!doctype html><meta charset="utf-8"><style>{style}</style>{body}')
        options = ["--headless", "--no-sandbox", "--disable-background-networking", "--no-pdf-header-footer"]
        command = ["chromium", *options, "--print-to-pdf=page.pdf", "page.html"]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return Path(folder, "page.pdf").read_bytes()


def with_libreoffice(formulas: list[str]) -> bytes:
    """By a macro, since a converted file keeps no room for a formula's true size."""
    quoted = [star_math(tree_of(formula)).replace('"', '""') for formula in formulas]
    calls = "\n".join(f'Add(document, cursor, "{PROSE}", "{text}", {n})' for n, text in enumerate(quoted, 1))
    with tempfile.TemporaryDirectory() as folder:
        target, module = Path(folder, "page.pdf"), Path(folder, "user/basic/Standard/Module1.xba")
        soffice = ["soffice", f"-env:UserInstallation={Path(folder).as_uri()}", "--headless"]
        subprocess.run([*soffice, "--terminate_after_init"], capture_output=True, check=True)
        opening = module.read_text().partition('"StarBasic">')[0] + '"StarBasic">'
        module.write_text(f"{opening}{escape(BASIC.format(calls=calls, target=target.as_uri()))}</script:module>")
        subprocess.run([*soffice, "macro:///Standard.Module1.Main"], capture_output=True, check=True, timeout=300)
        return target.read_bytes()
