# The operands that wait for a content stream's next operator. They stay as tokens until it takes them.

from libc.stdint cimport uint32_t

from pdfq._fast.extract cimport operators as op
from pdfq._fast.extract.scanner cimport INTEGER, NAME, REAL, Token
from pdfq._fast.growth cimport Vector


cdef struct Operand:
    Token kind
    double number
    Py_ssize_t start, end


cdef inline bint take_numbers(const Vector *operands, Py_ssize_t count, double *numbers) noexcept nogil:
    """Copy the last `count` operands into `numbers`, if they are all numbers."""
    cdef Py_ssize_t i
    if operands.count < count:
        return False
    cdef const Operand *taken = <Operand *>operands.items + operands.count - count
    for i in range(count):
        if taken[i].kind != INTEGER and taken[i].kind != REAL:
            return False
        numbers[i] = taken[i].number
    return True


cdef inline const Operand *name_operand(const Vector *operands, Py_ssize_t from_end) noexcept nogil:
    """NULL if it is no name, or an empty one."""
    if operands.count < from_end:
        return NULL
    cdef const Operand *operand = <Operand *>operands.items + operands.count - from_end
    return operand if operand.kind == NAME and operand.end > operand.start else NULL


cdef inline int operand_count(uint32_t operator) noexcept nogil:
    """Of the operators that writers leave inside a TJ array."""
    if operator in (op.Tc, op.Tw, op.Tz, op.TL, op.Ts, op.Tr, op.g, op.G, op.w, op.gs):
        return 1
    if operator in (op.Tf, op.Td, op.TD):
        return 2
    return 3 if operator in (op.rg, op.RG) else 4 if operator in (op.k, op.K) else 6 if operator == op.Tm else 0
