"""Work on one page that needs no GIL. One page's share is too short to be worth releasing it for."""

from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_ITEMS


cdef class Step:
    """Making one takes what it needs out of Python's objects. Once it has run, it can be asked for its result."""

    cdef int run(self) except -1 nogil:
        return 0


def run_steps(steps):
    """Run them in order, and return them as a list."""
    cdef list checked = [<Step?> step for step in steps]
    cdef PyObject** items = PySequence_Fast_ITEMS(checked)
    cdef Py_ssize_t i, count = len(checked)
    with nogil:
        for i in range(count):
            (<Step> items[i]).run()
    return checked
