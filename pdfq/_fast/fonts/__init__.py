"""Kernels that read font programs and describe their glyphs."""
