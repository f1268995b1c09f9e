"""Manifests as people keep them: each gives the clean one's result, or an error with the cause."""

import csv
import pickle
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import booklens
from booklens import Corpus
from booklens.api.arguments import pool_of
from booklens.corpus.columns import Columns
from booklens.errors import BooklensError, CorpusError
from booklens.evaluation.baselines import Baselines
from booklens.fusion.dataset import Dataset
from booklens.loading.experiment import every_book, load_experiment
from booklens.loading.metadata import column_values
from booklens.targets.binary import BinaryTarget
from booklens.targets.choice import labelled, target_for

BOOKS = 80


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shelf")
    for number in range(BOOKS):
        (folder / f"{number:02}.txt").write_text("A book.")
    (folder / "front.png").touch()
    return folder


def corpus_of(shelf, columns, mapped=None, path="path", suffix="csv"):
    """The corpus of a manifest with these columns, given as a dict or as pairs."""
    pairs = list(columns.items() if isinstance(columns, dict) else columns)
    pairs.insert(0, (path, [f"{number:02}.txt" for number in range(len(pairs[0][1]))]))
    rows = list(zip(*([header, *cells] for header, cells in pairs), strict=True))
    manifest = shelf / f"list.{suffix}"
    if suffix == "xlsx":
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(manifest)
    else:
        with manifest.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
    return Corpus(manifest, mapped)


def outcome(corpus, column="sales", threshold="median"):
    """The target, and what it reads of the books."""
    records = labelled(corpus.records, column)
    target = target_for(column, threshold, records, records)
    return target, target.read(records)


def numbers(corpus, column="sales"):
    return outcome(corpus, column)[1].ratings.tolist()


def described(corpus):
    return [
        (r.id, r.source, r.genre, r.rating, r.label, r.split, r.columns.get("fold")) for r in corpus
    ]


CLEAN = {
    "cover": ["front.png", ""],
    "title": ["Emma", "Kim"],
    "author": ["Jane Austen", "Rudyard Kipling"],
    "genre": ["romance", "adventure"],
    "rating": ["3.875", "4"],
    "label": ["yes", "no"],
    "split": ["train", "test"],
    "fold": ["1", "2"],
}


@pytest.mark.parametrize(
    "headers",
    [
        "Filename,Cover Image,Book Title,Authors,Genres,Average Rating,Liked,Set,CV fold",
        "file_path,cover_file,BookName,author(s),Category,avg_rating,Success,Partition,kfold",
        "File,Image,dc:title,Author Name,Genre(s),Stars,Class,Train/Test,Fold no.",
        "PATH,Cover:,Title*,Writer,Main genre,Mean rating,labels,subset,fold_id",
    ],
)
def test_the_usual_headers_are_ours(shelf, headers):
    path, *others = headers.split(",")
    corpus = corpus_of(shelf, dict(zip(others, CLEAN.values(), strict=True)), path=path)
    assert described(corpus) == described(corpus_of(shelf, CLEAN))
    cells = corpus.records[0].columns
    assert cells["author"] == cells[others[2].lower()] == "Jane Austen"


def test_an_author_in_two_columns_or_in_none(shelf):
    names = {"Surname": ["Austen", "Homer", "N/A"], "First name": ["Jane", "-", ""]}
    assert [r.source.author for r in corpus_of(shelf, names)] == ["Jane Austen", "Homer", ""]
    assert [r.source.author for r in corpus_of(shelf, {"author": ["N/A", "-"]})] == ["", ""]


def test_rival_headers_are_never_settled_in_silence(shelf, caplog):
    def author(columns, mapped=None):
        return corpus_of(shelf, columns, mapped).records[0].source.author

    rivals = {"Creator": ["Scanner"], "Authors": ["Austen"]}
    assert author(rivals | {"Author": ["Eliot"]}) == "Eliot"
    assert author(rivals, {"author": "Creator"}) == "Scanner"
    assert author(rivals, {"author": ""}) == ""
    assert not caplog.text
    assert author(rivals) == "Austen"
    assert "'authors' or 'creator' could be the author" in caplog.text
    assert corpus_of(shelf, {"Liked": ["yes"], "Success": ["no"]}).records[0].label is None
    assert "--column label=" in caplog.text
    with pytest.raises(CorpusError, match="could be the path"):
        corpus_of(shelf, {"File": ["01.txt"]}, path="Filename")


def test_a_usual_header_over_other_values_is_a_column_like_any(shelf):
    others = {
        "Book ID": ["7", "8"],
        "Score": ["2", "3"],
        "Stars": ["12", "70"],
        "Set": ["boxed", "single"],
        "Success": ["no", "yes"],
        "Category": ["no", "yes"],
        "Image": ["https://example.org/a.png", ""],
    }
    plain = {"label": ["1", "0"]}
    corpus = corpus_of(shelf, plain | others)
    assert described(corpus) == described(corpus_of(shelf, plain))
    assert numbers(corpus, "stars") == [12, 70]
    assert outcome(corpus, "category", None)[1].labels.tolist() == [0, 1]


@pytest.mark.parametrize("cells", [["a", "b"], ["yes", "no"]])
def test_a_target_under_its_own_header_is_no_input(small, cells):
    booklens.extract(small, "density", isolate=False)
    frame = Corpus(small).to_frame()[["path"]].assign(Kind=cells * 6)
    for ours in ("genre", "author"):
        corpus = Corpus(frame, {ours: "Kind"})
        assert Columns.of(corpus.records).header(ours) == "kind"
        data = load_experiment(
            pool_of(corpus, small / "booklens-store"), every_book, target="kind"
        ).data
        assert list(Baselines(data, data).predictions()) == ["majority", "length", "all together"]
        assert not any(data.genres)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("5,248|901", [5248, 901]),
        ("5.248|901|1.200.000", [5248, 901, 1_200_000]),
        ("5.248|1.200,5", [5248, 1200.5]),
        ("5,248|3,5", [5.248, 3.5]),
        ("5.248|901|12.5", [5.248, 901, 12.5]),
        ("3.875|4|4.125", [3.875, 4, 4.125]),
        ("0.125|1|0.875", [0.125, 1, 0.875]),
        ("12.345|0|250.125", [12.345, 0, 250.125]),
        ("5 248|5\u202f249|1'200'000|1,23,456", [5248, 5249, 1_200_000, 123_456]),
        ("$1,200.50|$ 3|-$2|($4.00)", [1200.5, 3, -2, -4]),
        ("1.200,50 €|\N{MINUS SIGN}3 €", [1200.5, -3]),
        ("12.5%|7 %|0.5", [0.125, 0.07, 0.5]),
        ("1.2E+06|3e2|.5", [1_200_000, 300, 0.5]),
    ],
)
def test_a_column_settles_what_its_numbers_mean(shelf, typed, meant):
    assert numbers(corpus_of(shelf, {"sales": typed.split("|")})) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("5.248|901", "'5.248' may be 5248"),
        ("5,248|3,125", "'5,248' may be 5248"),
        ("5.248|1,5|2.5", "'5.248' may be 5248"),
        ("$5|€6", "different units"),
        ("12%|15", "different units"),
        ("12|1,23,4", "01 has '1,23,4'"),
        ("12|#DIV/0!", "a spreadsheet's error"),
    ],
)
def test_numbers_in_doubt_are_not_guessed(shelf, typed, cause):
    corpus = corpus_of(shelf, {"sales": typed.split("|")})
    with pytest.raises(CorpusError, match=cause):
        numbers(corpus)


def test_the_rest_of_the_table_settles_a_column(shelf):
    german = corpus_of(shelf, {"sales": ["5.248", "901"], "rating": ["3,5", "4,125"]})
    assert (numbers(german), numbers(german, "rating")) == ([5248, 901], [3.5, 4.125])
    assert numbers(corpus_of(shelf, {"sales": [5.248, 901]}, suffix="xlsx")) == [5.248, 901]


def test_part_of_a_corpus_is_read_as_the_whole_is(shelf):
    records = corpus_of(shelf, {"sales": ["5.248", "7.125", "1.200.000"]}).records[:2]
    for part in (records, pickle.loads(pickle.dumps(records))):  # as a worker gets them
        assert target_for("sales", "median", part, part).cut == 7125


@settings(max_examples=60)
@given(
    st.lists(st.integers(0, 10**7), min_size=1, max_size=6),
    st.sampled_from([",.", ".,", " ,", "'.", " ."]),
    st.sampled_from([0, 2]),
)
def test_numbers_in_any_locale_keep_their_values(shelf, values, marks, decimals):
    values = [value / 10**decimals for value in [*values, 901]]
    typed = [f"{value:,.{decimals}f}".translate(str.maketrans(",.", marks)) for value in values]
    try:
        assert numbers(corpus_of(shelf, {"sales": typed})) == values
    except CorpusError:
        assert (marks, decimals) == (".,", 0)


@pytest.mark.parametrize(
    ("sales", "threshold", "cut"),
    [
        ("3|50000", "10,000", 10_000),
        ("3.5|50000.25", "$10,000", 10_000),
        ("901|50000", "10.000", 10_000),
        ("3|50000", "10 000", 10_000),
        ("2.5|4.5", "3,875", 3.875),
        ("2.5|50000", "3.875", 3.875),
        ("3|50000", 3.875, 3.875),
        ("5%|20%", "12,5%", 0.125),
    ],
)
def test_a_threshold_is_read_beside_its_column(shelf, sales, threshold, cut):
    assert outcome(corpus_of(shelf, {"sales": sales.split("|")}), "sales", threshold)[0].cut == cut


@pytest.mark.parametrize(("threshold", "cause"), [("10.000", "may be 10000"), ("nan", "a number")])
def test_a_threshold_in_doubt_is_refused(shelf, threshold, cause):
    with pytest.raises(BooklensError, match=cause):
        outcome(corpus_of(shelf, {"sales": ["3", "50000"]}), "sales", threshold)


DAYS = np.sort(np.random.default_rng(0).choice(2000, BOOKS, replace=False))
DATES = (np.datetime64("1998-01-01T00:00:00") + DAYS.astype("timedelta64[D]")).tolist()


def controlled(shelf, cells, suffix="csv"):
    """What a control predicts for every other book, where the later books are the liked ones."""
    labels = [int(2 * at >= len(cells)) for at in range(len(cells))]
    records = corpus_of(shelf, {"label": labels, "when": cells}, suffix=suffix).records
    data = Dataset.in_memory(BinaryTarget(), records, BinaryTarget().read(records), {}, {})
    values = {"@when": column_values(records, "when")}
    data = replace(data, lengths=[1] * len(records), values=values, controls=list(values))
    halves = (data.take(np.arange(start, len(records), 2)) for start in (0, 1))
    return Baselines(*halves).predictions()["when"].probability.tolist()


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y-%m-%dT09:30:00Z", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y 9:30 AM"),
        *("%d.%m.%Y", "%d-%b-%Y", "%A, %B %d, %Y", "a workbook's"),
    ],
)
def test_dates_control_as_numbers_do(shelf, form):
    typed = ([f"{date:{form}}" for date in DATES], "csv") if "%" in form else (DATES, "xlsx")
    assert controlled(shelf, *typed) == controlled(shelf, DAYS.tolist())


def test_grouped_numbers_and_bare_years_control_as_numbers_do(shelf):
    clean = controlled(shelf, [1, 2, 3, 4, 5, ""])
    assert controlled(shelf, ["7", "901", "1,200", "5,248", "1,000,000", "N/A"]) == clean
    assert controlled(shelf, ["1850", "1850-03", "May 1850", "1851", "1st June 1851", "-"]) == clean


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/02/2020", "02/01/2020", "03/01/2020", "04/05/2020"], "the day or the month"),
        (["13/02/20", "14/02/20", "15/02/98", "16/02/20"], "no century"),
        ([*range(1850, 1859), "c. 1860"], "09 has 'c. 1860'"),
        (["a", "b", "#REF!", "a"], "a spreadsheet's error"),
    ],
)
def test_a_control_in_doubt_is_not_taken_for_categories(shelf, cells, cause):
    with pytest.raises(CorpusError, match=cause):
        controlled(shelf, cells)


@pytest.mark.parametrize("form", ["{}.0", "{},00", "{:,}"])
def test_ids_and_folds_that_a_program_formatted(shelf, form):
    clean = {"id": range(960, 960 + BOOKS), "fold": [0, 1] * (BOOKS // 2)}
    typed = {name: list(map(form.format, cells)) for name, cells in clean.items()}
    assert described(corpus_of(shelf, typed)) == described(corpus_of(shelf, clean))


def test_ids_that_only_look_like_numbers(shelf):
    ids = ["007", "1.0", "1.1", "1.10"]
    assert [record.id for record in corpus_of(shelf, {"id": ids})] == ids
    with pytest.raises(CorpusError, match="rounded by a spreadsheet"):
        corpus_of(shelf, {"id": ["9.78014E+12", "9.78015E+12"]})


def test_a_repeated_header(shelf):
    with pytest.raises(CorpusError, match=r"'sales' \(column 2\) and 'Sales' \(column 3\)"):
        corpus_of(shelf, {"sales": [1, 2], "Sales": [2, 1]})
    assert numbers(corpus_of(shelf, {"sales": [1, 2], "Sales": ["", ""]})) == [1, 2]
    cells = corpus_of(shelf, [("Notes", ["torn"]), ("Notes", ["lent"])]).records[0].columns
    assert cells == {"path": "00.txt", "notes (column 2)": "torn", "notes (column 3)": "lent"}


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("row", ["{path}|{title}", "{title}|{path}"])
@pytest.mark.parametrize(
    ("titles", "cause"),
    [
        ({5: '"Open'}, "line 7: a quote .* is never closed"),
        ({79: '"Open'}, "line 81: a quote .* is never closed"),
        ({5: '"Open', 6: '"Again'}, "line 7: a quote .* to line 8"),
        ({5: '"Open', 60: '"Closed"'}, "line 7: a quote .* to line 62"),
        ({5: '"Open|"Closed"'}, "line 7: a quote .* next cell"),
        ({5: '"Two\nlines| and ""more"""', 6: '"Bees" and others', 7: 'A 12" ruler'}, None),
    ],
)
def test_a_stray_quote_loses_no_book(shelf, delimiter, row, titles, cause):
    lines = [row.format(path=f"{n:02}.txt", title=titles.get(n, "Kim")) for n in range(BOOKS)]
    text = "\n".join([row.format(path="path", title="title"), *lines])
    (shelf / "list.csv").write_text(text.replace("|", delimiter))
    if cause:
        with pytest.raises(CorpusError, match=cause):
            Corpus(shelf / "list.csv")
    else:
        assert len(Corpus(shelf / "list.csv")) == BOOKS


def test_a_merged_cell_counts_for_each_of_its_rows(shelf):
    workbook = openpyxl.Workbook()
    rows = [["00.txt", "Austen", 4], ["01.txt"], [], ["02.txt", None, 3], ["03.txt"]]
    for row in [["My books"], ["path", "author", "rating"], *rows]:
        workbook.active.append(row)
    for cells in ("A1:C1", "B3:B6", "A4:A5", "C6:C40"):
        workbook.active.merge_cells(cells)
    workbook.save(shelf / "list.xlsx")
    found = [(r.source.author, r.rating) for r in Corpus(shelf / "list.xlsx")]
    assert found == [("Austen", 4), ("Austen", None), ("Austen", 3), ("", 3)]


def with_saved_values(workbook, *cells):
    """Fill in the formulas' values in turn, as a program that saves them would."""
    with zipfile.ZipFile(workbook) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = (
        members["xl/worksheets/sheet1.xml"].replace("<v />", "<v></v>").replace("<v/>", "<v></v>")
    )
    for kind, value in cells:
        sheet = sheet.replace("><f>1+1</f><v></v>", f' t="{kind}"><f>2</f><v>{value}</v>', 1)
    with zipfile.ZipFile(workbook, "w") as archive:
        for name, text in (members | {"xl/worksheets/sheet1.xml": sheet}).items():
            archive.writestr(name, text)
    return Corpus(workbook)


def test_formulas_count_only_with_their_values(shelf):
    with pytest.raises(CorpusError, match="row 3: the rating '=1\\+1' is a formula with no saved"):
        corpus_of(shelf, {"rating": [4, "=1+1"]}, suffix="xlsx")
    with pytest.raises(CorpusError, match="row 2: the author '#REF!' is a spreadsheet's error"):
        corpus_of(shelf, {"author": ["#REF!"]}, suffix="xlsx")

    def saved(*cells):
        corpus_of(shelf, {"sales": [5, "=1+1", "=1+1"]}, suffix="xlsx")
        return numbers(with_saved_values(shelf / "list.xlsx", *cells))

    assert saved(("n", 2), ("str", "")) == [5, 2]
    for placeholders in ([], [("n", 0), ("n", 0)]):
        with pytest.raises(CorpusError, match="a formula with no saved value"):
            saved(*placeholders)


@pytest.mark.parametrize(("low", "high"), [(1, 10), (0, 100)])
def test_ratings_on_another_scale_get_one_message_whose_advice_works(shelf, low, high):
    ratings = np.linspace(low, high, BOOKS).round(1).tolist()
    with pytest.raises(CorpusError, match=f"from {low} to {high}.*--target score") as caught:
        corpus_of(shelf, {"rating": ratings})
    assert len(str(caught.value).splitlines()) == 2
    assert numbers(corpus_of(shelf, {"score": ratings}), "score") == ratings


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [("rating", "0", "nobody has rated"), ("rating", "4/5", "'4/5'"), ("label", "hit", "'hit'")],
)
def test_a_fault_of_a_whole_column_is_said_once(shelf, column, cell, cause):
    with pytest.raises(CorpusError, match=cause) as caught:
        corpus_of(shelf, {column: [cell] * BOOKS})
    assert len(str(caught.value).splitlines()) == 2


def test_a_tiny_utf8_manifest_keeps_its_euro_sign(tmp_path):
    (tmp_path / "a.txt").write_text("A book.")
    (tmp_path / "books.csv").write_text("path,sales\na.txt,€5\n", "utf-8")
    assert booklens.Corpus(tmp_path).records[0].columns["sales"] == "€5"
