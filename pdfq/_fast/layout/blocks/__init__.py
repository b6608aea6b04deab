"""From lines to blocks, in reading order."""
