"""Spares an engine the words whose glyphs it has already read in the document.

Print repeats a few dozen shapes. Lines are read a few at a time, and each word whose glyphs all look the same as some
that were read before is spelt from those. It is cut out of its line, and the engine reads what is left.
"""
