from pdfq.model import Codepoints

def find_faults(text: Codepoints) -> list[int]:
    """The places of the characters that stand where their script does not allow them."""
