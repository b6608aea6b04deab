"""The characters behind the glyph names of TeX's maths fonts, which Adobe's glyph list lacks."""

import re
import unicodedata
from functools import cache

# Each name ends in its character. Font families spell the same sign in different ways.
_SIGNS = """
squaresmallsolid▪ forcesbar⊪ dblarrowup⇈ dblarrowdwn⇊ shiftleft↰ shiftright↱ curlyleft↫ curlyright↬ circleequal≗
equalorless⪕ equalorgreater⪖ equalorprecedes⋞ equalorfollows⋟ equaldotrightleft≓ equaldotleftright≒ between≬
ringinequal≖ lessequalgreater⋚ greaterlessequal⋛ arrowtripleright⇛ arrowtripleleft⇚ uniondbl⋓ intersectiondbl⋒
multiopenleft⋋ multiopenright⋌ subsetdblequal⫅ supersetdblequal⫆ difference≏ geomequivalent≎ rightanglenw⌜
rightanglene⌝ rightanglesw⌞ rightanglese⌟ circleR® circleSⓈ revasymptequal⋍ maltesecross✠ lessnotequal⪇
greaternotequal⪈ notapproxequal≇ notshortbar∤ notshortparallel∦ nottriangleleft⋪ nottriangleright⋫ dividemultiply⋇
angbracketleft⟨ angbracketright⟩ angleleft⟨ angleright⟩ ceilingleft⌈ ceilingright⌉ floorleft⌊ floorright⌋ bardbl‖
dblbracketleft⟦ dblbracketright⟧ bracketdoubleleft⟦ bracketdoubleright⟧ vextendsingle| vextenddouble‖ barex| bardblex‖
arrowvertexdbl‖ arrowdblvertex‖ radicallow√ radicalbt⎷ radicalvertex⏐ radicaltp⎾ arrowtp↑ arrowbt↓ arrowdbltp⇑
arrowdblbt⇓ bracehtipdownleft╭ bracehtipdownright╮ bracehtipupleft╰ bracehtipupright╯ bracehext─ ceilinglefttop⎡
ceilingrighttop⎤ floorleftbottom⎣ floorrightbottom⎦ ceilingfloorleftex⎢ ceilingfloorrightex⎥ hatˆ vector\u20d7
vec\u20d7 dotacc˙ ddotacc¨ negationslash\u0338 contintegral∮ coproduct∐ iinteg∬ iiinteg∭ iiiinteg⨌ dblcontinteg∯
contdblintegral∯ integraldouble∬ integraltriple∭ arrowhookleft↪ arrowhookright↩ hookrightchar↪ hookleftchar↩ mapsto↦
mapstochar↦ arrownortheast↗ arrownorthwest↖ arrowsoutheast↘ arrowsouthwest↙ arrowbothv↕ arrowdblbothv⇕
arrowlefttophalf↼ arrowleftbothalf↽ arrowrighttophalf⇀ arrowrightbothalf⇁ harpoonleftup↼ harpoonleftdown↽
harpoonrightup⇀ harpoonrightdown⇁ harpoonleftright⇌ harpoonrightleft⇋ harpoonupright↾ harpoondownright⇂ harpoonupleft↿
harpoondownleft⇃ dblarrowheadright↠ dblarrowheadleft↞ arrowtailright↣ arrowtailleft↢ arrowparrleftright⇆
arrowparrrightleft⇄ squiggleright⇝ squiggleleftright↭ leadsto⇝ clockwise↻ anticlockwise↺ notarrowleft↚ notarrowright↛
notarrowboth↮ notdblarrowleft⇍ notdblarrowright⇏ notdblarrowboth⇎ archleftdown↶ archrightdown↷ multimap⊸ circledot⊙
circleminus⊖ circledivide⊘ circlecopyrt◯ circlering⊚ circleasterisk⊛ squaredot⊡ squareplus⊞ squareminus⊟
squaremultiply⊠ diamondmath⋄ diamondsolid⧫ square□ squaresolid■ star⋆ triangle△ triangleinv▽ triangleleft◁
triangleright▷ vartriangleleft⊲ vartriangleright⊳ triangleleftequal⊴ trianglerightequal⊵ trianglesolid▲
triangledownsld▼ trianglerightsld▶ triangleleftsld◀ unionmulti⊎ unionsq⊔ intersectionsq⊓ wreathproduct≀ dotplus∔
multicloseleft⋉ multicloseright⋊ intercal⊺ orunderscore⊻ nand⊼ uprise⋏ downfall⋎ integerdivide∖ smallsetminus∖
equivasymptotic≍ follows≻ followsequal⪰ precedes≺ precedesequal⪯ precedesorcurly≼ followsorcurly≽ greatermuch≫
lessmuch≪ greaterorsimilar≳ lessorsimilar≲ greaterorapproxeql⪆ lessorapproxeql⪅ greaterorequalslant⩾ geqslant⩾
lessorequalslant⩽ leqslant⩽ lessdblequal≦ greaterdblequal≧ lessdot⋖ greaterdot⋗ similarequal≃ simequal≅ approxorequal≊
equalorsimilar≂ revsimilar∽ defines≜ doteq≐ equalsdots≑ colonequal≔ equalcolon≕ subsetsqequal⊑ supersetsqequal⊒
squareimage⊏ squareoriginal⊐ subsetdbl⋐ supersetdbl⋑ subsetnoteql⊊ supersetnoteql⊋ subsetornoteql⊊ supersetornoteql⊋
notsubseteql⊈ notsuperseteql⊉ owner∋ smallelement∈ smallowner∋ turnstileleft⊢ turnstileright⊣ forces⊩ satisfies⊨ vDash⊨
forcesextra⊨ notturnstile⊬ notsatisfies⊭ notforces⊮ smile⌣ frown⌢ slurbelow⌣ slurabove⌢ fork⋔ barshort∣ parallelshort∥
notbar∤ nequal≠ nelement∉ notsmallelement∉ nowner∌ notowner∌ nequivalence≢ nsimilar≁ notsimilar≁ napproxequal≉
nsimilarequal≄ notsimequal≇ notcongruent≇ nparallel∦ npropersubset⊄ npropersuperset⊅ notlessequal≰ notgreaterequal≱
notfollows⊁ notexistential∄ notexists∄ nexists∄ varemptyset∅ complement∁ measuredangle∡ sphericalangle∢ latticetop⊤
prime′ primereverse‵ flat♭ natural♮ sharp♯ check✓ visiblespace␣ epsilon1ϵ pi1ϖ rho1ϱ kappa1ϰ Digammaϝ digammaϝ lscriptℓ
dotlessjȷ planckover2piℏ planckover2pi1ℏ hslashℏ partialup∂ Ifracturℑ Rfracturℜ bethℶ dalethℸ Omegainv℧ onebbb𝟙
Diamond◇
"""
# The pieces of tall brackets, which Adobe's list puts in the private-use area.
BRACKET_PIECES = {
    f"{bracket}{piece}": sign
    for bracket, signs in {
        "parenleft": "⎛⎜⎝",
        "parenright": "⎞⎟⎠",
        "bracketleft": "⎡⎢⎣",
        "bracketright": "⎤⎥⎦",
        "braceleft": "⎧⎪⎩⎨",
        "braceright": "⎫⎪⎭⎬",
        "brace": "⎪⎪⎪",
    }.items()
    for piece, sign in zip(("tp", "ex", "bt", "mid"), signs, strict=False)
}
_ADOBE_PIECES = dict(zip(map(chr, range(0xF8EB, 0xF8FF)), "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", strict=True))
_FIRST_STIX_SCRIPT = 0xE22D
_SIZE = re.compile(r"(?<=[a-z])(?:display|text|[bB]{1,2}igg?x?|(?:more)*wide(?:r|st)?)\d?(?=double$|triple$|$)")
_STYLED_LETTER = re.compile(r"([A-Za-z])(cal|bbb)|(bb)([A-Za-z])")


def without_size(name: str) -> str:
    """The name that all sizes of a sign share, such as `parenleft` for `parenleftBigg`."""
    return _SIZE.sub("", name)


def tex_character(name: str) -> str | None:
    if styled := _STYLED_LETTER.fullmatch(name):
        return _styled(styled[1] or styled[4], "SCRIPT" if styled[2] == "cal" else "DOUBLE-STRUCK")
    return _signs().get(name)


def public_character(private: str, font_name: str) -> str:
    """Unicode's character for one that maths fonts keep in the private-use area, or else the one given."""
    if font_name.startswith("STIX") and 0 <= ord(private) - _FIRST_STIX_SCRIPT < 26:
        return _styled(chr(ord("A") + ord(private) - _FIRST_STIX_SCRIPT), "SCRIPT")
    return _ADOBE_PIECES.get(private, private)


@cache
def _signs() -> dict[str, str]:
    return {entry[:-1]: entry[-1] for entry in _SIGNS.split()}


def _styled(letter: str, style: str) -> str:
    name = f"{style} {'CAPITAL' if letter.isupper() else 'SMALL'} {letter}"
    try:
        return unicodedata.lookup(f"MATHEMATICAL {name}")
    except KeyError:  # the commonest were in Unicode already
        return unicodedata.lookup(name)
