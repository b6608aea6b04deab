"""From lines to headings, paragraphs and lists, in reading order."""
