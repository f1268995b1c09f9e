"""No command loses a user's file, and each replaces its own without being asked."""

import json
import os
import shutil
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import h5py
import pytest

import booklens
from booklens.errors import BooklensError, UsageError
from booklens.files import replacing
from helpers import edit_manifest, read_csv, story

EARLY_MODEL = Path(__file__).parent / "formats/1/15c791a/models/svm-st.booklens"
SVM = {"method": "svm-st", "plugins": "unigram"}


@pytest.fixture
def here(extracted, monkeypatch):
    """The current folder: forty extracted books, and a manuscript."""
    edit_manifest(extracted, lambda row: row if row["path"] < "books/book-040" else None)
    (extracted / "novel.txt").write_text(story(600))
    monkeypatch.chdir(extracted)
    return extracted


def export(out="t.csv", **options):
    return booklens.export(plugins="unigram", out=out, **{"top": 3, **options})


def explain(**options):
    if not Path("m").exists():
        booklens.fuse(**SVM, out="m")
    booklens.explain("m", **options)


def annotate(path):
    with Path(path).open("ab") as file:
        file.write(b"\nmy notes\n")
    return Path(path).read_bytes()


def snapshot():
    files = (path for path in Path().rglob("*") if path.is_file())
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in files}


def refused(call, match="--force"):
    """The call fails, and touches no file."""
    before = snapshot()
    with pytest.raises(UsageError, match=match):
        call()
    assert snapshot() == before


def during(monkeypatch, command, step, act):
    """Do something in the middle of a command's work."""
    module = import_module(f"booklens.api.{command}")
    work = getattr(module, step)
    monkeypatch.setattr(module, step, lambda *a, **k: (act(), work(*a, **k))[1])


def case(name, call, *files, slow=False):
    return pytest.param(call, files, id=name, marks=[pytest.mark.slow] if slow else [])


@pytest.mark.parametrize(
    ("call", "files"),
    [
        *(
            case(kind, lambda kind=kind, **o: export(f"t.{kind}", **o), f"t.{kind}")
            for kind in ("csv", "parquet", "npz")
        ),
        case("mtx", lambda **o: export("t.mtx", **o), "t.mtx", "t.ids.csv", "t.names.csv"),
        case("predict", lambda **o: booklens.predict("novel.txt", out="t.csv", **o), "t.csv"),
        case("fuse", lambda **o: booklens.fuse(**SVM, out="m", predictions="p", **o), "p", "m"),
        case(
            "default model",
            lambda **o: booklens.fuse(**SVM, **o),
            "booklens-store/models/*.booklens",
            slow=True,
        ),
        case(
            "evaluate",
            lambda **o: booklens.evaluate(".", "svm-st", "unigram", folds=2, predictions="p", **o),
            "p",
            slow=True,
        ),
        case(
            "report",
            lambda **o: booklens.report("novel.txt", **o),
            "novel-report.html",
            slow=True,
        ),
        case("explain", explain, "explanation-plots/cal*.svg", "explanation.html", slow=True),
        case(
            "reproduce",
            lambda **o: booklens.reproduce(only="Word bigram", **o),
            "booklens-store/reproduction.md",
            "booklens-store/reproduction.csv",
            slow=True,
        ),
    ],
)
def test_an_output_is_replaced_until_it_is_edited(here, call, files):
    call()
    call()
    for pattern in files:
        (path,) = Path().glob(pattern)
        edited = annotate(path)
        refused(call, f"{path.name} .*--force")
        call(force=True)
        assert path.read_bytes() != edited
    assert not list(here.rglob("*draft"))


@pytest.mark.parametrize("name", ["t.parquet", "t.npz", "t.mtx", "t.ids.csv", "t.names.csv"])
def test_an_export_spares_a_strangers_file(here, name):
    Path(name).write_text("id\nmine\n")
    refused(lambda: export("t.mtx" if name.endswith("csv") else name))


def test_a_lookalike_a_copy_and_another_kind_of_output_are_spared(here):
    Path("mine.csv").write_text("rank,title\n1,Emma\n")
    export("t.csv")
    shutil.copy2("t.csv", "kept.csv")
    refused(lambda: export("kept.csv"))
    for name in ("mine.csv", "t.csv"):
        refused(lambda name=name: booklens.predict("novel.txt", out=name))
    Path("t.csv").chmod(0o444)
    refused(export, "write-protected")


def test_a_refusal_comes_before_the_work(here, monkeypatch):
    for command, step in (
        ("fuse", "Training"),
        ("features", "stored_table"),
        ("predict", "model_of"),
    ):
        during(monkeypatch, command, step, lambda: pytest.fail("The work began."))
    Path("mine.csv").write_text("id,probability,rank\n")
    Path("t.names.csv").write_text("mine")
    refused(lambda: booklens.fuse(**SVM, predictions="mine.csv"))
    refused(lambda: export("t.mtx"))
    refused(lambda: booklens.predict("novel.txt", out="mine.csv"))


def test_a_final_model_has_no_predictions_to_write(here):
    booklens.fuse(**SVM, predictions="p.csv")
    refused(lambda: booklens.fuse(**SVM, final=True, predictions="p.csv"), "--final")


def test_two_outputs_cannot_share_a_file(here):
    Path("link").symlink_to("x")
    Path("same").symlink_to(".")
    for other in ("x", "books/../x", here / "x", "link", "same/x", "X"):
        refused(lambda other=other: booklens.fuse(**SVM, out="x", predictions=other), "both")


def test_not_even_force_replaces_an_input(here):
    Path("list.csv").write_text("rank,path\n1,novel.txt\n")
    refused(lambda: booklens.predict("list.csv", out="list.csv"), "reads it")
    Path("page.html").write_text(f"<p>{story()}</p>")
    refused(lambda: booklens.report("page.html", out="page.html", force=True), "reads it")
    Path("link.csv").symlink_to("books.csv")
    refused(lambda: export("link.csv", force=True), "reads it")
    for name in ("books/book-001.txt", "books/book-001.png", "booklens-store/book-001.h5"):
        refused(lambda name=name: booklens.fuse(**SVM, out=name, force=True), "reads it")


def test_an_early_model_vouches_for_itself_and_a_copy_of_a_new_one_does_not(here):
    for name in ("early", "noted"):
        shutil.copyfile(EARLY_MODEL, name)
    with h5py.File("noted", "r+") as file:
        file.attrs["note"] = "the one in the paper"
    refused(lambda: booklens.fuse(**SVM, out="noted"))
    booklens.fuse(**SVM, out="early")
    assert booklens.load_model("early").plugins == ["unigram"]
    shutil.copy("early", "best")
    refused(lambda: booklens.fuse(**SVM, out="best"))


def test_two_books_of_one_name_keep_their_reports(tmp_path, monkeypatch):
    for seed, name in enumerate("ab"):
        (tmp_path / "desk" / name).mkdir(parents=True)
        (tmp_path / "desk" / name / "novel.txt").write_text(story(600, seed))
    monkeypatch.chdir(tmp_path / "desk")
    first = booklens.report("a/novel.txt").path.read_bytes()
    refused(lambda: booklens.report("b/novel.txt"), "another book.*--force")
    monkeypatch.chdir(shutil.copytree(tmp_path / "desk", tmp_path / "moved"))
    Path("a/novel.txt").write_text(story(700, 2))
    assert booklens.report("a/novel.txt").path.read_bytes() != first
    booklens.report("b/novel.txt", against="a/novel.txt")
    refused(lambda: booklens.report("a/novel.txt"), "another book")


def test_an_edit_during_the_work_is_kept_and_so_is_the_work(here, monkeypatch):
    export()
    made = Path("t.csv").read_bytes()
    during(monkeypatch, "features", "stored_table", lambda: annotate("t.csv"))
    with pytest.raises(UsageError, match="changed during the work") as error:
        export()
    assert Path("t.csv").read_bytes() == made + b"\nmy notes\n"
    (kept,) = Path().glob("t-new-*.csv")
    assert kept.read_bytes() == made
    assert kept.name in str(error.value)


def test_links_pipes_and_permissions_stay(here):
    Path("elsewhere").mkdir()
    (real := Path("elsewhere/real.csv")).touch(0o600)
    Path("t.csv").symlink_to(real)
    for top in (2, 3):
        export(top=top)
        assert Path("t.csv").is_symlink()
        assert len(read_csv(real)[0]) == 1 + top
        assert stat.S_IMODE(real.stat().st_mode) == 0o600
    os.mkfifo("pipe.csv")
    refused(lambda: export("pipe.csv", force=True), "pipe")
    assert Path("pipe.csv").is_fifo()


def test_a_folder_may_move_and_gains_one_hidden_file_that_is_no_book(here):
    Path("out").mkdir()
    Path("out/a.txt").write_text("A book.")
    export("out/t.csv")
    shutil.copytree("out", "copy", copy_function=shutil.copyfile)
    export("copy/t.csv", top=4)
    assert {path.name for path in Path("copy").iterdir()} == {".booklens-outputs", "a.txt", "t.csv"}
    assert [record.id for record in booklens.Corpus("copy")] == ["a"]


def test_another_users_list_of_outputs_is_no_obstacle(here, monkeypatch):
    export("theirs.csv")
    opened = Path.open

    def as_another_user(path, mode="r", *more, **options):
        if path.name == ".booklens-outputs" and mode != "r":
            raise PermissionError(13, "Permission denied")
        return opened(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", as_another_user)
    export()
    export(top=4)
    assert len(read_csv(Path("t.csv"))[0]) == 5


def test_writers_at_once_lose_no_receipt(tmp_path):
    from booklens.outputs import Outputs

    def write(number):
        outputs = Outputs()
        paths = [outputs.claim(tmp_path / name, "text") for name in ("both", f"own-{number % 8}")]
        with outputs.writing() as draft:
            for path in paths:
                draft(path).write_text(str(number))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(40)))
    assert len(list(tmp_path.iterdir())) == 10


def test_only_a_dead_writers_draft_is_swept(here):
    dead, living = Path(".booklens-0123abcd.draft"), Path(".booklens-4567abcd.draft")
    for path in (dead, living):
        path.write_text("half")
    os.utime(dead, (0, 0))
    export()
    assert (dead.exists(), living.exists()) == (False, True)


@pytest.mark.slow
@pytest.mark.parametrize("moved", [False, True])
def test_a_kill_at_the_last_step_loses_nothing_and_needs_no_force(here, cli_process, moved):
    export()
    killer = f"""
        import os
        def replace(draft, path, replace=os.replace):
            if {moved} or not str(path).endswith("t.csv"):
                replace(draft, path)
            if str(path).endswith("t.csv"):
                os._exit(9)
        os.replace = replace
    """
    cli_process.install("killer", killer)
    cli_process("export", "--plugins", "unigram", "--top", 4, "--out", "t.csv", cwd=here, status=9)
    assert len(read_csv(Path("t.csv"))[0]) == (5 if moved else 4)
    export(top=5)


@pytest.mark.slow
def test_the_command_line_forces_and_needs_no_home(here, cli_process):
    export()
    cli_process.env["HOME"] = str(here / "novel.txt" / "nowhere")
    command = ("export", "--plugins", "unigram", "--out", "t.csv")
    cli_process(*command, cwd=here)
    edited = annotate("t.csv")
    assert "--force" in cli_process(*command, cwd=here, status=2).stderr
    cli_process(*command, "--force", cwd=here)
    assert Path("t.csv").read_bytes() != edited
    Path("list.csv").write_text("id,path\nz,novel.txt\na,books/book-001.txt\n")
    said = json.loads(cli_process("predict", "list.csv", "--json", cwd=here).stdout)
    assert [Path(each["path"]).stem for each in said] == ["novel", "book-001"]


def test_the_demo_spares_edited_pages_and_books(tmp_path, monkeypatch):
    class WorkBeganError(Exception):
        pass

    def stop():
        raise WorkBeganError

    monkeypatch.chdir(tmp_path)
    during(monkeypatch, "demo", "extract", stop)
    Path("d/books").mkdir(parents=True)
    Path("d/.booklens-demo").touch()
    Path("d/books/book-000.txt").write_text("Mine.")
    Path("d/report.html").write_text('<meta name="generator" content="booklens">My notes')
    with pytest.raises(UsageError, match=r"report\.html .*--force"):
        booklens.demo("d")
    with pytest.raises(WorkBeganError):
        booklens.demo("d", force=True)
    assert Path("d/books/book-000.txt").read_text() == "Mine."
    assert len(booklens.Corpus("d")) == 120


def held_open(monkeypatch, name, times):
    """Windows's answer while a reader has the file. Gives the pauses that were asked for."""
    replace, pauses = os.replace, []

    def on_windows(draft, path):
        if Path(path).name == name and len(pauses) < times:
            raise PermissionError(13, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", on_windows)
    monkeypatch.setattr(time, "sleep", pauses.append)
    return pauses


def test_a_reader_on_windows_is_waited_for(tmp_path, monkeypatch):
    held_open(monkeypatch, "a.h5", 3)
    with replacing(tmp_path / "a.h5") as draft:
        draft.write_text("new")
    assert (tmp_path / "a.h5").read_text() == "new"


def test_a_reader_that_stays_gives_a_clear_error_and_nothing_is_lost(here, monkeypatch):
    export()
    before, pauses = Path("t.csv").read_bytes(), held_open(monkeypatch, "t.csv", 100)
    with pytest.raises(BooklensError, match=r"t\.csv: another program has it open.*t-new-"):
        export(top=4)
    assert sum(pauses) < 5
    assert Path("t.csv").read_bytes() == before
    assert len(read_csv(next(Path().glob("t-new-*.csv")))[0]) == 5


def test_predict_keeps_the_order_of_a_manifests_rows(here):
    books = ["books/book-007.txt", "novel.txt", "books/book-002.txt"]
    Path("list.csv").write_text("\n".join(["path", *books]))
    assert [verdict.path for verdict in booklens.predict("list.csv")] == books
