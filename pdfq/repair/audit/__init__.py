"""Checks each glyph that a document draws against the character that it claims to be.

screening (every glyph, quickly) -> glyph_evidence and font_evidence (suspect fonts, closely) -> solver (the words)
-> questions (a fitted model weighs all of that) -> decision

The numbers that those rest on are worked out in `pdfq/_fast/repair/`.
"""
