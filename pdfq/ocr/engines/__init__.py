"""The engines that read a line of text, and the protocol for adding another."""
