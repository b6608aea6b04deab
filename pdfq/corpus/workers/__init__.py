"""Running one task on many files, in child processes that may hang or die."""
