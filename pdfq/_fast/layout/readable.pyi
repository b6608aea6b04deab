def readable(text: str) -> str:
    """Text as it is handed to users: ligatures spelt out, and no controls or lone surrogates."""
