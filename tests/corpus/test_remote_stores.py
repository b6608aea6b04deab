"""S3, FTP and HTTP, against servers that the tests start on loopback."""

import contextlib
import os
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import boto3
import fsspec
import pytest
from moto.server import ThreadedMotoServer
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.servers import FTPServer

import pdfq
from tests import pdfs

LOOPBACK = "127.0.0.1"
ONE = {"workers": 1}


def large(text):
    pdf = pdfs.Pdf(compress=False)
    pdf.page().text(text)
    pdf.add("", bytes(12 * 2**20))
    return pdf


@pytest.fixture
def closed_port():
    """Bound, so that nothing else can take it, and not listening."""
    with socket.socket() as reserved:
        reserved.bind((LOOPBACK, 0))
        yield reserved.getsockname()[1]


def use_s3(monkeypatch, port):
    """The endpoint and the credentials are explicit, so nothing looks for them elsewhere."""
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    endpoint = f"http://{LOOPBACK}:{port}"
    settings = {
        "key": "test",
        "secret": "test",
        "endpoint_url": endpoint,
        "client_kwargs": {"region_name": "us-east-1"},
    }
    monkeypatch.setitem(fsspec.config.conf, "s3", settings | {"config_kwargs": {"retries": {"max_attempts": 0}}})
    return endpoint


@pytest.fixture
def s3(monkeypatch):
    server = ThreadedMotoServer(LOOPBACK, 0, verbose=False)
    server.start()
    endpoint = use_s3(monkeypatch, server.get_host_and_port()[1])
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test", "region_name": "us-east-1"}
    client = boto3.client("s3", endpoint_url=endpoint, **keys)
    client.create_bucket(Bucket="harbour")
    yield lambda key, data: client.put_object(Bucket="harbour", Key=key, Body=data)
    server.stop()


class QuietHandler(SimpleHTTPRequestHandler):
    """It serves no ranges, and no ETag."""

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving_http(folder):
    with ThreadingHTTPServer((LOOPBACK, 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def ftp(tmp_path):
    (root := tmp_path / "served").mkdir()
    authorizer = DummyAuthorizer()
    authorizer.add_user("anna", "sesame", str(root), perm="elradfmw")
    server = FTPServer((LOOPBACK, 0), type("Handler", (FTPHandler,), {"authorizer": authorizer}))
    stopped = threading.Event()

    def serve():
        while not stopped.is_set():
            server.ioloop.loop(0.02, blocking=False)
        server.close_all()

    (thread := threading.Thread(target=serve, daemon=True)).start()
    yield root, f"ftp://anna:sesame@{LOOPBACK}:{server.address[1]}"
    stopped.set()
    thread.join()


def test_s3_as_it_changes_and_with_odd_keys(s3):
    s3("in/a::b [1].pdf", pdfs.simple("First"))
    out = "s3://harbour/scan [1]"
    assert pdfq.scan("s3://harbour/in", out, text=True, **ONE).pages == 1
    s3("in/deep/new.pdf", pdfs.simple("New"))
    summary = pdfq.scan("s3://harbour/in", out, text=True, **ONE)
    assert summary.resumed == 1
    assert summary.to_pandas()[["file", "text"]].to_numpy().tolist() == [
        ["s3://harbour/in/a::b [1].pdf", "First"],
        ["s3://harbour/in/deep/new.pdf", "New"],
    ]
    for resumed in (0, 2):
        assert pdfq.convert("s3://harbour/in/", "s3://harbour/md [1]", ocr="off", **ONE).resumed == resumed
    assert fsspec.filesystem("s3").cat_file("harbour/md [1]/deep/new.md") == b"New\n"


def test_ftp_keeps_its_host_and_its_password_is_not_stored(ftp):
    root, url = ftp
    (root / "in" / "deep").mkdir(parents=True)
    large("Large").save(root / "in" / "deep" / "a b #1.pdf")
    summary = pdfq.scan(f"{url}/in", f"{url}/scan [1]", **ONE)
    frame = pdfq.read_scan(root / "scan [1]")
    assert (list(frame.file), list(frame.source)) == ([f"{url.replace(':sesame', '')}/in/deep/a b #1.pdf"], ["native"])
    assert "sesame" not in frame.to_csv() + repr(summary) + (root / "scan [1]" / "_summary.html").read_text("utf-8")
    assert summary.to_pandas().equals(frame)
    assert pdfq.scan(f"{url}/in", f"{url}/scan [1]").resumed == 1


def test_http_without_ranges_or_etags(tmp_path):
    (served := tmp_path / "served" / "deep").mkdir(parents=True)
    large("Large").save(served / "large one.pdf")
    (small := served / "small.pdf").write_bytes(pdfs.simple("Before"))
    with serving_http(served.parent) as url:
        assert list(pdfq.scan(f"{url}/", tmp_path / "out", text=True, **ONE).to_pandas().text) == ["Large", "Before"]
        small.write_bytes(bytes(small.stat().st_size))
        os.utime(small, (0, small.stat().st_mtime + 10))
        summary = pdfq.scan([f"{url}/deep/small.pdf", f"{url}/absent.pdf"], tmp_path / "out", text=True, **ONE)
        assert (summary.resumed, summary.failed_files) == (1, 2)
        assert summary.errors[0] == (f"{url}/absent.pdf", None, "cannot be fetched: no such file")


def test_a_server_that_has_stopped_costs_no_rows_even_with_prune(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdfs.simple())
    with serving_http(tmp_path) as url:
        pdfq.scan(f"{url}/a.pdf?version=2", tmp_path / "out", **ONE)
        summary = pdfq.convert(f"{url}/a.pdf?version=2", tmp_path / "md", ocr="off", **ONE)
        assert list(summary.outputs.values()) == ["a.pdf_version=2.md"]
    summary = pdfq.scan([tmp_path / "a.pdf", f"{url}/b.pdf"], tmp_path / "out", prune=True, **ONE)
    assert (summary.pages, summary.missing, summary.failed_files) == (2, 1, 1)


def test_a_store_that_is_down_is_named(tmp_path, closed_port, monkeypatch):
    use_s3(monkeypatch, closed_port)
    monkeypatch.setattr("s3fs.S3FileSystem.retries", 1)
    (local := tmp_path / "a.pdf").write_bytes(pdfs.simple())
    for url in ("s3://harbour/in", f"ftp://anna:sesame@{LOOPBACK}:{closed_port}/in"):
        for sources, out in ((url, tmp_path / "out"), (local, url)):
            with pytest.raises(pdfq.OpenError, match=r"/in: cannot be (listed|reached): .*onnect") as raised:
                pdfq.scan(sources, out)
            assert "sesame" not in str(raised.value)
    with pytest.raises(pdfq.OpenError, match=r"cannot be listed: .*onnect"):
        pdfq.scan(f"http://{LOOPBACK}:{closed_port}/a.pdf", tmp_path / "out")
