from pdfq.model import Records

def survey(
    spans: Records, shapes: Records, images: Records, width: float, height: float
) -> tuple[float, float, float, list[int], list[tuple[float, float, float, float, int]]]: ...
