"""From blocks to Markdown and plain text."""
