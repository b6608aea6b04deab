"""Finds tables, by their ruling lines or by the alignment of their text."""
