cpdef list rules_between(list rules, float top, float bottom)
cdef bint has_rule_within(list rules, float x0, float top, float x1, float bottom) noexcept
