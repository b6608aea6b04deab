# Where the loader can choose between two builds of a function, one is for AVX2. They give the same results.
cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__)
    #pragma GCC diagnostic ignored "-Wattributes"
    #define VECTORISED_INT __attribute__((target_clones("avx2", "default"))) int
    #else
    #define VECTORISED_INT int
    #endif
    """
    ctypedef int vectorised "VECTORISED_INT"
