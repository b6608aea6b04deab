"""Only other Cython modules use this one, through its .pxd."""
