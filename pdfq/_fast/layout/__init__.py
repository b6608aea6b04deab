"""The kernels behind `pdfq.layout`: glyphs to lines, lines to blocks and tables, blocks to Markdown."""
