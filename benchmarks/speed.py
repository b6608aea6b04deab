"""Time pdfq beside its peers on your own PDFs, on one core, and two threads against one.

    python -m benchmarks.speed FILE...

Each pass over the files is a new process, which the first file only warms up. A file counts with its quickest pass.
"""

import logging
import os
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from time import perf_counter

import numpy as np
import pdf_inspector
from pdfminer.high_level import extract_text

import pdfq

PASSES = 3
TOOLS = {
    "pdfq": lambda path: pdfq.process_pdf(path, ocr="off").markdown,
    "pdf-inspector": lambda path: pdf_inspector.process_pdf(path).markdown,
    "pdfminer": extract_text,
}


def clock(tool, paths):
    logging.disable()
    marks = []
    for path in paths:
        TOOLS[tool](path)
        marks.append(perf_counter())
    return np.diff(marks)


def clock_threads(count, paths):
    TOOLS["pdfq"](paths[0])
    with ThreadPoolExecutor(count) as pool:
        started = perf_counter()
        list(pool.map(TOOLS["pdfq"], paths[1:]))
        return perf_counter() - started


def main(paths):
    if len(paths) < 2:
        sys.exit(__doc__)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        one, two = (min(pool.submit(clock_threads, count, paths).result() for _ in range(PASSES)) for count in (1, 2))
    print(f"two threads are {one / two:.2f} times as fast as one")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, list(os.sched_getaffinity(0))[:1])
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        passes = [[pool.submit(clock, tool, paths).result() for tool in TOOLS] for _ in range(PASSES)]
    seconds = dict(zip(TOOLS, np.min(passes, axis=0), strict=True))
    pages = sum(pdfq.process_pdf(path, pages=[]).page_count for path in paths[1:])
    for tool, times in seconds.items():
        ratios = times / seconds["pdfq"]
        print(f"{tool:14}{1000 * times.sum() / pages:7.2f} ms a page", end="")
        worst = f"{np.median(ratios):.2f} on the median file, {ratios.min():.2f} on {paths[1 + ratios.argmin()]}"
        print("" if tool == "pdfq" else f"  pdfq is {times.sum() / seconds['pdfq'].sum():.2f} times as fast; {worst}")


if __name__ == "__main__":
    main(sys.argv[1:])
