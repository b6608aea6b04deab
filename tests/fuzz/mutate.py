"""Run pdfq on seeded mutations of PDFs, and report every crash, hang and unforeseen exception.

python -m tests.fuzz.mutate FOLDER [--count 2000] [--seed 0] [--keep FOLDER]
"""

import argparse
import faulthandler
import io
import random
import re
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pikepdf

import pdfq

SECONDS = 60
OBJECT = re.compile(rb"\d+ \d+ obj.*?endobj", re.DOTALL)
UNFORESEEN = re.compile(r"[A-Z]\w+(?:Error|Exception|Iteration)\b")


def flip_bytes(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 4, 30, 300]) if data else 0):
        data[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(data)


def truncate(data, chance):
    return data[: chance.randrange(len(data))]


def drop_objects(data, chance):
    """Blanked, so that the others stay where the cross-reference table says."""
    share = chance.choice([0.02, 0.1, 0.3])
    return OBJECT.sub(lambda match: b" " * len(match[0]) if chance.random() < share else match[0], data)


def change_numbers(data, chance):
    def change(match):
        return chance.choice([b"-1", b"0", b"9" * 10, b"[]", b"/X"]).ljust(len(match[0]))

    return re.sub(rb"\d+", lambda match: change(match) if chance.random() < 0.005 else match[0], data)


def inside_streams(data, chance):
    """Damage the decoded data of some streams, so that it gets past the filters to the parsers behind them."""
    try:
        with pikepdf.open(io.BytesIO(data)) as pdf:
            streams = [entry for entry in pdf.objects if isinstance(entry, pikepdf.Stream)]
            for stream in chance.sample(streams, min(len(streams), chance.choice([1, 5, 50]))):
                with suppress(pikepdf.PdfError, ValueError):
                    stream.write(chance.choice([flip_bytes, truncate, change_numbers])(stream.read_bytes(), chance))
            pdf.save(output := io.BytesIO(), compress_streams=False, deterministic_id=True, fix_metadata_version=False)
    except (pikepdf.PdfError, pikepdf.PasswordError, RuntimeError):
        return flip_bytes(data, chance)
    return output.getvalue()


MUTATIONS = [flip_bytes, truncate, drop_objects, change_numbers, inside_streams, inside_streams]


def faults(data):
    """What pdfq did not foresee. It turns any exception into a page's error, so those count too."""
    try:
        document = pdfq.process_pdf(data, ocr="off")
        document.to_dict()
        messages = [page.error or "" for page in document.pages]
    except pdfq.PdfqError as error:
        messages = [str(error)]
    return {message for message in messages if UNFORESEEN.search(message)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="where to save the mutations that show a fault")
    arguments = parser.parse_args()
    paths, found, slowest = sorted(arguments.folder.rglob("*.pdf")), Counter(), 0.0
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        chance = random.Random(seed)
        data = chance.choice(MUTATIONS)(chance.choice(paths).read_bytes(), chance)
        print(f"seed {seed}", end="\r", file=sys.stderr)
        faulthandler.dump_traceback_later(SECONDS, exit=True)
        started = time.process_time()
        for fault in faults(data):
            found[fault] += 1
            print(seed, fault, flush=True)
            if arguments.keep:
                (arguments.keep / f"{seed}.pdf").write_bytes(data)
        slowest = max(slowest, time.process_time() - started)
    print(f"{arguments.count} mutations, {found.total()} faults, slowest {slowest:.2f} s")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
