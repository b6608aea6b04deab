"""The parts of a conversion: the formats, the work on one file, the output tree and the journal."""
