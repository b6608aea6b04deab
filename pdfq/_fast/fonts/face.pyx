"""A font program opened by FreeType: its tables, and its glyphs as straight edges.

FreeType is the library that freetype-py ships. A ctypes call costs more than loading a glyph, so it is called through
plain function pointers, and the leading fields of its public records are declared here.
"""

cimport numpy as cnp
from cpython.time cimport monotonic
from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t, int64_t, uintptr_t
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memcpy

from pdfq._fast.growth cimport Vector, grow
from pdfq._fast.handover cimport to_array

import ctypes
from importlib.util import find_spec
from pathlib import Path
from time import thread_time

import numpy as np

cnp.import_array()

cdef cnp.dtype EDGE = np.dtype((np.float32, 4))

cdef enum:
    LOAD_NO_SCALE = 1
    LOAD_NO_BITMAP = 8
    ADVANCE_FROM_TABLE = 0x20000000
    FACE_HAS_NAMES = 1 << 9
    FACE_TRICKY = 1 << 13
    FORMAT_OUTLINE = 0x6F75746C
    NAME_BYTES = 128
    MAX_MAPPED = 1 << 17
    MAX_CURVE_STEPS = 16
    FAILED = -1
    EDGE_BYTES = 16
    USUAL_EDGES = 48
    # Real glyphs have a few hundred edges.
    MAX_GLYPH_EDGES = 8192
    MAX_MEAN_EDGES = 384
    SPARE_EDGES = 1 << 20
    # Composite glyphs that fan out grow one block without end; refusing it is what stops FreeType.
    MAX_BLOCK_BYTES = 4 << 20

# The processor clock is slow to read, so the wall clock says when to.
cdef double CLOCK_INTERVAL = 0.002

cdef struct FtVector:
    long x, y

cdef struct Generic:
    void *data
    void *finalizer

cdef struct Bitmap:
    unsigned int rows, width
    int pitch
    unsigned char *buffer
    unsigned short num_grays
    unsigned char pixel_mode, palette_mode
    void *palette

cdef struct FtOutline:
    short n_contours, n_points
    FtVector *points

cdef struct Slot:
    void *library
    void *face
    void *next
    unsigned int glyph_index
    Generic generic
    long metrics[8]
    long linear_advances[2]
    FtVector advance
    int format
    Bitmap bitmap
    int bitmap_left, bitmap_top
    FtOutline outline

cdef struct CharMap:
    void *face
    int encoding
    unsigned short platform_id, encoding_id

cdef struct FaceRecord:
    long num_faces, face_index, face_flags, style_flags, num_glyphs
    char *family_name
    char *style_name
    int num_fixed_sizes
    void *available_sizes
    int num_charmaps
    CharMap **charmaps
    Generic generic
    long bbox[4]
    unsigned short units_per_em
    short line_metrics[7]
    Slot *glyph

cdef struct Allocator:
    # FreeType's memory record, whose first field is ours to use.
    Py_ssize_t largest_block
    void *allocate
    void *release
    void *resize

cdef struct OutlinePen:
    float *edges
    Py_ssize_t count, capacity
    float x, y, scale, tolerance

cdef struct PenMoves:
    void *move_to
    void *line_to
    void *conic_to
    void *cubic_to
    int shift
    long delta

ctypedef int (*NewLibrary)(Allocator *, void **) noexcept nogil
ctypedef void (*AddModules)(void *) noexcept nogil
ctypedef int (*DoneFace)(FaceRecord *) noexcept nogil
ctypedef int (*NewFace)(void *, const char *, long, long, FaceRecord **) noexcept nogil
ctypedef int (*SetPixelSizes)(FaceRecord *, unsigned int, unsigned int) noexcept nogil
ctypedef int (*LoadGlyph)(FaceRecord *, unsigned int, int32_t) noexcept nogil
ctypedef int (*GetAdvance)(FaceRecord *, unsigned int, int32_t, long *) noexcept nogil
ctypedef int (*Decompose)(FtOutline *, PenMoves *, OutlinePen *) noexcept nogil
ctypedef int (*SetCharmap)(FaceRecord *, CharMap *) noexcept nogil
ctypedef unsigned int (*CharIndex)(FaceRecord *, unsigned long) noexcept nogil
ctypedef unsigned long (*FirstChar)(FaceRecord *, unsigned int *) noexcept nogil
ctypedef unsigned long (*NextChar)(FaceRecord *, unsigned long, unsigned int *) noexcept nogil
ctypedef int (*GlyphName)(FaceRecord *, unsigned int, char *, unsigned int) noexcept nogil
ctypedef unsigned int (*NameIndex)(FaceRecord *, const char *) noexcept nogil
ctypedef const char *(*FontFormat)(FaceRecord *) noexcept nogil
ctypedef int (*CidOfGlyph)(FaceRecord *, unsigned int, unsigned int *) noexcept nogil


cdef object load_freetype():
    """Importing freetype-py takes far longer than loading the library in its wheel. Other builds of it have none."""
    for path in Path(find_spec("freetype").origin).parent.glob("libfreetype.*"):
        return ctypes.CDLL(str(path))
    from freetype import raw
    return raw._lib


cdef object freetype = load_freetype()


cdef void *address(str name) except NULL:
    return <void *><uintptr_t>ctypes.cast(getattr(freetype, name), ctypes.c_void_p).value


cdef NewLibrary new_library = <NewLibrary>address("FT_New_Library")
cdef AddModules add_modules = <AddModules>address("FT_Add_Default_Modules")
cdef DoneFace done_face = <DoneFace>address("FT_Done_Face")
cdef NewFace new_face = <NewFace>address("FT_New_Memory_Face")
cdef SetPixelSizes set_pixel_sizes = <SetPixelSizes>address("FT_Set_Pixel_Sizes")
cdef LoadGlyph load_glyph = <LoadGlyph>address("FT_Load_Glyph")
cdef GetAdvance get_advance = <GetAdvance>address("FT_Get_Advance")
cdef Decompose decompose = <Decompose>address("FT_Outline_Decompose")
cdef SetCharmap set_charmap = <SetCharmap>address("FT_Set_Charmap")
cdef CharIndex char_index = <CharIndex>address("FT_Get_Char_Index")
cdef FirstChar first_char = <FirstChar>address("FT_Get_First_Char")
cdef NextChar next_char = <NextChar>address("FT_Get_Next_Char")
cdef GlyphName glyph_name = <GlyphName>address("FT_Get_Glyph_Name")
cdef NameIndex name_index = <NameIndex>address("FT_Get_Name_Index")
cdef FontFormat font_format = <FontFormat>address("FT_Get_Font_Format")
cdef CidOfGlyph cid_of_glyph = <CidOfGlyph>address("FT_Get_CID_From_Glyph_Index")


cdef void *allocate(Allocator *allocator, long size) noexcept nogil:
    return malloc(size) if size <= allocator.largest_block else NULL


cdef void release(Allocator *allocator, void *block) noexcept nogil:
    free(block)


cdef void *resize(Allocator *allocator, long old_size, long size, void *block) noexcept nogil:
    return realloc(block, size) if size <= allocator.largest_block else NULL


cdef inline int draw_to(OutlinePen *pen, float x, float y) noexcept nogil:
    if pen.count == pen.capacity:
        return 1
    cdef float *edge = pen.edges + 4 * pen.count
    edge[0], edge[1], edge[2], edge[3] = pen.x, pen.y, x, y
    pen.x, pen.y = x, y
    pen.count += 1
    return 0


cdef inline int steps_for(OutlinePen *pen, float bend) noexcept nogil:
    """How many straight edges keep a curve with this second difference within the pen's tolerance."""
    return 1 + <int>min(sqrt(bend / (4 * pen.tolerance)), MAX_CURVE_STEPS)


cdef int move_to(const FtVector *to, OutlinePen *pen) noexcept nogil:
    pen.x, pen.y = to.x * pen.scale, to.y * pen.scale
    return 0


cdef int line_to(const FtVector *to, OutlinePen *pen) noexcept nogil:
    return draw_to(pen, to.x * pen.scale, to.y * pen.scale)


cdef int conic_to(const FtVector *control, const FtVector *to, OutlinePen *pen) noexcept nogil:
    cdef float x0 = pen.x, y0 = pen.y, x1 = control.x * pen.scale, y1 = control.y * pen.scale
    cdef float x2 = to.x * pen.scale, y2 = to.y * pen.scale, t, u
    cdef int step, steps = steps_for(pen, fabs(x0 - 2 * x1 + x2) + fabs(y0 - 2 * y1 + y2))
    for step in range(1, steps):
        t = <float>step / steps
        u = 1 - t
        draw_to(pen, u * u * x0 + 2 * u * t * x1 + t * t * x2, u * u * y0 + 2 * u * t * y1 + t * t * y2)
    return draw_to(pen, x2, y2)


cdef int cubic_to(const FtVector *first, const FtVector *second, const FtVector *to, OutlinePen *pen) noexcept nogil:
    cdef float x0 = pen.x, y0 = pen.y, x1 = first.x * pen.scale, y1 = first.y * pen.scale
    cdef float x2 = second.x * pen.scale, y2 = second.y * pen.scale, x3 = to.x * pen.scale, y3 = to.y * pen.scale
    cdef float t, u, bend = max(
        fabs(x0 - 2 * x1 + x2) + fabs(y0 - 2 * y1 + y2), fabs(x1 - 2 * x2 + x3) + fabs(y1 - 2 * y2 + y3)
    )
    cdef int step, steps = steps_for(pen, 3 * bend)
    for step in range(1, steps):
        t = <float>step / steps
        u = 1 - t
        draw_to(
            pen,
            u * u * (u * x0 + 3 * t * x1) + t * t * (3 * u * x2 + t * x3),
            u * u * (u * y0 + 3 * t * y1) + t * t * (3 * u * y2 + t * y3),
        )
    return draw_to(pen, x3, y3)


cdef PenMoves pen_moves = PenMoves(<void *>move_to, <void *>line_to, <void *>conic_to, <void *>cubic_to, 0, 0)


cdef Allocator memory = Allocator(MAX_BLOCK_BYTES, <void *>allocate, <void *>release, <void *>resize)
cdef void *library = NULL
if new_library(&memory, &library):
    raise MemoryError
add_modules(library)


cdef class Face:
    """One font program. Threads may share FreeType's library if faces are opened and closed under a lock: the GIL."""

    cdef FaceRecord *face
    cdef bytes program
    cdef readonly str format
    cdef readonly long glyph_count
    cdef readonly list charmaps

    def __cinit__(self, bytes program not None, long index=0):
        self.program = program
        memory.largest_block = MAX_BLOCK_BYTES + len(program)
        cdef int error = new_face(library, program, len(program), index, &self.face)
        memory.largest_block = MAX_BLOCK_BYTES
        if error or not self.face.units_per_em:
            raise ValueError("FreeType cannot open this font program")
        self.format = font_format(self.face).decode("ascii")
        self.glyph_count = self.face.num_glyphs
        self.charmaps = [
            (self.face.charmaps[i].platform_id, self.face.charmaps[i].encoding_id)
            for i in range(self.face.num_charmaps)
        ]

    def __dealloc__(self):
        if self.face != NULL:
            done_face(self.face)

    cdef bint select(self, int charmap) noexcept:
        return 0 <= charmap < self.face.num_charmaps and not set_charmap(self.face, self.face.charmaps[charmap])

    def glyph_at(self, int charmap, unsigned long code):
        return char_index(self.face, code) if self.select(charmap) else 0

    def mapping(self, int charmap):
        cdef unsigned int glyph = 0
        cdef unsigned long code = first_char(self.face, &glyph) if self.select(charmap) else 0
        cdef dict glyphs = {}
        while glyph and code not in glyphs and len(glyphs) < MAX_MAPPED:
            glyphs[code] = glyph
            code = next_char(self.face, code, &glyph)
        return glyphs

    def glyph_named(self, str name not None):
        return name_index(self.face, name.encode("latin-1", "replace"))

    def name_of(self, unsigned int glyph):
        cdef char name[NAME_BYTES]
        if not self.face.face_flags & FACE_HAS_NAMES or glyph_name(self.face, glyph, name, NAME_BYTES):
            return ""
        return (<bytes>name).decode("latin-1")

    def glyphs_by_cid(self):
        cdef unsigned int glyph, cid = 0
        cdef dict glyphs = {}
        for glyph in range(min(self.glyph_count, 0x10000)):
            if cid_of_glyph(self.face, glyph, &cid):
                break
            glyphs[cid] = glyph
        return glyphs

    def widths(self, list glyphs not None):
        cdef long glyph, units = 0
        cdef list found = []
        for glyph in glyphs:
            if not 0 < glyph <= 0xFFFF or get_advance(self.face, glyph, LOAD_NO_SCALE | ADVANCE_FROM_TABLE, &units):
                units = 0
            found.append(<double>units / self.face.units_per_em)
        return found

    cdef bint trace(self, unsigned int glyph, OutlinePen *pen) noexcept nogil:
        cdef int32_t flags = LOAD_NO_SCALE
        pen.count, pen.scale = 0, 1.0 / self.face.units_per_em
        # Some Chinese fonts put their strokes in place with hinting instructions.
        if self.face.face_flags & FACE_TRICKY and not set_pixel_sizes(self.face, 0, 256):
            flags, pen.scale = LOAD_NO_BITMAP, 1.0 / (256 * 64)
        if load_glyph(self.face, glyph, flags) or self.face.glyph.format != FORMAT_OUTLINE:
            return False
        return not decompose(&self.face.glyph.outline, &pen_moves, pen)

    def outlines(self, list glyphs not None, float tolerance, double deadline):
        cdef Py_ssize_t i, count = len(glyphs)
        cdef cnp.ndarray starts = np.zeros(count + 1, np.int64)
        cdef int64_t *ends = <int64_t *>cnp.PyArray_DATA(starts) + 1
        cdef Vector edges = Vector(NULL, 0, 0)
        cdef list failed = []
        for i in range(count):
            ends[i] = glyphs[i]
        grow(&edges, USUAL_EDGES * count, EDGE_BYTES)
        try:
            with nogil:
                self.trace_all(ends, count, max(1e-5, tolerance), deadline, &edges)
            for i in range(count):
                if ends[i] == FAILED:
                    failed.append(i)
                    ends[i] = ends[i - 1]
            return to_array(&edges, EDGE), starts, failed
        finally:
            free(edges.items)

    cdef int trace_all(
        self, int64_t *glyphs, Py_ssize_t count, float tolerance, double deadline, Vector *edges
    ) except -1 nogil:
        """Each glyph's index gives way to the end of its edges, or to FAILED."""
        cdef float scratch[4 * MAX_GLYPH_EDGES]
        cdef OutlinePen pen = OutlinePen(&scratch[0], 0, MAX_GLYPH_EDGES, 0, 0, 1, tolerance)
        cdef Py_ssize_t i
        cdef bint spent, late = deadline <= 0
        cdef double next_check = monotonic() + CLOCK_INTERVAL
        for i in range(count):
            if not late and monotonic() > next_check:
                with gil:
                    late, next_check = thread_time() > deadline, monotonic() + CLOCK_INTERVAL
            spent = late or edges.count > SPARE_EDGES + MAX_MEAN_EDGES * i
            if spent or not 0 <= glyphs[i] <= 0xFFFF or not self.trace(glyphs[i], &pen):
                glyphs[i] = FAILED
                continue
            if edges.count + pen.count >= edges.capacity:
                with gil:
                    grow(edges, pen.count, EDGE_BYTES)
            memcpy(edges.items + edges.count * EDGE_BYTES, scratch, pen.count * EDGE_BYTES)
            edges.count += pen.count
            glyphs[i] = edges.count
        return 0
