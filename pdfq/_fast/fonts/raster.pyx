"""Fills glyph outlines, and describes them by which way their edges face in each cell of a grid."""

cimport numpy as cnp
from libc.math cimport fabsf, logf, sqrtf, tanhf
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy, memset

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.vectorised cimport vectorised

import numpy as np

cnp.import_array()

cdef enum:
    SIDE = 32  # pixels across the picture that is described
    CELLS = 8  # cells across the description
    PITCH = SIDE // CELLS
    STRIDE = SIDE + 4  # a border for the gradient
    MARGIN = 1
    FINE = 1 << 20
    CHUNK = 128  # edges that are sketched together

cdef float SMALLEST = 1e-6
cdef float LARGEST = 1e6
cdef float[2] USUAL_BOUNDS = [-0.08, 0.58]  # ems: just under the baseline, and just over the x-height

FEATURES = DIRECTIONS * CELLS * CELLS

cdef struct Coverage:
    # Each pixel holds its coverage less that of the pixel above. There are two rows to spare below `height`.
    float *pixels
    Py_ssize_t stride
    float width, height


cdef inline float clamp(float value, float limit) noexcept nogil:
    """Into 0 to limit. NaN becomes 0."""
    value = value if value > 0 else 0
    return value if value < limit else limit


cdef inline void add_edge(Coverage *canvas, float x0, float y0, float x1, float y1) noexcept nogil:
    """Add the signed area under an edge, one column at a time."""
    cdef float sign = 1, slope, x, y, next_x, next_y, width, middle
    cdef int column, row, last
    cdef float *pixel
    x0, x1 = clamp(x0, canvas.width), clamp(x1, canvas.width)
    y0, y1 = clamp(y0, canvas.height), clamp(y1, canvas.height)
    if x1 < x0:
        x0, y0, x1, y1, sign = x1, y1, x0, y0, -1
    if x1 - x0 < SMALLEST:
        return
    slope = (y1 - y0) / (x1 - x0)
    x, y, column = x0, y0, <int>x0
    while x < x1:
        next_x = min(<float>(column + 1), x1)
        next_y = clamp(y + slope * (next_x - x), canvas.height)
        width = sign * (next_x - x)
        row, last = <int>min(y, next_y), <int>max(y, next_y)
        pixel = canvas.pixels + row * canvas.stride + column
        if row == last:
            middle = (y + next_y) / 2 - row
            pixel[0] += width * (1 - middle)
            pixel[canvas.stride] += width * middle
        else:
            add_steep(pixel, canvas.stride, min(y, next_y) - row, max(y, next_y) - row, width)
        x, y = next_x, next_y
        column += 1


cdef inline void add_steep(float *pixel, Py_ssize_t stride, float y, float end, float width) noexcept nogil:
    """Share a column's part of an edge among the rows that it crosses, from `y`, which is in the first, to `end`."""
    cdef float rate = width / (end - y), next_y, part, middle
    cdef int row = 0
    while y < end:
        next_y = min(<float>(row + 1), end)
        part, middle = rate * (next_y - y), (y + next_y) / 2 - row
        pixel[0] += part * (1 - middle)
        pixel[stride] += part * middle
        pixel += stride
        y = next_y
        row += 1


cdef inline void take_roots(float *values, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        values[i] = sqrtf(values[i])


cdef inline void to_coverage(float *pixels, Py_ssize_t stride, Py_ssize_t rows) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(stride, stride * rows):
        pixels[i] += pixels[i - stride]
    for i in range(stride * rows):
        pixels[i] = clamp(fabsf(pixels[i]), 1)


def fill(const float[:, ::1] edges not None, int width, int height):
    if edges.shape[1] != 4 or not (0 < width <= 4096 and 0 < height <= 4096):
        raise ValueError("edges need four columns, and a picture 1 to 4096 pixels a side")
    picture = np.zeros((height + 2, width), np.float32)
    cdef float[:, ::1] view = picture
    cdef Coverage canvas = Coverage(&view[0, 0], width, width, height)
    cdef Py_ssize_t i
    with nogil:
        for i in range(edges.shape[0]):
            add_edge(&canvas, edges[i, 0], edges[i, 1], edges[i, 2], edges[i, 3])
        to_coverage(canvas.pixels, width, height)
    return picture[:height]


cdef bint find_box(const float *edges, Py_ssize_t count, float *box) noexcept nogil:
    """Left, bottom, right and top. False, and all zero, if the edges enclose nothing or are absurd."""
    cdef float low[4]
    cdef float high[4]
    cdef Py_ssize_t i, k
    for k in range(4):
        low[k], high[k] = LARGEST, -LARGEST
    for i in range(count):
        for k in range(4):
            low[k] = edges[4 * i + k] if edges[4 * i + k] < low[k] else low[k]
            high[k] = edges[4 * i + k] if edges[4 * i + k] > high[k] else high[k]
    box[0], box[1] = min(low[0], low[2]), min(low[1], low[3])
    box[2], box[3] = max(high[0], high[2]), max(high[1], high[3])
    if SMALLEST < box[2] - box[0] < LARGEST and SMALLEST < box[3] - box[1] < LARGEST:
        return True
    memset(box, 0, 4 * sizeof(float))
    return False


cdef void draw_to_fit(const float *edges, Py_ssize_t count, const float *box, float *pixels) noexcept nogil:
    """The longer side fills the picture. The shorter is stretched part of the way, so that a stem stays a stem."""
    cdef Coverage canvas = Coverage(pixels, STRIDE, SIDE + 1, SIDE + 1)
    cdef float width = box[2] - box[0], height = box[3] - box[1], longer = max(width, height)
    cdef float x_scale = (SIDE - 2 * MARGIN) / sqrtf(width * longer)
    cdef float y_scale = (SIDE - 2 * MARGIN) / sqrtf(height * longer)
    cdef float x = (box[0] + box[2]) / 2, y = (box[1] + box[3]) / 2, centre = 1 + SIDE // 2
    cdef const float *edge
    cdef Py_ssize_t i
    memset(pixels, 0, STRIDE * (SIDE + 3) * sizeof(float))
    for i in range(count):
        edge = edges + 4 * i
        add_edge(
            &canvas,
            centre + (edge[0] - x) * x_scale,
            centre - (edge[1] - y) * y_scale,
            centre + (edge[2] - x) * x_scale,
            centre - (edge[3] - y) * y_scale,
        )


cdef inline float positive(float value) noexcept nogil:
    return (value + fabsf(value)) * <float>0.5


cdef inline void split_gradient(const float *above, float *parts) noexcept nogil:
    """One row's Sobel gradient, each pixel's shared between the two nearest of eight directions."""
    cdef const float *level = above + STRIDE
    cdef const float *below = level + STRIDE
    cdef float gx, gy, rising, falling, ax, ay
    cdef int x
    for x in range(SIDE):
        rising, falling = above[x + 2] - below[x], below[x + 2] - above[x]
        gx = rising + falling + <float>2 * (level[x + 2] - level[x])
        gy = rising - falling + <float>2 * (above[x + 1] - below[x + 1])
        ax, ay = fabsf(gx), fabsf(gy)
        rising, falling = gx + gy, gx - gy
        parts[0 * SIDE + x] = positive(gx - ay)
        parts[1 * SIDE + x] = positive(-gx - ay)
        parts[2 * SIDE + x] = positive(gy - ax)
        parts[3 * SIDE + x] = positive(-gy - ax)
        parts[4 * SIDE + x] = positive(rising - fabsf(falling))
        parts[5 * SIDE + x] = positive(-rising - fabsf(falling))
        parts[6 * SIDE + x] = positive(falling - fabsf(rising))
        parts[7 * SIDE + x] = positive(-falling - fabsf(rising))


cdef inline void share(const float *values, int count, int position, float *cells) noexcept nogil:
    """Add a row or column of pixels to the two cells whose centres it lies between. There is a spare at each end."""
    cdef int i, shifted = position + PITCH // 2
    cdef float later = (shifted % PITCH + <float>0.5) / PITCH, earlier = 1 - later
    cells += shifted // PITCH * count
    for i in range(count):
        cells[i] += earlier * values[i]
        cells[count + i] += later * values[i]


cdef vectorised pool_directions(float *pixels, float *features) noexcept nogil:
    cdef float parts[SIDE * DIRECTIONS]
    cdef float bands[(CELLS + 2) * SIDE * DIRECTIONS]
    cdef float cells[(CELLS + 2) * DIRECTIONS]
    cdef int x, y, i
    to_coverage(pixels, STRIDE, SIDE + 2)
    memset(bands, 0, sizeof(bands))
    for y in range(SIDE):
        split_gradient(pixels + y * STRIDE, parts)
        share(parts, SIDE * DIRECTIONS, y, bands)
    for y in range(CELLS):
        memset(cells, 0, sizeof(cells))
        for x in range(SIDE):
            for i in range(DIRECTIONS):
                parts[i] = bands[((y + 1) * DIRECTIONS + i) * SIDE + x]
            share(parts, DIRECTIONS, x, cells)
        for i in range(CELLS * DIRECTIONS):
            features[y * CELLS * DIRECTIONS + i] = cells[DIRECTIONS + i] * <float>(1.0 / (2 * PITCH * PITCH))


cdef void describe_one(const float *edges, Py_ssize_t count, const float *box, float *features) noexcept nogil:
    cdef float pixels[STRIDE * (SIDE + 3)]
    draw_to_fit(edges, count, box, pixels)
    pool_directions(pixels, features)
    take_roots(features, DIRECTIONS * CELLS * CELLS)


cdef struct Pieces:
    # Each edge is cut into `steps` pieces no longer than a cell. The middle of the first, and the way to the next, are
    # in 1 / FINE of a cell, from the centre of the first cell.
    int steps[CHUNK]
    int x[CHUNK]
    int y[CHUNK]
    int dx[CHUNK]
    int dy[CHUNK]
    # How far a piece goes in the nearest direction along an axis, and in the nearest diagonal one.
    int axis[CHUNK]
    int diagonal[CHUNK]
    float along[CHUNK]
    float across[CHUNK]


cdef inline float within(float value, float limit) noexcept nogil:
    """Like `clamp`, with no branch: floats over 0 are in the order of their bits, and the rest are below them."""
    cdef int32_t bits, most
    memcpy(&bits, &value, sizeof(bits))
    memcpy(&most, &limit, sizeof(most))
    bits = min(max(bits, 0), most)
    memcpy(&value, &bits, sizeof(bits))
    return value


cdef inline void cut(const float *edges, Py_ssize_t count, const float *box, int turned, Pieces *pieces) noexcept nogil:
    cdef float width = box[2] - box[0], height = box[3] - box[1], longer = max(width, height)
    cdef float x_scale = (SKETCH_CELLS - 1) / sqrtf(width * longer)
    cdef float y_scale = (SKETCH_CELLS - 1) / sqrtf(height * longer)
    cdef float left = (box[0] + box[2]) / 2, bottom = (box[1] + box[3]) / 2, centre = (SKETCH_CELLS - 1) / <float>2
    cdef float dx, dy, ax, ay, shorter, step
    cdef int leftwards, downwards, is_steep
    cdef Py_ssize_t i
    for i in range(count):
        dx, dy = (edges[4 * i + 2] - edges[4 * i]) * x_scale, (edges[4 * i + 3] - edges[4 * i + 1]) * y_scale
        ax, ay = within(fabsf(dx), SKETCH_CELLS), within(fabsf(dy), SKETCH_CELLS)
        leftwards, downwards, is_steep, shorter = dx < 0, dy < 0, ax <= ay, within(ax, ay)
        pieces.axis[i] = (leftwards + is_steep * (2 + downwards - leftwards)) ^ turned
        pieces.diagonal[i] = 4 + (leftwards ^ turned) + 2 * (downwards ^ turned)
        pieces.steps[i] = 1 + max(<int>ax, <int>ay)
        step = <float>1 / pieces.steps[i]
        pieces.along[i], pieces.across[i] = fabsf(ax - ay) * step * <float>0.5, shorter * step * <float>0.7
        pieces.dx[i] = <int>(ax * step * FINE) * (1 - 2 * leftwards)
        pieces.dy[i] = <int>(ay * step * FINE) * (1 - 2 * downwards)
        pieces.x[i] = <int>(within(centre + (edges[4 * i] - left) * x_scale, SKETCH_CELLS) * FINE) + pieces.dx[i] // 2
        pieces.y[i] = <int>(within(centre + (edges[4 * i + 1] - bottom) * y_scale, SKETCH_CELLS) * FINE)
        pieces.y[i] += pieces.dy[i] // 2


cdef inline void deposit(float *cells, const Pieces *pieces, int i, int piece) noexcept nogil:
    """Share a piece of edge among the four nearest cells."""
    cdef int k, axis = pieces.axis[i], diagonal = pieces.diagonal[i], last = (SKETCH_CELLS - 1) * FINE - FINE // 1000
    cdef unsigned int x = min(max(pieces.x[i] + piece * pieces.dx[i], 0), last)
    cdef unsigned int y = min(max(pieces.y[i] + piece * pieces.dy[i], 0), last)
    cdef float right = <float>(x % FINE) / FINE, up = <float>(y % FINE) / FINE
    cdef float along = pieces.along[i], across = pieces.across[i], below, above
    cells += DIRECTIONS * (y // FINE * SKETCH_CELLS + x // FINE)
    for k in range(DIRECTIONS):
        below = (along if k == axis else 0) + (across if k == diagonal else 0)
        above = below * up
        below -= above
        cells[k] += below - below * right
        cells[k + DIRECTIONS] += below * right
        cells[k + DIRECTIONS * SKETCH_CELLS] += above - above * right
        cells[k + DIRECTIONS * SKETCH_CELLS + DIRECTIONS] += above * right


cdef vectorised add_up_edges(const float *edges, Py_ssize_t count, const float *box, float *features) noexcept nogil:
    cdef Pieces pieces
    cdef float area = 0
    cdef Py_ssize_t i, chunk
    cdef int k, size
    memset(features, 0, SKETCH_SIZE * sizeof(float))
    for i in range(count):
        area += (edges[4 * i + 2] - edges[4 * i]) * (edges[4 * i + 1] + edges[4 * i + 3])
    for chunk in range((count + CHUNK - 1) // CHUNK):
        size = min(count - chunk * CHUNK, CHUNK)
        # TrueType outlines run clockwise, and PostScript ones the other way.
        cut(edges + 4 * CHUNK * chunk, size, box, area < 0, &pieces)
        for i in range(size):
            for k in range(pieces.steps[i]):
                deposit(features, &pieces, i, k)


cdef void sketch_one(const float *edges, Py_ssize_t count, const float *box, float *features) noexcept nogil:
    add_up_edges(edges, count, box, features)
    take_roots(features, SKETCH_SIZE)


ctypedef void (*Describer)(const float *, Py_ssize_t, const float *, float *) noexcept nogil


cdef PackedEdges packed(edges, starts) except *:
    """It points into the arrays. Typed memoryviews would take longer to make than a few glyphs to describe."""
    cdef cnp.ndarray rows = <cnp.ndarray?>edges, places = <cnp.ndarray?>starts
    if rows.ndim != 2 or rows.shape[1] != 4 or cnp.PyArray_TYPE(rows) != cnp.NPY_FLOAT32:
        raise ValueError("edges need four columns of float32")
    if not cnp.PyArray_ISCARRAY_RO(rows) or not cnp.PyArray_ISINTEGER(places) or not len(places):
        raise ValueError("edges must be contiguous, and starts at least one whole number")
    cdef const int64_t *start = <const int64_t *>rows_of(places, sizeof(int64_t))
    cdef Py_ssize_t i
    for i in range(len(places) - 1):
        if not 0 <= start[i] <= start[i + 1] <= rows.shape[0]:
            raise ValueError("starts must rise, and stay within the edges")
    return PackedEdges(<const float *>cnp.PyArray_DATA(rows), start, len(places) - 1)


def select(edges, starts, list glyphs not None):
    cdef PackedEdges old = packed(edges, starts)
    cdef cnp.ndarray new_starts = cnp.PyArray_ZEROS(1, [len(glyphs) + 1], cnp.NPY_INT64, False)
    cdef int64_t *start = <int64_t *>cnp.PyArray_DATA(new_starts)
    cdef Py_ssize_t i, glyph
    for i, glyph in enumerate(glyphs):
        if not 0 <= glyph < old.count:
            raise ValueError("each glyph needs a start and an end")
        start[i + 1] = start[i] + old.starts[glyph + 1] - old.starts[glyph]
    cdef cnp.ndarray new_edges = cnp.PyArray_EMPTY(2, [start[len(glyphs)], 4], cnp.NPY_FLOAT32, False)
    cdef float *edge = <float *>cnp.PyArray_DATA(new_edges)
    for i, glyph in enumerate(glyphs):
        memcpy(edge + 4 * start[i], old.edges + 4 * old.starts[glyph], 4 * (start[i + 1] - start[i]) * sizeof(float))
    return new_edges, new_starts


def boxes_of(edges, starts):
    cdef PackedEdges glyphs = packed(edges, starts)
    cdef cnp.ndarray boxes = cnp.PyArray_EMPTY(2, [glyphs.count, 4], cnp.NPY_FLOAT32, False)
    cdef float *box = <float *>cnp.PyArray_DATA(boxes)
    cdef Py_ssize_t i
    for i in range(glyphs.count):
        find_box(glyphs.edges + 4 * glyphs.starts[i], glyphs.starts[i + 1] - glyphs.starts[i], box + 4 * i)
    return boxes


cdef tuple describe_each(edges, starts, Describer describer, int size):
    cdef PackedEdges glyphs = packed(edges, starts)
    cdef cnp.ndarray boxes = boxes_of(edges, starts)
    cdef cnp.ndarray features = cnp.PyArray_ZEROS(2, [glyphs.count, size], cnp.NPY_FLOAT32, False)
    cdef const float *box = <const float *>cnp.PyArray_DATA(boxes)
    cdef float *feature = <float *>cnp.PyArray_DATA(features)
    cdef const int64_t *start = glyphs.starts
    cdef Py_ssize_t i
    with nogil:
        for i in range(glyphs.count):
            if box[4 * i] < box[4 * i + 2]:
                describer(glyphs.edges + 4 * start[i], start[i + 1] - start[i], box + 4 * i, feature + size * i)
    return features, boxes


def describe(edges, starts):
    return describe_each(edges, starts, describe_one, FEATURES)


def sketch(edges, starts):
    return describe_each(edges, starts, sketch_one, SKETCH_SIZE)


cdef void measure_box(const float *box, float *metrics) noexcept nogil:
    cdef int k
    for k in range(2):
        metrics[k] = box[1 + 2 * k]
        metrics[2 + k] = box[2 + k] - box[k]
        metrics[4 + k] = logf(metrics[2 + k] + <float>0.01) / 4
        # Case and the baseline turn on small differences of height, so those are magnified.
        metrics[6 + k] = tanhf((metrics[k] - USUAL_BOUNDS[k]) * 10) / 3
    for k in range(METRICS):
        metrics[k] = 3 * min(max(metrics[k], <float>-1.5), <float>1.5)


def measure(const float[:, ::1] boxes not None):
    if boxes.shape[1] != 4:
        raise ValueError("boxes need four columns")
    result = np.empty((boxes.shape[0], METRICS), np.float32)
    cdef float[:, ::1] metrics = result
    cdef Py_ssize_t i
    for i in range(boxes.shape[0]):
        measure_box(&boxes[i, 0], &metrics[i, 0])
    return result
