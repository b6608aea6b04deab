"""Starts the `pdfq` and `pdf2md` programs."""

import gc
import signal
import sys
from importlib import import_module


def _start(program: str) -> int:
    # What is imported lives until the process ends, and searching it for garbage takes longer than a page does.
    gc.disable()
    try:
        # The libraries first: deep in a chain of imports, Python may map and unmap stack memory on every call.
        for module in ("numpy", "pdfminer.pdfinterp", "pdfq.inspector"):
            import_module(module)
        cli = import_module("pdfq.cli")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    gc.freeze()
    gc.enable()
    return getattr(cli, program)()


def main() -> int:
    return _start("main")


def pdf2md() -> int:
    return _start("pdf2md")


if __name__ == "__main__":
    sys.exit(main())
