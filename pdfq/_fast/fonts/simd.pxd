# Two loops that compilers do not vectorise well. Each has a plain form, and one for x86 that gives the same numbers.
# In the sums of products, they add up the lanes of each sum apart, which in a narrow layer takes as long as the rest.
# Square roots they take one at a time, for the sake of errno.

from libc.stdint cimport int8_t, int16_t

cdef extern from *:
    """
    #define GROUP 8
    #define LANES 16
    #define PADDED(count) (((count) + LANES - 1) / LANES * LANES)

    static inline void sum_plainly(
        const int8_t *weights, Py_ssize_t count, const int16_t *steps, int rows, float *sums, Py_ssize_t stride
    ) {
        for (int row = 0; row < rows; row++, steps += PADDED(count), sums += stride) {
            int32_t totals[GROUP] = {0};
            for (Py_ssize_t i = 0; i < count; i++)
                for (int unit = 0; unit < GROUP; unit++) totals[unit] += weights[unit * count + i] * steps[i];
            for (int unit = 0; unit < GROUP; unit++) sums[unit] = (float)totals[unit];
        }
    }

    #if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)
    #include <immintrin.h>
    #define PRODUCTS(weights, steps) _mm256_madd_epi16( \\
        _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)(weights))), _mm256_loadu_si256((const __m256i *)(steps)))
    #define FOLD(bits, a, b) _mm256_add_epi32(_mm256_unpacklo_epi##bits(a, b), _mm256_unpackhi_epi##bits(a, b))

    __attribute__((target("avx2")))
    static inline void sum_with_avx2(
        const int8_t *weights, Py_ssize_t count, const int16_t *steps, int rows, float *sums, Py_ssize_t stride
    ) {
        for (int row = 0; row < rows; row++, steps += PADDED(count), sums += stride) {
            __m256i t[GROUP];
            for (int unit = 0; unit < GROUP; unit++)
                t[unit] = PRODUCTS(weights + unit * count, steps);
            for (Py_ssize_t i = LANES; i < count; i += LANES)
                for (int unit = 0; unit < GROUP; unit++)
                    t[unit] = _mm256_add_epi32(t[unit], PRODUCTS(weights + unit * count + i, steps + i));
            __m256i a = FOLD(32, t[0], t[1]), b = FOLD(32, t[2], t[3]);
            __m256i c = FOLD(32, t[4], t[5]), d = FOLD(32, t[6], t[7]);
            a = FOLD(64, a, b), c = FOLD(64, c, d);
            a = _mm256_add_epi32(_mm256_blend_epi32(a, c, 0xF0), _mm256_permute2x128_si256(a, c, 0x21));
            _mm256_storeu_ps(sums, _mm256_cvtepi32_ps(a));
        }
    }
    #define sum_products (__builtin_cpu_supports("avx2") ? sum_with_avx2 : sum_plainly)

    static inline void take_roots(float *values, int count) {
        for (int i = 0; i < count; i += 4) _mm_storeu_ps(values + i, _mm_sqrt_ps(_mm_loadu_ps(values + i)));
    }
    #else
    #define sum_products sum_plainly

    static inline void take_roots(float *values, int count) {
        for (int i = 0; i < count; i++) values[i] = sqrtf(values[i]);
    }
    #endif
    """
    enum:
        GROUP  # units that are summed together
        LANES  # products that are taken together

    Py_ssize_t PADDED(Py_ssize_t count) nogil

    # For each row of steps, its sum with each of GROUP rows of `count` weights. `stride` is that of the rows of sums.
    # The rows of steps are PADDED with zeros, and as far may be read beyond the last row of weights.
    void sum_products(
        const int8_t *weights, Py_ssize_t count, const int16_t *steps, int rows, float *sums, Py_ssize_t stride
    ) nogil
    # Of a multiple of four values.
    void take_roots(float *values, int count) nogil
