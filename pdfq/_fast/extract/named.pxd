cimport cython


@cython.final
cdef class Named:
    cdef object interpreter, load
    cdef str kind
    cdef dict loaded

    cdef object get(self, str name)


cdef inline object named(resources, str name):
    return (<Named?>resources).get(name)
