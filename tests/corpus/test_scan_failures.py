"""Files that hang or kill their worker, scans that are killed, and executors that lose workers."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import psutil
import pytest
from distributed import Client, LocalCluster

import pdfq
from pdfq.cli import main
from tests import pdfs
from tests.corpus.samples import DyingEngine, stored, wait_until, write_corpus

pytestmark = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="a named pipe stands for a file that hangs")


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_file_that_hangs_costs_one_row(tmp_path):
    expected = write_corpus(tmp_path / "in", 9)
    os.mkfifo(tmp_path / "in" / "0000-hangs.pdf")
    summary = pdfq.scan(tmp_path / "in", tmp_path / "out", workers=1, timeout=2)
    assert summary.errors == [(str(tmp_path / "in" / "0000-hangs.pdf"), None, "timed out: no progress in 2 s")]
    assert stored(tmp_path / "out")[1:] == expected
    assert pdfq.scan(tmp_path / "in", tmp_path / "out", timeout=2).resumed == 10
    assert pdfq.scan(tmp_path / "in", tmp_path / "out", timeout=0.5).resumed == 9


def test_a_fetch_that_stalls_costs_one_row(tmp_path):
    write_corpus(tmp_path / "in", 1)
    os.mkfifo(pipe := tmp_path / "in" / "stalls.pdf")
    summary = pdfq.scan((tmp_path / "in").as_uri(), tmp_path / "out", timeout=1)
    pipe.open("wb").close()
    assert (summary.pages, summary.errors) == (2, [(pipe.as_uri(), None, "cannot be fetched: nothing arrived for 1 s")])


def test_a_file_that_kills_its_worker_breaks_no_process_pool(tmp_path):
    expected = write_corpus(tmp_path / "in", 2)
    (tmp_path / "in" / "0000-kills.pdf").write_bytes(pdfs.scanned(pdfs.simple(), dpi=100))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        summary = pdfq.scan(tmp_path / "in", tmp_path / "out", executor=pool, ocr="auto", ocr_engine=DyingEngine())
        assert pool.submit(abs, -1).result() == 1
    assert [error for *_, error in summary.errors] == ["the worker died while reading it (exit status 7)"]
    assert stored(tmp_path / "out")[1:] == expected


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_killed_scan_resumes(tmp_path, how, interruptible):
    expected = write_corpus(tmp_path / "in", 20)
    os.mkfifo(pipe := tmp_path / "in" / "0010-hangs.pdf")
    command = [sys.executable, "-m", "pdfq", "scan", tmp_path / "in", "-o", tmp_path / "out", "-j", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            writer = pipe.open("wb")  # returns once the worker is stuck on it
            wait_until(lambda: list(tmp_path.glob("out/*.parquet")))
            workers = psutil.Process(process.pid).children()
            with pytest.raises(pdfq.UsageError, match="another scan"):
                pdfq.scan(tmp_path / "in", tmp_path / "out")
            process.send_signal(getattr(signal, how))
            assert process.communicate(timeout=30)[1] == b""
        finally:
            process.kill()
    writer.close()
    wait_until(lambda: all(map(gone, workers)))
    pipe.unlink()
    assert 0 < pdfq.scan(tmp_path / "in", tmp_path / "out", workers=1).resumed < 20
    assert stored(tmp_path / "out") == expected


class Forgetful(ThreadPoolExecutor):
    """Loses its first task."""

    lost = False

    def submit(self, task, *arguments):
        if self.lost:
            return super().submit(task, *arguments)
        self.lost = True
        return super().submit(int, "lost")


def test_a_task_that_the_executor_loses_is_run_again(tmp_path):
    expected = write_corpus(tmp_path / "in", 3)
    with Forgetful(1) as pool:
        assert not pdfq.scan(tmp_path / "in", tmp_path / "out", executor=pool).errors
    assert stored(tmp_path / "out") == expected


def test_a_dask_cluster_that_loses_a_worker(tmp_path):
    expected = write_corpus(tmp_path / "in", 30)
    os.mkfifo(pipe := tmp_path / "in" / "0015-waits.pdf")
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor(1) as background,
    ):
        arguments = [
            "scan",
            str(tmp_path / "in"),
            "-o",
            str(tmp_path / "out"),
            "--scheduler",
            cluster.scheduler_address,
        ]
        workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
        status = background.submit(main, arguments)
        with pipe.open("wb"):  # returns once a task is stuck on it
            (tmp_path / "sound").write_bytes(pdfs.simple("It was worth the wait"))
            (tmp_path / "sound").replace(pipe)
            for worker in workers:
                worker.kill()
            wait_until(lambda: all(map(gone, workers)))
        assert status.result(120) == 0
        converting = [str(pipe), "-o", f"{tmp_path}/md/", "--ocr", "off", "--scheduler", cluster.scheduler_address]
        assert main(["convert", *converting]) == 0
        assert (tmp_path / "md" / "0015-waits.md").read_text("utf-8") == "It was worth the wait\n"

        os.mkfifo(hanging := tmp_path / "hangs.pdf")
        executor = client.get_executor(pure=False)
        interrupted = background.submit(pdfq.scan, hanging, tmp_path / "other", executor=executor)
        with hanging.open("wb"):
            client.close()
            for run in (lambda: interrupted.result(60), lambda: pdfq.scan(pipe, tmp_path / "other", executor=executor)):
                with pytest.raises(pdfq.PdfqError, match="the executor is closed"):
                    run()
    assert stored(tmp_path / "out") == sorted([*expected, (str(pipe), 1)])
