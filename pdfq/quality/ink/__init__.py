"""Text that a page shows as pixels or paths, and its text layer lacks."""
