"""Fills glyph outlines, and describes them by which way their edges face in each cell of a grid."""

from libc.math cimport fabsf, logf, sqrtf, tanhf
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from pdfq._fast.vectorised cimport vectorised

import numpy as np

cdef enum:
    SIDE = 32  # pixels across the picture that is described
    CELLS = 8  # cells across the description
    PITCH = SIDE // CELLS
    DIRECTIONS = 8
    STRIDE = SIDE + 4  # a border for the gradient
    MARGIN = 1
    SKETCH_CELLS = 6
    METRICS = 8

cdef float SMALLEST = 1e-6
cdef float LARGEST = 1e6
cdef float[2] USUAL_BOUNDS = [-0.08, 0.58]  # ems: just under the baseline, and just over the x-height

FEATURES = DIRECTIONS * CELLS * CELLS
SKETCH_FEATURES = DIRECTIONS * SKETCH_CELLS * SKETCH_CELLS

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


cdef Py_ssize_t trace_rows(const uint8_t[:, :] mask, float[:, ::1] edges, Py_ssize_t count, int x) noexcept nogil:
    """Add an edge for each run where a row differs from the one before. `x` is the axis along the rows, 0 or 1.

    Returns the new count. Edges that do not fit are only counted.
    """
    cdef Py_ssize_t row, column, start, height = mask.shape[0], width = mask.shape[1]
    cdef int step, previous
    cdef bint forwards
    for row in range(height + 1):
        previous = start = 0
        for column in range(width + 1):
            step = 0
            if column < width:
                step = (row < height and mask[row, column] != 0) - (row > 0 and mask[row - 1, column] != 0)
            if step == previous:
                continue
            if previous and count < edges.shape[0]:
                forwards = (previous > 0) != x
                edges[count, x] = start if forwards else column
                edges[count, 2 + x] = column if forwards else start
                edges[count, 1 - x] = edges[count, 3 - x] = row
            count += previous != 0
            previous, start = step, column
    return count


def mask_edges(const uint8_t[:, :] mask not None):
    cdef const uint8_t[:, :] turned = mask.T
    cdef Py_ssize_t count = 8 * (mask.shape[0] + mask.shape[1])
    while True:
        edges = np.empty((count, 4), np.float32)
        count = trace_rows(turned, edges, trace_rows(mask, edges, 0, 0), 1)
        if count <= len(edges):
            return edges[:count]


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


cdef inline void deposit(
    float *cells, float x, float y, int axis, float along, int diagonal, float across
) noexcept nogil:
    """Share a piece of edge among the four nearest cells. Their centres are at whole coordinates."""
    x, y = clamp(x, SKETCH_CELLS - <float>1.001), clamp(y, SKETCH_CELLS - <float>1.001)
    cdef int column = <int>x, row = <int>y, i
    cdef float right = x - column, up = y - row
    cdef float[4] shares = [(1 - right) * (1 - up), right * (1 - up), (1 - right) * up, right * up]
    cdef float *cell
    for i in range(4):
        cell = cells + DIRECTIONS * ((row + (i >> 1)) * SKETCH_CELLS + column + (i & 1))
        cell[axis] += along * shares[i]
        cell[diagonal] += across * shares[i]


cdef void sketch_one(const float *edges, Py_ssize_t count, const float *box, float *features) noexcept nogil:
    cdef float width = box[2] - box[0], height = box[3] - box[1], longer = max(width, height)
    cdef float x_scale = (SKETCH_CELLS - 1) / sqrtf(width * longer)
    cdef float y_scale = (SKETCH_CELLS - 1) / sqrtf(height * longer)
    cdef float left = (box[0] + box[2]) / 2, bottom = (box[1] + box[3]) / 2, centre = (SKETCH_CELLS - 1) / <float>2
    cdef float area = 0, x, y, dx, dy, ax, ay, step
    cdef const float *edge
    cdef int axis, diagonal, steps, k
    cdef Py_ssize_t i
    for i in range(count):
        area += (edges[4 * i + 2] - edges[4 * i]) * (edges[4 * i + 1] + edges[4 * i + 3])
    # TrueType outlines run clockwise, and PostScript ones the other way.
    cdef bint turned = area < 0
    for i in range(count):
        edge = edges + 4 * i
        x, y = centre + (edge[0] - left) * x_scale, centre + (edge[1] - bottom) * y_scale
        dx, dy = (edge[2] - edge[0]) * x_scale, (edge[3] - edge[1]) * y_scale
        ax, ay = clamp(fabsf(dx), SKETCH_CELLS), clamp(fabsf(dy), SKETCH_CELLS)
        axis = (dx < 0) ^ turned if ax > ay else 2 + ((dy < 0) ^ turned)
        diagonal = 4 + ((dx < 0) ^ turned) + 2 * ((dy < 0) ^ turned)
        steps = 1 + <int>max(ax, ay)
        step = <float>1 / steps
        for k in range(steps):
            deposit(
                features,
                x + dx * step * (k + <float>0.5),
                y + dy * step * (k + <float>0.5),
                axis,
                fabsf(ax - ay) * step / 2,
                diagonal,
                min(ax, ay) * step * <float>0.7,
            )


ctypedef void (*Describer)(const float *, Py_ssize_t, const float *, float *) noexcept nogil


cdef tuple describe_each(const float[:, ::1] edges, const int64_t[::1] starts, Describer describer, int size):
    cdef Py_ssize_t i, length, count = starts.shape[0] - 1
    if edges.shape[1] != 4 or count < 0:
        raise ValueError("edges need four columns, and starts at least one entry")
    for i in range(count):
        if not 0 <= starts[i] <= starts[i + 1] <= edges.shape[0]:
            raise ValueError("starts must rise, and stay within the edges")
    features = np.zeros((count, size), np.float32)
    boxes = np.zeros((count, 4), np.float32)
    cdef float[:, ::1] feature_view = features, box_view = boxes
    with nogil:
        for i in range(count):
            length = starts[i + 1] - starts[i]
            if length and find_box(&edges[starts[i], 0], length, &box_view[i, 0]):
                describer(&edges[starts[i], 0], length, &box_view[i, 0], &feature_view[i, 0])
    return np.sqrt(features, out=features), boxes


cdef void skip(const float *edges, Py_ssize_t count, const float *box, float *features) noexcept nogil:
    pass


def boxes_of(const float[:, ::1] edges not None, const int64_t[::1] starts not None):
    return describe_each(edges, starts, skip, 1)[1]


def describe(const float[:, ::1] edges not None, const int64_t[::1] starts not None):
    return describe_each(edges, starts, describe_one, FEATURES)


def sketch(const float[:, ::1] edges not None, const int64_t[::1] starts not None):
    return describe_each(edges, starts, sketch_one, SKETCH_FEATURES)


def measure(const float[:, :] boxes not None):
    if boxes.shape[1] != 4:
        raise ValueError("boxes need four columns")
    result = np.empty((boxes.shape[0], METRICS), np.float32)
    cdef float[:, ::1] metrics = result
    cdef Py_ssize_t i, k
    for i in range(boxes.shape[0]):
        for k in range(2):
            metrics[i, k] = boxes[i, 1 + 2 * k]
            metrics[i, 2 + k] = boxes[i, 2 + k] - boxes[i, k]
            metrics[i, 4 + k] = logf(metrics[i, 2 + k] + <float>0.01) / 4
            # Case and the baseline turn on small differences of height, so those are magnified.
            metrics[i, 6 + k] = tanhf((metrics[i, k] - USUAL_BOUNDS[k]) * 10) / 3
        for k in range(METRICS):
            metrics[i, k] = 3 * min(max(metrics[i, k], <float>-1.5), <float>1.5)
    return result
