"""The grammar and order of syllables."""
