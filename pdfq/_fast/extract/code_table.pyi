from pdfq.limits import Limits

class CodeTable:
    def __init__(self, limits: Limits) -> None: ...
