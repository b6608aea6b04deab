"""`pdfq convert`, `check` and `repair`, as users run them."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pikepdf
import pytest
from pdfminer.high_level import extract_text

import pdfq
from pdfq.cli import COMMANDS, main, pdf2md
from tests import pdfs
from tests.repair import papers
from tests.repair.old_ghostscript import pooled

PDFQ = [sys.executable, "-m", "pdfq"]
SHIFTED = {chr(code): chr(code - 15) for code in range(ord("a"), ord("z") + 1)}


def one_line(text):
    return " ".join(text.split())


@pytest.fixture
def sound(tmp_path):
    (path := tmp_path / "sound 港.pdf").write_bytes(pdfs.simple("First café page", "Second page", "Third page"))
    return str(path)


@pytest.fixture
def garbled(tmp_path):
    (path := tmp_path / "garbled.pdf").write_bytes(pdfs.simple(font=pdfs.Font(claims=SHIFTED, bare=True)))
    return str(path)


@pytest.fixture
def long(tmp_path):
    pdf = pdfs.Pdf()
    for _ in range(400):
        pdf.page().paragraphs(pdfs.PARAGRAPHS, font=pdfs.HELVETICA)
    return str(pdf.save(tmp_path / "long.pdf"))


def test_convert_writes_what_the_api_gives(garbled, capsys):
    document = pdfq.process_pdf(garbled)
    assert main(["convert", garbled]) == pdf2md([garbled]) == 0
    assert capsys.readouterr() == (f"{document.markdown}\n" * 2, "")
    assert main(["convert", garbled, "--text"]) == 0
    assert capsys.readouterr().out == f"{document.text}\n"
    assert main(["convert", garbled, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == document.to_dict()


def test_page_ranges(sound, capsys):
    assert pdf2md([sound, "--text", "--pages", "1,3-"]) == 0
    assert capsys.readouterr().out == "First café page\n\nThird page\n"


def test_one_bad_file_does_not_stop_the_rest(sound, garbled, capsys):
    assert pdf2md([sound, "absent.pdf", "--json", garbled]) == 3
    out, err = capsys.readouterr()
    assert [json.loads(line)["has_encoding_issues"] for line in out.splitlines()] == [False, True]
    assert err == "pdfq: absent.pdf: no such file\n"


def test_unread_text_is_status_1(garbled, capsys):
    assert pdf2md([garbled, "--no-repair", "--ocr", "off"]) == 1
    out, err = capsys.readouterr()
    assert out.startswith("<!--")
    assert "text is unread on page 1" in err


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--pages", "9"], "no page 9"), (["--pages", "x"], "'x'"), (["--limit", "words=3"], "no limit 'words'")],
)
def test_wrong_usage_is_status_2(sound, options, cause, capsys):
    assert pdf2md([sound, *options]) == 2
    assert cause in capsys.readouterr().err


def test_limits_and_thresholds_are_options(sound, garbled, tmp_path, capsys):
    assert pdf2md([sound, "--limit", "glyphs=3"]) == 1
    assert "glyphs=3" in capsys.readouterr().err
    (thresholds := tmp_path / "thresholds.toml").write_text("[private_use]\nmin_fun = 3\n")
    assert main(["check", garbled, "--thresholds", str(thresholds)]) == 2
    assert "min_fun" in capsys.readouterr().err


def test_check_explains_and_shows_repairs(sound, garbled, capsys):
    assert main(["check", sound]) == 0
    assert "no issues" in capsys.readouterr().out
    assert main(["check", garbled]) == 1
    report = one_line(capsys.readouterr().out)
    assert "page 1: repaired" in report
    assert "limit" in report
    assert "'V' 'e' outline" in report
    assert main(["check", garbled, "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["repairs"] == pdfq.process_pdf(garbled).to_dict()["repairs"]


def test_output_files(sound, tmp_path, capsys):
    output = tmp_path / "out.md"
    assert pdf2md([sound, "-p", "2", "-o", str(output)]) == 0
    assert pdf2md(["absent.pdf", "-o", str(output)]) == 3
    assert output.read_text("utf-8") == "Second page\n"
    assert pdf2md([sound, "-o", str(tmp_path / "no" / "folder.md")]) == 3
    (link := tmp_path / "link.pdf").symlink_to(sound)
    assert pdf2md([sound, "-o", str(link)]) == main(["repair", sound, "-o", str(link)]) == 2
    assert "never writes over" in capsys.readouterr().err
    assert pdfq.process_pdf(sound).page_count == 3
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("command", [["convert"], ["convert", "--text"], ["convert", "--json"], ["check"]])
def test_control_characters_do_not_reach_the_terminal(tmp_path, command, capsys):
    pdf = pdfs.Pdf(title="\x1b]0;title\x07")
    pdf.page().text("a#b%c", font=pdfs.Font(claims={"#": "\x1b[2J", "%": "\x9b"})).paragraphs(pdfs.PARAGRAPHS, y=100)
    main([*command, str(pdf.save(tmp_path / "\x1b[31m.pdf"))])
    printed = "".join(capsys.readouterr())
    assert printed
    assert not set(printed) & set("\x1b\x07\x9b")


def test_an_input_is_safe_when_it_comes_by_standard_input(sound, tmp_path, monkeypatch, capsys):
    before = Path(sound).read_bytes()
    with Path(sound).open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        assert pdf2md(["-", "-o", sound]) == main(["repair", "-", "-o", sound]) == 2
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(before)))
    assert pdf2md(["-", "-o", sound]) == 2
    assert capsys.readouterr().err.count("never writes over") == 3
    assert Path(sound).read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
@pytest.mark.parametrize(
    ("redirection", "message"),
    [
        ('"$1" >/dev/full', "standard output cannot be written: No space left on device"),
        ('"$1" >&-', "standard output is closed"),
        ("- <&-", "standard input is closed"),
    ],
)
def test_a_stream_that_cannot_be_used_is_status_3(sound, redirection, message):
    command = ["sh", "-c", f'"$0" -m pdfq convert {redirection}', sys.executable, sound]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (3, f"pdfq: {message}\n")


def test_a_link_loop_is_status_3(sound, tmp_path, capsys):
    (loop := tmp_path / "loop").symlink_to(loop)
    assert pdf2md([sound, "-o", str(loop)]) == pdf2md([str(loop)]) == pdf2md([sound, "-o", f"{loop}/"]) == 3
    assert capsys.readouterr().err.count("\n") == 3


def test_the_suffix_of_the_output_chooses_the_format(sound, tmp_path):
    assert (
        pdf2md([sound, "-o", str(tmp_path / "a.JSON")]) == main(["check", sound, "-o", str(tmp_path / "b.json")]) == 0
    )
    assert json.loads((tmp_path / "a.JSON").read_bytes()) == pdfq.process_pdf(sound).to_dict()
    assert json.loads((tmp_path / "b.json").read_bytes())["page_count"] == 3
    assert pdf2md([sound, "-p", "2", "--markdown", "-o", str(tmp_path / "a.JSON")]) == 0
    assert (tmp_path / "a.JSON").read_text("utf-8") == "Second page\n"


def test_a_long_report_is_condensed(tmp_path, capsys):
    data = pdfs.simple(*[pdfs.PARAGRAPHS] * 12, font=pdfs.Font(claims=SHIFTED, bare=True))
    (path := tmp_path / "long.pdf").write_bytes(data)
    reports = []
    for form in ([], ["--full"], ["--brief"]):
        assert main(["check", str(path), *form]) == 1
        reports.append(capsys.readouterr().out.splitlines())
    condensed, full, brief = reports
    assert (len(condensed), len(brief)) == (5, 1)
    assert condensed[1].startswith("  pages 1-12: repaired")
    assert f"all {len(full) - 2} lines" in condensed[3]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert "examples:\n  pdf" in capsys.readouterr().out


def test_stdin_and_utf8_in_any_locale(sound):
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    with open(sound, "rb") as file:  # noqa: PTH123
        run = subprocess.run(
            [*PDFQ, "convert", "-", "-p", "1"], input=file.read(), capture_output=True, env=environment
        )
    assert (run.returncode, run.stdout, run.stderr) == (0, "First café page\n".encode(), b"")


def test_a_closed_pipe_ends_it_quietly(long):
    with subprocess.Popen([*PDFQ, "convert", long], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_ends_it_quietly(long, interruptible):
    with subprocess.Popen([*PDFQ, "convert", long], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


@pytest.mark.parametrize("kind", pdfs.EMBEDDED_KINDS)
def test_a_repaired_copy_reads_rightly_elsewhere_and_looks_the_same(kind, tmp_path):
    data = pdfs.simple(font=pdfs.Font("DejaVuSans", kind, claims=SHIFTED, bare=True))
    (source := tmp_path / "in.pdf").write_bytes(data)
    assert main(["repair", str(source), "-o", str(copy := tmp_path / "out.pdf"), "--ocr", "off"]) == 0
    assert source.read_bytes() == data
    assert pdfs.render(copy.read_bytes()).tobytes() == pdfs.render(data).tobytes()
    assert "".join(extract_text(copy).split()) == "".join(" ".join(pdfs.PARAGRAPHS).split())
    assert not pdfq.process_pdf(copy).has_encoding_issues


@pytest.mark.skipif(not shutil.which("pdftotext") and not os.environ.get("CI"), reason="pdftotext is not installed")
def test_pdftotext_reads_a_repaired_copy(garbled, tmp_path):
    pdfq.repair_pdf(garbled, copy := tmp_path / "out.pdf", ocr="off")
    text = subprocess.run(["pdftotext", copy, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    assert one_line(text) == " ".join(pdfs.PARAGRAPHS)


@pytest.mark.skipif(not shutil.which("pdftotext") and not os.environ.get("CI"), reason="pdftotext is not installed")
def test_pdftotext_reads_a_repaired_copy_of_pooled_bitmaps(tmp_path):
    copy = tmp_path / "out.pdf"
    assert not pdfq.repair_pdf(pooled(papers.read("dvips_600")), copy, ocr="off").ocr_pages
    text = subprocess.run(["pdftotext", copy, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    assert pdfs.PARAGRAPHS[0] in one_line(text.replace("’", "'"))


def test_a_repaired_copy_stays_locked_and_mends_fonts_written_in_place(garbled):
    with pikepdf.open(garbled) as pdf:
        fonts = pdf.pages[0].Resources.Font
        for name, font in fonts.items():
            fonts[name] = pikepdf.Dictionary(dict(font.items()))
        pdf.save(locked := io.BytesIO(), encryption=pikepdf.Encryption(user="sesame", owner="keeper"))
    result = pdfq.repair_pdf(locked, copy := io.BytesIO(), password="sesame", ocr="off")
    assert (len(result.repairs), result.unread_pages) == (1, [])
    assert not pdfq.process_pdf(copy, password="sesame").has_encoding_issues
    with pytest.raises(pdfq.PasswordError):
        pdfq.process_pdf(copy)
