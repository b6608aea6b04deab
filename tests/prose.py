"""Sample text, written for these tests."""

import random
import re

PARAGRAPHS = (
    "The harbour office opens at six, when the first boats come back with the night's catch. A clerk weighs every "
    "crate on the old brass scale and writes the figure in a ledger that nobody else is allowed to touch. Last year "
    "the fleet landed 4,372 tonnes of fish, which was 18 per cent more than the year before. Most of it went by road "
    "to the markets of the capital, although a growing share is now frozen and shipped abroad.",
    "Behind the quay stands a row of workshops where nets are mended and engines are taken apart. The youngest "
    "mechanic, who joined in 2019, says that she can judge a motor by its sound from the other side of the water. "
    "Her colleagues doubted this until she named a cracked bearing before the boat had even tied up. Since then they "
    "have asked for her opinion on almost everything, including the weather and the price of coffee.",
    "The council has promised to deepen the channel and to replace the wooden jetty by next summer. Engineers expect "
    "the work to take 35 weeks and to cost about 860,000 in total. Several families have objected, because the "
    "dredger would disturb the sandbank where seals rest at low tide. A public meeting will be held in the school "
    "hall, and anyone who wishes to speak should give their name to the secretary in advance.",
    "Visitors usually arrive in July and August, when the ferry makes five crossings a day. They buy smoked mackerel, "
    "photograph the lighthouse and are quickly puzzled by the maze of narrow lanes above the church. By October the "
    "hotels have closed their shutters and the town belongs to its own people again. Many of them say that winter is "
    "the best season, since there is finally time to read, to paint the boats and to visit their neighbours.",
)

PROSE = {
    "en": " ".join(PARAGRAPHS),
    "fr": "Le bureau du port ouvre à six heures, quand les premiers bateaux rentrent avec la pêche de la nuit. Un "
    "employé pèse chaque caisse et écrit le résultat dans un registre que personne d'autre ne touche. Derrière le "
    "quai, on répare les filets et on démonte les moteurs. Les visiteurs arrivent en été, achètent du poisson fumé "
    "et se perdent dans les ruelles étroites près de l'église. En hiver, la ville retrouve enfin son calme.",
    "de": "Das Hafenbüro öffnet um sechs Uhr, wenn die ersten Boote mit dem Fang der Nacht zurückkehren. Ein "
    "Angestellter wiegt jede Kiste und trägt das Gewicht in ein großes Buch ein. Hinter dem Kai werden Netze geflickt "
    "und Motoren zerlegt. Die Gäste kommen im Sommer, kaufen geräucherten Fisch und verlaufen sich in den engen "
    "Straßen über der Kirche. Im Winter gehört die Stadt wieder ihren Bewohnern, die dann endlich Zeit haben.",
    "es": "La oficina del puerto abre a las seis, cuando los primeros barcos vuelven con la pesca de la noche. Un "
    "empleado pesa cada caja y anota la cifra en un libro que nadie más puede tocar. Detrás del muelle se reparan "
    "las redes y se desmontan los motores. Los visitantes llegan cada año en verano, compran pescado ahumado y se "
    "pierden por las pequeñas calles que rodean la iglesia. En invierno la ciudad recupera por fin su calma.",
    "pl": "Biuro portu otwiera się o szóstej, kiedy pierwsze łodzie wracają z nocnego połowu. Urzędnik waży każdą "
    "skrzynię i zapisuje wynik w księdze, której nikt inny nie może dotykać. Za nabrzeżem naprawia się sieci i "
    "rozbiera silniki. Goście przyjeżdżają latem, kupują wędzone ryby i gubią się w wąskich uliczkach obok kościoła. "
    "Zimą miasto znów należy do swoich mieszkańców, którzy wreszcie mają czas na odpoczynek.",
    "ru": "Контора порта открывается в шесть часов, когда первые лодки возвращаются с ночным уловом. Служащий "
    "взвешивает каждый ящик и записывает результат в большую книгу. За причалом чинят сети и разбирают моторы. Гости "
    "приезжают летом, покупают копчёную рыбу и теряются в узких переулках возле церкви. Зимой город снова "
    "принадлежит своим жителям, у которых наконец появляется время читать и ходить друг к другу в гости.",
    "el": "Το γραφείο του λιμανιού ανοίγει στις έξι, όταν οι πρώτες βάρκες γυρίζουν με τα ψάρια της νύχτας. Ένας "
    "υπάλληλος ζυγίζει κάθε κιβώτιο και γράφει το αποτέλεσμα σε ένα μεγάλο βιβλίο. Πίσω από την προκυμαία "
    "επισκευάζουν τα δίχτυα και τις μηχανές. Οι επισκέπτες έρχονται το καλοκαίρι και χάνονται στα στενά δρομάκια "
    "γύρω από την εκκλησία. Τον χειμώνα η πόλη ανήκει ξανά στους κατοίκους της.",
    "he": "משרד הנמל נפתח בשעה שש, כאשר הסירות הראשונות חוזרות מן הים. פקיד שוקל כל ארגז ורושם את התוצאה בספר גדול. "
    "מאחורי הרציף מתקנים רשתות ומפרקים מנועים. המבקרים מגיעים בקיץ, קונים דגים והולכים לאיבוד ברחובות הצרים. בחורף "
    "העיר שייכת שוב לתושבים שלה, ויש להם סוף סוף זמן לקרוא ולבקר את השכנים.",
    "ar": "يفتح مكتب الميناء في الساعة السادسة عندما تعود القوارب الأولى من البحر. يزن الموظف كل صندوق ويكتب النتيجة "
    "في دفتر كبير. خلف الرصيف يصلح العمال الشباك والمحركات. يصل الزوار في الصيف ويشترون السمك ويتجولون في الشوارع "
    "الضيقة. وفي الشتاء تعود المدينة إلى سكانها الذين يجدون أخيرا وقتا للقراءة وزيارة الجيران.",
    "zh": "港口的办公室每天早上六点开门，那时第一批渔船正好从海上回来。"
    "工作人员给每一箱鱼称重，然后把数字写在一个大本子里。"
    "码头后面有一排小工厂，人们在那里修理渔网和机器。游客一般在夏天来到这里，他们买鱼，拍照片，还常常在小路上迷路。"
    "到了冬天，这座城市又安静下来，大家终于有时间看书和拜访朋友。",
    "ja": "港の事務所は朝六時に開きます。そのころ、最初の船が夜の漁から帰ってきます。係の人は箱の重さを一つずつ量り、"
    "大きな帳面に数字を書きます。観光客は夏にやって来て、魚を買ったり写真を撮ったりします。"
    "冬になると町は静かになり、人々はようやく本を読む時間ができます。",
}

_SENTENCES = re.split(r"(?<=\.) ", PROSE["en"])


def sentences(count, seed=0):
    """English sentences in an order that depends on the seed. None repeats until all have been used."""
    rng = random.Random(seed)
    chosen = []
    while len(chosen) < count:
        chosen += rng.sample(_SENTENCES, len(_SENTENCES))
    return " ".join(chosen[:count])
