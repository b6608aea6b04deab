"""Fonts that lie are caught, and their text comes back as the page shows it."""

import json
import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

import pdfq
from pdfq import damage
from tests import pdfs

INVOICE = "Invoice 7913078 of 12/03/2024 comes to 40,530.98 for 6 crates, less 1/2 of 2,156.74 paid to NCLB."
SWAP = {"r": "n", "n": "r"}
DIGITS = dict(zip("0123456789", "3780951246", strict=True))


def read(data, **options):
    return pdfq.process_pdf(data, ocr="off", **options)


def words(text):
    return text.split()


def undecodable(text):
    return dict.fromkeys(text, "\ufffd")


def with_sign(before, sign, after, signs):
    page = (pdf := pdfs.Pdf()).page()
    page.text(before, font=pdfs.SERIF).text(sign, x := 72 + pdfs.SERIF.width(before, 11), font=signs)
    page.text(after, x + signs.width(sign, 11), font=pdfs.SERIF)
    return pdf.bytes()


def assert_repaired(data, truth):
    (page,) = read(data).pages
    assert words(page.text) == words(truth)
    assert page.has_encoding_issues
    assert (page.source, page.needs_ocr) == ("repaired", False)
    assert read(data, repair=False).pages[0].source == "unread"


@pytest.mark.parametrize("kind", pdfs.EMBEDDED_KINDS)
@pytest.mark.parametrize("claims", [SWAP, DIGITS, {" ": "$"}, {"e": "xy"}], ids=["swap", "digits", "dollar", "long"])
def test_small_lies_in_every_format(kind, claims):
    text = f"{pdfs.PARAGRAPHS[0]} {INVOICE}"
    assert_repaired(pdfs.simple(text, font=pdfs.Font("STIXGeneral", kind, bare=True, claims=claims)), text)


@pytest.mark.parametrize("kind", pdfs.EMBEDDED_KINDS)
@pytest.mark.parametrize("face", ["DejaVuSans", "DejaVuSerif-Italic", "DejaVuSansMono"])
def test_outlines_alone_give_the_text(face, kind):
    text = f"{pdfs.PARAGRAPHS[0]} It is in Illinois. {INVOICE}"
    assert_repaired(pdfs.simple(text, font=pdfs.Font(face, kind, bare=True, claims=undecodable(text))), text)


@pytest.mark.parametrize("language", ["fr", "de", "es", "pl", "ru", "el"])
@pytest.mark.parametrize("kind", ["permutation", "ideographs", "code-page", "accents"])
def test_languages(language, kind):
    text = pdfs.PROSE[language]
    assert_repaired(
        damage.pdf(pdfs.simple(text, font=pdfs.SERIF if language != "el" else pdfs.SANS), kind, strip=True).data, text
    )


def test_hebrew():
    pdf, line = pdfs.Pdf(), pdfs.PROSE["he"][:63].strip()
    pdf.page().text(line[::-1], font=pdfs.Font(bare=True, claims=undecodable(line)))
    assert_repaired(pdf.bytes(), line)


def test_chinese():
    strokes = {  # left, bottom, right and top of each
        "中": "460 -90 540 840, 100 580 900 655, 100 250 900 325, 100 190 175 655, 825 190 900 655",
        "王": "100 680 900 755, 150 350 850 425, 50 -20 950 55, 460 0 540 700",
        "山": "460 30 540 830, 110 0 190 630, 810 -70 890 630, 110 0 890 75",
        "田": "95 -70 170 770, 830 -60 905 770, 460 0 535 770, 95 695 905 770, 95 355 905 430, 95 0 905 75",
    }
    outlines = [[map(int, box.split()) for box in boxes.split(",")] for boxes in strokes.values()]
    glyphs = [" ".join(f"{a} {b} {c - a} {d - b} re" for a, b, c, d in boxes) + " f" for boxes in outlines]
    assert read(pdfs.type3_page(glyphs, width=1000)).text.strip() == "".join(strokes)


def test_a_three_word_heading():
    heading, pdf = "Quarterly Dredging Summary", pdfs.Pdf()
    page = pdf.page()
    page.text(
        heading, size=18, font=pdfs.Font("DejaVuSans-Bold", bare=True, claims={c: chr(ord(c) + 1) for c in heading})
    )
    page.paragraphs(pdfs.PARAGRAPHS[0], y=110)
    assert_repaired(pdf.bytes(), f"{heading} {pdfs.PARAGRAPHS[0]}")


@pytest.mark.parametrize("claim", [None, "f", "i", "W", "\ue001"])
def test_a_lost_ligature(claim):
    text = f"{pdfs.PARAGRAPHS[0]} The ﬁrst ﬁshing ﬁgures are ﬁnal."
    assert_repaired(pdfs.simple(text, font=pdfs.Font(bare=True, claims={"ﬁ": claim})), text.replace("ﬁ", "fi"))


def test_quotes_in_a_wrong_code_page():
    text = f"{pdfs.PARAGRAPHS[0]} The clerk’s book is “called” the ledger."
    assert_repaired(pdfs.simple(text, font=pdfs.Font(bare=True, claims={"’": "í", "“": "ì", "”": "î"})), text)


def test_one_false_digit_in_a_heading():
    assert_repaired(
        pdfs.simple("Harbour report 1997", font=pdfs.Font(bare=True, claims={"7": "4"})), "Harbour report 1997"
    )


def test_an_undecodable_sign_is_mended_in_passing():
    text = f"{pdfs.PARAGRAPHS[0]} It weighs 40 ± 2 kg."
    (page,) = read(pdfs.simple(text, font=pdfs.Font(bare=True, claims={"±": None}))).pages
    assert words(page.text) == words(text)
    assert not page.has_encoding_issues


def test_icons_under_letters_are_never_written_as_letters():
    claims, pdf = dict(zip("✈☎✂★♠❄☂", "abcdefg", strict=True)), pdfs.Pdf()
    pdf.page().text(" ".join(claims), font=pdfs.Font(bare=True, claims=claims))
    (page,) = read(pdf.bytes()).pages
    assert (page.source, page.has_encoding_issues) == ("repaired", False)
    assert all(written in (icon, "\ufffd") for written, icon in zip(words(page.text), claims, strict=True))


@pytest.mark.parametrize(
    ("sign", "claim"), ["μm", "αa", "τt", "−2", "=5", "<,", "≥$", "×x", "⌊b", "ΓG", "ΦF", "ℝ2", "⊈*"]
)
@pytest.mark.parametrize("face", ["STIXGeneral", "DejaVuSans"])
def test_a_font_of_one_glyph(face, sign, claim):
    data = with_sign("The scale bar is ", sign, "14 in all.", pdfs.Font(face, "cff", bare=True, claims={sign: claim}))
    assert_repaired(data, f"The scale bar is {sign}14 in all.")


@pytest.mark.parametrize("claim", ["b", None])
@pytest.mark.parametrize("sign", "⋐⋔⪅")
def test_a_lone_sign_that_cannot_be_named_leaves_a_gap(sign, claim):
    signs = pdfs.Font("STIXGeneral", "cff", bare=True, claims={sign: claim})
    (page,) = read(with_sign("We know that A ", sign, " B holds for every tide.", signs)).pages
    assert (page.source, len(page.gaps)) == ("unread", 1)
    assert words(page.text) == words("We know that A B holds for every tide.")


def test_an_arabic_font_with_a_glyph_for_each_joining_form_and_no_map():
    drawn = "ﻣﺘﻰ ﻳﻜﻮﻥ ﻫﻨﺎﻙ ﻣﻜﺘﺐ ﺟﺪﻳﺪ ﻓﻲ ﺍﻟﻤﺪﻳﻨﺔ ﺍﻟﻜﺒﻴﺮﺓ ﻻ ﻧﻌﺮﻑ ﺷﻴﺌﺎ ﻋﻦ ﺍﻟﺴﻔﻦ ﺍﻟﻘﺪﻳﻤﺔ"
    data = pdfs.simple(drawn[::-1], font=pdfs.Font(bare=True, claims=undecodable(drawn)))
    assert_repaired(data, unicodedata.normalize("NFKC", drawn))


def test_a_decision_on_thin_evidence_is_made_again_in_the_next_window():
    pages = ["s c o v w"] * 100 + [pdfs.PARAGRAPHS[0]]
    document = read(pdfs.simple(*pages, font=pdfs.Font("DejaVuSans", bare=True, claims=undecodable("".join(pages)))))
    assert words(document.pages[-1].text) == words(pages[-1])


def test_the_font_table_names_a_script_that_the_classifier_lacks():
    text = "ქართული ანბანი"
    document = read(pdfs.simple(text, font=pdfs.Font(to_unicode=False)))
    assert document.text.strip() == text
    assert {change.witness for change in document.repairs[0].changes} <= {"table", "outline"}


def test_the_language_does_not_overrule_a_table_and_an_outline_that_agree():
    text = "Eνery riνer has seνen νalleys, and we have to cover them."
    assert_repaired(pdfs.simple(text, font=pdfs.Font("STIXGeneral", claims=undecodable("ν"))), text)


def test_what_cannot_be_read_goes_to_ocr():
    text = "ქართული ანბანი შედგება ოცდაცამეტი ასოსგან"
    (page,) = read(pdfs.simple(text, font=pdfs.Font(bare=True, to_unicode=False))).pages
    assert (page.source, page.text.strip()) == ("unread", "")


def test_an_unknown_script_that_claims_to_be_latin_goes_to_ocr():
    text = "ქართული ანბანი"
    claims = dict(zip(dict.fromkeys(text.replace(" ", "")), "qxrzjwkvfg", strict=False))
    (page,) = read(pdfs.simple(text, font=pdfs.Font(bare=True, claims=claims))).pages
    assert (page.source, page.ocr_reason, page.text.strip()) == ("unread", "glyph_mismatch", "")


def test_words_that_come_out_in_mixed_alphabets_go_to_ocr():
    text = "γᴘᴀφᴇɪο λɪᴍᴀɴɪοʏ πᴘωᴛᴇς ᴀɴοɪγᴇɪ ᴍᴇγᴀλο ᴇπɪσᴋᴇπᴛᴇς θᴀλᴀσσᴀ"
    (page,) = read(pdfs.simple(text, font=pdfs.Font(bare=True, to_unicode=False))).pages
    assert (page.source, page.text.strip()) == ("unread", "")


def test_a_font_that_is_not_embedded_shows_its_encoding():
    pdf = pdfs.Pdf()
    pairs = " ".join(f"<{ord(shown):02x}> <{ord(claim):04x}>" for shown, claim in (SWAP | DIGITS).items())
    to_unicode = pdf.add("", f"1 begincodespacerange <00> <ff> endcodespacerange 12 beginbfchar {pairs} endbfchar")
    text = f"{pdfs.PARAGRAPHS[0]} {INVOICE}"
    pdf.page().paragraphs(text, font=pdfs.Font("Helvetica", "standard", entries=f"/ToUnicode {to_unicode}"))
    assert_repaired(pdf.bytes(), text)


def test_a_font_is_repaired_across_windows_of_pages():
    pages = ["on the quay"] * 70 + [INVOICE]
    document = read(pdfs.simple(*pages, font=pdfs.Font(bare=True, claims=undecodable("".join(pages)))))
    assert [words(page.text) for page in document.pages] == list(map(words, pages))
    assert next(change.count for change in document.repairs[0].changes if change.repaired == "q") == 70


def test_the_record_shows_the_work():
    text = pdfs.PARAGRAPHS[0]
    (repair,) = read(pdfs.simple(text, font=pdfs.Font(kind="truetype", claims=SWAP))).repairs
    record = json.loads(json.dumps(pickle.loads(pickle.dumps(repair)).to_dict()))
    assert all(change.pop("confidence") > 0.99 for change in record["changes"])
    assert record["changes"] == [
        {"code": ord(shown), "claimed": SWAP[shown], "repaired": shown, "witness": "table", "count": text.count(shown)}
        for shown in "nr"
    ]
    assert (record["font"], record["name"], record["doubtful"]) == (0, "DejaVuSans", [])


def test_threads_agree():
    data = damage.pdf(pdfs.simple(), "permutation", strip=True).data
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: read(data).text, range(8))) == {read(pdfs.simple()).text}


def test_type3_glyphs_that_are_stroked_or_filled_by_the_even_odd_rule():
    glyphs = [
        "70 w 100 0 m 100 700 l 500 0 m 500 700 l 100 360 m 500 360 l S",
        "70 w 520 35 m 100 35 l 100 665 l 520 665 l 100 360 m 480 360 l S",
        "70 w 100 700 m 100 35 l 520 35 l S",
        "70 0 m 70 700 l 330 700 l 620 700 620 280 330 280 c 160 280 l 160 0 l h "
        "160 360 m 160 620 l 320 620 l 500 620 500 360 320 360 c h f*",
    ]
    assert read(pdfs.type3_page(glyphs)).text.strip() == "HELP"
