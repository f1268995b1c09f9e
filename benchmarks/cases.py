"""What is timed: each modality, reader, method and command, as a command and as a call."""

from collections.abc import Iterator
from dataclasses import dataclass

import booklens
from inputs import SIZES, WRITERS

CORPORA = SIZES[2:]


@dataclass(frozen=True)
class Case:
    """In both, {books} is the corpus, {book} its first book and {out} an empty folder.

    Attributes:
        commands: what follows `booklens`; several are timed as one.
        call: the same in Python. {alone} is true for a single book.
        needs: commands to run first, once for each size, whose results go into {kept}.
    """

    group: str
    name: str
    commands: tuple[str, ...]
    call: str = ""
    sizes: tuple[str, ...] = SIZES
    form: str = "txt"
    needs: tuple[str, ...] = ()


def _extraction(group: str, name: str, plugins: str, form: str) -> Case:
    command = f"extract {{books}} --plugins {plugins} --store {{out}}"
    call = f"extract({{books}}, {plugins!r}, store={{out}}, isolate=not {{alone}}).check()"
    return Case(group, name, (command,), call, form=form)


def modalities() -> Iterator[Case]:
    for name in (each.name for each in booklens.list_plugins().modalities):
        yield _extraction(
            "modalities", name, name, "covers" if name in ("vgg", "resnet") else "txt"
        )


def readers() -> Iterator[Case]:
    for form in ("txt", *WRITERS):
        yield _extraction("readers, with `unigram`", f".{form}", "unigram", form)


def methods() -> Iterator[Case]:
    for name in (each.name for each in booklens.list_plugins().methods):
        plugins = {"gru": "rnn", "cover": "resnet", "bilinear": "char5,unigram"}.get(
            name.partition("-")[0], "char5"
        )
        form = "covers" if plugins == "resnet" else "txt"
        needs = (f"extract {{books}} --plugins {plugins} --store {{kept}}/{plugins}",)
        command = f"fuse {{books}} --method {name} --store {{kept}}/{plugins} --out {{out}}/model"
        call = f"fuse({{books}}, {name!r}, store={{kept}} + '/{plugins}', out={{out}} + '/model')"
        yield Case("methods, as `fuse`", name, (command,), call, CORPORA, form, needs)


def commands() -> Iterator[Case]:
    store, stored = "--store {kept}/default", "store={kept} + '/default'"
    extracted = (f"extract {{books}} {store}",)
    fused = (*extracted, f"fuse {{books}} {store} --out {{kept}}/model")
    once, single = SIZES[:1], SIZES[:2]

    def case(name: str, arguments: str, call: str, sizes: tuple, needs: tuple = ()) -> Case:
        return Case(
            "commands", name, (f"{name.partition(',')[0]} {arguments}",), call, sizes, needs=needs
        )

    page, to_page, row = "--out {out}/a.html", "out={out} + '/a.html'", "'Table 3: Char 5'"
    yield case("--help", "", "", once)
    yield case("plugins", "", "list_plugins()", once)
    yield case("resources get", "", "get_resources()", once)
    yield case("new-plugin", "idea --into {out}", "new_plugin('idea', {out})", once)
    yield case("demo", "{out}", "demo({out})", once)
    yield case(
        "datasets get",
        "goodreads {out} --from {archive}",
        "get_dataset('goodreads', {out}, {archive})",
        SIZES[3:],
    )
    yield case("text", "{book}", "read_book({book}).text", single)
    yield case("predict", "{books}", "predict({books})", SIZES)
    yield case("report", f"{{book}} {page}", f"report({{book}}, {to_page})", single)
    yield case("check", "{books}", "check({books})", SIZES)
    yield case(
        "extract",
        "{books} --store {out}",
        "extract({books}, store={out}, isolate=not {alone})",
        SIZES,
    )
    books, given = f"{{books}} {store}", f"{{books}}, {stored}"
    yield case("extract, with nothing to do", books, f"extract({given})", SIZES, extracted)
    yield case("fuse", books, f"fuse({given})", CORPORA, extracted)
    yield case("evaluate", books, f"evaluate({given})", CORPORA, extracted)
    yield case(
        "explain",
        f"{{kept}}/model {books} {page}",
        f"explain({{kept}} + '/model', {given}, {to_page})",
        CORPORA,
        fused,
    )
    yield case(
        "export",
        f"{books} --out {{out}}/a.parquet",
        f"export({given}, out={{out}} + '/a.parquet')",
        SIZES,
        extracted,
    )
    yield case(
        "reproduce, one row",
        f"{{books}} --store {{out}} --only {row}",
        f"reproduce({{books}}, store={{out}}, only={row})",
        CORPORA,
    )
    both = ("extract {books} --store {out}", "fuse {books} --store {out}")
    call = "extract({books}, store={out}); fuse({books}, store={out})"
    yield Case("commands", "extract, then fuse", both, call, CORPORA)
