from pdfq._fast.columns cimport Shape
from pdfq._fast.layout.boxes cimport Rectangle, Turn
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.sorting cimport Ranked


cdef struct RulingLine:
    float at, start, end  # its y and its x range if it is level; its x and its y range if upright

cdef struct RuleList:
    RulingLine* items  # sorted by `at`
    Py_ssize_t count

# The rules of a page or of one grid.
cdef struct Ruled:
    RuleList level, upright

cdef struct Spot:
    float x, y, width

cdef struct Rules:
    RuleList level, upright
    Spot* drawings  # the middles of marks that are no part of a table
    Spot* dots  # small round or square marks, each with its right edge as `x`
    Ranked* dot_heights
    Py_ssize_t drawing_count, dot_count


cdef int find_rules(const Shape* shapes, Py_ssize_t count, Turn turn, Memory memory, Rules* rules) except -1 nogil
cdef Py_ssize_t drawings_in(const Rules* rules, Rectangle box) noexcept nogil
cdef int sort_rules(RuleList rules, bint by_start, Memory memory) except -1 nogil


cdef inline RulingLine* room_for_rules(Py_ssize_t count, Memory memory) except NULL nogil:
    return <RulingLine*> memory.take(count, sizeof(RulingLine))


cdef inline void add_rule(RuleList* rules, RulingLine rule) noexcept nogil:
    """There must be room."""
    rules.items[rules.count] = rule
    rules.count += 1


cdef inline Py_ssize_t first_from(RuleList rules, float at) noexcept nogil:
    cdef Py_ssize_t low = 0, high = rules.count, middle
    while low < high:
        middle = (low + high) >> 1
        if rules.items[middle].at < at:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline RuleList rules_between(RuleList rules, float low, float high) noexcept nogil:
    cdef Py_ssize_t first = first_from(rules, low)
    return RuleList(rules.items + first, max(0, first_from(rules, high) - first))


cdef inline bint reaches_into(const RulingLine* rule, float start, float end) noexcept nogil:
    return rule.start < end and start < rule.end


cdef inline void add_rules_over(RuleList* some, RuleList rules, float start, float end) noexcept nogil:
    """Those that reach into a range. There must be room."""
    cdef RulingLine* rule
    for rule in rules.items[:rules.count]:
        if reaches_into(rule, start, end):
            add_rule(some, rule[0])


cdef inline bint is_ruled(RuleList rules, float low, float high, float point) noexcept nogil:
    """Whether a rule from `low` to `high` passes `point`."""
    cdef Py_ssize_t i = first_from(rules, low)
    while i < rules.count and rules.items[i].at <= high:
        if rules.items[i].start <= point <= rules.items[i].end:
            return True
        i += 1
    return False


cdef inline RuleList no_rules() noexcept nogil:
    return RuleList(NULL, 0)
