"""A font program opened by FreeType: its tables, and its glyphs as straight edges.

FreeType is the library that freetype-py ships. A ctypes call costs more than loading a glyph, so it is called through
plain function pointers, and the leading fields of its public records are declared here.
"""

cimport cython
cimport numpy as cnp
from cpython.time cimport monotonic
from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t, int64_t, uintptr_t
from libc.stdlib cimport free, malloc, realloc

from pdfq._fast.growth cimport Vector, extend, grow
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
    EDGE_BYTES = 16
    USUAL_EDGES = 64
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

cdef struct Library:
    Allocator memory
    void *handle
    Library *next_spare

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
ctypedef void *(*GetModule)(void *, const char *) noexcept nogil
ctypedef int (*RemoveModule)(void *, void *) noexcept nogil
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
cdef GetModule get_module = <GetModule>address("FT_Get_Module")
cdef RemoveModule remove_module = <RemoveModule>address("FT_Remove_Module")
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


cdef Library *spare_libraries = NULL


cdef Library *take_library() except NULL:
    """Each open face has one to itself, so threads open faces at once, and there is no lock for a fork to lose."""
    global spare_libraries
    cdef Library *library = spare_libraries
    if library != NULL:
        spare_libraries = library.next_spare
        return library
    library = <Library *>malloc(sizeof(Library))
    if library != NULL:
        library.memory = Allocator(MAX_BLOCK_BYTES, <void *>allocate, <void *>release, <void *>resize)
    if library == NULL or new_library(&library.memory, &library.handle):
        free(library)
        raise MemoryError
    add_modules(library.handle)
    # It would work out a face's hints when that is opened, and none are wanted.
    remove_module(library.handle, get_module(library.handle, "pshinter"))
    return library


@cython.final
cdef class Face:
    cdef Library *library
    cdef FaceRecord *face
    cdef bytes program
    cdef dict named
    cdef readonly str format
    cdef readonly long glyph_count
    cdef readonly dict charmaps

    def __cinit__(self, bytes program not None, long index=0):
        cdef const char *start = program
        cdef long length = len(program)
        cdef int error
        self.program, self.library = program, take_library()
        self.library.memory.largest_block = MAX_BLOCK_BYTES + length
        with nogil:
            error = new_face(self.library.handle, start, length, index, &self.face)
        self.library.memory.largest_block = MAX_BLOCK_BYTES
        if error or not self.face.units_per_em:
            raise ValueError("FreeType cannot open this font program")
        self.format = font_format(self.face).decode("ascii")
        self.glyph_count = self.face.num_glyphs
        self.charmaps = {
            (self.face.charmaps[i].platform_id, self.face.charmaps[i].encoding_id): i
            for i in range(self.face.num_charmaps)
        }

    def __dealloc__(self):
        global spare_libraries
        if self.face != NULL:
            done_face(self.face)
        if self.library != NULL:
            self.library.next_spare = spare_libraries
            spare_libraries = self.library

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

    cpdef unsigned int glyph_named(self, str name):
        cdef Py_ssize_t glyph, count = min(self.glyph_count, 0x10000)
        if not name or self.format == "TrueType":
            return name_index(self.face, name.encode("latin-1", "replace")) if name else 0
        # FreeType searches the names one by one, and a PostScript font is asked for most of its own.
        if self.named is None:
            self.named = {self.name_of(glyph): glyph for glyph in range(count - 1, -1, -1)}
        return self.named.get(name, 0)

    def glyphs_named(self, list names not None):
        return [self.glyph_named(name) for name in names]

    cpdef str name_of(self, unsigned int glyph):
        cdef char name[NAME_BYTES]
        if not self.face.face_flags & FACE_HAS_NAMES or glyph_name(self.face, glyph, name, NAME_BYTES):
            return ""
        return (<bytes>name).decode("latin-1")

    @property
    def has_cids(self):
        cdef unsigned int cid = 0
        return not cid_of_glyph(self.face, 0, &cid)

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
        for glyph in glyphs if self.format == "TrueType" else ():
            if not 0 < glyph <= 0xFFFF or get_advance(self.face, glyph, LOAD_NO_SCALE | ADVANCE_FROM_TABLE, &units):
                units = 0
            found.append(<double>units / self.face.units_per_em)
        return found

    cdef bint trace(self, int64_t glyph, OutlinePen *pen) noexcept nogil:
        cdef int32_t flags = LOAD_NO_SCALE
        if not 0 <= glyph <= 0xFFFF:
            return False
        pen.count, pen.scale = 0, 1.0 / self.face.units_per_em
        # Some Chinese fonts put their strokes in place with hinting instructions.
        if self.face.face_flags & FACE_TRICKY and not set_pixel_sizes(self.face, 0, 256):
            flags, pen.scale = LOAD_NO_BITMAP, 1.0 / (256 * 64)
        if load_glyph(self.face, glyph, flags) or self.face.glyph.format != FORMAT_OUTLINE:
            return False
        return not decompose(&self.face.glyph.outline, &pen_moves, pen)

    def outlines(self, list glyphs not None, float tolerance, double deadline):
        return trace([(self, glyphs)], tolerance, deadline)


cdef struct Wanted:
    void *face
    int64_t glyph
    bint is_first  # of its face
    bint failed


def trace(list requests not None, float tolerance, double deadline):
    cdef Py_ssize_t i, count = 0
    cdef Vector wanted = Vector(NULL, 0, 0), edges = Vector(NULL, 0, 0)
    cdef Wanted *each
    cdef cnp.ndarray starts
    cdef Face face
    cdef list glyphs
    try:
        for face, glyphs in requests:
            if face is None:
                raise TypeError("each request needs a face")
            each = <Wanted *>extend(&wanted, len(glyphs), sizeof(Wanted))
            for i in range(len(glyphs)):
                each[i] = Wanted(<void *>face, glyphs[i], i == 0, False)
        each, count = <Wanted *>wanted.items, wanted.count
        starts = cnp.PyArray_ZEROS(1, [count + 1], cnp.NPY_INT64, False)
        grow(&edges, (USUAL_EDGES * count + MAX_GLYPH_EDGES) // 2, EDGE_BYTES)
        with nogil:
            trace_all(each, count, max(1e-5, tolerance), deadline, &edges, <int64_t *>cnp.PyArray_DATA(starts))
        return to_array(&edges, EDGE), starts, [i for i in range(count) if each[i].failed]
    finally:
        free(wanted.items)
        free(edges.items)


cdef int trace_all(
    Wanted *wanted, Py_ssize_t count, float tolerance, double deadline, Vector *edges, int64_t *starts
) except -1 nogil:
    cdef OutlinePen pen = OutlinePen(NULL, 0, MAX_GLYPH_EDGES, 0, 0, 1, tolerance)
    cdef Py_ssize_t i, most_edges = 0
    cdef bint late = deadline <= 0
    cdef double next_check = monotonic() + CLOCK_INTERVAL
    for i in range(count):
        if not late and monotonic() > next_check:
            with gil:
                late, next_check = thread_time() > deadline, monotonic() + CLOCK_INTERVAL
        if edges.count + MAX_GLYPH_EDGES > edges.capacity:
            with gil:
                grow(edges, MAX_GLYPH_EDGES, EDGE_BYTES)
        most_edges = edges.count + SPARE_EDGES if wanted[i].is_first else most_edges + MAX_MEAN_EDGES
        pen.edges = <float *>(edges.items + edges.count * EDGE_BYTES)
        wanted[i].failed = late or edges.count > most_edges or not (<Face>wanted[i].face).trace(wanted[i].glyph, &pen)
        edges.count += 0 if wanted[i].failed else pen.count
        starts[i + 1] = edges.count
    return 0
