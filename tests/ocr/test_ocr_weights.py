"""Downloads, from a server on this machine."""

import hashlib
import io
import subprocess
import sys
import threading
import time
import zipfile
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pdfq.ocr import OcrUnavailableError
from pdfq.ocr.engines import weights as store
from tests.ocr.reading import TEXT, likeness, page_of, picture_of, read

DATA = bytes(range(256)) * 100
MD5 = hashlib.md5(DATA).hexdigest()


def zipped(data, name="model.pth"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        time.sleep(self.server.delay)
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.delay, server.status, server.body = 0, 0, 200, zipped(DATA)
        server.weights = store.Weights("model.pth", f"http://127.0.0.1:{server.server_port}/model.zip", MD5)
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once_and_quietly(server, tmp_path, capfd):
    for _ in range(2):
        assert store.find(server.weights, tmp_path / "new", download=True).read_bytes() == DATA
    assert server.requests == 1
    assert capfd.readouterr() == ("", "")


def test_a_corrupt_file_is_replaced(server, tmp_path):
    (tmp_path / "model.pth").write_bytes(DATA[:100])
    assert store.find(server.weights, tmp_path, download=True).read_bytes() == DATA


def test_a_named_folder_is_left_as_it_is(server, tmp_path):
    (tmp_path / "model.pth").write_bytes(DATA[:100])
    with pytest.raises(OcrUnavailableError, match="corrupt"):
        store.find(server.weights, tmp_path, download=False)
    assert (server.requests, (tmp_path / "model.pth").read_bytes()) == (0, DATA[:100])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 404}, "404"),
        ({"body": b"<html>Sign in</html>"}, "not a zip"),
        ({"body": zipped(DATA)[:500]}, "not a zip"),
        ({"body": zipped(b"other")}, "checksum"),
        ({"body": zipped(DATA, "other.pth")}, "no item named"),
        ({"delay": 0.5}, "timed out"),
    ],
)
def test_a_failed_download_names_its_cause_and_leaves_no_file(server, tmp_path, monkeypatch, fault, cause):
    monkeypatch.setattr(store, "SILENCE_SECONDS", 0.2 if "delay" in fault else 15)
    vars(server).update(fault)
    with pytest.raises(OcrUnavailableError, match=cause):
        store.find(server.weights, tmp_path, download=True)
    assert {path.suffix for path in tmp_path.iterdir()} <= {".lock"}


def test_processes_share_one_download(server, tmp_path):
    server.delay = 1
    program = (
        "import pathlib, sys; from pdfq.ocr.engines.weights import Weights, find;"
        "find(Weights(*sys.argv[2:]), pathlib.Path(sys.argv[1]), True)"
    )
    processes = [subprocess.Popen([sys.executable, "-c", program, tmp_path, *server.weights]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert (server.requests, (tmp_path / "model.pth").read_bytes()) == (1, DATA)


@pytest.fixture
def fresh_machine(server, tmp_path, monkeypatch):
    """EasyOCR with an empty folder of its own, whose downloads come from the server."""
    from easyocr import config

    from pdfq.ocr.engines import choice

    monkeypatch.delenv("PDFQ_OCR_WEIGHTS", raising=False)
    monkeypatch.setattr(config, "MODULE_PATH", str(tmp_path))
    for entry in (*config.recognition_models["gen2"].values(), config.detection_models["craft"]):
        monkeypatch.setitem(entry, "url", server.weights.url)
    monkeypatch.setattr(choice, "_built_in", cache(choice._built_in.__wrapped__))


def test_the_first_scan_downloads_the_recogniser(server, weights, fresh_machine):
    server.body = zipped((weights / "english_g2.pth").read_bytes(), "english_g2.pth")
    page = read(page_of(picture_of()))
    assert (page.ocr_engine, server.requests) == ("easyocr", 1)
    assert likeness(page.text, TEXT) > 0.95


def test_a_download_that_fails_is_tried_once_and_rapidocr_reads(server, fresh_machine):
    server.status = 503
    assert [read(page_of(picture_of())).ocr_engine for _ in range(2)] == ["rapidocr", "rapidocr"]
    assert server.requests == 1
