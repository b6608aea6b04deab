"""Finds the lines of text in a picture, with no OCR engine: for the verdict on a page, and for OCR to read."""
