"""OCR goes on when a device or an engine fails, keeps to its share of the machine, and stays off the network."""

import logging
import os
import subprocess
import sys
import threading

import pytest

import pdfq
from pdfq.ocr.engines import threads
from pdfq.ocr.engines.easy import EasyOcr
from pdfq.ocr.engines.rapid import RapidOcr
from pdfq.ocr.engines.sessions import OnnxNetwork
from tests.ocr.reading import TEXT, page_of, picture_of, read

LINE = " ".join(TEXT.split()[:9])


@pytest.fixture(scope="module")
def scan():
    return page_of(picture_of(LINE))


def fail(*_):
    raise RuntimeError("CUDA out of memory\nand advice")


def test_a_gpu_that_fails_while_it_reads_gives_way_to_the_processor(scan, easy, monkeypatch, caplog):
    monkeypatch.setattr(EasyOcr, "_placed", lambda self, network: network)
    monkeypatch.setattr(EasyOcr, "_run", fail)
    with caplog.at_level(logging.WARNING, "pdfq"):
        page = read(scan, device="cuda:1", **easy)
    assert (page.source, page.ocr_engine, page.text.strip()) == ("ocr", "easyocr", LINE)
    assert caplog.messages == [
        "easyocr failed on cuda:1 (RuntimeError: CUDA out of memory), so it goes on with the processor"
    ]


def test_a_gpu_that_is_not_there_gives_way_too(scan, engine):
    assert read(scan, device="cuda:99", **engine).text.strip() == LINE


def test_an_engine_that_fails_gives_way_to_the_next(scan, weights, tessdata, monkeypatch):
    monkeypatch.setattr(EasyOcr, "recognise", lambda *given, **_: fail())
    assert read(scan, ocr_weights=weights).ocr_engine == "rapidocr"
    monkeypatch.setattr(RapidOcr, "recognise", fail)
    page = read(scan, ocr_weights=weights)
    assert (page.source, page.ocr_engine, page.text.strip()) == ("ocr", "tesseract", LINE)


def test_when_the_only_engine_fails_the_page_says_why(scan, rapid, monkeypatch):
    monkeypatch.setattr(RapidOcr, "recognise", fail)
    page = read(scan, **rapid)
    assert (page.source, page.ocr_problem) == ("unread", "rapidocr failed (RuntimeError: CUDA out of memory)")


def test_an_unknown_device():
    with pytest.raises(pdfq.UsageError, match="device must be"):
        pdfq.PdfInspector(device="gpu")


@pytest.mark.parametrize(("asked", "processors", "expected"), [("1", 8, 1), ("", 1, 1), ("2", 8, 2), ("8", 3, 3)])
def test_engines_keep_to_the_thread_count_and_the_affinity(weights, monkeypatch, asked, processors, expected):
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(processors), raising=False)
    before, counts, run = threading.active_count(), [], OnnxNetwork.__call__
    monkeypatch.setattr(OnnxNetwork, "__call__", lambda *given: counts.append(threading.active_count()) or run(*given))
    assert read(page_of(picture_of(TEXT[:200])), ocr_weights=weights).source == "ocr"
    assert threads.thread_count() == expected
    assert (expected > 1) <= max(counts) - before <= (expected if expected > 1 else 0)


def run_python(program, *arguments, **environment):
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=300).stdout


def test_telemetry_is_off_before_onnxruntime_is_imported(scan, tmp_path):
    """The import is stopped, so that it never runs with the telemetry on."""
    (tmp_path / "scan.pdf").write_bytes(scan)
    program = """if True:
        import os, sys, pdfq
        os.environ.pop("ORT_DISABLE_TELEMETRY", None)
        class Watcher:
            def find_spec(name, *_):
                if name == "onnxruntime":
                    print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
                    os._exit(0)
        sys.meta_path.insert(0, Watcher)
        pdfq.process_pdf(sys.argv[1], ocr_engine="rapidocr")"""
    assert run_python(program, tmp_path / "scan.pdf") == "1\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_that_is_forked_after_the_engines_have_run_can_use_them(scan, weights, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(scan)
    program = """if True:
        import os, signal, sys, numpy, pdfq, torch
        from pdfq.ocr.engines.choice import EngineChoice
        def work():
            EngineChoice("easyocr", pdfq.PdfInspector().options.ocr.weights, "cpu").detect(numpy.eye(64, dtype="u1"))
            print(pdfq.process_pdf(sys.argv[1]).text.strip(), flush=True)
        torch.ones(500, 500) @ torch.ones(500, 500)
        work()
        if os.fork():
            os.wait()
        else:
            signal.alarm(120)
            work()
            os._exit(0)"""
    assert run_python(program, tmp_path / "scan.pdf", OMP_NUM_THREADS="2", OMP_THREAD_LIMIT="2") == f"{LINE}\n" * 2
