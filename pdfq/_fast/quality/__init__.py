"""Kernels that measure text: its symptoms and letter statistics."""
