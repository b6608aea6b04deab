"""Text you can trust out of PDFs."""
