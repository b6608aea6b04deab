"""From the glyphs and rules of a formula to its structure, its LaTeX and its text."""
