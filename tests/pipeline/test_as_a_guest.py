"""Reading changes nothing in the process that hosts it, and a fork never leaves a child hanging."""

import gc
import multiprocessing
import threading

import pytest

import pdfq
from tests import pdfs

needs_fork = pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")


def test_the_garbage_collector_stays_on():
    seen = set()
    pdfq.process_pdf(pdfs.simple(), ocr="off", progress=lambda _: seen.add(gc.isenabled()))
    assert seen == {True}


def source_of_a_scan(data):
    return pdfq.process_pdf(data, ocr="off").pages[0].source


def in_a_forked_child(data):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply_async(source_of_a_scan, (data,)).get(timeout=60)


@pytest.fixture(scope="module")
def scan():
    pdf = pdfs.Pdf()
    pdf.page().image(pdfs.render(pdfs.simple()))
    return pdf.bytes()


@needs_fork
def test_a_child_forked_between_reads_works(scan):
    assert source_of_a_scan(scan) == in_a_forked_child(scan) == "unread"


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_while_another_thread_reads_says_so(scan):
    is_reading, may_finish = threading.Event(), threading.Event()

    def wait(_):
        is_reading.set()
        may_finish.wait()

    thread = threading.Thread(target=pdfq.process_pdf, args=(scan,), kwargs={"ocr": "off", "progress": wait})
    thread.start()
    try:
        is_reading.wait()
        with pytest.raises(pdfq.UsageError, match=r"forked while another thread was reading.*spawn"):
            in_a_forked_child(scan)
    finally:
        may_finish.set()
        thread.join()
    assert in_a_forked_child(scan) == "unread"
