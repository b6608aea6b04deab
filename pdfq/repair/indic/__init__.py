"""Reads Indic fonts whose maps are false, from their outlines and the spelling of their words."""
