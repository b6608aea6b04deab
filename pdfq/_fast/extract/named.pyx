"""The resources that a content stream names, of one kind."""

cimport cython

from pdfq._fast.extract.values import as_dict, resolve


@cython.final
cdef class Named:
    """Each is loaded when it is first named, so an unused broken one does no harm."""

    def __cinit__(self, interpreter, str kind not None, load):
        self.interpreter, self.kind, self.load, self.loaded = interpreter, kind, load, {}

    cdef object get(self, str name):
        value = self.loaded.get(name, self)
        if value is not self:
            return value
        reference = None
        for resources in self.interpreter.scopes:
            if reference := as_dict(resources.get(self.kind)).get(name):
                break
        device = self.interpreter.device
        if device.preflighting:
            device.named.append((self.interpreter, self.kind, resolve(reference)))
        value = self.loaded[name] = self.load(reference)
        return value
