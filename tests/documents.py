"""Writing one book in each format, as word processors and publishers do."""

import html
import io
import zipfile

import docx
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

CONTAINER = (
    '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    '<rootfile full-path="OPS/book.opf"/></rootfiles></container>'
)


def xhtml(body, attributes=""):
    return (
        '<?xml version="1.0" encoding="utf-8"?><html xmlns="http://www.w3.org/1999/xhtml">'
        f"<head><title/><style>p {{ margin: 0 }}</style></head>"
        f"<body {attributes}>{body}</body></html>"
    )


def as_html(chapter):
    title, *paragraphs = map(html.escape, chapter)
    return f"<h2>{title}</h2>" + "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


def write_epub(path, pages, more_package="", more_files=(), title="The Ferry"):
    """`pages` maps hrefs to XHTML in the spine's order. The zip holds them in the opposite one."""
    items = "".join(
        f'<item id="p{at}" href="{href}" media-type="application/xhtml+xml"/>'
        for at, href in enumerate(pages)
    )
    spine = "".join(f'<itemref idref="p{at}"/>' for at in range(len(pages)))
    package = (
        '<!DOCTYPE package [<!ENTITY secret SYSTEM "secret.txt">]>'
        '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<metadata><dc:title>{title}</dc:title><dc:creator>Anon</dc:creator>"
        f'<meta name="cover" content="c"/></metadata><manifest>{items}'
        '<item id="c" href="../art/c.png" media-type="image/png"/></manifest>'
        f"<spine>{spine}</spine>{more_package}</package>"
    )
    cover = io.BytesIO()
    Image.new("RGB", (4, 6), "red").save(cover, "PNG")
    files = {f"OPS/{href.replace('%20', ' ')}": page for href, page in reversed(pages.items())}
    files |= {"META-INF/container.xml": CONTAINER, "OPS/book.opf": package}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (files | {"art/c.png": cover.getvalue()} | dict(more_files)).items():
            archive.writestr(name, content)


def word_document(chapters):
    document = docx.Document()
    document.core_properties.title, document.core_properties.author = "The Ferry", "Anon"
    document.sections[0].header.paragraphs[0].text = "Anon / THE FERRY"
    for title, *paragraphs in chapters:
        document.add_heading(title)
        for paragraph in paragraphs:
            document.add_paragraph(paragraph)
    return document


def write_pdf(path, chapters, indented=True, **options):
    def furniture(canvas, document):
        canvas.drawString(
            60, 390, "THE FERRY" if document.page % 2 else f"{document.page + 6} ANON"
        )
        canvas.drawString(150, 20, f"- {document.page} -")

    body = ParagraphStyle("body", firstLineIndent=18 * indented, spaceAfter=0 if indented else 7)
    story = []
    for title, *paragraphs in chapters:
        story += [Paragraph(html.escape(title), ParagraphStyle("title", spaceAfter=20))]
        story += [*(Paragraph(html.escape(each), body) for each in paragraphs), PageBreak()]
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), 40)
    pdf = SimpleDocTemplate(
        str(path), pagesize=(320, 420), title="The Ferry", author="Anon", **margins, **options
    )
    pdf.build(story, onFirstPage=furniture, onLaterPages=furniture)


def write_book(path, chapters):
    """`chapters` are lists of a title and paragraphs."""
    match path.suffix:
        case ".epub":
            write_epub(
                path, {f"part%20{at}.xhtml": xhtml(as_html(c)) for at, c in enumerate(chapters)}
            )
        case ".docx":
            word_document(chapters).save(path)
        case ".pdf":
            write_pdf(path, chapters)
        case ".html":
            head = '<title>The Ferry</title><meta name="author" content="Anon"><script>x</script>'
            path.write_text(f"{head}<nav>Home</nav>{''.join(map(as_html, chapters))}", "utf-8")
        case ".md":
            body = "\n\n".join("# " + "\n\n".join(chapter) for chapter in chapters)
            path.write_text(f'---\ntitle: "The Ferry"\nauthor: Anon\n---\n{body}', "utf-8")
        case _:
            body = "\n\n".join("\n\n".join(chapter) for chapter in chapters)
            start = "*** START OF THE PROJECT GUTENBERG EBOOK THE FERRY ***"
            path.write_text(f"Title: The Ferry\nAuthor: Anon\n\n{start}\n\n{body}", "utf-8")
    return path
