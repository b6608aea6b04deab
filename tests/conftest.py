"""Settings for every test: repeatable property tests, and no network beyond this machine."""

import ipaddress
import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("pdfq", derandomize=True, deadline=None, database=None)
settings.load_profile("pdfq")

# A named folder is never downloaded to. This reaches child processes too, which the guard below does not.
easyocr_folder = Path(os.environ.get("EASYOCR_MODULE_PATH", "~/.EasyOCR")).expanduser() / "model"
os.environ.setdefault("PDFQ_OCR_WEIGHTS", str(easyocr_folder))

# Libraries that the tests and the docs show pdfq with would otherwise report their use.
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1", LANGSMITH_TRACING="false")

refused_hosts = []


def is_local(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "", "localhost")


def refuse_remote_hosts(event, arguments):
    """An audit hook, so it acts before any packet is sent, name look-ups included."""
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if not is_local(host):
        refused_hosts.append(host)
        raise ConnectionRefusedError(f"tests may not reach {host}")


sys.addaudithook(refuse_remote_hosts)


@pytest.fixture(autouse=True)
def no_network():
    """Fail the test even if the code under test swallowed the refusal."""
    yield
    hosts = refused_hosts.copy()
    refused_hosts.clear()
    assert not hosts, f"the test tried to reach {hosts}"


@pytest.fixture
def interruptible():
    """A background job ignores Ctrl-C, and would hand that down to the programs that a test starts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
