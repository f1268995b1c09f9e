"""Formats that manuscripts come in and booklens does not read, and how to export each."""

from pathlib import Path

_IN_WORD = "Save it as .docx in Word or LibreOffice."
_IN_LIBREOFFICE = "Save it as .docx or .odt in LibreOffice."
_WITH_PANDOC = "Convert it with 'pandoc FILE -o book.docx'."
_WITH_CALIBRE = "Convert it to .epub with calibre."
_AS_PDF = "Export it as .pdf or plain text."
_COMPILE = "In Scrivener, choose File > Compile, and compile it for Microsoft Word (.docx)."

_FORMATS = {
    ".doc .dot": ("an old Word file", _IN_WORD),
    ".docm .dotx .dotm": ("a Word template, or a Word file with macros", _IN_WORD),
    ".wpd .wp .wp5 .wp6": ("a WordPerfect file", _IN_LIBREOFFICE),
    ".wps .wri .lwp .cwk .abw .zabw .hwp .sxw .sdw .fodt .ott .odm": (
        "another word processor's file",
        _IN_LIBREOFFICE,
    ),
    ".pages": ("a Pages document", "In Pages, choose File > Export To > Word."),
    ".rtfd": ("a TextEdit document with pictures", "Save it as .docx, or as .rtf without them."),
    ".gdoc": (
        "only a link to a Google document",
        "In Google Docs, choose File > Download > Microsoft Word (.docx).",
    ),
    ".scriv .scrivx": ("a Scrivener project", _COMPILE),
    ".vellum .ulyz .ulysses .story .storyist .yw7 .msk .nwx .mellel .pap .bibisco2 .textpack": (
        "a writing program's own file",
        "Export it from that program as .docx or .epub.",
    ),
    ".tex .latex .ltx": ("LaTeX source", _WITH_PANDOC),
    ".lyx": ("a LyX document", "Export it from LyX as .html or .pdf."),
    ".rst .org .textile .typ .dbk": ("marked-up text", _WITH_PANDOC),
    ".adoc .asciidoc": ("AsciiDoc", "Convert it to .html with Asciidoctor."),
    ".rmd .qmd .mdown .mkd .mmd .mdx": ("a dialect of Markdown", "Save it as .md."),
    ".fountain .spmd": ("a Fountain screenplay", f"{_AS_PDF} Or rename it to .txt."),
    ".fdx .fdr .fadein .celtx .highland": ("a screenwriting program's file", _AS_PDF),
    ".mobi .azw .azw3 .azw4 .kfx .kpf .prc": ("a Kindle book", _WITH_CALIBRE),
    ".fb2 .fbz .lit .lrf .pdb .chm .djvu .ibooks .kepub": ("an e-book", _WITH_CALIBRE),
    ".indd .idml .icml .qxp .afpub .sla .pub": ("a page layout", "Export it as .epub or .pdf."),
    ".ps .xps .oxps .dvi": ("a print file", "Convert it to .pdf."),
    ".mht .mhtml .webarchive": ("a web archive", "Open it in a browser, and save it as .html."),
    ".eml .msg": ("an e-mail", "Save its attachment."),
    ".zip .7z .rar .tar .gz .tgz .bz2 .xz": ("an archive", "Unpack it."),
    ".icloud": ("only a placeholder for a file in iCloud", "Download the file in the Finder."),
}
_BY_SUFFIX = {suffix: about for suffixes, about in _FORMATS.items() for suffix in suffixes.split()}

# Documents that are folders. The files inside them are no books.
_PACKAGES = {
    **{suffix: _BY_SUFFIX[suffix] for suffix in (".scriv", ".pages", ".rtfd", ".ulysses")},
    ".epub": ("an unpacked EPUB, as Apple Books keeps them", "Export or zip it as one .epub file."),
}

# XML that holds a manuscript and is not TEI, by its root element.
_XML_ROOTS = {
    **dict.fromkeys(("wordDocument", "package"), ("a Word file saved as XML", _IN_WORD)),
    **dict.fromkeys(("book", "article", "chapter"), ("XML that is not TEI", _WITH_PANDOC)),
    "FictionBook": _BY_SUFFIX[".fb2"],
    "FinalDraft": _BY_SUFFIX[".fdx"],
}


def export_advice(path: Path) -> str | None:
    """What a file is and how to export it, if its suffix is a known one."""
    return _worded(path, _BY_SUFFIX.get(path.suffix.lower()))


def package_advice(folder: Path, names: list[str]) -> str | None:
    """The same for a folder that is really one document. `names` are those of its entries."""
    is_project = any(name.lower().endswith(".scrivx") for name in names)
    return _worded(folder, _PACKAGES.get(".scriv" if is_project else folder.suffix.lower()))


def xml_advice(path: Path, root: str) -> str | None:
    return _worded(path, _XML_ROOTS.get(root))


def _worded(path: Path, about: tuple[str, str] | None) -> str | None:
    return about and f"{path} is {about[0]}, which booklens cannot read. {about[1]}"
