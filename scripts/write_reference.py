"""Write docs/commands.md from the command line's help, and docs/api.md from the docstrings."""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import typer

import booklens
from booklens import testing
from booklens.cli import app

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "`python scripts/write_reference.py` writes this page."
SECTIONS = {
    "Doing things": (
        "booklens.api",
        "booklens.corpus",
        "booklens.reading",
        "booklens.model.saving",
    ),
    "What comes back": (
        "booklens.evaluation",
        "booklens.assessment",
        "booklens.fusion.model",
        "booklens.errors",
    ),
    "Writing a plugin": ("booklens",),
}
CONVENTIONS = (
    "Results go to standard output, and progress to standard error. The exit status is 0 when "
    "done, 1 when some books or the job failed, and 2 for a wrong call. "
    "`booklens --install-completion` sets up Tab completion of commands, options, modalities and "
    "methods."
)


def row(parameter: Any) -> str:
    is_option = parameter.param_type_name == "option"
    names = " / ".join(filter(str.strip, [*parameter.opts, *parameter.secondary_opts]))
    typed = (
        f"{names} {parameter.metavar or ''}" if is_option else parameter.metavar or names.upper()
    )
    meaning = re.sub(r" *\[default: (.*)\]", r" Default: \1.", parameter.help or "")
    default = (
        f" Default: {parameter.default}."
        if isinstance(parameter.default, str) and parameter.default
        else ""
    )
    return f"| `{typed.strip()}` | {meaning.strip()}{default} |"


def commands() -> Iterator[str]:
    def walk(command: Any, words: str) -> Iterator[str]:
        if not hasattr(command, "commands"):
            arguments = [
                p.metavar or p.name.upper()
                for p in command.params
                if p.param_type_name == "argument"
            ]
            yield from (f"## {words}", command.help, f"`{' '.join([words, *arguments])}`")
            yield "\n".join(["| | |", "|---|---|", *map(row, command.params)])
        for name, each in getattr(command, "commands", {}).items():
            yield from walk(each, f"{words} {name}")

    yield from ("# Commands", NOTICE, CONVENTIONS)
    yield from walk(typer.main.get_command(app), "booklens")


def call_of(name: str, function: Any) -> str:
    """Without annotations, which an editor shows better."""
    signature = inspect.signature(function)
    plain = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    return f"{name}{signature.replace(parameters=plain, return_annotation=signature.empty)}"


def prose(doc: str | None) -> str:
    text = re.sub(r"\n {8}", " ", inspect.cleandoc(doc or ""))
    return re.sub(
        r"^ {4}([\w, ]+): ",
        r"- `\1`: ",
        re.sub(r"^(Args|Attributes):\n", "", text, flags=re.M),
        flags=re.M,
    )


def entry(name: str, thing: Any) -> Iterator[str]:
    yield f"### {name}"
    if inspect.isfunction(thing) or dataclasses.is_dataclass(thing) or "__init__" in vars(thing):
        yield f"`{call_of(name, thing)}`"
    yield prose("" if (thing.__doc__ or "").startswith(f"{name}(") else thing.__doc__)
    members = []
    for own, member in vars(thing).items() if inspect.isclass(thing) else ():
        summary = (getattr(member, "help", "") or member.__doc__ or "").partition("\n")[0]
        if own.startswith("_") or own == "shown":
            continue
        if isinstance(member, property | cached_property | booklens.Option):
            members.append(f"- `.{own}` {summary}".rstrip())
        elif inspect.isfunction(member) or isinstance(member, classmethod):
            members.append(f"- `.{call_of(own, getattr(thing, own))}` {summary}".rstrip())
    yield "\n".join(members)


def api() -> Iterator[str]:
    yield from ("# API reference", f"{NOTICE} For examples, see [From Python](python.md).")
    things = {name: getattr(booklens, name) for name in sorted(booklens.__all__, key=str.lower)}
    things |= {f"testing.{name}": getattr(testing, name) for name in testing.__all__}
    for title, packages in SECTIONS.items():
        yield f"## {title}"
        for name, thing in list(things.items()):
            is_code = inspect.isfunction(thing) or inspect.isclass(thing)
            if is_code and thing.__module__.startswith(packages):
                yield from entry(name, things.pop(name))
    yield f"Also: {', '.join(f'`{name}`' for name in things)}."


def pages() -> dict[Path, str]:
    parts = {"commands.md": commands(), "api.md": api()}
    return {DOCS / name: "\n\n".join(filter(None, each)) + "\n" for name, each in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
