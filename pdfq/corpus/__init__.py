"""Scanning a corpus into a Parquet dataset. It imports nothing here, so that workers start without pyarrow."""
