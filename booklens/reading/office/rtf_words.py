"""What RTF's control words mean."""

from booklens.reading.office.styles import Format

CHARACTERS = {
    **dict(zip(("emdash", "endash", "bullet"), "\u2014\u2013\u2022", strict=True)),
    **dict(zip(("lquote", "rquote"), "\u2018\u2019", strict=True)),
    **dict(zip(("ldblquote", "rdblquote"), "\u201c\u201d", strict=True)),
    **dict.fromkeys(("emspace", "enspace", "qmspace"), " "),
    "tab": "\t",
    "~": "\xa0",
    "_": "-",
    "line": "\n",
    "column": "\n",
}
# A backslash before a line end is how macOS ends a paragraph.
PARAGRAPH_ENDS = {"par", "\n", "\r", "cell", "nestcell"}
CODE_PAGES = {"mac": 10000, "pc": 437, "pca": 850}
# Groups that show nothing, though they need not open with `\*`.
UNSEEN = {
    *(part + side for part in ("header", "footer") for side in ("", "l", "r", "f")),
    *(note + part for note in ("ftn", "aftn") for part in ("sep", "sepc", "cn")),
    *"colortbl filetbl listtable listoverridetable revtbl pict nonshppict objdata".split(),
    *"shprslt annotation atnid atnauthor xe tc txe rxe pn pntxta pntxtb nonesttables".split(),
}
# Groups whose text goes elsewhere. Any other that opens with `\*` is passed over.
DESTINATIONS = {
    *"fonttbl stylesheet info title author listtext pntext field fldinst fldrslt".split(),
    *"footnote shptxt dptxbxtext shpinst do sp cs NeXTGraphic".split(),
}


def paragraph_format(word: str, number: int | None) -> Format:
    match word:
        case "qc" | "ql" | "qr" | "qj":
            return {"centred": word == "qc"}
        case "outlinelevel":
            return {"level": (number or 0) + 1 if 0 <= (number or 0) < 9 else 0}
        case "pagebb":
            return {"page_before": number != 0}
        case "brdrb":
            return {"bordered": True}
    return {}


def run_format(word: str, number: int | None) -> Format:
    match word:
        case "b":
            return {"bold": number != 0}
        case "v":
            return {"hidden": number != 0}
        case "fs":
            return {"size": (number or 0) / 2}
    return {}
