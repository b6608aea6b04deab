# Lets a long loop run without the GIL, though it calls Python now and then. Taking the GIL back may mean a wait, and
# calls come in bursts, so after each one the loop keeps it for a while.

from cpython.exc cimport PyErr_CheckSignals
from cpython.pystate cimport PyThreadState

cdef extern from "Python.h" nogil:
    PyThreadState *PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState *)

cdef enum:
    QUIET_BYTES = 1024  # of content

cdef struct Gil:
    PyThreadState *released  # NULL while it is held
    Py_ssize_t position, held_until


cdef inline void hold(Gil *gil) noexcept nogil:
    """Call it before Python is needed, and when the loop ends."""
    if gil.released != NULL:
        PyEval_RestoreThread(gil.released)
        gil.released = NULL
    gil.held_until = gil.position + QUIET_BYTES


cdef inline void move_on(Gil *gil, Py_ssize_t position, Py_ssize_t size) noexcept nogil:
    gil.position = position
    if gil.released == NULL and gil.held_until < position < size - 2 * QUIET_BYTES:
        gil.released = PyEval_SaveThread()


cdef inline int check_signals() except -1 with gil:
    return PyErr_CheckSignals()


cdef inline int exceed(limits, const char *name) except -1 with gil:
    raise limits.exceeded(name.decode())
