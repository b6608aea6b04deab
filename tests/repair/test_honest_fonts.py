"""Right text is never turned into wrong text, however it is drawn."""

import string

import pytest

import pdfq
from tests import pdfs

TEXT = f"{pdfs.PARAGRAPHS[0]} Quiz 1: Jack & Vivian paid $2,345.60 (87%) on 10/9!"


def assert_left_alone(data):
    document = pdfq.process_pdf(data, ocr="off")
    assert document.repairs == []
    assert [
        finding.rule for page in document.pages for finding in page.findings if finding.rule == "glyph_mismatch"
    ] == []
    return document


def drawn_as(text, first_capital, first_small):
    """The text, set in one of Unicode's mathematical alphabets that claims to be plain letters."""
    shown = {c: chr(first_capital + i) for i, c in enumerate(string.ascii_uppercase)}
    shown |= {c: chr(first_small + i) for i, c in enumerate(string.ascii_lowercase)}
    return text.translate(str.maketrans(shown)), {glyph: letter for letter, glyph in shown.items()}


@pytest.mark.parametrize("kind", pdfs.EMBEDDED_KINDS)
@pytest.mark.parametrize("face", ["DejaVuSans-Bold", "STIXGeneralItalic", "cmr10", "cmtt10"])
def test_text_faces(face, kind):
    assert assert_left_alone(pdfs.simple(TEXT, font=pdfs.Font(face, kind))).text.split() == TEXT.split()


@pytest.mark.parametrize("text", [TEXT, "Annual Report", "A", "g k x"])
@pytest.mark.parametrize("alphabet", [(0x1D56C, 0x1D586), (0x1D4D0, 0x1D4EA)], ids=["blackletter", "script"])
def test_decorative_faces(alphabet, text):
    shown, claims = drawn_as(text, *alphabet)
    document = assert_left_alone(
        pdfs.simple(
            shown, font=pdfs.Font("STIXGeneralBol" + "Ita" * (alphabet[0] == 0x1D4D0), bare=True, claims=claims)
        )
    )
    assert document.text.split() == text.split()


def test_small_capitals():
    small = dict(zip("abcdeghijklmnoprtuvwyz", "ᴀʙᴄᴅᴇɢʜɪᴊᴋʟᴍɴᴏᴘʀᴛᴜᴠᴡʏᴢ", strict=True))
    font = pdfs.Font(bare=True, claims={shown: letter for letter, shown in small.items()})
    assert assert_left_alone(pdfs.simple(TEXT.translate(str.maketrans(small)), font=font)).text.split() == TEXT.split()


def test_capitals_that_stand_for_lower_case():
    font = pdfs.Font(bare=True, claims={letter.upper(): letter for letter in string.ascii_lowercase})
    assert assert_left_alone(pdfs.simple(TEXT.upper(), font=font)).text.split() == TEXT.lower().split()


@pytest.mark.parametrize(
    "text",
    [
        "∀ε > 0 ∃δ: |x − a| < δ ⇒ |f(x) − L| < ε, ∑ aᵢ ≤ ∫ g ∘ h, ℝ ⊂ ℂ, ν = μ × v, 𝔸 ⊗ 𝔹",
        "Հայոց լեզուն ունի սեփական գիր և հարուստ գրականություն",
        "ꓡꓲꓢꓴ ꓔꓳ ꓟꓬ ꓐꓮꓓꓰ ꓗꓪ ꓝꓚꓖ",
        "ðə kwɪk bɹaʊn fɒks dʒʌmps əʊvə ðə leɪzi dɒɡ",
        "Ἐν ἀρχῇ ἦν ὁ λόγος, καὶ ὁ λόγος ἦν πρὸς τὸν θεόν",
        "Tiếng Việt được viết bằng chữ Quốc ngữ ở khắp mọi nơi",
        "lllinois H2O 1l0O Il1 rn m 0x1F cl d",
    ],
    ids=["maths", "armenian", "lisu", "phonetic", "polytonic", "vietnamese", "look-alikes"],
)
def test_other_notations(text):
    assert_left_alone(pdfs.simple(text, font=pdfs.Font(bare=True)))


def test_a_font_with_no_outlines():
    blanks = "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
    pdf = pdfs.Pdf()
    pdf.page().text(blanks, font=pdfs.Font(bare=True, claims=dict(zip(blanks, "harbours", strict=True))))
    assert assert_left_alone(pdf.bytes()).text.strip() == "harbours"


def test_an_invisible_layer_needs_no_right_glyphs():
    text = pdfs.PARAGRAPHS[0].lower()
    shown = {letter: chr((ord(letter) - 97 + 7) % 26 + 97) for letter in string.ascii_lowercase}
    pdf, font = pdfs.Pdf(), pdfs.Font(bare=True, claims={glyph: letter for letter, glyph in shown.items()})
    pdf.page().paragraphs(text.translate(str.maketrans(shown)), font=font, state="3 Tr")
    assert assert_left_alone(pdf.bytes()).text.split() == text.split()


@pytest.mark.parametrize(("language", "code_page"), [("pl", "cp1250"), ("ru", "cp1251")])
def test_a_font_for_another_code_page_that_is_not_embedded(language, code_page):
    text, pdf = pdfs.PROSE[language], pdfs.Pdf()
    pairs = [f"<{letter.encode(code_page).hex()}> <{ord(letter):04x}>" for letter in sorted(set(text))]
    to_unicode = pdf.add(
        "", f"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar {''.join(pairs)} endbfchar"
    )
    font, page = pdfs.Font("Helvetica", "standard", entries=f"/ToUnicode {to_unicode}"), pdf.page(4000, 100)
    page.raw(f"BT {page.font(font)} 10 Tf 20 50 Td <{text.encode(code_page).hex()}> Tj ET")
    assert assert_left_alone(pdf.bytes()).text.split() == text.split()


def test_a_ring_on_the_line_is_no_degree_sign():
    text = f"{pdfs.PARAGRAPHS[0]} Take 2∘f and 3∘g."
    assert assert_left_alone(pdfs.simple(text)).text.split() == text.split()


def test_an_accent_that_the_font_lacks():
    assert_left_alone(pdfs.simple(f"{TEXT} \u2003", font=pdfs.Font(bare=True, claims={"\u2003": "˜"})))
