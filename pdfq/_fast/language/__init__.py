"""Kernels that score text as language, and the grammar and order of syllables."""
