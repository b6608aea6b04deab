"""The accessors that every PDF object is read through. A value of another type gives the default, as in viewers."""

from pdfminer import pdftypes, psparser

cdef object Reference = pdftypes.PDFObjRef, Stream = pdftypes.PDFStream, Name = psparser.PSLiteral


cpdef resolve(value):
    """An object that pdfminer has read already is taken straight from its cache."""
    if type(value) is not Reference or (document := value.doc) is None:
        return value
    number = value.objid
    cdef tuple cached = (<dict?>document._cached_objs).get(number)
    return document.getobj(number) if cached is None or type(cached[0]) is Reference else cached[0]


def object_id(value):
    return value.objid if type(value) is Reference else None


cpdef dict as_dict(value):
    value = resolve(value)
    return value if type(value) is dict else value.attrs if type(value) is Stream else {}


cpdef list as_list(value):
    value = resolve(value)
    return value if type(value) is list else []


cpdef list one_or_many(value):
    """The items of an array, or a lone value as the only item."""
    resolved = resolve(value)
    return resolved if type(resolved) is list else [] if value is None else [value]


def as_stream(value):
    value = resolve(value)
    return value if type(value) is Stream else None


cpdef str as_name(value):
    value = resolve(value)
    return str(value.name) if type(value) is Name else ""


cpdef as_number(value, default):
    value = resolve(value)
    return value if type(value) is int or type(value) is float else default


def as_int(value, default=0):
    return int(as_number(value, default))


def as_rect(value):
    cdef list numbers = as_list(value)
    if len(numbers) < 4:
        return None
    x0, y0, x1, y1 = as_numbers(numbers[:4])
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def filter_chain(dict attributes not None):
    cdef list names = one_or_many(attributes.get("Filter", attributes.get("F")))
    cdef list parameters = one_or_many(attributes.get("DecodeParms", attributes.get("DP")))
    cdef Py_ssize_t i
    return [(as_name(name), as_dict(parameters[i]) if i < len(parameters) else {}) for i, name in enumerate(names)]


def differences(list entries not None):
    cdef dict names = {}
    code = 0
    for entry in entries:
        entry = resolve(entry)
        if type(entry) is Name:
            names[code] = str(entry.name)
            code += 1
        else:
            code = int(as_number(entry, code))
    return names


def as_numbers(list values not None):
    return [value if type(value) is int else as_number(value, 0) for value in values]
