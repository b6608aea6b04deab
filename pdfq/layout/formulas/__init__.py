"""Finds formulas, and reads them as LaTeX and as text."""
