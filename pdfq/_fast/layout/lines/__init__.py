"""From glyphs to words, lines and spans."""
