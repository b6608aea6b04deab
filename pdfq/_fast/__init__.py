"""The inner loops, in Cython. Nothing here decides anything that a threshold governs."""
