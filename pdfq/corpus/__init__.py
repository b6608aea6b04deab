"""Scanning and converting many files. It imports nothing here, so that workers start without pyarrow."""
