"""Tries many checks on one row of measures. A page has a row for each font, and nearly every check fails at once."""


def holding(list checks not None, row):
    cdef list found = []
    cdef tuple check, condition
    cdef double value, limit
    for check in checks:
        for condition in <tuple> check[1]:
            value, limit = row[condition[0]], condition[1]
            # NaN meets no condition.
            if value != value or not condition[2 if value < limit else 3 if value == limit else 4]:
                break
        else:
            found.append(check[0])
    return found
