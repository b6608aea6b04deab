"""The loops of reading Indic fonts."""
