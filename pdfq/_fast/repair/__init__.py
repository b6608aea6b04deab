"""Kernels for the close look at a font whose claims are in doubt."""
