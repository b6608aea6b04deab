"""Parsing, and the loops behind pdfminer's interpreter and device."""
