import csv
import zipfile

import numpy as np
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import booklens
from booklens import ReadError, read_book
from booklens.reading import pdf
from documents import word_document, write_book, write_epub, write_pdf, xhtml

SUFFIXES = [".txt", ".epub", ".docx", ".pdf", ".md", ".html"]
WORDS = [
    "the",
    "ferry",
    "left",
    "at",
    "nine",
    "and",
    "nobody",
    "on",
    "a",
    "quay",
    "thought",
    "to",
    "ask",
    "where",
    "café",
    "horses",
    "had",
    "gone",
]


def paragraph(random):
    return " ".join(
        " ".join(random.choice(WORDS, random.integers(4, 20))).capitalize() + "." for _ in range(3)
    )


CHAPTERS = [
    [f"Chapter {number}", *(paragraph(np.random.default_rng([number, at])) for at in range(14))]
    for number in (1, 2, 3)
]
TEXT = "\n\n".join("\n\n".join(chapter) for chapter in CHAPTERS)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_gives_the_same_book(tmp_path, suffix):
    book = read_book(write_book(tmp_path / f"a{suffix}", CHAPTERS))
    assert book.text == TEXT
    assert (book.title, book.author) == ("The Ferry", "Anon")
    assert [chapter.text.split("\n\n") for chapter in book.chapters] == CHAPTERS
    assert (book.cover is not None) == (suffix == ".epub")


@pytest.mark.slow
def test_a_real_novel_gets_one_probability_in_every_format(goodreads, tmp_path):
    training = [record for record in goodreads if not record.is_test][::8]
    corpus, store = goodreads.only(record.id for record in training), tmp_path / "store"
    booklens.extract(corpus, "char5,bigram,density,readability", store=store, isolate=False)
    model = booklens.fuse(corpus, store=store, final=True).model
    paragraphs = next(r for r in goodreads if r.id == "421").source.open().paragraphs[:700]
    chapters = [[f"Chapter {at}", *paragraphs[at : at + 100]] for at in range(0, 700, 100)]
    files = [write_book(tmp_path / f"a{suffix}", chapters) for suffix in SUFFIXES]
    text, *others = (verdict.probability for verdict in booklens.predict(files, model, "fiction"))
    assert others == pytest.approx([text] * 5, abs=0.02)


def test_the_real_epubs(real_data):
    with (real_data / "epub" / "SOURCES.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 3
    for row in rows:
        book = read_book(real_data / "epub" / row["file"])
        text = " ".join(book.text.split())
        assert text.startswith(booklens.Book(row["first_words"]).text)
        assert text.endswith(booklens.Book(row["last_words"]).text)
        assert len(text.split()) == pytest.approx(int(row["body_words"]), rel=0.02)
        assert (book.title, book.author) == (row["title"], row["author"])


def test_an_epub_keeps_words_whole_and_leaves_its_apparatus_out(tmp_path):
    story = (
        '<p><span class="cap">O</span>nce<a epub:type="noteref">1</a> up<i>on</i>&nbsp;a<br/>'
        'time<span role="doc-pagebreak">7</span>&mdash;yes.</p>'
        '<aside epub:type="footnote">No.</aside>'
    )
    pages = {
        "a.xhtml": xhtml("<p>By Anon</p>"),
        "b.xhtml": xhtml('<section class="praise"><p>Superb!</p></section>'),
        "c.xhtml": xhtml("<p>For my cat.</p>", 'epub:type="frontmatter"'),
        "d.xhtml": xhtml(
            '<section epub:type="prologue">Before.</section>', 'epub:type="frontmatter"'
        ),
        "e.xhtml": xhtml(story),
        "also_by.xhtml": xhtml("<p>The Barge</p>"),
        "f.xhtml": xhtml('<section epub:type="colophon"><p>Set in Times.</p></section>'),
    }
    write_epub(
        tmp_path / "a.epub", pages, '<guide><reference type="title-page" href="a.xhtml"/></guide>'
    )
    assert read_book(tmp_path / "a.epub").text == "Before.\n\nOnce upon a time--yes."


def test_xml_resolves_no_external_entity(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.txt").write_text("hidden words")
    page = '<!DOCTYPE html [<!ENTITY secret SYSTEM "secret.txt">]>'
    page += "<html><body><p>Told &secret;</p></body></html>"
    write_epub(tmp_path / "a.epub", {"a.xhtml": page}, title="A &secret;")
    book = read_book(tmp_path / "a.epub")
    assert "Told" in book.text
    assert "hidden" not in book.text + book.title


def test_an_epubs_own_cover_is_used_unless_there_is_another(tmp_path):
    write_book(tmp_path / "a.epub", CHAPTERS)
    (record,) = booklens.Corpus(tmp_path)
    assert record.source.has(["cover"])
    assert record.source.open().cover.getpixel((0, 0)) == (255, 0, 0)
    Image.new("RGB", (2, 2), "blue").save(tmp_path / "a.png")
    assert read_book(tmp_path / "a.epub").cover.getpixel((0, 0)) == (0, 0, 255)


def test_a_docx_is_read_with_its_changes_accepted(tmp_path):
    document = word_document([["One", "It began."]])
    document.add_comment(document.paragraphs[1].runs, text="Too slow?")
    for content in (
        '<w:r><w:t xml:space="preserve">She </w:t></w:r>'
        "<w:del><w:r><w:delText>walked</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>ran</w:t></w:r></w:ins><w:moveFrom><w:r><w:t>home</w:t></w:r></w:moveFrom>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>psst</w:t></w:r><w:r><w:t>.</w:t></w:r>",
        "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:r><w:t>Two halves</w:t><w:tab/></w:r>",
        "<w:hyperlink><w:r><w:t>joined.</w:t></w:r></w:hyperlink><w:r><w:instrText>PAGE</w:instrText></w:r>",
    ):
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    document.save(tmp_path / "a.docx")
    assert read_book(tmp_path / "a.docx").paragraphs == [
        "One",
        "It began.",
        "She ran.",
        "Two halves joined.",
    ]


def test_a_pdf_whose_paragraphs_are_marked_by_space(tmp_path):
    write_pdf(tmp_path / "a.pdf", CHAPTERS, indented=False)
    paragraphs = read_book(tmp_path / "a.pdf").paragraphs
    assert " ".join(paragraphs) == " ".join(TEXT.split())
    # Only a full line at the foot of a page leaves no sign that its paragraph ends.
    assert len(set(paragraphs) & set(TEXT.split("\n\n"))) >= 41


def test_a_pdfs_hyphenated_words_are_made_whole(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    pages = [
        ["The well-known keeper of the har-", "bour was not at all a well-", "known man of for-"],
        ["tune, as anyone could see, alas."],
    ]
    for number, lines in enumerate(pages, start=1):
        for at, line in enumerate(lines):
            canvas.drawString(50, 700 - 14 * at, line)
        canvas.drawString(200, 50, str(number))
        canvas.showPage()
    canvas.save()
    assert read_book(tmp_path / "a.pdf").text == (
        "The well-known keeper of the harbour was not at all a well-known man of fortune, "
        "as anyone could see, alas."
    )


def test_markdown_gives_its_words_and_no_markup(tmp_path):
    typed = "# One\n\n    She *ran*, [fast](http://a.b) ![x](y.png)<!-- fix -->and **far**."
    typed += "\n\n- Stop! he said."
    (tmp_path / "a.md").write_text(typed)
    assert read_book(tmp_path / "a.md").paragraphs == [
        "One",
        "She ran, fast and far.",
        "- Stop! he said.",
    ]


def refusal(path):
    with pytest.raises(ReadError, match=path.name) as caught:
        _ = read_book(path).text
    return str(caught.value).replace(str(path), "")


@pytest.mark.parametrize("suffix", [".epub", ".docx", ".pdf"])
def test_a_cut_off_or_empty_file_says_so(tmp_path, suffix):
    path = write_book(tmp_path / f"a{suffix}", CHAPTERS)
    path.write_bytes(path.read_bytes()[:700])
    assert "cut off" in refusal(path)
    path.write_bytes(b"")
    assert "empty" in refusal(path)


def test_an_encrypted_or_scanned_file_says_which(tmp_path):
    write_pdf(tmp_path / "a.pdf", CHAPTERS, encrypt="password")
    locked = '<encryption><CipherReference URI="OPS/a.xhtml"/></encryption>'
    write_epub(
        tmp_path / "a.epub",
        {"a.xhtml": b"\x93\0\xfe"},
        more_files={"META-INF/encryption.xml": locked},
    )
    (tmp_path / "a.docx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    for name in ("a.pdf", "a.epub", "a.docx"):
        assert "encrypted" in refusal(tmp_path / name)
    Image.new("L", (200, 300)).save(tmp_path / "scan.pdf")
    assert "scanned" in refusal(tmp_path / "scan.pdf")


@pytest.mark.parametrize(
    ("name", "megabytes", "limit"), [("filler", 501, "500 MB"), ("OPS/a.xhtml", 101, "100 MB")]
)
def test_an_archive_past_a_limit_is_refused_in_little_memory(
    tmp_path, cli_process, name, megabytes, limit
):
    resource = pytest.importorskip("resource")
    write_epub(tmp_path / "a.epub", {"a.xhtml": "Text."})
    with (
        zipfile.ZipFile(tmp_path / "a.epub") as old,
        zipfile.ZipFile(tmp_path / "bomb.epub", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for kept in set(old.namelist()) - {name}:
            new.writestr(kept, old.read(kept))
        with new.open(name, "w") as member:
            for _ in range(megabytes):
                member.write(b" " * 10**6)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (400 * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    cli_process.env["OPENBLAS_NUM_THREADS"] = "1"
    assert f"limit of {limit}" in cli_process("text", "bomb.epub", status=1, preexec_fn=cap).stderr


def test_a_pdf_of_too_many_pages_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "MOST_PAGES", 2)
    assert "limit of 2 pages" in refusal(write_book(tmp_path / "a.pdf", CHAPTERS))


def test_a_plugin_adds_a_format(cli_process):
    source = """
        import booklens
        class Backwards(booklens.Reader):
            name, suffixes = "backwards", (".sdrawkcab",)
            def read(self, path):
                return booklens.Document([path.read_text()[::-1]])
        @booklens.hookimpl
        def booklens_readers(): return [Backwards()]
    """
    cli_process.install("backwards", source)
    (cli_process.folder / "books").mkdir()
    (cli_process.folder / "books" / "a.sdrawkcab").write_text(".olleH")
    assert cli_process("text", "books/a.sdrawkcab").stdout == "Hello.\n"
    assert "1 extracted" in cli_process("extract", "books", "--plugins", "unigram").stdout
