cimport cython

from pdfq._fast.layout.blocks.clusters cimport Artwork, Clusters
from pdfq._fast.layout.blocks.outer_rows cimport OuterRows
from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.frames cimport Frame, Frames
from pdfq._fast.layout.parts cimport LineBlocks
from pdfq._fast.layout.steps cimport Step


@cython.final
@cython.no_gc
cdef class PageSurvey(Step):
    cdef tuple held  # the frames
    cdef Frames frames
    cdef Frame main, upright
    cdef Artwork art
    cdef Rectangle page
    cdef Py_ssize_t number
    cdef str label
    cdef double body_size
    cdef Py_hash_t fingerprint  # of the page's text: copies of one page do not make its first line a head
    cdef Clusters clusters
    cdef LineBlocks found_figures
    cdef OuterRows outer_rows  # of the upright frame

    cdef int read_rules(self, Frame frame, bint is_main) except -1 nogil
    cdef int take_tables(self, Frame frame, Py_ssize_t first_other) except -1 nogil
