"""The kernel behind `pdfq.segment`: from blobs of ink to rows of text."""
