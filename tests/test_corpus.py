import zipfile

import openpyxl
import pytest

import booklens
from booklens import Corpus
from booklens.errors import CorpusError, UsageError
from helpers import story

CLEAN = (
    "id,path,title,genre,rating,label,split\n"
    "007,texts/a.txt,Café,science fiction,3.5,1,train\n"
    "NA,texts/b.txt,Bees,drama,2.25,0,test\n"
)
EXPECTED = [
    ("007", "a.txt", "Café", "science fiction", 3.5, 1, "train"),
    ("NA", "b.txt", "Bees", "drama", 2.25, 0, "test"),
]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "texts").mkdir()
    for name in "ab":
        (tmp_path / "texts" / f"{name}.txt").write_text(f"Book {name}.")
    return tmp_path


def summary(corpus):
    return [
        (r.id, r.source.path.name, r.source.title, r.genre, r.rating, r.label, r.split)
        for r in corpus
    ]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("3.5", "3,5").replace("\n", "\r\n").encode(),
        CLEAN.replace(",", " , ")
        .replace("path", "Path")
        .replace("science f", "Science_F")
        .encode(),
        f"My books,,\n\n{CLEAN},,,,,,\n\n".encode(),
        CLEAN.replace("/", "\\").encode(),
        CLEAN.replace(",1,", ",Yes,").replace(",0,", ",FAILURE,").encode(),
        CLEAN.replace(",1,", ",,").replace(",0,", ",NA,").encode(),
        CLEAN.replace("drama", "Drama.").replace("science f", "science\xa0f").encode(),
    ],
    ids=range(11),
)
def test_a_manifest_as_people_save_it(folder, saved):
    (folder / "books.csv").write_bytes(saved)
    assert summary(Corpus(folder)) == EXPECTED


def test_a_workbook(folder):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet()
    sheet.append(CLEAN.splitlines()[0].split(","))
    sheet.append(["007", "texts/a.txt", "Café", "science fiction", 3.5, True, "train"])
    sheet.append(["NA", "texts/b.txt", "Bees", "drama", 2.25, 0.0, "test"])
    workbook.save(folder / "books.xlsx")
    assert summary(Corpus(folder)) == EXPECTED


def test_a_workbook_has_limits(folder, monkeypatch):
    workbook, path = openpyxl.Workbook(), folder / "books.xlsx"
    workbook.active["XFD1"] = "path"
    workbook.save(path)
    monkeypatch.setattr("booklens.corpus.workbooks.MOST_CELLS", 10_000)
    with pytest.raises(CorpusError, match="limit of 10,000 cells"):
        Corpus(path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/worksheets/sheet2.xml", "")
        archive.infolist()[-1].file_size = 200_000_000
    with pytest.raises(booklens.ReadError, match="limit of 100 MB"):
        Corpus(path)


def test_a_header_can_be_mapped(folder):
    (folder / "list.csv").write_text(CLEAN.replace("path", "Where"), encoding="utf-8")
    with pytest.raises(CorpusError, match="--column path="):
        Corpus(folder / "list.csv")
    assert summary(Corpus(folder / "list.csv", {"path": "where"})) == EXPECTED


def test_all_faults_are_listed_at_once_with_their_rows(folder):
    rows = ["texts/a.txt,good,1", "texts/gone.txt,4,1", "texts/a.txt,4,maybe", "texts/b.txt,3,5,1"]
    (folder / "books.csv").write_text("\n".join(["path,rating,label", *rows]))
    with pytest.raises(CorpusError) as caught:
        Corpus(folder)
    for fault in (
        "row 2: the rating 'good'",
        "row 3: there is no file 'texts/gone.txt'",
        "row 4: the label 'maybe'",
        "row 4: texts/a.txt has the id 'a', as row 2 (texts/a.txt) does",
        "row 5: it has more cells",
    ):
        assert fault in str(caught.value)


def test_folders_give_genres_labels_and_covers(tmp_path):
    for name in ("Sea_tales/success/a.txt", "Sea_tales/success/a.png", "Drama/failure/b.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    for name in ("loose.txt", "._loose.txt"):
        (tmp_path / name).touch()
    found = [(r.id, r.genre, r.label, bool(r.source.cover)) for r in Corpus(tmp_path)]
    assert found == [
        ("a", "sea tales", 1, True),
        ("b", "drama", 0, False),
        ("loose", "", None, False),
    ]
    (tmp_path / "a.txt").touch()
    with pytest.raises(CorpusError, match=r"a\.txt and .*a\.txt"):
        Corpus(tmp_path)


def lay_out(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(story(80))


@pytest.mark.parametrize("store", [".", "drama", "drama/success"])
def test_a_store_among_the_books_hides_none(tmp_path, store):
    lay_out(tmp_path, "drama/success/a.txt", "drama/failure/b.txt", "poetry/success/c.txt")
    booklens.extract(tmp_path, "unigram", store=tmp_path / store, isolate=False)
    assert [(r.id, r.label) for r in Corpus(tmp_path)] == [("a", 1), ("b", 0), ("c", 1)]


def test_a_folder_beside_the_labelled_ones_is_named(tmp_path):
    lay_out(tmp_path, "drama/success/Shaw/a.txt", "drama/other/b.txt", "drama/other/old/c.txt")
    lay_out(tmp_path, "new/d.txt")
    with pytest.raises(CorpusError, match=r"(?s)'unlabelled'.*other: 2 books$"):
        Corpus(tmp_path)
    (tmp_path / "drama/other").rename(tmp_path / "drama/Unlabelled")
    found = [(record.genre, record.label) for record in Corpus(tmp_path)]
    assert found == [("drama", 1), ("drama", None), ("drama", None), ("", None)]


def test_the_default_split_depends_on_the_id_alone(tmp_path):
    for number in range(1000):
        (tmp_path / f"{number}.txt").touch()
    tests = {record.id for record in Corpus(tmp_path) if record.is_test}
    assert 260 < len(tests) < 340
    (tmp_path / "books.csv").write_text("path,label\n" + "".join(f"{n}.txt,1\n" for n in range(50)))
    assert {r.id for r in Corpus(tmp_path) if r.is_test} == {n for n in tests if int(n) < 50}


def test_no_corpus(tmp_path):
    with pytest.raises(UsageError, match="no corpus"):
        Corpus(tmp_path / "nowhere")
    with pytest.raises(UsageError, match="no books"):
        Corpus(tmp_path)
