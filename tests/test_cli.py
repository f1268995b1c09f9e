import json
import shlex

import pytest

from helpers import edit_manifest, read_csv


def test_the_demo_needs_no_download_and_its_last_line_runs(cli, cli_process, tmp_path):
    cli_process.env |= {"HF_HUB_CACHE": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    printed = cli_process("demo").stdout
    for expected in ("weighted F1", "majority baseline", "genre baseline", "Mean attention"):
        assert expected in printed
    assert "liked" in cli_process(*shlex.split(printed.splitlines()[-1])[1:]).stdout
    assert "What moved" in (tmp_path / "booklens-demo" / "report.html").read_text("utf-8")
    assert "other files" in cli("demo", ".", status=2).stderr


def test_fuse_and_predict_as_json(extracted, cli):
    edit_manifest(extracted, lambda row: {**row, "id": "=" + row["title"]})
    cli("extract", "--plugins", "unigram", "--no-workers", cwd=extracted)
    arguments = [
        "--method",
        "genre-attention",
        "--no-concat-genre",
        "--set",
        "genre-attention.fits=2",
        "--json",
        "--predictions",
        "p.csv",
    ]
    fused = json.loads(cli("fuse", *arguments, cwd=extracted).stdout)
    assert (fused["method"], fused["plugins"]) == ("genre-attention", ["unigram"])
    for metric in ("weighted_f1", "accuracy", "auc"):
        low, high = fused["intervals"][metric]
        assert 0 <= low <= fused[metric] <= high <= 1
    assert fused["baselines"]["majority"]["auc"] == 0.5
    rows = read_csv(extracted / "p.csv")
    assert len(rows) == fused["n_test"] == 120 - fused["n_train"]
    assert all(row["id"].startswith("'=Book") for row in rows)

    (extracted / "empty.txt").touch()
    books = ["books/book-001.txt", "empty.txt"]
    run = cli("predict", *books, "--model", fused["model"], "--json", cwd=extracted, status=1)
    judged, refused = json.loads(run.stdout)
    assert judged["predicted"] == (judged["probability"] >= 0.5)
    assert (refused["probability"], refused["predicted"]) == (None, None)
    assert "empty" in refused["reason"]


def test_text_is_printed_in_any_locale(cli_process):
    (cli_process.folder / "a.txt").write_bytes(
        "Café “au\r\nlait”.\r\n\r\n\r\nEnd.".encode("cp1252")
    )
    cli_process.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert cli_process("text", "a.txt").stdout == 'Café "au lait".\n\nEnd.\n'


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("extract nowhere", 2, "no corpus at nowhere"),
        ("extract small --plugins char6", 2, "Unknown modality 'char6'"),
        ("extract small --set epochs", 2, "NAME=VALUE"),
        ("fuse small --method svm", 2, "Unknown method 'svm'. Did you mean"),
        ("fuse small", 1, "Run 'booklens extract small' first"),
        ("fuse small --out nowhere/model", 2, "no folder nowhere"),
        ("predict small/books/book-001.txt --model small/books.csv", 1, "no booklens model"),
        ("text \x1b[2J.txt", 2, r"no file \x1b[2J.txt"),
    ],
)
def test_bad_input_gets_a_message(small, cli, arguments, status, message):
    run = cli(*arguments.split(" "), status=status)
    assert message in run.stderr
    assert run.stdout == ""


def test_a_damaged_store_file_is_named(extracted, cli):
    (extracted / "booklens-store" / "book-009.h5").write_bytes(b"rubbish")
    message = cli("fuse", extracted, status=1).stderr
    assert "book-009.h5 is damaged" in message
    assert "booklens extract" in message
