# A typed memoryview of records parses their format on every call, which costs more than scanning a short page.

cimport numpy as cnp


cdef inline const void* rows_of(cnp.ndarray array, size_t row_size) except? NULL:
    """The data of a flat, contiguous array whose rows are `row_size` bytes."""
    if array is None or cnp.PyArray_NDIM(array) != 1 or <size_t>cnp.PyArray_ITEMSIZE(array) != row_size:
        raise TypeError(f"expected a flat array with rows of {row_size} bytes")
    if not cnp.PyArray_ISCARRAY_RO(array):
        raise TypeError("expected a contiguous array")
    return cnp.PyArray_DATA(array)
