"""The parts of a scan: a file's rows, what an earlier scan left, and the totals."""
