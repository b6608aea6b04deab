"""The kernels behind `pdfq.ocr`: what a page draws besides text, and the lines of text in a picture."""
