"""The text of the PDFs in `files/`, which scripts/make_producer_files.py has real producers set."""

from pathlib import Path

from tests.prose import PARAGRAPHS

FOLDER = Path(__file__).with_name("files")

HEADING = "Tides in the Outer Harbour"
EMPHASISED = "never before noon"
SENTENCES = {
    r"The gauge is read twice a day, and \emph{never before noon} in winter.": (
        "The gauge is read twice a day, and never before noon in winter."
    ),
    r"It fell to $-2.6$ m in 1987, with $\sigma = 0.4$ and $p < 0.05$ overall.": (
        "It fell to −2.6 m in 1987, with σ = 0.4 and p < 0.05 overall."
    ),
    r"Silt of 5 $\mu$m settles at $25^\circ$C in $12 \pm 3$ hours.": "Silt of 5 μm settles at 25°C in 12 ± 3 hours.",
    r"For each $x \in S$ let $k = \lfloor \log n \rfloor$, so that $\alpha \le k$ as $n \to \infty$.": (
        "For each x ∈ S let k = ⌊log n⌋, so that α ≤ k as n → ∞."
    ),
    r"The pair $\langle a, \nu \rangle$ has $a \ne 0$ and $\Delta t \ge 2 \times \omega$.": (
        "The pair ⟨a, ν⟩ has a ≠ 0 and Δt ≥ 2 × ω."
    ),
}
NOTATION = {
    r"Let $\Gamma$, $\Pi$ and $\Phi$ be the sets of all $\gamma$, $\pi$ and $\phi$.": (
        "Let Γ, Π and Φ be the sets of all γ, π and ϕ."
    ),
    r"Then $c < C$, $s < S$, $v < V$, $w < W$, $x < X$ and $z < Z$ at every tide.": (
        "Then c < C, s < S, v < V, w < W, x < X and z < Z at every tide."
    ),
    r"Se\~nor Pe\~na finds $\tilde{n} \sim \hat{a}$ and $\dot{z} \cdot \bar{e} - 1$ by night.": (
        "Señor Peña finds ñ ∼ â and ż · ē − 1 by night."
    ),
    r"The maps $\mathcal{F}$ and $\mathcal{L}$ take $\mathbb{R}$ to $\mathbb{Z}$, $F$ to $L$ and $z$ to $\Re z$.": (
        "The maps ℱ and ℒ take ℝ to ℤ, F to L and z to ℜz."
    ),
    r"Here $A \nsubseteq B$ and $H \trianglelefteq G$ hold.": "Here A ⊈ B and H ⊴ G hold.",
}


def latex(sentences):
    preamble = r"\documentclass{article}\usepackage{amssymb}\pagestyle{empty}\hyphenpenalty=10000\sloppy"
    parts = preamble, r"\begin{document}", rf"\section*{{{HEADING}}}", PARAGRAPHS[0], *sentences, r"\end{document}"
    return "\n\n".join(parts)


INVOICE = "Invoice 7913078 of 12/03/2024 comes to 40,530.98 for 6 crates, less 1/2 of 2,156.74 paid to NCLB."
MEASURES = (
    "Add 25 |μ|L at |−|20 |°|C to 5 |×| 5 plots of 41 |±| 7 kg (n |=| 28, p |<| 0.01) with |α|-tocopherol, aged |≥| 12."
)
# Each file's runs of text, in typefaces that no shipped model has seen.
WRITER = {
    "writer_vollkorn": [("Vollkorn", f"{PARAGRAPHS[0]} {INVOICE}")],
    "writer_pt_sans": [("PT Sans", f"{PARAGRAPHS[0]} {INVOICE}")],
    "writer_jetbrains": [("JetBrains Mono", f"{PARAGRAPHS[0]} {INVOICE}")],
    "writer_handwriting": [("Kristi", f"{PARAGRAPHS[0]} {INVOICE}")],
    "writer_signs": [(("PT Serif", "Asana Math")[i % 2], run) for i, run in enumerate(MEASURES.split("|"))],
}


def read(name):
    return (FOLDER / f"{name}.pdf").read_bytes()
