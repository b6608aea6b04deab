"""Kernels that measure text: symptoms, letter statistics and language."""
