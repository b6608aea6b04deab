ENGLISH_FREQUENCIES: tuple[float, ...]
