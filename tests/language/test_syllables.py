import random
import unicodedata

import pytest

from pdfq.language.syllables import count_faults, in_logical_order


@pytest.mark.parametrize(
    ("drawn", "typed"),
    [
        ("ि ह ं द ी", "हिंदी"),
        ("ि स् थ ि त", "स्थिति"),
        ("ध म र्", "धर्म"),
        ("व ष ा र्ं", "वर्षां"),
        ("क ी िर् त", "कीर्ति"),
        ("प ा ट ीर्", "पार्टी"),
        ("ि त्र् य", "त्र्यि"),
        ("ि श् ा क् ष ा", "शिक्षा"),
        ("अ ा ै र", "और"),
        ("म ं े", "में"),
        ("द ऱ् य ा", "दऱ्या"),
        ("ে ক া ন", "কোন"),
        ("ি দ ্ব ত ী", "দ্বিতী"),
        ("ਿ ਪ ੍ਰ ੰ ਸ", "ਪ੍ਰਿੰਸ"),
        ("ெ ச ா ல ் ை ல", "சொல்லை"),
        ("ப ா ர் ை வ", "பார்வை"),
        ("ಅ ಕಿ ್ಕ", "ಅಕ್ಕಿ"),
        ("ಡಿ ಸ್ ್ಕ", "ಡಿಸ್ಕ್"),
        ("ఆ ర్\u200c ్క", "ఆర్క్\u200c"),
        ("సీ ్ట్ర మ్", "స్ట్రీమ్"),
        ("ಸ ೂ ಯ ರ್", "ಸೂರ್ಯ"),
        ("\u200d్ర ప జ", "ప్రజ"),
        ("േ ്ര പ മ ം", "പ്രേമം"),
        ("ෙ ක ා ් ප", "කෝප"),
        ("ន ិ េ ្រ គ", "និគ្រេ"),
        ("น ํ ้ า", "น้ำ"),
        ("ท ่ ี", "ที่"),
        ("น ำ ้", "น้ำ"),
    ],
)
def test_syllables_are_put_in_the_order_typed(drawn, typed):
    assert in_logical_order(drawn.split()) == typed
    assert count_faults(typed) == 0


@pytest.mark.parametrize("word", ["िहंदी", "हुाँदा", "कक्ि", "भारत ीय", "लI्ा", "ெகாடு", "ส่่ง", "เ้ก", "จำา", "ਕা"])
def test_marks_with_nothing_to_attach_to_are_faults(word):
    assert count_faults(word) > 0


@pytest.mark.parametrize("text", ["অ্যালবাম", "അവനു്", "ज़िंदगी", "र्\u200dया", "◌ि", "मात्राएँ: ा ि ी", "เกาะ", "plain"])
def test_unusual_spellings_are_not_faults(text):
    assert count_faults(text) == 0


def test_ordering_keeps_every_consonant_and_space_of_any_glyphs():
    pieces = [*"कमर िीुंA्\u200d", "र्", "्र", "क्", "िर्", "", "ை", "க", "ก", "่", "ี"]
    generator = random.Random(1)

    def letters(text):
        return sorted(c for c in text if unicodedata.category(c)[0] in "LZ")

    for _ in range(3000):
        drawn = generator.choices(pieces, k=generator.randrange(50))
        assert letters(in_logical_order(drawn)) == letters("".join(drawn))
