"""How `scan` and `pdf2md` scale with cores, and how memory grows with files and with pages. For Linux.

python -m benchmarks.scan_scaling cores [--files N]
python -m benchmarks.scan_scaling memory [--files N]
python -m benchmarks.scan_scaling pages [--pages N]
python -m benchmarks.scan_scaling convert --folder FOLDER [--ocr auto|off] [--rounds N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.documents import long_report
from tests import pdfs

ROUNDS = 3
VARIANTS = 20
# The child reports on itself, so that its workers are not counted.
SCAN = "import sys; from pdfq.cli import main; main(sys.argv[1:])"
ITER_PAGES = "import sys, pdfq; sum(len(page.markdown) for page in pdfq.iter_pages(sys.argv[1], ocr='off'))"
OWN_COST = """
import re, time
print(time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def write_corpus(folder, files, pages):
    folder.mkdir(exist_ok=True)
    variants = [pdfs.simple(*[pdfs.sentences(24, seed)] * pages) for seed in range(VARIANTS)]
    for index in range(files):
        (folder / f"{index:06}.pdf").write_bytes(variants[index % VARIANTS])
    return folder


def on_cores(count):
    allowed = sorted(os.sched_getaffinity(0))[:count]
    return lambda: os.sched_setaffinity(0, allowed)


def scan(corpus, out, cores):
    return cost_of(SCAN, ["scan", corpus, "-o", out], cores)


def cost_of(program, arguments, cores):
    """Seconds of wall clock, then the process's own CPU seconds and peak megabytes."""
    command = [sys.executable, "-c", program + OWN_COST, *arguments]
    started = time.perf_counter()
    done = subprocess.run(command, check=True, capture_output=True, preexec_fn=on_cores(cores))
    seconds, kilobytes = done.stdout.split()[-2:]
    return time.perf_counter() - started, float(seconds), int(kilobytes) / 1024


def measure_cores(scratch, files=3000):
    corpus = write_corpus(scratch / "corpus", files, pages=4)
    runs = [[scan(corpus, scratch / f"{turn}-{cores}", cores)[0] for cores in (1, 2)] for turn in range(ROUNDS)]
    one, two = map(min, zip(*runs, strict=True))
    print(f"{files:,} files of 4 pages: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times as fast")


def measure_converting(scratch, folder, ocr, rounds):
    """The whole command, start-up included. Its outputs must be the same on one core as on two."""

    def convert(out, cores):
        command = [sys.executable, "-m", "pdfq", "convert", folder, "-o", f"{out}/", "--ocr", ocr]
        started = time.perf_counter()
        subprocess.run(command, check=False, capture_output=True, preexec_fn=on_cores(cores))
        return time.perf_counter() - started

    runs = [[convert(scratch / f"{turn}-{cores}", cores) for cores in (1, 2)] for turn in range(rounds)]
    one, two = map(min, zip(*runs, strict=True))
    first, second = (
        {path.relative_to(out): path.read_bytes() for path in out.rglob("*.md")}
        for out in (scratch / "0-1", scratch / "0-2")
    )
    assert first
    assert first == second
    print(
        f"{len(first):,} files, OCR {ocr}: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times as fast"
    )


def measure_memory(scratch, files=50_000):
    for count in (files // 10, files):
        corpus = write_corpus(scratch / f"corpus-{count}", count, pages=1)
        for run in ("fresh", "resumed"):
            _, seconds, megabytes = scan(corpus, scratch / f"out-{count}", 1)
            print(f"{count:,} files, {run}: the scanning process peaks at {megabytes:.0f} MB and uses {seconds:.1f} s")


def measure_pages(scratch, pages=30_000):
    for count in (pages // 10, pages):
        (path := scratch / "long.pdf").write_bytes(long_report(count))
        _, seconds, megabytes = cost_of(ITER_PAGES, [path], 1)
        size = path.stat().st_size / 2**20
        print(f"{count:,} pages, {size:.0f} MB: iter_pages peaks at {megabytes:.0f} MB and uses {seconds:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=["cores", "memory", "pages", "convert"])
    parser.add_argument("--files", "--pages", dest="count", type=int)
    parser.add_argument("--folder", help="of PDFs to convert")
    parser.add_argument("--ocr", default="off")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    arguments = parser.parse_args()
    measures = {"cores": measure_cores, "memory": measure_memory, "pages": measure_pages}
    with tempfile.TemporaryDirectory() as folder:
        if arguments.what == "convert":
            measure_converting(Path(folder), arguments.folder, arguments.ocr, arguments.rounds)
        else:
            measures[arguments.what](Path(folder), *filter(None, [arguments.count]))
