from pdfq._fast.layout.blocks.clusters cimport Artwork, Clusters
from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.frames cimport Frame, Frames
from pdfq._fast.layout.parts cimport LineBlocks


cdef int take_figures(
    Frame main, Frames frames, Artwork art, Clusters clusters, Rectangle page, double body_size, LineBlocks* found
) except -1 nogil
