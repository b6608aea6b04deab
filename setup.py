"""Builds the Cython modules. PDFQ_CHECKED=1 turns on bounds checks, for tests and fuzzing."""

import compileall
import os
import sys
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CHECKED = os.environ.get("PDFQ_CHECKED") == "1"
FLAGS = [
    "-O3",
    "-ffp-contract=off",  # fused multiply-adds would make positions, and so reading order, depend on the processor
    "-fno-math-errno",  # so that square roots can be taken several at a time
    "-g1" if CHECKED else "-g0",
]


class BuildWithBytecode(build_ext):
    """pip compiles what it installs, but not an editable install. Where Python may not write, each start would."""

    def run(self):
        super().run()
        if self.inplace:
            compileall.compile_dir("pdfq", quiet=1)


extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[numpy.get_include()],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_1_7_API_VERSION")],
        extra_compile_args=[] if os.name == "nt" else FLAGS,
    )
    for source in sorted(Path("pdfq/_fast").rglob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/checked" if CHECKED else "build/fast",
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
        },
    ),
    cmdclass={"build_ext": BuildWithBytecode},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
