from pdfq.repair.audit.font_evidence import FontEvidence
from pdfq.repair.audit.questions import FontSetting
from pdfq.repair.audit.words import Surroundings

FIT_NATS: float
"""The range of the first number of a row, which is the fit."""

def rows_about(
    number: int,
    font: FontEvidence,
    setting: FontSetting,
    around: Surroundings,
    readings: dict[str, tuple[float, bool, bool]],
) -> bytes:
    """A row of 32-bit floats for each text of `readings`. If the glyph has ink, two more follow them.

    Those are for an ornament, and for a character that is not offered.
    """
