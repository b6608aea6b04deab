from pdfq._fast.columns cimport Image, Shape
from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.parts cimport Line


cdef struct Artwork:
    const Shape* shapes
    const Image* images
    Py_ssize_t shape_count, image_count

cdef struct Cluster:
    Rectangle box
    float picture_area
    int marks  # that no table would have

cdef struct Clusters:
    Cluster* items
    Py_ssize_t count


cdef bint is_prose(Line line) noexcept nogil
cdef int find_clusters(Artwork art, Frame frame, Clusters* found) except -1 nogil
