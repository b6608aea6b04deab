"""The LaTeX for each sign, by the part that it plays. KaTeX and MathJax both know every command here."""

from pdfq._fast.layout.formulas import atoms

# Each entry is a character, and then the name of its command if it does not stand for itself.
_ENTRIES = {
    atoms.VARIABLE: """
        αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa ϰvarkappa λlambda μmu
        µmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ϝdigamma ΓGamma
        ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ϒUpsilon ΦPhi ΨPsi ΩOmega \u2126Omega ℓell 𝓁ell ℏhbar ħhbar
        ıimath ȷjmath 𝚤imath 𝚥jmath ℘wp ℜRe ℑIm ℵaleph ℶbeth ℷgimel ℸdaleth ∂partial ∇nabla
    """,
    atoms.SYMBOL: r"""
        . / ! ? @ ∞infty ∀forall ∃exists ∄nexists ¬neg ∅emptyset ⊤top ⊥bot ⟂bot ∠angle ∡measuredangle ∢sphericalangle
        △triangle ▽triangledown □square ◻square ■blacksquare ◊lozenge ⧫blacklozenge ♠spadesuit ♣clubsuit ♡heartsuit
        ♥heartsuit ♢diamondsuit ♦diamondsuit ♭flat ♮natural ♯sharp ′prime ‵backprime …ldots ⋯cdots ⋮vdots ⋱ddots ℧mho
        ◇Diamond ∁complement ✓checkmark †dagger ‡ddagger §S \backslash ∖backslash ⧵backslash
    """,
    atoms.PUNCTUATION: ", ;",
    atoms.BINARY: """
        + ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∗ast *ast ⋆star ∘circ ◦circ •bullet ∙bullet ∩cap ∪cup ⊎uplus ⊓sqcap ⊔sqcup
        ∧wedge ∨vee ⊕oplus ⊖ominus ⊗otimes ⊘oslash ⊙odot ◯bigcirc ⋄diamond ≀wr ⨿amalg ◁triangleleft ▷triangleright
        ⊞boxplus ⊟boxminus ⊠boxtimes ⊡boxdot ⋉ltimes ⋊rtimes ⊺intercal ⊻veebar ⊼barwedge ∔dotplus ⊚circledcirc
        ⊛circledast ⋏curlywedge ⋎curlyvee ▲blacktriangle ▼blacktriangledown
    """,
    atoms.RELATION: """
        = < > : ≠neq ≤leq ≥geq ⩽leqslant ⩾geqslant ≦leqq ≧geqq ≪ll ≫gg ⋘lll ⋙ggg ≮nless ≯ngtr ≰nleq ≱ngeq ≲lesssim
        ≳gtrsim ⪅lessapprox ⪆gtrapprox ≶lessgtr ≷gtrless ⋖lessdot ⋗gtrdot ≺prec ≻succ ⪯preceq ⪰succeq ≼preccurlyeq
        ≽succcurlyeq ⊀nprec ⊁nsucc ≡equiv ∼sim ~sim ≁nsim ∽backsim ≃simeq ≅cong ≇ncong ≈approx ≊approxeq ≂eqsim ≍asymp
        ≐doteq ≑doteqdot ≜triangleq ∝propto ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊈nsubseteq ⊉nsupseteq
        ⊊subsetneq ⊋supsetneq ⋐Subset ⋑Supset ⊏sqsubset ⊐sqsupset ⊑sqsubseteq ⊒sqsupseteq ⊢vdash ⊣dashv ⊨models ⊧models
        ⊩Vdash ⊬nvdash ⊭nvDash ⊮nVdash ∤nmid ∦nparallel ⋈bowtie ⌣smile ⌢frown ⋔pitchfork ⊲vartriangleleft
        ⊳vartriangleright ⊴trianglelefteq ⊵trianglerighteq ∴therefore ∵because →to ←leftarrow ↔leftrightarrow ↑uparrow
        ↓downarrow ↕updownarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ⇑Uparrow ⇓Downarrow ⇕Updownarrow ⟶longrightarrow
        ⟵longleftarrow ⟷longleftrightarrow ⟹Longrightarrow ⟸Longleftarrow ⟺Longleftrightarrow ↦mapsto ⟼longmapsto
        ↪hookrightarrow ↩hookleftarrow ↗nearrow ↘searrow ↙swarrow ↖nwarrow ⇀rightharpoonup ⇁rightharpoondown
        ↼leftharpoonup ↽leftharpoondown ⇌rightleftharpoons ⇋leftrightharpoons ↠twoheadrightarrow ↞twoheadleftarrow
        ↣rightarrowtail ↢leftarrowtail ⇄rightleftarrows ⇆leftrightarrows ⇉rightrightarrows ⇝rightsquigarrow ↛nrightarrow
        ↚nleftarrow ↮nleftrightarrow ⇏nRightarrow ⇍nLeftarrow ⇎nLeftrightarrow ↾upharpoonright ↿upharpoonleft ⊸multimap
        ↷curvearrowright ↶curvearrowleft ↻circlearrowright ↺circlearrowleft
    """,
    atoms.OPENER: "( [ {{ ⟨langle \u2329langle \u3008langle ⌊lfloor ⌈lceil",
    atoms.CLOSER: ") ] }} ⟩rangle \u232arangle \u3009rangle ⌋rfloor ⌉rceil",
    atoms.BAR: "| ‖| ∥|",
    atoms.OPERATOR: """
        ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ⋃bigcup ⋂bigcap ⋀bigwedge ⋁bigvee ⨁bigoplus ⨂bigotimes ⨀bigodot
        ⨄biguplus ⨆bigsqcup
    """,
    atoms.RADICAL: "√surd",
}
_WRITTEN_OUT = {
    atoms.SYMBOL: {
        "$": r"{\$}",  # the braces keep it from the dollar signs that end a formula
        "%": r"\%",
        "#": r"\#",
        "&": r"\&",
        "_": r"\_",
        "'": r"\prime",
        "’": r"\prime",
        "″": r"\prime\prime",
        "‴": r"\prime\prime\prime",
        "°": r"{}^\circ",
        "`": r"\text{‘}",
        "\u0338": "/",
    },
    atoms.BINARY: dict.fromkeys("−-–", "-"),
    atoms.RELATION: {"∶": ":", "≔": ":=", "≕": "=:"},
    atoms.BAR: {"∣": "|"},
}
_ACCENTS = {
    "hat": "ˆ^\u0302",
    "tilde": "˜\u0303",
    "bar": "¯ˉ‾\u0304\u0305",
    "dot": "˙\u0307",
    "ddot": "¨\u0308",
    "dddot": "\u20db",
    "check": "ˇ\u030c",
    "breve": "˘\u0306",
    "acute": "´\u0301",
    "grave": "ˋ\u0300",
    "mathring": "˚\u030a",
    "vec": "\u20d7",
    "overleftarrow": "\u20d6",
}

SYMBOLS: dict[str, tuple[str, int]] = {
    **{e[0]: ("\\" + e[1:] if e[1:] else e, role) for role, entries in _ENTRIES.items() for e in entries.split()},
    **{sign: (latex, role) for role, signs in _WRITTEN_OUT.items() for sign, latex in signs.items()},
    **{sign: (name, atoms.ACCENT) for name, signs in _ACCENTS.items() for sign in signs},
    **dict.fromkeys("⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎫⎬⎭⎪⌠⎮⌡⎷⏐⎾", ("|", atoms.PIECE)),
    **dict.fromkeys("⏞╭╮", ("overbrace", atoms.BRACE)),
    **dict.fromkeys("⏟╰╯─", ("underbrace", atoms.BRACE)),
}
"""The LaTeX and the role of each character. For an accent or a brace, it is the bare name of a command."""

SAME_SIGNS = str.maketrans("∣∥∶◦\u2329\u232a\u3008\u3009", "|‖:∘⟨⟩⟨⟩")
"""Characters that fonts use for one another."""
