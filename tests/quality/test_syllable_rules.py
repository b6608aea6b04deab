import re

import pytest

from pdfq import analyze_text_quality

HINDI = """नगर के पुस्तकालय में हर दिन सैकड़ों विद्यार्थी पढ़ने आते हैं। पिछले वर्ष समिति ने निर्णय लिया कि भवन का विस्तार किया जाए,
क्योंकि बैठने की जगह कम पड़ने लगी थी। नई इमारत में बच्चों के लिए एक अलग कमरा होगा, जिसमें चित्रों वाली किताबें रखी जाएँगी।
अधिकारियों का कहना है कि काम सितंबर तक पूरा हो जाएगा। तब तक पाठक पुरानी इमारत की दूसरी मंज़िल पर बैठ सकते हैं। सदस्यता का
शुल्क नहीं बढ़ाया गया है, लेकिन देर से किताब लौटाने पर जुर्माना देना होगा। शनिवार को लेखकों से बातचीत का कार्यक्रम भी रखा गया है,
जिसमें कोई भी व्यक्ति बिना टिकट शामिल हो सकता है। जानकारी के लिए कार्यालय से संपर्क करें।"""
THAI = "ห้องสมุดเปิดให้บริการทุกวัน ผู้ที่ต้องการยืมหนังสือต้องแสดงบัตรสมาชิกที่เคาน์เตอร์ชั้นหนึ่ง และคืนภายในเจ็ดวันทำการ"


def rules(text):
    return {finding.rule for finding in analyze_text_quality(text).findings}


@pytest.mark.parametrize("text", [HINDI, THAI, HINDI.replace("लिया", "लिाया"), "मात्राएँ: ा ि ी ु ू े ै ो ौ"])
def test_sound_text_passes_even_with_a_slip(text):
    assert not rules(text)


@pytest.mark.parametrize(
    "text",
    [
        re.sub("(.)ि", r"ि\1", HINDI),
        re.sub("(?=[ीा])", " ", HINDI),
        HINDI.replace("क", "d"),
        re.sub("([่้ิ])", r"\1\1", THAI),
    ],
    ids=["as drawn", "spaces inside", "a Latin letter for a consonant", "doubled marks"],
)
def test_marks_with_nothing_to_attach_to_are_caught(text):
    assert "broken_syllables" in rules(text)


@pytest.mark.parametrize(
    "text",
    [re.sub("(.)ि", r"त\1", HINDI), HINDI.translate(str.maketrans("करनमतसल", "ठञङझढघछ"))],
    ids=["a consonant for a vowel sign", "other consonants"],
)
def test_well_formed_nonsense_is_caught(text):
    assert "unlikely_syllables" in rules(text)


def test_korean_with_syllables_that_are_never_used_is_caught():
    sound = "도서관은 매일 오전 아홉 시에 문을 연다. 회원은 한 번에 다섯 권까지 빌릴 수 있고 똠얌꿍은 팔지 않는다."
    assert not rules(sound)
    assert rules(sound.translate(str.maketrans("전일한", "젂읷핚"))) == {"unlikely_ideographs"}
