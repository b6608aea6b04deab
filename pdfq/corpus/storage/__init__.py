"""Where files are read from and written to: remote stores, and the output folder."""
